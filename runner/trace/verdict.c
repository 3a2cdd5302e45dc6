#include "runner/trace/verdict.h"

#include <inttypes.h>

#include "isa/assembler.h"
#include "support/text.h"

enum { ASSEMBLY_WIDTH = 40 };

static const char *destination_name(uint64_t selector)
{
    return selector == PUSH_TO_T ? "t" : selector == PUSH_TO_U ? "u" : gpr_name(selector);
}

static void print_step(const struct recent_step *step, bool marked)
{
    char text[DISASSEMBLY_SIZE], line[24] = "-";
    disassemble(step->instruction, text);
    if (step->line)
        snprintf(line, sizeof line, "%" PRIu64, step->line);
    bool has_effect = step->write.selector || step->trap >= 0;
    printf("%c %7s  0x%08" PRIx64 "  %-*s", marked ? '>' : ' ', line, step->tpc,
           has_effect ? ASSEMBLY_WIDTH : 0, text);
    if (step->write.selector)
        printf(" %s = 0x%" PRIx64, destination_name(step->write.selector), step->write.value);
    if (step->trap >= 0)
        printf(" trap %d", step->trap);
    putchar('\n');
}

static void print_difference(const struct check_result *result, uint64_t context)
{
    puts("     line  pc          the model");
    uint64_t first = result->steps > context ? result->steps - 1 - context : 0;
    for (uint64_t i = first; i < result->steps; i++)
        print_step(&result->recent[i % COUNT_OF(result->recent)], i + 1 == result->steps);

    const struct trace_difference *difference = &result->difference;
    bool is_number = difference->field == TRACE_TRAP_NUMBER;
    printf(is_number ? "%s: the model has %" PRIu64 ", the trace has %" PRIu64
                     : "%s: the model has %#" PRIx64 ", the trace has %#" PRIx64,
           trace_field_name(difference->field), difference->expected, difference->observed);
    if (difference->unknown)
        printf(" with bits %#" PRIx64 " unknown", difference->unknown);
    putchar('\n');
}

static void print_fields(const char *label, const bool chosen[TRACE_FIELD_COUNT])
{
    bool any = false;
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++) {
        if (chosen[field])
            printf("%s %s", any ? "" : label, trace_field_name(field));
        any |= chosen[field];
    }
    if (any)
        putchar('\n');
}

static void print_count(const char *label, uint64_t count)
{
    if (count)
        printf("%s: %" PRIu64 "\n", label, count);
}

static void print_coverage(const struct check_result *result, const bool *ignored)
{
    bool checked[TRACE_FIELD_COUNT], lacking[TRACE_FIELD_COUNT];
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++) {
        checked[field] = result->compared[field];
        lacking[field] = !result->present[field] && !ignored[field];
    }
    print_fields("checked:", checked);
    print_fields("unchecked, not in the trace:", lacking);
    print_fields("unchecked, by --ignore:", ignored);
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++)
        if (result->unchecked[field] && !lacking[field] && !ignored[field])
            printf("unchecked, instructions that do not give %s: %" PRIu64 "\n",
                   trace_field_name(field), result->unchecked[field]);
    print_count("unchecked, writes and accesses with no record", result->unshown_effects);
    print_count("unchecked, markers with no record", result->unrecorded);
    print_count("unchecked, open values taken from the trace", result->adopted);
    print_count("disputed, branches taken at a start (erratum 5)", result->branches_at_starts);
    if (result->goes_on)
        puts("unchecked: the lines after the program's end");
}

static enum exit_status judge_difference(const struct check_result *result)
{
    uint64_t line = result->recent[(result->steps - 1) % COUNT_OF(result->recent)].line;
    printf("%s: line %" PRIu64 " differs, after %" PRIu64 " instructions that agree%s%s\n",
           result->reason ? "no verdict" : "fail", line, result->agreed,
           result->reason ? ", but " : "", result->reason ? result->reason : "");
    return result->reason ? EXIT_NO_VERDICT : EXIT_FAILED;
}

static enum exit_status judge_short_trace(const struct check_result *result,
                                          const struct trace_reader *reader)
{
    if (!result->steps && reader->other_lines)
        puts("no verdict: no line of the trace is an instruction with a field that can be checked");
    else if (!result->steps && reader->state == TRACE_ENDED)
        puts("no verdict: the trace is empty");
    else
        printf("no verdict: the trace %s after %" PRIu64
               " instructions that agree, and the program goes on at 0x%" PRIx64 "\n",
               reader->state == TRACE_CUT_SHORT ? "is cut short within a line" : "ends",
               result->agreed, result->tpc);
    return EXIT_NO_VERDICT;
}

static enum exit_status judge_agreement(const struct check_result *result, const bool *required)
{
    if (result->unplaced || !result->agreed) {
        puts("no verdict: every record needs a pc, an insn or a next_pc to compare");
        return EXIT_NO_VERDICT;
    }
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++) {
        if (required[field] && (!result->present[field] || result->unchecked[field])) {
            printf("no verdict: %s is required, and went unchecked\n", trace_field_name(field));
            return EXIT_NO_VERDICT;
        }
    }
    printf("pass: %" PRIu64 " instructions agree in the fields checked, up to ", result->agreed);
    if (result->ending == CHECK_FINISHED)
        printf("the store of 0x%" PRIx32 " to the finisher\n", result->finish);
    else
        printf("0x%" PRIx64 "\n", result->tpc);
    return EXIT_PASSED;
}

enum exit_status print_trace_verdict(const struct check_result *result,
                                     const struct trace_reader *reader,
                                     const struct verdict_options *options)
{
    if (result->ending == CHECK_OUT_OF_TRACE && reader->state == TRACE_MALFORMED) {
        complain("%s:%" PRIu64 ": %s", options->trace_name, reader->line, reader->problem);
        return EXIT_BAD_INPUT;
    }
    if (result->ending == CHECK_DIFFERED)
        print_difference(result, options->context);
    if (result->steps)
        print_coverage(result, options->ignored);
    switch (result->ending) {
    case CHECK_DIFFERED:
        return judge_difference(result);
    case CHECK_OUT_OF_TRACE:
        return judge_short_trace(result, reader);
    case CHECK_GAVE_UP:
        printf("no verdict: the model gave up at 0x%" PRIx64 ": %s\n", result->tpc,
               result->reason ? result->reason : "unsupported");
        return EXIT_NO_VERDICT;
    default:
        return judge_agreement(result, options->required);
    }
}
