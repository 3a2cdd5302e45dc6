#include "runner/drive/explain.h"

#include <stdlib.h>

#include "runner/drive/finding.h"
#include "suite/case_verdict.h"
#include "suite/mismatch.h"
#include "suite/readings.h"

enum { MOST_OUTCOMES_SHOWN = 4 };

static const char *unseen_text(unsigned unseen)
{
    static const char *const texts[] = {NULL, "trap number", "trap.argument",
                                        "trap number and trap.argument"};
    return unseen & UNSEEN_OTHER ? "registers or memory" : texts[unseen];
}

static struct case_result result_of_run(const struct exchange *exchange, const char *rerun_prefix,
                                        struct arena *arena)
{
    const struct test_case *test = exchange->test;
    struct verdict verdict = judge(exchange);
    return (struct case_result){
        .vector = &test->vector->info,
        .name = test->name,
        .line = test->line,
        .unobserved = verdict.unobserved,
        .unseen = verdict.status == STATUS_PASS ? unseen_text(verdict.unseen) : NULL,
        .self_checked = verdict.status == STATUS_PASS && verdict.self_checked,
        .status = verdict.status,
        .was_cut_off = exchange->outcome == OUTCOME_NOT_RUN,
        .dispute = case_dispute(test),
        .finding = verdict.cause ? make_finding(exchange, verdict, rerun_prefix, arena) : NULL};
}

static void keep_sides(struct case_result *result, const struct test_case *test,
                       struct case_verdict verdict, struct arena *arena)
{
    struct readings sides[LIMIT_OUTCOMES];
    for (size_t i = 0; i < test->outcome_count; i++)
        if (verdict.matched >> i & 1)
            sides[result->side_count++] = test->outcomes[i].readings;
    for (size_t i = 0; i < test->unspecified_count; i++)
        if (verdict.unspecified >> i & 1)
            sides[result->side_count++] = test->unspecified[i].readings;
    result->sides = arena_copy(arena, sides, result->side_count * sizeof *sides);
}

static void print_readings(FILE *stream, const char *before, struct readings readings)
{
    char *names = reading_names(readings);
    fprintf(stream, "%s%s", before, names);
    free(names);
}

static void print_matches(FILE *stream, const struct test_case *test, uint64_t passed)
{
    const char *before = "the target takes different sides in runs of this case: ";
    for (size_t i = 0; i < test->outcome_count; i++) {
        if (passed >> i & 1) {
            print_readings(stream, before, test->outcomes[i].readings);
            before = "; ";
        }
    }
}

static void print_mismatches(FILE *stream, const struct exchange *exchanges, struct arena *arena)
{
    for (size_t i = 0, shown = 0; i < case_of(exchanges)->outcome_count; i++) {
        struct verdict verdict = judge(&exchanges[i]);
        if (forbidden_reading(exchanges[i].test->readings) >= 0 || shown++ >= MOST_OUTCOMES_SHOWN)
            continue;
        print_readings(stream, shown > 1 ? "; under " : "no outcome matches: under ",
                       exchanges[i].test->readings);
        fprintf(stream, ", %s", describe_mismatch(&exchanges[i], verdict, arena).message);
    }
}

static const char *outcomes_message(const struct exchange *exchanges, struct case_verdict verdict,
                                    struct arena *arena)
{
    const struct test_case *test = case_of(exchanges);
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    if (verdict.takes_both)
        print_matches(stream, test, verdict.matched | verdict.forbidden);
    else
        print_mismatches(stream, exchanges, arena);
    if (!verdict.takes_both && verdict.forbidden) {
        const struct test_case *taken = &test->outcomes[__builtin_ctzll(verdict.forbidden)];
        fprintf(stream, DIAGNOSIS_MARK "%s",
                arena_adopt(arena, ruling_text(forbidden_reading(taken->readings))));
    }
    fclose(stream);
    return arena_adopt(arena, text);
}

static struct case_result result_of_outcomes(const struct exchange *exchanges,
                                             const char *rerun_prefix, struct arena *arena)
{
    const struct test_case *test = case_of(exchanges);
    struct case_verdict verdict = judge_outcomes(exchanges);
    const struct exchange *deciding = &exchanges[verdict.deciding];
    struct case_result result = result_of_run(deciding, rerun_prefix, arena);
    if (verdict.takes_both) {
        result.finding = arena_take(arena, sizeof *result.finding);
        *result.finding =
            (struct finding){.line = test->line, .rerun = rerun_command(test, rerun_prefix, arena)};
        result.unseen = NULL;
        result.self_checked = false;
    }
    result.status = verdict.status;
    if (result.finding && (result.status == STATUS_FAIL || result.status == STATUS_DISPUTED))
        result.finding->message = outcomes_message(exchanges, verdict, arena);
    /* Past a bound a core may do anything, so what it did there shows no reading. */
    if (!result.dispute && (result.status == STATUS_PASS || result.status == STATUS_DISPUTED))
        keep_sides(&result, test, verdict, arena);
    if (!result.dispute && result.status == STATUS_DISPUTED)
        result.dispute = test->unspecified->why;
    return result;
}

struct case_result case_result_of(const struct exchange *exchanges, const char *rerun_prefix,
                                  struct arena *arena)
{
    return (exchanges->test->parent ? result_of_outcomes : result_of_run)(exchanges, rerun_prefix,
                                                                          arena);
}
