#include "runner/coverage/hazards.h"

#include <string.h>

enum { WORD_BYTES = 8, LINE_BYTES = 64, PAGE_BYTES = 4096, REGISTER_RA = 10, TILES_IN_A_HAND = 16 };

struct counter {
    struct hazards *hazards;
    struct run_history *run;
    const struct pto_record *step;
    const struct form *form;
};

/* From 0; HAZARD_WINDOW or more if the earlier step is too far off, or never was. */
static uint64_t distance_from(const struct run_history *run, uint64_t step)
{
    return step ? run->step - step - 1 : HAZARD_WINDOW;
}

static void count_at_distance(const struct counter *self, enum hazard_group group, unsigned kind,
                              uint64_t earlier)
{
    uint64_t distance = distance_from(self->run, earlier);
    if (distance < HAZARD_WINDOW)
        count_hazard(self->hazards, group, kind, distance, 0);
}

/* ---- Dependences ---- */

static bool is_slow(enum unit unit)
{
    return unit == UNIT_MULDIV || unit == UNIT_LOAD || unit == UNIT_ATOMIC || unit == UNIT_FLOAT;
}

static void count_writers(const struct counter *self, const struct producer *producer)
{
    if (producer->before && producer->step - producer->before <= HAZARD_WINDOW) {
        count_at_distance(self, HAZARD_WRITERS, WRITERS_TWO, producer->step);
        if (is_slow(producer->unit_before) && !is_slow(producer->unit))
            count_at_distance(self, HAZARD_WRITERS, WRITERS_OVER_SLOW, producer->step);
    }
    if (self->run->last_branch > producer->step)
        count_at_distance(self, HAZARD_WRITERS, WRITERS_ACROSS_BRANCH, producer->step);
}

static void count_source(const struct counter *self, unsigned operand, unsigned selector)
{
    unsigned through = selector < NEWEST_OF_T   ? THROUGH_GPR
                       : selector < NEWEST_OF_U ? THROUGH_T
                                                : THROUGH_U;
    const struct producer *producer =
        through ? &self->run->queues[through - THROUGH_T][selector % QUEUE_ENTRIES]
                : &self->run->gprs[selector];
    uint64_t distance = distance_from(self->run, producer->step);
    if (!selector)
        count_at_distance(self, HAZARD_WRITERS, WRITERS_ZERO, producer->step);
    if (!selector || distance >= HAZARD_WINDOW)
        return;
    count_hazard(self->hazards, HAZARD_RESULT, producer->unit, unit_of(self->form), distance);
    if (operand < 3)
        count_hazard(self->hazards, HAZARD_OPERAND, unit_of(self->form), operand, through);
    count_writers(self, producer);
}

static void note_write(const struct counter *self, unsigned selector)
{
    struct run_history *run = self->run;
    struct producer made = {.step = run->step, .unit = unit_of(self->form)};
    if (selector >= PTO_PUSH_U) {
        struct producer *queue = run->queues[selector == PTO_PUSH_U];
        memmove(queue + 1, queue, (QUEUE_ENTRIES - 1) * sizeof *queue);
        queue[0] = made;
        run->many[MANY_PUSHES]++;
    } else if (selector < GPR_COUNT) {
        made.before = run->gprs[selector].step;
        made.unit_before = run->gprs[selector].unit;
        run->gprs[selector] = made;
    }
}

static void count_dependences(const struct counter *self)
{
    uint8_t sources[FORM_MAX_SOURCES];
    for (unsigned i = 0, count = form_sources(self->form, self->step->word, sources); i < count;
         i++)
        count_source(self, i, sources[i]);
    for (unsigned i = 0; i < self->step->write_count; i++)
        note_write(self, self->step->writes[i].selector);
    const struct field *destination = form_field(self->form, FIELD_RegDst);
    if (destination && self->form->family != FAMILY_CMD &&
        !field_bits(destination, self->step->word))
        note_write(self, 0);
}

static void count_block_state(const struct counter *self)
{
    uint64_t *state = self->run->block_state;
    if (form_reads_return_address(self->form, self->step->word))
        count_at_distance(self, HAZARD_BLOCK_STATE, STATE_OF_RETURN,
                          self->run->gprs[REGISTER_RA].step);
    if (form_is(self->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME))
        for (unsigned kind = STATE_OF_CONDITION; kind <= STATE_OF_TARGET; kind++) {
            count_at_distance(self, HAZARD_BLOCK_STATE, kind, state[kind]);
            state[kind] = 0;
        }
    if (form_is(self->form, FORM_SETS_CONDITION | FORM_SETS_TARGET))
        state[form_is(self->form, FORM_SETS_TARGET)] = self->run->step;
}

/* ---- Memory ---- */

/* How the later access lies to the earlier one; -1 if they have nothing in common. */
static int overlap_of(const struct pto_access *earlier, const struct pto_access *later)
{
    uint64_t differing = earlier->address ^ later->address;
    if (later->address - earlier->address < earlier->size ||
        earlier->address - later->address < later->size)
        return later->size == earlier->size  ? OVERLAP_SAME
               : later->size < earlier->size ? OVERLAP_INSIDE
                                             : OVERLAP_AROUND;
    if (differing < LINE_BYTES)
        return differing < WORD_BYTES ? OVERLAP_WORD : OVERLAP_LINE;
    return differing % PAGE_BYTES < WORD_BYTES ? OVERLAP_ALIAS : -1;
}

static bool is_plain_size(unsigned size)
{
    return size && size <= WORD_BYTES && !(size & (size - 1));
}

static void count_access_pair(const struct counter *self, const struct recent_access *recent,
                              const struct pto_access *later)
{
    const struct pto_access *earlier = &recent->access;
    uint64_t distance = distance_from(self->run, recent->step);
    int overlap = overlap_of(earlier, later);
    if (distance >= HAZARD_WINDOW || overlap < 0 || !(earlier->store || later->store))
        return;
    unsigned kind = !later->store    ? STORE_THEN_LOAD
                    : earlier->store ? STORE_THEN_STORE
                                     : LOAD_THEN_STORE;
    count_hazard(self->hazards, HAZARD_ACCESS_PAIR, kind, overlap, distance);
    if (kind == STORE_THEN_LOAD && overlap <= OVERLAP_AROUND && is_plain_size(earlier->size) &&
        is_plain_size(later->size))
        count_hazard(self->hazards, HAZARD_FORWARDING, __builtin_ctz(earlier->size),
                     __builtin_ctz(later->size), 0);
}

static void note_address(struct run_history *run, unsigned span, uint64_t address)
{
    if (!run->has_span[span] || address < run->lowest[span])
        run->lowest[span] = address;
    if (address > run->highest[span])
        run->highest[span] = address;
    run->has_span[span] = true;
}

/* Holds the word's number plus 1, until another word takes the slot. */
static uint64_t *written_slot(struct run_history *run, uint64_t address)
{
    return &run->written[address / WORD_BYTES % WRITTEN_WORDS];
}

static void count_reservation(const struct counter *self)
{
    struct run_history *run = self->run;
    if (form_is(self->form, FORM_RESERVES))
        run->reserved = run->step;
    if (!form_is(self->form, FORM_NEEDS_RESERVATION))
        return;
    count_hazard(self->hazards, HAZARD_MEMORY,
                 self->step->access_count ? MEMORY_SC_STORES : MEMORY_SC_FAILS, 0, 0);
    if (run->reserved && run->last_store > run->reserved)
        count_hazard(self->hazards, HAZARD_MEMORY, MEMORY_SC_AFTER_STORE, 0, 0);
    run->reserved = 0;
}

/* The finisher lies far from any data, so it is left out. */
static void count_accesses(const struct counter *self)
{
    struct run_history *run = self->run;
    const struct pto_access *first = self->step->accesses;
    const struct pto_access *end = first + (self->step->finished ? 0 : self->step->access_count);
    count_reservation(self);
    for (const struct pto_access *access = first; access < end; access++) {
        for (unsigned i = 0; i < HAZARD_WINDOW; i++)
            count_access_pair(self, &run->accesses[i], access);
        note_address(run, SPAN_OF_DATA, access->address);
        if (access->store) {
            run->last_store = run->step;
            *written_slot(run, access->address) = access->address / WORD_BYTES + 1;
        }
    }
    if (first < end)
        run->accesses[run->step % HAZARD_WINDOW] = (struct recent_access){run->step, end[-1]};
}

/* ---- Control ---- */

static void count_fetch(const struct counter *self)
{
    static const unsigned boundaries[] = {WORD_BYTES, LINE_BYTES, PAGE_BYTES};
    const struct pto_record *step = self->step;
    for (unsigned i = 0; step->length > 2 && i <= ACROSS_PAGE; i++)
        if (step->tpc % boundaries[i] + step->length > boundaries[i])
            count_hazard(self->hazards, HAZARD_FETCH, i, step->length / 2 - 2, 0);
    if (*written_slot(self->run, step->tpc) == step->tpc / WORD_BYTES + 1)
        count_hazard(self->hazards, HAZARD_MEMORY, MEMORY_WRITTEN_CODE, 0, 0);
    note_address(self->run, SPAN_OF_CODE, step->tpc);
}

static unsigned beginning_of(const struct form *form)
{
    if (form_is(form, FORM_STARTS_BLOCK))
        return form_is(form, FORM_STARTS_TILE_BLOCK) ? NEXT_TILE_START : NEXT_START;
    return form_is(form, FORM_MOVES_FRAME) ? NEXT_FRAME : NEXT_OTHER;
}

static unsigned ending_by(const struct form *form)
{
    if (form_is(form, FORM_COMMITS_BLOCK))
        return form_is(form, FORM_STOPS_BLOCK) ? ENDED_BY_STOP : ENDED_BY_START;
    return form_is(form, FORM_MOVES_FRAME) ? ENDED_BY_FRAME : ENDED_BY_JUMP;
}

/* A start or frame command that runs is itself what comes next. */
static void count_control(const struct counter *self)
{
    struct run_history *run = self->run;
    const struct pto_record *step = self->step;
    unsigned direction = step->next_tpc == step->tpc + step->length ? GOES_ON
                         : step->next_tpc > step->tpc               ? GOES_FORWARD
                                                                    : GOES_BACK;
    if (direction != GOES_ON)
        run->last_branch = run->step;
    if (!form_is(self->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME | FORM_JUMPS)) {
        run->in_block += run->in_block > 0;
    } else if (direction != GOES_ON || beginning_of(self->form) == NEXT_OTHER) {
        run->ending = (int)ending_by(self->form) + 1;
        run->direction = (int)direction;
        run->in_block = 0;
    } else {
        if (run->in_block)
            count_hazard(self->hazards, HAZARD_BLOCK_PAIR, ending_by(self->form), GOES_ON,
                         beginning_of(self->form));
        run->in_block = form_is(self->form, FORM_STARTS_BLOCK);
        run->many[MANY_BLOCKS] += run->in_block;
    }
    if (run->in_block > run->many[MANY_IN_A_BLOCK])
        run->many[MANY_IN_A_BLOCK] = run->in_block;
}

/* ---- Tiles ---- */

static void note_bindings(const struct counter *self)
{
    struct run_history *run = self->run;
    for (enum field_name name = FIELD_SrcTile0; name <= FIELD_SrcTile1; name++) {
        uint64_t code = form_value(self->form, self->step->word, name);
        if (form_field(self->form, name) && code % TILES_IN_A_HAND == 0)
            run->hands_read |= 1U << code / TILES_IN_A_HAND;
    }
    if (form_field(self->form, FIELD_DstTile))
        run->hands_written |= 1U << form_value(self->form, self->step->word, FIELD_DstTile);
}

static void count_tile_block(const struct counter *self)
{
    struct run_history *run = self->run;
    if (run->hands_read & run->last_hands_written)
        count_hazard(self->hazards, HAZARD_TILE_CHAIN, run->last_operation->engine,
                     run->operation->engine, run->tile_start > run->last_tile_end + 1);
    for (unsigned hand = 0; hand < HANDS; hand++) {
        run->hand_writes[hand] += run->hands_written >> hand & 1;
        run->many[MANY_TILES] += run->hands_written >> hand & 1;
    }
    run->last_operation = run->operation;
    run->last_hands_written = run->hands_written;
    run->last_tile_end = run->step;
}

static void count_tiles(const struct counter *self)
{
    struct run_history *run = self->run;
    if (form_is(self->form, FORM_BINDS_TILES))
        note_bindings(self);
    if (!form_is(self->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME))
        return;
    if (run->operation)
        count_tile_block(self);
    run->operation = run->in_block ? tile_operation_started(self->form, self->step->word) : NULL;
    run->hands_read = run->hands_written = 0;
    run->tile_start = run->step;
}

/* ---- A run ---- */

static void count_trap(const struct counter *self)
{
    struct run_history *run = self->run;
    if (run->previous)
        count_hazard(self->hazards, HAZARD_TRAP, unit_of(run->previous), 0, 0);
    run->many[MANY_TRAPS]++;
    run->operation = NULL;
    run->previous = NULL;
    run->in_block = 0;
}

void count_hazards(struct hazards *hazards, struct run_history *run, const struct pto_record *step)
{
    struct counter self = {hazards, run, step,
                           step->form == PTO_NO_FORM ? NULL : &forms[step->form]};
    run->many[MANY_STEPS] = ++run->step;
    if (run->ending)
        count_hazard(hazards, HAZARD_BLOCK_PAIR, run->ending - 1, run->direction,
                     beginning_of(self.form));
    run->ending = 0;
    count_fetch(&self);
    if (step->trap.fault || !self.form) {
        count_trap(&self);
        return;
    }
    count_block_state(&self);
    count_dependences(&self);
    count_accesses(&self);
    count_control(&self);
    count_tiles(&self);
    run->previous = self.form;
}

void end_hazards(struct hazards *hazards, const struct run_history *run)
{
    static const uint64_t counts[] = {16, 256, 65536}, spans[] = {4 << 10, 64 << 10, 1 << 20};
    uint64_t in_a_hand = 0;
    for (unsigned hand = 0; hand < HANDS; hand++)
        in_a_hand = run->hand_writes[hand] > in_a_hand ? run->hand_writes[hand] : in_a_hand;
    for (unsigned level = 0; level < 3; level++) {
        for (unsigned kind = 0; kind <= MANY_IN_A_HAND; kind++)
            if ((kind == MANY_IN_A_HAND ? in_a_hand : run->many[kind]) > counts[level])
                count_hazard(hazards, HAZARD_ENDURANCE, kind, level, 0);
        for (unsigned span = SPAN_OF_DATA; span <= SPAN_OF_CODE; span++)
            if (run->highest[span] - run->lowest[span] >= spans[level])
                count_hazard(hazards, HAZARD_SCALE, span, level, 0);
    }
}
