#include "program/trace/check.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#include "support/text.h"

/* The library refuses a number that is too large, as long as it is not cut down. */
static unsigned narrow(uint64_t value)
{
    return value < UINT_MAX ? value : UINT_MAX;
}

static enum pto_verdict hand_over_event(struct pto_lockstep *lockstep,
                                        const struct trace_reader *reader, enum trace_entry entry)
{
    const uint64_t *value = reader->parser.value;
    switch (entry) {
    case ENTRY_INTERRUPT:
        return pto_lockstep_interrupt(lockstep, reader->line, value[PTO_FIELD_PC],
                                      narrow(value[MEMBER_ID]));
    case ENTRY_PLATFORM_TRAP:
        return pto_lockstep_raise(lockstep, reader->line, value[PTO_FIELD_PC],
                                  value[PTO_FIELD_TRAP_NUMBER] & 0xff,
                                  value[PTO_FIELD_TRAP_ARGUMENT]);
    case ENTRY_DEVICE:
        return pto_lockstep_device_value(lockstep, value[MEMBER_ADDRESS],
                                         narrow(value[MEMBER_SIZE]), value[MEMBER_DATA]);
    case ENTRY_MEMORY:
        return pto_lockstep_write_memory(lockstep, value[MEMBER_ADDRESS],
                                         narrow(value[MEMBER_SIZE]), value[MEMBER_DATA]);
    case ENTRY_CLOCKS:
        return pto_lockstep_clocks(lockstep, value[MEMBER_TIME], value[MEMBER_CYCLES]);
    default:
        return pto_lockstep_tile(lockstep, reader->line, narrow(value[MEMBER_RESULT]),
                                 value[MEMBER_FIRST], reader->parser.elements.items,
                                 reader->parser.elements.count);
    }
}

enum pto_verdict follow_trace(struct pto_lockstep *lockstep, struct trace_reader *reader,
                              uint64_t last_line)
{
    enum pto_verdict verdict = pto_lockstep_outcome(lockstep)->verdict;
    for (enum trace_entry entry; verdict >= PTO_VERDICT_RUNNING && reader->line < last_line &&
                                 (entry = trace_next(reader));)
        verdict = entry == ENTRY_INSTRUCTION ? pto_lockstep_retire(lockstep, &reader->record)
                                             : hand_over_event(lockstep, reader, entry);
    return verdict;
}

static void print_advice(FILE *stream, const struct pto_outcome *outcome,
                         const struct line_parser *parser)
{
    if (outcome->looks_loose)
        fprintf(stream,
                "a trace that repeats or leaves out commands, as %s does, needs --dialect %s, or "
                "--loose-markers\n",
                parser->saw_nested ? "LinxCore's" : "QEMU's",
                parser->saw_nested ? "linxcore" : "qemu");
    if (outcome->verdict != PTO_VERDICT_NONE || !parser->unread.count ||
        (outcome->agreed && !outcome->lacks_values))
        return;
    fputs("members that were not read, and that --dialect FILE can name:", stream);
    for (size_t i = 0; i < parser->unread.count; i++) {
        putc(' ', stream);
        print_line_safely(stream, parser->unread.items[i]);
    }
    putc('\n', stream);
}

static char *details_of(const struct pto_outcome *outcome, const struct line_parser *parser)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    fputs(outcome->details, stream);
    print_advice(stream, outcome, parser);
    fclose(stream);
    return allocated(text);
}

static char *summary_of_short_trace(const struct pto_outcome *outcome,
                                    const struct trace_reader *reader)
{
    if (reader->state == TRACE_CUT_SHORT)
        return format("%s; its last line is cut short", outcome->summary);
    if (reader->line > reader->other_lines + 1)
        return copy_text(outcome->summary);
    return copy_text(reader->other_lines ? "no verdict: no line of the trace is an instruction "
                                           "with a field that can be checked"
                                         : "no verdict: the trace is empty");
}

struct trace_verdict check_trace(struct pto_lockstep *lockstep, struct trace_reader *reader,
                                 const char *trace_name)
{
    enum pto_verdict so_far = follow_trace(lockstep, reader, UINT64_MAX);
    if (reader->state == TRACE_MALFORMED)
        return (struct trace_verdict){
            PTO_VERDICT_BAD_INPUT, copy_text(""),
            format("%s:%" PRIu64 ": %s", trace_name, reader->line, reader->parser.problem)};
    struct trace_verdict verdict = {.verdict = pto_lockstep_finish(lockstep)};
    const struct pto_outcome *outcome = pto_lockstep_outcome(lockstep);
    verdict.details = details_of(outcome, &reader->parser);
    if (verdict.verdict == PTO_VERDICT_BAD_INPUT)
        verdict.summary = format("%s:%" PRIu64 ": %s", trace_name, reader->line, outcome->summary);
    else if (so_far == PTO_VERDICT_RUNNING && verdict.verdict == PTO_VERDICT_NONE)
        verdict.summary = summary_of_short_trace(outcome, reader);
    else
        verdict.summary = copy_text(outcome->summary);
    return verdict;
}

void trace_verdict_free(struct trace_verdict *verdict)
{
    free(verdict->details);
    free(verdict->summary);
}
