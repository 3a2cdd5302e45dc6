#include "runner/cause/missteps.h"

#include <stdlib.h>
#include <string.h>

#include "isa/assembler.h"
#include "isa/bits.h"
#include "program/model_state.h"
#include "runner/cause/course.h"
#include "runner/cause/focus.h"
#include "runner/cause/replay.h"
#include "suite/case_program.h"
#include "suite/judge.h"

/* How far back each kind of misstep reaches: in steps, pushes and stores. */
enum { BYPASSES = 4, RING_ENTRIES = 16, BUFFERED_STORES = 8 };

/* A misstep may send a program once more round its loop, but not for ever. */
enum { MOST_DETOUR = 2 };

enum kind {
    STALE_OPERAND,   /* reach: pushes further back than the right one; 1 for a GPR */
    FOREIGN_OPERAND, /* reach: steps back to the result that it takes */
    LOST_RESULT,     /* reach: as for a stale operand */
    DROPPED_STEP,
    REPEATED_STEP,
    EXTRA_PUSH,    /* reach: as for a stale operand, or 0 for the step's own value */
    WRONG_PATH,    /* reach: words behind the step */
    MISSED_STORE,  /* reach: stores back */
    FOREIGN_BYTES, /* reach: loads and stores back */
};

struct misstep {
    enum kind kind;
    unsigned reach;
    const struct field *operand;
};

struct simulation {
    struct pto_machine *model;
    const struct test_case *test;
    const struct action *decider; /* NULL if all that is possible is to be found */
    uint64_t observed;
    course steps;
    size_t work;
    trait_list *found;
};

/* What a misstep comes to at one step. */
struct upset {
    const struct course_step *origin; /* the other step that it involves, or NULL */
    uint64_t value;                   /* of the operand, the result or the doubleword */
    bool is_possible;
};

/* ---- What a misstep would give ---- */

static const struct course_step *earlier_write(const struct simulation *self,
                                               const struct course_step *step, unsigned selector,
                                               unsigned count)
{
    while (count && step > self->steps.items) {
        step--;
        count -= step->writes && step->write.selector == selector;
    }
    return count ? NULL : step;
}

static const struct course_step *earlier_access(const struct simulation *self,
                                                const struct course_step *step, unsigned count,
                                                bool may_load)
{
    while (count && step > self->steps.items) {
        step--;
        count -= step->accesses && (step->access.store || may_load);
    }
    return count ? NULL : step;
}

static unsigned selector_of(const struct course_step *step, const struct field *operand)
{
    return field_bits(operand, step->instruction.word) % SELECTORS;
}

static const struct course_step *producer_of(const struct simulation *self,
                                             const struct course_step *step, unsigned selector)
{
    return selector < GPR_COUNT
               ? earlier_write(self, step, selector, 1)
               : earlier_write(self, step, selector < NEWEST_OF_U ? PTO_PUSH_T : PTO_PUSH_U,
                               selector % QUEUE_ENTRIES + 1);
}

/* What is in the place of the step's result until that lands. A queue is a ring of some size. */
static struct upset value_before(const struct simulation *self, const struct course_step *writer,
                                 unsigned reach)
{
    if (!writer || !writer->writes)
        return (struct upset){0};
    bool is_gpr = writer->write.selector < GPR_COUNT;
    const struct course_step *older =
        is_gpr ? NULL : earlier_write(self, writer, writer->write.selector, reach);
    uint64_t value = is_gpr ? writer->overwritten : older ? older->write.value : 0;
    return (struct upset){writer, value, (!is_gpr || reach == 1) && value != writer->write.value};
}

static struct upset foreign_operand(const struct simulation *self, const struct course_step *step,
                                    struct misstep misstep)
{
    if (step - self->steps.items < misstep.reach)
        return (struct upset){0};
    const struct course_step *other = step - misstep.reach;
    return (struct upset){other, other->write.value,
                          other->writes &&
                              other != producer_of(self, step, selector_of(step, misstep.operand))};
}

static struct upset other_bytes(const struct simulation *self, const struct course_step *step,
                                struct misstep misstep)
{
    bool is_foreign = misstep.kind == FOREIGN_BYTES;
    const struct course_step *other = step->accesses && !step->access.store
                                          ? earlier_access(self, step, misstep.reach, is_foreign)
                                          : NULL;
    if (!other)
        return (struct upset){0};
    uint64_t address = other->access.address;
    if (is_foreign)
        return (struct upset){other, other->access.data << 8 * (address % DOUBLEWORD), true};
    return (struct upset){other, other->overwritten,
                          address / DOUBLEWORD == step->access.address / DOUBLEWORD};
}

/* It has no length if there is none, or none that is safe to execute. */
static struct instruction word_at(struct pto_machine *model, uint64_t address)
{
    struct instruction word;
    return pto_fetch(model, address, &word.word, &word.length) == PTO_SUCCESS &&
                   !is_unbounded(decode(word))
               ? word
               : (struct instruction){0};
}

/* Likewise, so many places behind the step and short of where that goes. 0 places is its own. */
static struct instruction word_behind(struct pto_machine *model, const struct course_step *step,
                                      unsigned places)
{
    struct instruction word = step->instruction;
    for (uint64_t address = step->tpc; places--;) {
        address += word.length;
        word = word_at(model, address);
        if (address == step->next_tpc || !word.word)
            return (struct instruction){0};
    }
    return word;
}

static struct upset upset_at(const struct simulation *self, const struct course_step *step,
                             struct misstep misstep)
{
    struct upset upset;
    switch (misstep.kind) {
    case STALE_OPERAND:
        upset = value_before(self, producer_of(self, step, selector_of(step, misstep.operand)),
                             misstep.reach);
        upset.is_possible = upset.is_possible && step - upset.origin <= FARTHEST_HAZARD;
        return upset;
    case FOREIGN_OPERAND:
        return foreign_operand(self, step, misstep);
    case LOST_RESULT:
        return value_before(self, step, misstep.reach);
    case EXTRA_PUSH:
        upset = value_before(self, step, misstep.reach);
        upset.is_possible = step->writes && step->write.selector >= GPR_COUNT;
        return upset;
    case WRONG_PATH:
        return (struct upset){.is_possible = word_behind(self->model, step, misstep.reach).length};
    case MISSED_STORE:
    case FOREIGN_BYTES:
        return other_bytes(self, step, misstep);
    default:
        return (struct upset){.is_possible = true};
    }
}

/* ---- Making it ---- */

static unsigned spare_register(const struct course_step *step)
{
    uint8_t sources[FORM_MAX_SOURCES];
    unsigned count = form_sources(step->form, step->instruction.word, sources),
             spare = GPR_COUNT - 1;
    while (memchr(sources, (int)spare, count) || (step->writes && step->write.selector == spare))
        spare--;
    return spare;
}

/* Zero and the queues cannot be set at will, so the word is made to read a spare register. */
static void execute_with(struct pto_machine *model, const struct course_step *step,
                         const struct field *operand, uint64_t value)
{
    unsigned spare = spare_register(step);
    uint64_t kept = model_state(model, STATE_GPR, spare);
    pto_set(model, STATE_GPR, spare, value);
    pto_execute(model, field_insert(operand, step->instruction.word, spare),
                step->instruction.length, NULL);
    pto_set(model, STATE_GPR, spare, kept);
}

static void load_with(struct pto_machine *model, const struct course_step *step, struct upset upset)
{
    const struct pto_access *other = &upset.origin->access;
    uint64_t address = step->access.address & -DOUBLEWORD,
             kept = model_state(model, STATE_MEM64, address),
             mask = low_bits(8 * other->size) << 8 * (other->address % DOUBLEWORD);
    pto_set(model, STATE_MEM64, address, (kept & ~mask) | (upset.value & mask));
    pto_step(model, NULL);
    pto_set(model, STATE_MEM64, address, kept);
}

static void execute_aside(struct pto_machine *model, struct instruction instruction)
{
    uint64_t tpc = pto_tpc(model);
    pto_execute(model, instruction.word, instruction.length, NULL);
    pto_set(model, STATE_TPC, 0, tpc);
}

static void push(struct pto_machine *model, unsigned queue, uint64_t value)
{
    struct instruction add = plain_instruction(FORM_ADDI);
    add.word = field_insert(form_field(&forms[FORM_ADDI], FIELD_RegDst), add.word, queue);
    execute_aside(model, add);
    pto_amend_write(model, 0, value);
}

static void make(struct pto_machine *model, const struct course_step *step, struct misstep misstep,
                 struct upset upset)
{
    if (misstep.operand) {
        execute_with(model, step, misstep.operand, upset.value);
    } else if (misstep.kind == MISSED_STORE || misstep.kind == FOREIGN_BYTES) {
        load_with(model, step, upset);
    } else if (misstep.kind == DROPPED_STEP) {
        pto_set(model, STATE_TPC, 0, step->tpc + step->instruction.length);
    } else {
        if (misstep.kind == LOST_RESULT && step->write.selector < GPR_COUNT)
            upset.value =
                model_state(model, STATE_GPR, step->write.selector); /* after any others */
        pto_step(model, NULL);
        if (misstep.kind == LOST_RESULT)
            pto_amend_write(model, 0, upset.value);
        else if (misstep.kind == EXTRA_PUSH)
            push(model, step->write.selector, upset.value);
        else
            execute_aside(model, word_behind(model, step, misstep.reach));
    }
}

/* ---- Trying them all ---- */

static bool leaves_what_was_seen(const struct simulation *self)
{
    const struct action *check = self->decider;
    struct reply reply = {.value = model_state(self->model, check->state, check->index)};
    if (checked_part(check, reply).value != self->observed)
        return false;
    for (check--; !check->in_program; check--) {
        reply.value = model_state(self->model, check->state, check->index);
        if (check->kind == ACTION_EXPECT && !check_holds(check, reply))
            return false;
    }
    return true;
}

static bool can_go_on(const struct simulation *self)
{
    struct instruction next = word_at(self->model, pto_tpc(self->model));
    return next.length && pto_tpc(self->model) != self->test->program->assembly.end;
}

/* If it `recurs`, the misstep is made in each later pass of the loop too. */
static bool explains(struct simulation *self, const struct course_step *step,
                     struct misstep misstep, bool recurs)
{
    struct pto_machine *model = self->model;
    size_t count = 0;
    reset_to_program(model, self->test);
    for (; self->steps.items + count < step; count++)
        pto_step(model, NULL);
    for (; count < MOST_DETOUR * self->steps.count && can_go_on(self); count++) {
        bool is_due = step && pto_tpc(model) == step->tpc;
        struct upset upset = is_due ? upset_at(self, step, misstep) : (struct upset){0};
        if (upset.is_possible)
            make(model, step, misstep, upset);
        else
            pto_step(model, NULL);
        if (is_due)
            step = recurs && step->recurrence ? &self->steps.items[step->recurrence] : NULL;
    }
    self->work += count;
    return pto_tpc(model) == self->test->program->assembly.end && leaves_what_was_seen(self);
}

static void add_hazards(struct simulation *self, const struct course_step *step,
                        struct misstep misstep, const struct course_step *origin)
{
    static const enum relation relations[] = {[FOREIGN_OPERAND] = TAKES_OTHER_RESULT,
                                              [LOST_RESULT] = LOSES_RESULT,
                                              [DROPPED_STEP] = IS_DROPPED,
                                              [REPEATED_STEP] = IS_REPEATED,
                                              [EXTRA_PUSH] = PUSHES_TWICE,
                                              [MISSED_STORE] = MISSES_STORE,
                                              [FOREIGN_BYTES] = TAKES_OTHER_BYTES};
    unsigned subject = subject_of_form(step->form), distance = origin ? step - origin : 0;
    unsigned other = distance ? subject_of_form(origin->form) : ANY_SUBJECT;
    if (misstep.kind == STALE_OPERAND)
        add_operand_hazards(self->found, subject, role_of(step->form, misstep.operand->name),
                            selector_of(step, misstep.operand), other, distance);
    else if (misstep.kind == WRONG_PATH)
        add_skipped_hazards(self->found, word_behind(self->model, step, misstep.reach),
                            step->traps ? SKIPPED_BY_TRAP : SKIPPED_BY_BRANCH, subject,
                            misstep.reach);
    else
        APPEND(*self->found) = hazard(subject, relations[misstep.kind], other,
                                      distance > FARTHEST_HAZARD ? 0 : distance,
                                      misstep.kind == LOST_RESULT || misstep.kind == DROPPED_STEP
                                          ? destination_of(step->form, step->instruction.word)
                                          : QUALIFIER_NONE);
}

static void try_reaches(struct simulation *self, const struct course_step *step,
                        struct misstep misstep, unsigned farthest)
{
    for (; misstep.reach <= farthest; misstep.reach++) {
        bool is_in_no_ring = farthest == RING_ENTRIES && misstep.reach > 2 && misstep.reach % 4;
        struct upset upset = upset_at(self, step, misstep);
        if (upset.is_possible && !is_in_no_ring &&
            (!self->decider || explains(self, step, misstep, false) ||
             (step->recurrence && explains(self, step, misstep, true))))
            add_hazards(self, step, misstep, upset.origin);
    }
}

static void try_step(struct simulation *self, const struct course_step *step)
{
    for (unsigned i = 0; step->form && i < step->form->field_count; i++) {
        const struct field *field = form_field_at(step->form, i);
        if (field->role != FIELD_IS_SOURCE)
            continue;
        try_reaches(self, step, (struct misstep){STALE_OPERAND, 1, field}, RING_ENTRIES);
        try_reaches(self, step, (struct misstep){FOREIGN_OPERAND, 1, field}, BYPASSES);
    }
    try_reaches(self, step, (struct misstep){LOST_RESULT, .reach = 1}, RING_ENTRIES);
    try_reaches(self, step, (struct misstep){DROPPED_STEP, .reach = 0}, 0);
    try_reaches(self, step, (struct misstep){REPEATED_STEP, .reach = 0}, 0);
    try_reaches(self, step, (struct misstep){EXTRA_PUSH, .reach = 0}, RING_ENTRIES);
    try_reaches(self, step, (struct misstep){WRONG_PATH, .reach = 1}, SHADOW);
    try_reaches(self, step, (struct misstep){MISSED_STORE, .reach = 1}, BUFFERED_STORES);
    try_reaches(self, step, (struct misstep){FOREIGN_BYTES, .reach = 1}, BUFFERED_STORES);
}

static size_t try_steps(struct simulation self)
{
    self.steps = course_of(self.model, self.test);
    for (size_t i = 0; i < self.steps.count; i++)
        try_step(&self, &self.steps.items[i]);
    free(self.steps.items);
    return self.work;
}

void list_missteps(struct pto_machine *model, const struct test_case *test, trait_list *found)
{
    try_steps((struct simulation){model, test, .found = found});
}

bool can_simulate(const struct test_case *test, const struct finding *finding)
{
    if (!is_short_program(test) || !finding->observed || strncmp(finding->observed, "0x", 2) != 0)
        return false;
    if (!strtoull(finding->observed, NULL, 16)) /* anything that goes astray leaves that */
        return false;
    const struct action *decider = deciding_action(test, finding);
    return decider->kind == ACTION_EXPECT && !decider->in_program &&
           decider > test->actions + test->program->first_action;
}

size_t find_missteps(struct pto_machine *model, const struct test_case *test,
                     const struct finding *finding, trait_list *found)
{
    return try_steps((struct simulation){model, test, deciding_action(test, finding),
                                         strtoull(finding->observed, NULL, 16), .found = found});
}
