#include "runner/trace/check.h"

#include "runner/trace/latitude.h"

enum { MOST_UNRECORDED_IN_A_ROW = 1 << 16, BLOCK_FALLS_THROUGH = 0 };

struct checker {
    struct simulator *simulator;
    struct trace_reader *reader;
    const struct check_options *options;
    struct check_result *result;
    struct latitude latitude;

    struct trace_record record; /* the first that no step has used, if there is one */
    bool has_record;
    unsigned unrecorded_in_a_row;
};

static bool take_record(struct checker *checker)
{
    struct trace_record *record = &checker->record;
    checker->has_record = trace_next(checker->reader, record);
    for (unsigned field = 0; checker->has_record && field < TRACE_FIELD_COUNT; field++) {
        checker->result->present[field] |= record->has[field];
        record->has[field] &= !checker->options->ignored[field];
    }
    return checker->has_record;
}

static bool is_at(const struct trace_record *record, uint64_t address)
{
    return record && record->has[TRACE_PC] && record->value[TRACE_PC] == address;
}

/* The instructions that some cores retire without a record, or with two. */
static bool is_marker(const struct form *form)
{
    return form && (form->family == FAMILY_CMD || mnemonic_has(form, "SSRSET"));
}

/* These may have a record for each of their parts. */
static bool is_template(const struct form *form)
{
    return is_frame_command(form) || (form && (form->id == FORM_MCOPY || form->id == FORM_MSET));
}

static bool shows_effect(const struct trace_record *record)
{
    return trace_flag(record, TRACE_WRITE_VALID) || trace_flag(record, TRACE_ACCESS_VALID) ||
           trace_flag(record, TRACE_TRAP_VALID);
}

static void skip_repeated_markers(struct checker *checker)
{
    const struct trace_record *record = &checker->record;
    while (record->has[TRACE_PC] && !shows_effect(record) &&
           is_marker(decode(simulator_fetch(checker->simulator, record->value[TRACE_PC]))) &&
           is_at(trace_peek(checker->reader), record->value[TRACE_PC]))
        take_record(checker);
}

/* Erratum 5: a start that commits a branch runs on in the ASL, and branches by the contract. The
 * model goes whichever way lies closest before the trace's next address. */
static bool branches_at_start(struct checker *checker, const struct commit *commit)
{
    const struct simulator *simulator = checker->simulator;
    const struct trace_record *record = &checker->record;
    if (!mnemonic_has(decode(commit->instruction), "BSTART") ||
        !simulator_get(simulator, STATE_BLOCK_TAKEN, 0) ||
        simulator_get(simulator, STATE_BLOCK_TRANSFER, 0) == BLOCK_FALLS_THROUGH)
        return false;
    uint64_t target = simulator_get(simulator, STATE_BLOCK_TARGET, 0), onward = commit->tpc;
    enum trace_field field = TRACE_PC;
    if (!record->has[TRACE_PC] || is_at(record, commit->tpc)) {
        onward += commit->instruction.length;
        if (record->has[TRACE_NEXT_PC] && !record->from_decoder)
            field = TRACE_NEXT_PC;
        else
            record = trace_peek(checker->reader);
    }
    return record && record->has[field] &&
           record->value[field] - target < record->value[field] - onward;
}

/* Returns whether the trace may lack a record of the step. */
static bool step_model(struct checker *checker, struct model_step *step)
{
    struct simulator *simulator = checker->simulator;
    struct commit *commit = &step->commit;
    commit->tpc = simulator_get(simulator, STATE_TPC, 0);
    commit->instruction = simulator_fetch(simulator, commit->tpc);
    latitude_before(&checker->latitude, simulator, decode(commit->instruction));
    bool as_stop = branches_at_start(checker, commit);
    if (as_stop) {
        const struct form *stop = &forms[FORM_C_BSTOP];
        commit->reply = simulator->adapter->step(simulator->instance, stop->length, stop->match);
        commit->next_tpc = simulator_get(simulator, STATE_TPC, 0);
        checker->result->branches_at_starts++;
    } else {
        simulator_step(simulator, commit);
    }
    read_step_effects(simulator, step);
    if (as_stop)
        step->form = &forms[FORM_C_BSTOP];
    return (as_stop || (checker->options->loose_markers && is_marker(step->form))) &&
           !step->trapped && !step->write_count && !step->access_count;
}

static void remember(struct check_result *result, const struct model_step *step, uint64_t line)
{
    result->recent[result->steps++ % COUNT_OF(result->recent)] = (struct recent_step){
        .line = line,
        .tpc = step->commit.tpc,
        .instruction = step->commit.instruction,
        .write = step->write_count ? step->writes[0] : (struct step_write){0},
        .trap = step->trapped ? (int)step->commit.reply.value : -1,
    };
}

static void compare_records(struct checker *checker, struct comparison *comparison)
{
    const struct commit *commit = &comparison->step->commit;
    bool in_parts = is_template(comparison->step->form) && commit->next_tpc != commit->tpc;
    for (;;) {
        bool last = !in_parts || !is_at(trace_peek(checker->reader), commit->tpc);
        compare_record(comparison, &checker->record, last);
        if (last || comparison->differs)
            break;
        take_record(checker);
    }
    checker->has_record = false;
}

static void count_agreement(struct check_result *result, const struct comparison *comparison)
{
    const bool *compared = comparison->compared;
    result->agreed++;
    result->unplaced += !compared[TRACE_PC] && !compared[TRACE_WORD] && !compared[TRACE_NEXT_PC];
    result->unshown_effects += unshown_effects(comparison);
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++) {
        result->compared[field] += compared[field];
        result->unchecked[field] += comparison->unchecked[field];
    }
}

static bool end_check(struct checker *checker, enum check_ending ending, const char *reason)
{
    checker->result->ending = ending;
    checker->result->reason = reason;
    return false;
}

/* False once the check has ended. */
static bool check_step(struct checker *checker)
{
    struct check_result *result = checker->result;
    struct trace_record *record = &checker->record;
    if (checker->options->loose_markers)
        skip_repeated_markers(checker);

    struct model_step step;
    struct comparison comparison = {.step = &step,
                                    .in_tile_block = checker->latitude.in_tile_block};
    bool may_be_unrecorded = step_model(checker, &step);
    if (step.commit.reply.status != PTO_OK && !step.trapped)
        return end_check(checker, CHECK_GAVE_UP, step.commit.reply.text);

    if (may_be_unrecorded && record->has[TRACE_PC] && !is_at(record, step.commit.tpc)) {
        remember(result, &step, 0);
        result->unrecorded++;
        if (++checker->unrecorded_in_a_row == MOST_UNRECORDED_IN_A_ROW)
            return end_check(checker, CHECK_GAVE_UP,
                             "it loops through markers that have no record");
    } else {
        checker->unrecorded_in_a_row = 0;
        result->adopted += adopt_open_result(&checker->latitude, checker->simulator, &step, record);
        compare_records(checker, &comparison);
        remember(result, &step, record->line);
        result->difference = comparison.difference;
        if (comparison.differs)
            return end_check(checker, CHECK_DIFFERED,
                             excuse_difference(&checker->latitude, &comparison, record));
        count_agreement(result, &comparison);
    }
    latitude_after(&checker->latitude, checker->simulator, &comparison);
    if (simulator_finished(checker->simulator, checker->options->finisher, &result->finish))
        return end_check(checker, CHECK_FINISHED, NULL);
    return step.commit.next_tpc != checker->options->stop_pc ||
           end_check(checker, CHECK_STOPPED, NULL);
}

void check_trace(struct simulator *simulator, struct trace_reader *reader,
                 const struct check_options *options, struct check_result *result)
{
    struct checker checker = {
        .simulator = simulator, .reader = reader, .options = options, .result = result};
    result->ending = CHECK_OUT_OF_TRACE;
    while ((checker.has_record || take_record(&checker)) && check_step(&checker))
        continue;
    result->tpc = simulator_get(simulator, STATE_TPC, 0);
    if (result->ending == CHECK_FINISHED || result->ending == CHECK_STOPPED)
        result->goes_on = checker.has_record || trace_peek(reader) || reader->state != TRACE_ENDED;
}
