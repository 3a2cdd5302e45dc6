#include "runner/cause/analysis.h"

#include <stdlib.h>

#include "reports/json.h"
#include "runner/select/case_index.h"
#include "runner/select/released.h"
#include "suite/load.h"
#include "support/digest.h"
#include "support/file.h"

void analyse_report(struct report *report, const struct test_case *const *cases)
{
    struct analysis analysis = {report, cases, .has_pass = tally_report(report).count[STATUS_PASS],
                                .lacking = allocate(report->case_count, sizeof(uint16_t))};
    report->causes.count = report->missing.count = 0;
    report->offered_profile = NULL;
    credit_instructions(&analysis);
    find_what_is_missing(&analysis);
    find_causes(&analysis);
    free(analysis.lacking);
}

static bool load_if_unchanged(struct suite *suite, const struct vector_info *vector)
{
    struct input_error error = {0};
    size_t size;
    char *bytes = file_has_content(vector->path) ? read_input(vector->path, &size, &error) : NULL;
    bool loaded = bytes && same_text(digest_of(&suite->arena, bytes, size), vector->sha256) &&
                  load_vector(suite, vector->path, bytes, size, &error);
    free(bytes);
    return loaded;
}

static void load_vectors_of(const struct report *report, struct suite *suite)
{
    bool found_all = true;
    for (const struct case_result *at = report->cases; at < report->cases + report->case_count;
         at++)
        if (at == report->cases || at->vector != at[-1].vector)
            found_all &= load_if_unchanged(suite, at->vector);
    char *bundled =
        !found_all && is_newest_suite(report->identity.suite_sha256) ? bundled_suite_path() : NULL;
    if (bundled) {
        suite_free(suite);
        load_suite(suite, (const char *[]){arena_adopt(&suite->arena, bundled)}, 1);
    }
}

void analyse_stored_report(struct report *report)
{
    struct suite suite = {0};
    load_vectors_of(report, &suite);
    case_index index = index_suite(&suite);
    const struct test_case **cases = allocate(report->case_count, sizeof(void *));
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        const struct test_case *test = index_find(&index, result->vector->id, result->name);
        cases[i] =
            test && same_text(test->vector->info.sha256, result->vector->sha256) ? test : NULL;
    }
    analyse_report(report, cases);
    free(cases);
    free(index.items);
    suite_free(&suite);
}

bool read_analysed_report(const char *path, struct report *report)
{
    if (!read_json_report(path, report))
        return false;
    if (!report->headline.date)
        analyse_stored_report(report);
    return true;
}
