#include "adapters/image/commit_trace.h"

#include <inttypes.h>
#include <stdlib.h>

#include "program/model_state.h"
#include "program/slots.h"
#include "program/trace/check.h"
#include "suite/case_program.h"
#include "support/file.h"
#include "support/text.h"

static struct trace_reader *open_trace(const char *path)
{
    FILE *stream = file_has_content(path) ? fopen(path, "re") : NULL;
    return stream ? trace_open(stream, NULL) : NULL;
}

/* The cases judge which readings a core takes, so the check lets it take any allowed one. */
static struct pto_lockstep *start_lockstep(const struct image *image, const struct board *board)
{
    const struct pto_lockstep_options options = {.from_trace = true, .loose_markers = true};
    struct pto_program program = program_view(&image->program);
    struct pto_machine *model = on_platform(open_model(), &board->platform);
    struct pto_lockstep *lockstep = NULL;
    give_readings(model, board->likely);
    pto_load(model, &program);
    pto_lockstep_create(model, &options, &lockstep, NULL);
    pto_destroy(model);
    return allocated(lockstep);
}

/* The check calls a finish of 0x3333 a failure, but that is the self-check's to report. */
static void compare_with_model(struct attempt *attempt, struct trace_reader *reader,
                               const struct board *board)
{
    struct pto_lockstep *lockstep = start_lockstep(&attempt->image, board);
    struct trace_verdict verdict = check_trace(lockstep, reader, "{trace}");
    attempt->trace_differs =
        pto_lockstep_outcome(lockstep)->differs && verdict.verdict == PTO_VERDICT_FAIL;
    bool agrees = verdict.verdict <= PTO_VERDICT_FAIL && !attempt->trace_differs;
    if (attempt->trace_differs)
        attempt->problem = format("{trace} differs from the model (%s)", verdict.summary);
    else if (!agrees)
        attempt->problem = format("{trace} shows nothing that can be relied on (%s); mend it, or "
                                  "take {trace} out of the command",
                                  verdict.summary);
    attempt->log = agrees || !*verdict.details ? NULL : copy_text(verdict.details);
    trace_verdict_free(&verdict);
    pto_lockstep_destroy(lockstep);
}

static bool take_field(const struct pto_retired *record, enum pto_field field, struct reply *reply)
{
    *reply = (struct reply){.value = record->value[field], .unknown = record->unknown[field]};
    return record->has >> field & 1;
}

static bool lacks_its_trap(const struct attempt *attempt, size_t index)
{
    const struct leg *leg = attempt->image.legs[index];
    const uint64_t *slots = attempt->evidence[index].slots;
    return leg->trap.needs_trace ||
           (ends_in_trap(leg) && (slots ? !has_trap_registers(slots) : !leg->trap.is_seen));
}

static void take_traps(struct attempt *attempt, struct trace_reader *reader)
{
    const struct image *image = &attempt->image;
    size_t departed = 0, traps = 0;
    for (const struct pto_retired *record; (record = trace_next_instruction(reader));) {
        uint64_t pc = record->value[PTO_FIELD_PC];
        if (departed < image->leg_count && pc == image->departures[departed]) {
            departed++;
            traps = 0;
        }
        if (!departed || !record->value[PTO_FIELD_TRAP_VALID])
            continue;
        const struct leg_trap *trap = &image->legs[departed - 1]->trap;
        struct evidence *evidence = &attempt->evidence[departed - 1];
        if (traps++ != trap->earlier || (evidence->traps_elsewhere = pc != trap->tpc))
            continue;
        evidence->has_traced_number =
            take_field(record, PTO_FIELD_TRAP_NUMBER, &evidence->traced_number);
        evidence->has_traced_argument =
            take_field(record, PTO_FIELD_TRAP_ARGUMENT, &evidence->traced_argument);
    }
}

void take_commit_trace(struct attempt *attempt, const char *path, const struct board *board)
{
    struct trace_reader *reader = open_trace(path);
    if (!reader) {
        attempt->problem = format("the command names {trace}, and wrote nothing there; have it "
                                  "write a commit trace, or take {trace} out of it");
        return;
    }
    compare_with_model(attempt, reader, board);
    trace_close(reader);
    bool needs_traps = false;
    for (size_t i = 0; i < attempt->image.leg_count; i++)
        needs_traps |= lacks_its_trap(attempt, i);
    if (needs_traps && (reader = open_trace(path))) {
        take_traps(attempt, reader);
        trace_close(reader);
    }
}

static char *describe_place(const struct leg *leg, uint64_t pc, const struct board *board)
{
    const struct case_program *program = leg->test->program;
    char *name = in_harness(board, pc)                          ? copy_text("the harness")
                 : program && find_cell(&leg->start.memory, pc) ? address_by_label(program, pc)
                                                                : NULL;
    char *text = name ? format("0x%" PRIx64 " (%s)", pc, name) : format("0x%" PRIx64, pc);
    free(name);
    return text;
}

void locate_by_trace(struct attempt *attempt, const char *path, const struct board *board)
{
    struct trace_reader *reader = open_trace(path);
    if (!reader)
        return;
    struct pto_lockstep *lockstep = start_lockstep(&attempt->image, board);
    uint64_t agreed = 0, pc = 0;
    for (uint64_t line = UINT64_MAX; line != reader->line;) {
        line = reader->line;
        follow_trace(lockstep, reader, line + 1);
        const struct pto_outcome *so_far = pto_lockstep_outcome(lockstep);
        if (so_far->agreed > agreed && !so_far->differs) {
            pc = reader->record.value[PTO_FIELD_PC];
            agreed = so_far->agreed;
        }
    }
    const struct pto_outcome *outcome = pto_lockstep_outcome(lockstep);
    if (agreed) {
        char *place = describe_place(attempt->image.legs[0], pc, board), *bare = attempt->problem;
        attempt->problem = format("%s; {trace} agrees with the model up to %s, and then %s", bare,
                                  place, outcome->differs ? "differs" : "shows no more");
        attempt->log = outcome->differs ? copy_text(outcome->details) : NULL;
        free(bare);
        free(place);
    }
    pto_lockstep_destroy(lockstep);
    trace_close(reader);
}
