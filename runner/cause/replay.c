#include "runner/cause/replay.h"

#include <stdlib.h>
#include <string.h>

#include "isa/bits.h"
#include "isa/system_register.h"
#include "program/model_state.h"
#include "runner/select/walk.h"

/* In steps: how long an instruction may be in flight. */
enum { WINDOW = 4, BYPASSES = 3, STORE_WINDOW = 8 };

/* So many stores within twice as many steps fill most store buffers. */
enum { BURST = 5 };

enum { REGISTER_SP = 1, REGISTER_RA = 10 };
enum { LINE_BYTES = 32, PAGE_BYTES = 4096, BRANCH_SLOTS = 256 };
enum { STORED_LINE_SLOTS = 64 };

/* Steps count from 1, so 0 is never. */
struct mark {
    uint32_t step;
    uint16_t subject;
};

struct history {
    struct mark now, recent[WINDOW]; /* step N is at N modulo the size */
    struct mark writers[SELECTORS], readers[SELECTORS];
    struct mark overwritten[GPR_COUNT]; /* the writers before those */
    uint64_t values[GPR_COUNT];
    struct mark operand; /* the producer of this step's last operand that was in flight */
    struct mark awaited; /* the last slow one whose result was read, so that it has ended */
    struct mark condition, target, reservation, handler, branch, trap, slow, access, system_write;
    unsigned system_register; /* of that write */
    struct store {
        struct mark mark;
        uint64_t address, size;
    } stores[STORE_WINDOW];
    unsigned store_count;
    uint64_t stored_lines[STORED_LINE_SLOTS];
    struct transfer {
        uint64_t tpc, target; /* the latest that it took, or 0 */
        bool was_taken;
    } transfers[BRANCH_SLOTS];
};

struct replayer {
    struct pto_machine *model;
    const struct pto_record *step;
    const struct form *form; /* NULL for a word that is no instruction */
    struct history past;
    trait_list found;
};

static void relate(struct replayer *self, enum relation relation, struct mark earlier,
                   unsigned window, enum qualifier qualifier)
{
    unsigned distance = self->past.now.step - earlier.step;
    if (earlier.step && distance && distance <= window)
        APPEND(self->found) =
            hazard(self->past.now.subject, relation, earlier.subject, distance, qualifier);
}

static void note(struct replayer *self, enum relation relation, enum qualifier qualifier)
{
    APPEND(self->found) = hazard(self->past.now.subject, relation, ANY_SUBJECT, 0, qualifier);
}

/* ---- Registers ---- */

static unsigned latency_of(struct mark producer)
{
    return is_slow(producer.subject) ? FARTHEST_HAZARD : WINDOW;
}

static bool is_in_flight(const struct history *past, struct mark producer)
{
    return producer.step && past->now.step - producer.step <= latency_of(producer);
}

/* What a bypass could take for the operand, and must not. */
static void relate_lookalikes(struct replayer *self, unsigned selector)
{
    const struct history *past = &self->past;
    if (selector >= GPR_COUNT) {
        relate(self, READS_OTHER_QUEUE,
               past->writers[selector < NEWEST_OF_U ? NEWEST_OF_U : NEWEST_OF_T], BYPASSES,
               QUALIFIER_NONE);
        return;
    }
    for (unsigned bit = 0; 1 << bit < SELECTORS; bit++) {
        unsigned like = selector ^ 1 << bit;
        if (like && like < GPR_COUNT && past->writers[like].step > past->writers[selector].step)
            relate(self, READS_NEAR_REGISTER, past->writers[like], BYPASSES, OF_BIT + bit);
    }
}

/* What else is in flight with the operand's producer. */
static void relate_company(struct replayer *self, unsigned selector)
{
    struct history *past = &self->past;
    struct mark producer = past->writers[selector], other = past->operand;
    if (!is_in_flight(past, producer))
        return;
    if (selector < GPR_COUNT && is_in_flight(past, past->overwritten[selector]))
        relate(self, READS_LATER_OF_TWO, producer, WINDOW, QUALIFIER_NONE);
    if (other.step)
        relate(self, READS_TWO_RESULTS, other.step > producer.step ? other : producer, WINDOW,
               QUALIFIER_NONE);
    past->operand = producer;
    if (producer.step == past->slow.step)
        past->awaited = producer;
    for (const struct mark *between = past->recent; between < past->recent + WINDOW; between++)
        if (between->step > producer.step && past->now.step - producer.step <= BYPASSES)
            relate(self, READS_PAST, *between, WINDOW, QUALIFIER_NONE);
}

static void read_register(struct replayer *self, enum relation role, unsigned selector)
{
    struct mark producer = self->past.writers[selector];
    relate_lookalikes(self, selector);
    if (!selector) {
        relate(self, READS_ZERO, producer, WINDOW, QUALIFIER_NONE);
        return;
    }
    relate_company(self, selector);
    if (is_in_flight(&self->past, producer))
        add_operand_hazards(&self->found, self->past.now.subject, role, selector, producer.subject,
                            self->past.now.step - producer.step);
    if (selector < GPR_COUNT && is_slow(self->past.now.subject))
        self->past.readers[selector] = self->past.now;
}

static void read_registers(struct replayer *self)
{
    const struct form *form = self->form;
    self->past.operand = (struct mark){0};
    for (unsigned i = 0; i < form->field_count; i++) {
        const struct field *field = form_field_at(form, i);
        if (field->role == FIELD_IS_SOURCE)
            read_register(self, role_of(form, field->name),
                          field_bits(field, self->step->word) % SELECTORS);
    }
    if (form_is(form, FORM_READS_T1))
        read_register(self, form_is(form, FORM_STORES) ? READS_DATA : READS_LEFT, NEWEST_OF_T);
    if (form_reads_return_address(form, self->step->word))
        read_register(self, READS_RA, REGISTER_RA);
    if (form_is(form, FORM_MOVES_FRAME))
        read_register(self, READS_SP, REGISTER_SP);
    if (form->id == FORM_FENTRY)
        read_register(self, READS_DATA,
                      form_value(form, self->step->word, FIELD_SrcBegin) % GPR_COUNT);
}

static void write_registers(struct replayer *self)
{
    struct history *past = &self->past;
    for (unsigned i = 0; i < self->step->write_count; i++) {
        unsigned selector = self->step->writes[i].selector;
        if (selector >= PTO_PUSH_U) {
            selector = selector == PTO_PUSH_T ? NEWEST_OF_T : NEWEST_OF_U;
            memmove(&past->writers[selector + 1], &past->writers[selector],
                    (QUEUE_ENTRIES - 1) * sizeof *past->writers);
        } else if (self->step->writes[i].value == past->values[selector]) {
            continue; /* a reader that missed it would be right all the same */
        } else {
            past->values[selector] = self->step->writes[i].value;
            past->overwritten[selector] = past->writers[selector];
            relate(self, OVERWRITES_RESULT, past->writers[selector],
                   latency_of(past->writers[selector]), QUALIFIER_NONE);
            relate(self, OVERWRITES_SOURCE, past->readers[selector], WINDOW, QUALIFIER_NONE);
        }
        past->writers[selector] = past->now;
    }
    const struct field *destination = form_field(self->form, FIELD_RegDst);
    if (destination && self->form->family != FAMILY_CMD &&
        !field_bits(destination, self->step->word))
        past->writers[0] = past->now;
}

/* ---- The block, the system and memory ---- */

static void use_block_state(struct replayer *self)
{
    struct history *past = &self->past;
    bool ends_block = form_is(self->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME);
    if (ends_block || self->form->id == FORM_LSRGET) {
        relate(self, READS_CONDITION, past->condition, WINDOW, QUALIFIER_NONE);
        relate(self, READS_TARGET, past->target, WINDOW, QUALIFIER_NONE);
    }
    if (ends_block)
        past->condition = past->target = (struct mark){0};
    if (form_is(self->form, FORM_SETS_CONDITION))
        past->condition = past->now;
    if (form_is(self->form, FORM_SETS_TARGET))
        past->target = past->now;
}

static void use_system_registers(struct replayer *self)
{
    struct history *past = &self->past;
    const struct system_register *written = system_register_at(past->system_register);
    if (written && (self->form->id == FORM_ACRE ||
                    (form_is(self->form, FORM_READS_SSR) &&
                     form_system_register(self->form, self->step->word) == past->system_register)))
        relate(self, READS_SYSTEM_REGISTER, past->system_write, WINDOW,
               OF_SYSTEM_REGISTER + (written - system_registers));
    if (!self->step->wrote_system_register)
        return;
    past->system_write = past->now;
    past->system_register = self->step->system_register;
    if (past->system_register % SSR_RING_STRIDE == SSR_EVBASE)
        past->handler = past->now;
}

static enum qualifier overlap_of(const struct store *store, const struct pto_access *access)
{
    uint64_t end = access->address + access->size, store_end = store->address + store->size;
    if (end <= store->address || store_end <= access->address)
        return OF_OTHER_BYTES;
    return access->address < store->address || end > store_end ? OF_MORE_BYTES
           : access->size < store->size                        ? OF_FEWER_BYTES
                                                               : OF_SAME_BYTES;
}

static void keep_store(struct replayer *self, const struct pto_access *access)
{
    struct history *past = &self->past;
    uint64_t line = access->address / LINE_BYTES;
    past->stored_lines[line % STORED_LINE_SLOTS] = line;
    past->stores[past->store_count++ % STORE_WINDOW] =
        (struct store){past->now, access->address, access->size};
    struct mark first = past->stores[(past->store_count - BURST) % STORE_WINDOW].mark;
    if (past->store_count >= BURST && past->now.step - first.step < 2 * BURST)
        note(self, FILLS_STORE_BUFFER, QUALIFIER_NONE);
}

static void use_reservation(struct replayer *self)
{
    struct history *past = &self->past;
    if (form_is(self->form, FORM_NEEDS_RESERVATION) && past->reservation.step) {
        relate(self, READS_RESERVATION, past->reservation, WINDOW, QUALIFIER_NONE);
        if (past->access.step > past->reservation.step)
            APPEND(self->found) = hazard(past->now.subject, FOLLOWS_IN_RESERVATION,
                                         past->access.subject, 0, QUALIFIER_NONE);
    }
    if (form_is(self->form, FORM_RESERVES))
        past->reservation = past->now;
}

static void use_memory(struct replayer *self)
{
    struct history *past = &self->past;
    for (unsigned i = 0; i < self->step->access_count; i++) {
        const struct pto_access *access = &self->step->accesses[i];
        for (const struct store *store = past->stores; store < past->stores + STORE_WINDOW; store++)
            if (store->address / DOUBLEWORD == access->address / DOUBLEWORD)
                relate(self, access->store ? OVERWRITES_MEMORY : READS_MEMORY, store->mark,
                       STORE_WINDOW, overlap_of(store, access));
        if (access->store)
            keep_store(self, access);
    }
    if (self->step->access_count > 1)
        APPEND(self->found) =
            hazard(past->now.subject, FOLLOWS_IN_MEMORY, past->now.subject, 1, QUALIFIER_NONE);
    if (self->step->access_count) {
        relate(self, FOLLOWS_IN_MEMORY, past->access, BYPASSES, QUALIFIER_NONE);
        past->access = past->now;
    }
}

/* ---- Control ---- */

/* What is in flight when the step goes elsewhere, and what a core may have fetched behind it. */
static void redirect(struct replayer *self, enum relation precedes, enum relation skipped)
{
    const struct history *past = &self->past;
    for (unsigned distance = 1; distance < WINDOW && distance < past->now.step; distance++)
        APPEND(self->found) = hazard(past->recent[(past->now.step - distance) % WINDOW].subject,
                                     precedes, past->now.subject, distance, QUALIFIER_NONE);
    uint64_t address = self->step->tpc + self->step->length, word;
    for (unsigned slot = 1, length; slot <= SHADOW && address != self->step->next_tpc; slot++) {
        if (pto_fetch(self->model, address, &word, &length) != PTO_SUCCESS || !word)
            return;
        add_skipped_hazards(&self->found, (struct instruction){word, length}, skipped,
                            past->now.subject, slot);
        address += length;
    }
}

static void transfer(struct replayer *self)
{
    const struct pto_record *step = self->step;
    bool is_taken = step->next_tpc != step->tpc + step->length;
    struct transfer *last = &self->past.transfers[step->tpc / 2 % BRANCH_SLOTS];
    if (last->tpc != step->tpc)
        *last = (struct transfer){step->tpc, 0, is_taken};
    if (last->was_taken != is_taken)
        note(self, CHANGES_DIRECTION, QUALIFIER_NONE);
    last->was_taken = is_taken;
    if (!is_taken)
        return;
    if (last->target && last->target != step->next_tpc)
        note(self, CHANGES_TARGET, QUALIFIER_NONE);
    last->target = step->next_tpc;
    uint64_t reach =
        step->next_tpc > step->tpc ? step->next_tpc - step->tpc : step->tpc - step->next_tpc;
    if (reach >= PAGE_BYTES)
        note(self, BRANCHES_FAR, reach >> 16 ? PAST_64_KIB : QUALIFIER_NONE);
    if (reach >> 20)
        note(self, BRANCHES_FAR, PAST_MIB);
    if (step->block_events & PTO_BLOCK_BRANCHED && !(step->block_events & PTO_BLOCK_STARTED) &&
        form_is(self->form, FORM_STARTS_BLOCK | FORM_MOVES_FRAME))
        note(self, ENDS_BRANCHING_BLOCK, QUALIFIER_NONE);
    redirect(self, PRECEDES_BRANCH, SKIPPED_BY_BRANCH);
    self->past.branch = self->past.now;
}

static void fetch(struct replayer *self)
{
    const struct history *past = &self->past;
    uint64_t first = self->step->tpc, last = first + self->step->length - 1;
    if (first / LINE_BYTES != last / LINE_BYTES)
        note(self, CROSSES_BOUNDARY, OF_LINE);
    if (first / PAGE_BYTES != last / PAGE_BYTES)
        note(self, CROSSES_BOUNDARY, OF_PAGE);
    relate(self, FOLLOWS_BRANCH, past->branch, SHADOW, QUALIFIER_NONE);
    relate(self, FOLLOWS_TRAP, past->trap, SHADOW, QUALIFIER_NONE);
    if (past->stored_lines[first / LINE_BYTES % STORED_LINE_SLOTS] == first / LINE_BYTES)
        note(self, RUNS_STORED_CODE, QUALIFIER_NONE);
    relate(self, FOLLOWS, past->slow, WINDOW, QUALIFIER_NONE);
}

static void take_step(struct replayer *self)
{
    struct history *past = &self->past;
    self->form = self->step->form == PTO_NO_FORM ? NULL : &forms[self->step->form];
    past->now = (struct mark){past->now.step + 1, subject_of_form(self->form)};
    fetch(self);
    if (self->form) {
        read_registers(self);
        use_block_state(self);
    }
    if (self->step->trap.fault || !self->form) {
        relate(self, READS_HANDLER, past->handler, WINDOW, QUALIFIER_NONE);
        if (past->handler.step)
            note(self, TRAPS_TO_HANDLER, QUALIFIER_NONE);
        redirect(self, PRECEDES_TRAP, SKIPPED_BY_TRAP);
        past->trap = past->now;
    } else {
        write_registers(self);
        use_system_registers(self);
        use_reservation(self);
        use_memory(self);
        if (form_is(self->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME | FORM_JUMPS))
            transfer(self);
    }
    if (is_slow(past->now.subject)) {
        if (past->awaited.step != past->slow.step)
            relate(self, WAITS_FOR_UNIT, past->slow, FARTHEST_HAZARD, QUALIFIER_NONE);
        past->slow = past->now;
    }
    past->recent[past->now.step % WINDOW] = past->now;
}

static struct readings readings_of(const struct test_case *test)
{
    for (size_t i = 0; i < test->outcome_count; i++)
        if (test->outcomes[i].actions == test->actions)
            return readings_with(default_readings(), test->outcomes[i].readings);
    return default_readings();
}

void begin_replay(struct pto_machine *model, const struct test_case *test)
{
    give_readings(model, readings_of(test));
    pto_reset(model);
}

/* False if the replay ends before the step. */
static bool execute(struct replayer *self, const struct action *exec)
{
    const struct form *form = decode((struct instruction){exec->value, exec->index});
    return !form_is(form, FORM_STARTS_TILE_BLOCK | FORM_MOVES_BYTES) &&
           self->past.now.step < MOST_STEPS &&
           pto_execute(self->model, exec->value, exec->index, &self->step) == PTO_SUCCESS &&
           !self->step->trap.fault == !exec->fault;
}

const trait_list *replay_hazards(struct replayer *self, const struct test_case *test,
                                 const struct action *last)
{
    self->found.count = 0;
    self->past = (struct history){0};
    begin_replay(self->model, test);
    const struct action *end = last ? last + 1 : test->actions + test->action_count;
    for (const struct action *at = test->actions; at < end; at++) {
        if (at->kind == ACTION_SET)
            pto_set(self->model, at->state, at->index, at->value);
        if (at->kind == ACTION_SET && at->state == STATE_GPR && at->index < GPR_COUNT)
            self->past.values[at->index] = at->value;
        if (at->kind != ACTION_EXEC)
            continue;
        if (!execute(self, at))
            break;
        take_step(self);
    }
    return &self->found;
}

struct replayer *open_replayer(void)
{
    struct replayer *self = allocate(1, sizeof *self);
    self->model = open_model();
    return self;
}

void close_replayer(struct replayer *self)
{
    pto_destroy(self->model);
    free(self->found.items);
    free(self);
}
