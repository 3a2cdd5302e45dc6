#include "runner/run/run.h"

#include <stdlib.h>
#include <time.h>

#include "runner/cause/analysis.h"
#include "runner/select/released.h"
#include "support/file.h"
#include "support/interrupt.h"
#include "support/outputs.h"
#include "support/secrets.h"

static bool hash_dut_files(struct run *run)
{
    for (size_t i = 0; i < run->dut_paths.count; i++) {
        const char *path = run->dut_paths.items[i];
        struct dut_file file = {path, watch_file(&run->target_files, path)};
        if (!file.sha256)
            return complain("--dut %s: %m", path);
        APPEND(run->report.identity.dut_files) = file;
    }
    return true;
}

static bool prepare_exemptions(const struct run *run, struct exemption_files *files,
                               enum exemption kind)
{
    const struct suite *suite = &run->selection.suite;
    files->to_rewrite.kind = kind;
    if (files->read && !load_exemptions(&files->to_apply, kind, files->read, suite))
        return false;
    if (!files->write)
        return true;
    const char *earlier = file_has_content(files->write) ? files->write : files->read;
    return (!earlier || load_exemptions_to_rewrite(&files->to_rewrite, kind, earlier, suite)) &&
           can_write_file(files->write);
}

void write_headline(const struct selection *selection, struct selection_options options,
                    struct report *report)
{
    char today[16];
    strftime(today, sizeof today, "%F", gmtime(&(time_t){time(NULL)}));
    report->headline =
        (struct headline){.core = selection->profile.name,
                          .revision = selection->profile.revision,
                          .date = arena_text(&report->arena, today),
                          .is_bundled = is_released_suite(report->identity.suite_sha256),
                          .subset = options.mandatory ? "for the mandatory cases"
                                    : options.core    ? "for the cases that need core state only"
                                                      : NULL};
    if (selection->is_narrowed)
        report->headline.selection =
            arena_adopt(&report->arena, format("for a selection of %zu of the suite's %zu case%s",
                                               selection->selected, selection->suite.case_count,
                                               selection->suite.case_count == 1 ? "" : "s"));
}

bool prepare_run(struct run *run)
{
    start_report(&run->selection, &run->report);
    write_headline(&run->selection, run->selection_options, &run->report);
    run->report.has_transcript |= run->keeps_replies;
    if (!suite_is_intact(&run->selection, run->report.identity.suite_sha256) ||
        !hash_dut_files(run) || !prepare_exemptions(run, &run->waivers, EXEMPTION_WAIVED) ||
        !prepare_exemptions(run, &run->known_failures, EXEMPTION_KNOWN))
        return false;
    report_gone(&run->known_failures.to_apply, &run->report);
    return begin_outputs();
}

static void check_target_files(struct run *run, bool by_hash)
{
    const char *changed =
        run->report.fault.message ? NULL : changed_file(&run->target_files, by_hash);
    if (!changed)
        return;
    run->report.fault.message = arena_adopt(
        &run->target_files.arena,
        format("%s changed during the run; run again on a build that stays as it is", changed));
    interrupt_run();
}

static void show_results(void *context, size_t first, size_t end)
{
    struct run *run = context;
    for (struct case_result *at = run->report.cases + first; at < run->report.cases + end; at++) {
        reconcile_case(&run->demands, at, &run->report.arena);
        apply_exemptions(&run->waivers.to_apply, at);
        apply_exemptions(&run->known_failures.to_apply, at);
    }
    check_target_files(run, false);
    if (!console_show(&run->console, first, end))
        interrupt_run();
}

static bool meet_target(struct run *run, struct target *target)
{
    if (target->greet && !target->greet(target))
        return false;
    run->report.identity.target_name =
        arena_adopt(&run->report.arena, hide_values(target->name, target->command));
    if (!run->journal_path)
        return true;
    run->schedule.journal = &run->journal;
    bool opened = journal_open(&run->journal, run->journal_path, &run->report);
    run->schedule.recorded = run->journal.recorded;
    return opened;
}

static void weigh_ending(struct run *run)
{
    struct report *report = &run->report;
    check_target_files(run, true);
    if (report->fault.message && run->schedule.journal)
        journal_withdraw(&run->journal);
    if (interrupted() && report_exit_status(report) == EXIT_PASSED)
        report->fault.message = "the run was interrupted before its target had ended";
}

static bool needs_analysis(const struct run *run)
{
    return run->keeps_replies || run->reports.paths[REPORT_JSON] ||
           run->reports.paths[REPORT_HTML] || report_exit_status(&run->report) != EXIT_PASSED;
}

bool execute_run(struct run *run, struct target *const *targets, size_t target_count)
{
    double began = seconds_now();
    catch_interrupts();
    if (target_count && !meet_target(run, targets[0])) {
        for (size_t i = 0; i < target_count; i++)
            targets[i]->close(targets[i]);
        return false;
    }
    if (is_reference_model(&run->report.identity))
        run->report.headline.core = run->report.headline.revision = NULL;
    struct schedule *schedule = &run->schedule;
    schedule->cases = run->selection.cases.items;
    schedule->report = &run->report;
    schedule->traffic = run->shows_traffic ? stderr : NULL;
    schedule->declared = &run->selection.profile.readings;
    schedule->finished = show_results;
    schedule->context = run;
    console_begin(&run->console, &run->report);
    run_schedule(schedule, targets, target_count);
    weigh_ending(run);
    run->report.seconds += seconds_now() - began;
    if (needs_analysis(run))
        analyse_report(&run->report, run->selection.cases.items);
    console_end(&run->console);
    return true;
}

static bool adopt_run(struct report *report, const struct report *earlier, const char *path)
{
    struct run_identity comparable = earlier->identity;
    comparable.selection_sha256 = report->identity.selection_sha256; /* it may have run more */
    adopt_target(&report->identity, &earlier->identity);
    report->seconds = earlier->seconds;
    report->fault = earlier->fault;
    report->headline.date = earlier->headline.date ? earlier->headline.date : report->headline.date;
    const char *difference = identity_difference(&report->identity, &comparable);
    if (difference)
        return complain("%s is of another %s than this command names", path, difference);
    return earlier->has_transcript ||
           complain("%s holds no replies; run with --shard or --keep-replies", path);
}

bool execute_recorded_run(struct run *run, const struct report *earlier, const char *path)
{
    if (!adopt_run(&run->report, earlier, path))
        return false;
    case_index results = index_report(earlier);
    const char **recorded = allocate(run->report.case_count, sizeof *recorded);
    for (size_t i = 0; i < run->report.case_count; i++) {
        const struct test_case *test = run->selection.cases.items[i];
        const struct case_result *result = index_find(&results, test->vector->info.id, test->name);
        recorded[i] = result ? result->transcript : NULL;
    }
    run->schedule.recorded = recorded;
    bool executed = execute_run(run, NULL, 0);
    free(recorded);
    free(results.items);
    return executed;
}

static bool rewrite_exemptions(const struct exemption_files *files, const struct report *report)
{
    return !files->write || write_exemptions(files->write, report, &files->to_rewrite);
}

enum exit_status conclude_run(struct run *run)
{
    bool written = write_reports(&run->reports, &run->report) && !run->journal.failed;
    written &= rewrite_exemptions(&run->waivers, &run->report);
    written &= rewrite_exemptions(&run->known_failures, &run->report);
    return closing_status(&run->report, written);
}

static void free_exemption_files(struct exemption_files *files)
{
    exemptions_free(&files->to_apply);
    exemptions_free(&files->to_rewrite);
}

void run_free(struct run *run)
{
    journal_close(&run->journal);
    report_free(&run->report);
    demands_free(&run->demands);
    free_exemption_files(&run->waivers);
    free_exemption_files(&run->known_failures);
    target_files_free(&run->target_files);
    selection_free(&run->selection);
    free(run->dut_paths.items);
}
