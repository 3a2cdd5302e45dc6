#include <stdlib.h>

#include "reports/json.h"
#include "runner/cli/commands.h"
#include "runner/cli/selection_flags.h"
#include "runner/coverage/coverage.h"
#include "runner/select/case_index.h"
#include "support/file.h"

/* A pass of an earlier version of a vector says nothing about this one. */
static bool count_passes(struct coverage *coverage, const struct selection *selection,
                         const char *path)
{
    struct report report;
    bool valid = read_json_report(path, &report), related = false;
    case_index results = index_report(&report);
    for (size_t i = 0; valid && i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        const struct vector_info *vector = &test->vector->info;
        const struct case_result *result = index_find(&results, vector->id, test->name);
        if (!result)
            continue;
        related = true;
        if (!same_text(result->vector->sha256, vector->sha256))
            valid = complain("%s is of another version of %s", path, vector->path);
        else if (result->status == STATUS_PASS)
            count_case(coverage, test);
    }
    free(results.items);
    report_free(&report);
    return valid && (related || complain("%s has none of the selected cases; give coverage the "
                                         "paths that the run had",
                                         path));
}

static bool write_json(const char *path, const struct coverage *coverage)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    write_coverage_json(file.stream, coverage);
    return atomic_commit(&file);
}

enum exit_status coverage_command(struct command_line *line)
{
    struct selection_options options = {0};
    struct selection selection;
    const char *report = NULL, *json = NULL;
    bool in_full = false;
    add_selection_flags(line, &options);
    ADD_FLAG(line, "--report", "REPORT", "count only the cases that passed in it", .text = &report,
             .use = USE_READ);
    ADD_FLAG(line, "--full", NULL, "list the field values and data types left out", .on = &in_full);
    ADD_FLAG(line, "--json", "FILE", "write all the counts as JSON", .text = &json,
             .use = USE_WRITE);
    bool done = parse_and_select(line, &options, &selection);

    struct coverage *coverage = new_coverage();
    coverage->selected = selection.cases.count;
    if (report)
        done = done && count_passes(coverage, &selection, report);
    else
        for (size_t i = 0; done && i < selection.cases.count; i++)
            count_case(coverage, selection.cases.items[i]);

    done = done && (!json || write_json(json, coverage));
    if (done)
        print_coverage(stdout, coverage, in_full);
    free(coverage);
    selection_free(&selection);
    return done ? EXIT_PASSED : EXIT_BAD_INPUT;
}
