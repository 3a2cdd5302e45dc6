#include "runner/cause/readings.h"

#include <stdlib.h>
#include <string.h>

#include "reports/readings.h"
#include "runner/cause/analysis.h"
#include "runner/drive/diagnosis.h"

enum { MOST_TRIED = 300, LOOKALIKE_RATIO = 10 };

static const char *diagnosis_of(const struct case_result *result)
{
    const char *mark = blocks_pass(result) && result->exemption != EXEMPTION_STALE
                           ? strstr(result->finding->message, DIAGNOSIS_MARK)
                           : NULL;
    return mark ? mark + strlen(DIAGNOSIS_MARK) : NULL;
}

/* Without the evidence that the diagnosis gives in brackets. */
static char *title_of(const char *diagnosis)
{
    char *title = format("The core takes the reading %s", diagnosis), *end = title;
    int depth = 0;
    for (const char *at = title; *at; at++) {
        depth += *at == '(';
        if (!depth && !(at[0] == ' ' && at[1] == '('))
            *end++ = *at;
        depth -= *at == ')' && depth;
    }
    *end = '\0';
    return title;
}

static struct readings readings_in(const char *diagnosis)
{
    struct readings named = {0};
    for (int reading = 0; reading < READING_COUNT; reading++) {
        char *clause = format("%s, which ", reading_info(reading).name);
        const char *at = strstr(diagnosis, clause);
        if (at && (at == diagnosis || at[-1] == ' '))
            named = readings_plus(named, reading);
        free(clause);
    }
    return named;
}

/* About how many of the passes a core with these readings would have failed. */
static size_t contrary_passes(const struct report *report, const struct test_case *const *tests,
                              const case_numbers *passes, struct readings readings)
{
    struct diagnoser diagnoser = {0};
    size_t stride = 1 + passes->count / MOST_TRIED, count = 0;
    for (size_t i = 0; i < passes->count; i += stride)
        count += readings_would_fail(
            &diagnoser, shown_run(tests[passes->items[i]], &report->cases[passes->items[i]]),
            readings);
    diagnoser_free(&diagnoser);
    return count * stride;
}

/* A core that takes a reading takes it throughout. The cases that say most are those beside its
 * failures: they may pass in spite of it, or fail for a reason that would explain them all. */
static bool fits_the_run(const struct report *report, const struct test_case *const *tests,
                         const case_numbers *failures, const char *diagnosis)
{
    case_numbers beside = {0}, others = {0};
    size_t unexplained = 0;
    for (size_t at = 0, next = 0; at < report->case_count; at++) {
        const struct vector_info *vector = report->cases[at].vector;
        while (next + 1 < failures->count && failures->items[next] < at &&
               report->cases[failures->items[next]].vector != vector)
            next++;
        case_numbers *passes =
            report->cases[failures->items[next]].vector == vector ? &beside : &others;
        unexplained += passes == &beside && blocks_pass(&report->cases[at]) &&
                       !diagnosis_of(&report->cases[at]);
        if (report->cases[at].status == STATUS_PASS && tests[at] &&
            tests[at]->exec_count <= STEPS_IN_A_DEADLINE)
            APPEND(*passes) = at;
    }
    struct readings readings = readings_in(diagnosis);
    size_t contrary = contrary_passes(report, tests, &beside, readings) +
                      contrary_passes(report, tests, &others, readings);
    free(beside.items);
    free(others.items);
    return LOOKALIKE_RATIO * contrary <= failures->count && unexplained <= failures->count;
}

static const char *subject_of(const struct vector_info *vector)
{
    return vector->mnemonics[0] && !vector->mnemonics[1] ? vector->mnemonics[0] : vector->id;
}

/* The case that fails is only the later of two, and either may be the wrong one. */
static char *title_of_contradiction(const struct report *report, const struct case_result *result)
{
    uint64_t errata = errata_shown(result);
    for (const struct case_result *at = report->cases; at < result; at++) {
        uint64_t shared = at->status == STATUS_PASS ? errata_shown(at) & errata : 0;
        if (shared)
            return format("%s and %s take different sides of erratum %u", subject_of(at->vector),
                          subject_of(result->vector), erratum_info(__builtin_ctzll(shared)).number);
    }
    return NULL;
}

/* Another bug may make a few cases look like the other side. */
static bool most_contradict(const struct report *report, char *const *titles)
{
    size_t all = 0, contradicting = 0;
    for (size_t at = 0; at < report->case_count; at++) {
        bool is_open = !titles[at] && blocks_pass(&report->cases[at]);
        all += is_open;
        contradicting += is_open && contradicts_others(&report->cases[at]);
    }
    return 2 * contradicting > all;
}

static void blame_contradictions(const struct report *report, char **titles)
{
    const char *by_erratum[ERRATUM_COUNT] = {0};
    for (size_t at = 0; at < report->case_count; at++) {
        const struct case_result *result = &report->cases[at];
        if (titles[at] || !blocks_pass(result) || !contradicts_others(result) ||
            !errata_shown(result))
            continue;
        const char **known = &by_erratum[__builtin_ctzll(errata_shown(result))];
        *known = titles[at] = *known ? copy_text(*known) : title_of_contradiction(report, result);
    }
}

void blame_readings(const struct report *report, const struct test_case *const *tests,
                    char **titles)
{
    if (most_contradict(report, titles))
        blame_contradictions(report, titles);
    case_numbers left = {0};
    for (size_t at = 0; at < report->case_count; at++)
        if (diagnosis_of(&report->cases[at]) && !titles[at])
            APPEND(left) = at;
    while (left.count) {
        const char *diagnosis = diagnosis_of(&report->cases[left.items[0]]);
        case_numbers alike = {0};
        APPEND(alike) = left.items[0];
        for (size_t i = 1; i < left.count; i++)
            if (!strcmp(diagnosis_of(&report->cases[left.items[i]]), diagnosis))
                APPEND(alike) = left.items[i];
        bool fits = fits_the_run(report, tests, &alike, diagnosis);
        for (size_t i = 0; fits && i < alike.count; i++)
            titles[alike.items[i]] = title_of(diagnosis);
        take_out(&left, &alike);
        free(alike.items);
    }
    free(left.items);
}
