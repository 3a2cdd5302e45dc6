#include "model/compare/candidate.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "model/readings.h"

enum { MOST_UNRECORDED_IN_A_ROW = 1 << 16 };

void candidate_stops(struct candidate *candidate, enum fate fate, uint64_t stamp,
                     const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(candidate->difference, sizeof candidate->difference, pattern, arguments);
    va_end(arguments);
    candidate->fate = fate;
    candidate->stamp = stamp;
    candidate->doubt = NULL;
}

static inline void remember(struct candidate *candidate, uint64_t stamp, bool has_record)
{
    const struct pto_record *step = candidate->step;
    candidate->recent[candidate->recent_count++ % RECENT_STEPS] = (struct recent_step){
        .stamp = stamp,
        .tpc = step->tpc,
        .word = step->word,
        .value = step->writes[0].value,
        .length = step->length,
        .selector = step->write_count ? step->writes[0].selector : 0,
        .trap_number = step->trap.number,
        .trapped = step->trap.fault,
        .has_record = has_record,
    };
}

/* The instructions that some cores retire without a record, or with two. */
static bool is_marker(const struct form *form)
{
    return form && (form->family == FAMILY_CMD ||
                    (form_is(form, FORM_WRITES_SSR) && !form_is(form, FORM_READS_SSR)));
}

static bool has_effect(const struct pto_record *step)
{
    return step->trap.fault || step->write_count || step->access_count;
}

/* A start or frame command that the block before it branches away from never runs. */
static bool is_branched_over(const struct pto_record *step)
{
    return (step->block_events & (PTO_BLOCK_BRANCHED | PTO_BLOCK_STARTED)) == PTO_BLOCK_BRANCHED &&
           form_is(form_of(step), FORM_STARTS_BLOCK | FORM_MOVES_FRAME);
}

static bool may_lack_record(const struct candidate *candidate)
{
    const struct pto_record *step = candidate->step;
    return !has_effect(step) &&
           (is_branched_over(step) ||
            (candidate->rules->options.loose_markers && is_marker(form_of(step))));
}

static inline bool may_have_parts(const struct candidate *candidate)
{
    const struct pto_record *step = candidate->step;
    const struct form *form = form_of(step);
    bool is_template =
        form_is(form, FORM_MOVES_FRAME | FORM_MOVES_BYTES) && form->family == FAMILY_CMD;
    return (is_template || (candidate->rules->options.loose_markers && is_marker(form))) &&
           step->next_tpc != step->tpc && !step->finished;
}

/* QEMU gives a start that ends a block two records, and the first leads to the second. */
static bool is_first_of_two(const struct candidate *candidate, const struct pto_retired *record)
{
    const struct pto_record *step = candidate->step;
    return step->block_events & PTO_BLOCK_COMMITTED && form_is(form_of(step), FORM_STARTS_BLOCK) &&
           !step->trap.fault && is_at(record, step->tpc) && gives(record, PTO_FIELD_NEXT_PC) &&
           record->value[PTO_FIELD_NEXT_PC] == step->tpc;
}

static bool repeats_marker(const struct candidate *candidate, const struct pto_retired *record)
{
    const struct recent_step *before =
        &candidate->recent[(candidate->recent_count - 2) % RECENT_STEPS];
    return candidate->recent_count > 1 && before->length && is_at(record, before->tpc) &&
           is_marker(decode((struct instruction){before->word, before->length}));
}

__attribute__((noinline)) static void note_difference(struct candidate *candidate,
                                                      const struct pto_retired *record)
{
    const struct field_difference *difference = &candidate->comparison.difference;
    const struct pto_record *step = candidate->step;
    char unknown[48] = "";
    if (difference->unknown)
        snprintf(unknown, sizeof unknown, " with bits %#" PRIx64 " unknown", difference->unknown);
    candidate_stops(candidate, FATE_DIFFERED, record->stamp,
                    difference->field == PTO_FIELD_TRAP_NUMBER
                        ? "%s: the model has %" PRIu64 ", the %s has %" PRIu64 "%s"
                        : "%s: the model has %#" PRIx64 ", the %s has %#" PRIx64 "%s",
                    pto_field_name(difference->field), difference->expected,
                    source_name(candidate->rules), difference->observed, unknown);
    candidate->doubt = doubt_about_difference(&candidate->open, step, record, difference->field);
    if (candidate->rules->options.loose_markers)
        return;
    if (is_first_of_two(candidate, record))
        candidate->doubt = "a start leads to itself, as in a trace that gives it two records";
    candidate->looks_loose =
        is_first_of_two(candidate, record) ||
        (difference->field == PTO_FIELD_PC &&
         ((is_marker(form_of(step)) && !has_effect(step)) || repeats_marker(candidate, record)));
}

/* The store to the finisher is known beforehand, and a value taken from the core agrees with
 * itself, so neither shows anything of the core's values. */
static inline void count_agreement(struct candidate *candidate, uint32_t compared)
{
    const uint32_t of_place = FIELD_BIT(PC) | FIELD_BIT(WORD) | FIELD_BIT(NEXT_PC);
    const uint32_t of_data = FIELD_BIT(LOADED) | FIELD_BIT(STORED) | FIELD_BIT(WRITE_VALUE);
    struct tally *tally = &candidate->tally;
    tally->agreed++;
    tally->compared |= compared;
    if (!tally->compared_value)
        tally->compared_value = compared & of_data && !candidate->step->finished &&
                                !candidate->step->open && !candidate->rules->trusts_load;
    if (!(compared & of_place))
        tally->unplaced++;
}

static void count_unchecked(struct candidate *candidate)
{
    struct tally *tally = &candidate->tally;
    tally->unshown_effects += unshown_effects(&candidate->comparison, candidate->step);
    for (uint32_t fields = candidate->comparison.unchecked; fields; fields &= fields - 1)
        tally->unchecked[__builtin_ctz(fields)]++;
}

static inline void note_end(struct candidate *candidate)
{
    const struct pto_lockstep_options *options = &candidate->rules->options;
    if (candidate->step->finished ||
        (options->has_stop_pc && candidate->step->next_tpc == options->stop_pc))
        candidate->fate = FATE_ENDED;
}

static void compare_part(struct candidate *candidate, const struct pto_retired *record, bool last)
{
    compare_fields(&candidate->comparison, candidate->step, record, last);
    candidate->awaits_parts = !last;
    if (!last || candidate->comparison.differs)
        candidate->part = *record;
    if (candidate->comparison.differs) {
        note_difference(candidate, record);
    } else if (last) {
        count_agreement(candidate, candidate->comparison.compared);
        count_unchecked(candidate);
        if (candidate->open.span_count)
            follow_loads(&candidate->open, candidate->step, &candidate->comparison);
        note_end(candidate);
    }
}

void end_parts(struct candidate *candidate, const struct pto_retired *record)
{
    if (candidate->awaits_parts && !(record && is_at(record, candidate->step->tpc)))
        compare_part(candidate, &candidate->part, true);
}

static void give_up_at(struct candidate *candidate, uint64_t stamp, const char *reason)
{
    candidate_stops(candidate, FATE_GAVE_UP, stamp, "the model gave up at 0x%" PRIx64 ": %s",
                    pto_tpc(candidate->history.now), reason);
}

static void set_clocks(struct candidate *candidate)
{
    const struct rules *rules = candidate->rules;
    pto_set_clocks(history_twin(&candidate->history), rules->clocks.time, rules->clocks.cycles);
    pto_set_clocks(candidate->history.now, rules->clocks.time, rules->clocks.cycles);
}

ALWAYS_INLINE bool step_model(struct candidates *all, struct candidate *candidate, uint64_t stamp)
{
    struct pto_machine *machine = candidate->history.now;
    if (candidate->rules->clocks.are_known)
        set_clocks(candidate);
    if (pto_step(machine, &candidate->step) != PTO_SUCCESS)
        give_up_at(candidate, stamp, pto_why(machine));
    else if (candidate->step->errata && !all->is_closed && !candidate->is_ruled_out)
        branch_on_errata(all, candidate);
    if (candidate->fate != FATE_AGREES)
        return false;
    if (candidate->step->range_count || candidate->step->block_events & PTO_BLOCK_TILE_WORK) {
        follow_bulk_data(&candidate->open, machine);
        candidate->tally.tiles += candidate->step->tile_count;
    }
    return true;
}

/* False once the candidate has stopped or ended. */
static bool pass_unrecorded(struct candidate *candidate, uint64_t stamp, unsigned in_a_row)
{
    remember(candidate, 0, false);
    candidate->tally.unrecorded += !is_branched_over(candidate->step);
    if (in_a_row == MOST_UNRECORDED_IN_A_ROW)
        give_up_at(candidate, stamp, "it loops through markers that have no record");
    else
        note_end(candidate);
    return candidate->fate == FATE_AGREES;
}

/* The platform may end a reservation, so the core's SC may fail where the model's did not. */
static bool loses_reservation(struct candidates *all, struct candidate *candidate,
                              const struct pto_retired *record)
{
    const struct pto_record *step = candidate->step;
    if (!(step->open & PTO_OPEN_RESERVATION) || !step->access_count || all->is_closed)
        return false;
    bool failed =
        step->write_count && gives(record, PTO_FIELD_WRITE_VALUE)
            ? record->value[PTO_FIELD_WRITE_VALUE] != step->writes[0].value
            : gives(record, PTO_FIELD_ACCESS_VALID) && !record->value[PTO_FIELD_ACCESS_VALID];
    struct candidate *again =
        failed ? retake_step(all, candidate, machine_readings(candidate->history.now)) : NULL;
    if (!again)
        return false;
    again->history.now->state.reservation.valid = false;
    again->history.earlier->state.reservation.valid = false;
    again->tally.adopted++;
    candidate->fate = FATE_REPLACED;
    return true;
}

void take_record(struct candidates *all, struct candidate *candidate,
                 const struct pto_retired *record)
{
    if (candidate->awaits_parts) {
        compare_part(candidate, record, false);
        return;
    }
    bool has_pc = gives(record, PTO_FIELD_PC);
    for (unsigned in_a_row = 1;; in_a_row++) {
        if (!step_model(all, candidate, record->stamp))
            return;
        if (!has_pc || is_at(record, candidate->step->tpc) || !may_lack_record(candidate))
            break;
        if (!pass_unrecorded(candidate, record->stamp, in_a_row))
            return;
    }
    if (candidate->step->open) {
        if (loses_reservation(all, candidate, record))
            return;
        candidate->tally.adopted += adopt_open_result(&candidate->open, &candidate->history, record,
                                                      candidate->rules->clocks.are_known);
    }
    remember(candidate, record->stamp, true);
    bool is_whole = !has_pc || !may_have_parts(candidate);
    uint32_t compared = is_whole ? plain_agreement(candidate->step, record) : 0;
    if (compared) {
        count_agreement(candidate, compared);
        note_end(candidate);
        return;
    }
    all->await_parts |= !is_whole;
    candidate->comparison = (struct comparison){0};
    compare_part(candidate, record, is_whole);
}

static enum pto_result raise_on(struct pto_machine *machine, const struct platform_trap *trap)
{
    return trap->is_interrupt ? pto_interrupt(machine, trap->number, NULL)
                              : pto_raise(machine, trap->number, trap->argument, NULL);
}

static bool reach(struct candidates *all, struct candidate *candidate,
                  const struct platform_trap *trap)
{
    for (unsigned in_a_row = 1; pto_tpc(candidate->history.now) != trap->pc; in_a_row++) {
        if (!step_model(all, candidate, trap->stamp))
            return false;
        if (!may_lack_record(candidate)) {
            remember(candidate, trap->stamp, true);
            candidate_stops(candidate, FATE_DIFFERED, trap->stamp,
                            "pc of the %s: the model has %#" PRIx64 ", the %s has %#" PRIx64,
                            trap->is_interrupt ? "interrupt" : "trap", candidate->step->tpc,
                            source_name(candidate->rules), trap->pc);
            return false;
        }
        if (!pass_unrecorded(candidate, trap->stamp, in_a_row))
            return false;
    }
    return true;
}

void take_platform_trap(struct candidates *all, struct candidate *candidate,
                        const struct platform_trap *trap)
{
    if (!reach(all, candidate, trap))
        return;
    struct pto_machine *twin = history_twin(&candidate->history);
    if (raise_on(candidate->history.now, trap) != PTO_SUCCESS) {
        give_up_at(candidate, trap->stamp, pto_why(candidate->history.now));
        return;
    }
    if (candidate->step->errata && !all->is_closed && !candidate->is_ruled_out)
        branch_on_errata(all, candidate);
    raise_on(twin, trap);
    remember(candidate, trap->stamp, true);
}
