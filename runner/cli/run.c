#include <stdlib.h>
#include <sys/stat.h>

#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_flags.h"

/* prove puts one file at the end of the command, and a part of the suite may be out of scope. */
static bool is_one_file_of_prove(char *const *arguments)
{
    struct stat status;
    while (arguments[0] && arguments[1])
        arguments++;
    return getenv("HARNESS_ACTIVE") && *arguments && !stat(*arguments, &status) &&
           S_ISREG(status.st_mode);
}

/* prove exits 0 if it skips every file, and no process of it sees two. So one vector answers for
 * the profile's scope in the whole suite. */
static bool prove_can_test_scope(const struct run *run)
{
    static const char answering_id[] = "PTO-AVS-BLOCK-B-CATR-DECODE-001";
    const struct suite *suite = &run->selection.suite;
    if (!run->selection_options.may_skip || !run->selection.profile.scope ||
        !suite->vectors.count || !same_text(suite->vectors.items[0]->info.id, answering_id))
        return true;
    struct selection whole;
    bool can_test =
        select_cases(&(struct selection_options){.profile = run->selection_options.profile},
                     &whole) &&
        scope_is_testable(&whole, CHECK_ANY_CASE);
    selection_free(&whole);
    return can_test;
}

static enum exit_status skip_file(const struct run *run)
{
    if (run->selection_options.paths.count != 1 || run->selection.suite.vectors.count != 1) {
        complain("no case is in scope");
        return EXIT_BAD_INPUT;
    }
    puts("TAP version 13\n1..0 # SKIP no case is in scope");
    return EXIT_PASSED;
}

static enum exit_status run_selection(struct run *run, const struct command_line *line,
                                      struct target_options *target)
{
    if (!prove_can_test_scope(run))
        return EXIT_NO_VERDICT;
    if (!run->selection.selected)
        return skip_file(run);
    if (!prepare_run(run))
        return EXIT_BAD_INPUT;
    if (!run_can_test_its_scope(run))
        return EXIT_NO_VERDICT;
    return execute_run_on(run, line, target) ? conclude_run(run) : EXIT_BAD_INPUT;
}

enum exit_status run_command(struct command_line *line)
{
    struct run run = {0};
    struct target_options target;
    add_target_flags(line, &target);
    add_run_flags(line, &run);
    add_evidence_flags(line, &run);
    run.selection_options.may_skip = is_one_file_of_prove(line->arguments);
    enum exit_status status = parse_and_select(line, &run.selection_options, &run.selection)
                                  ? run_selection(&run, line, &target)
                                  : EXIT_BAD_INPUT;
    run_free(&run);
    return status;
}
