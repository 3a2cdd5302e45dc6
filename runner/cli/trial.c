#include "runner/cli/trial.h"

#include <stdlib.h>

#include "support/digest.h"
#include "support/file.h"
#include "support/interrupt.h"

void add_waiver_flags(struct command_line *line, struct trial *trial)
{
    ADD_FLAG(line, "--waivers", "FILE", "excuse these cases", .text = &trial->waivers.read,
             .use = USE_READ, .rewritten_by = "--write-waivers");
    ADD_FLAG(line, "--write-waivers", "FILE", "draft that file from this run",
             .text = &trial->waivers.write, .use = USE_UPDATE);
}

void add_trial_flags(struct command_line *line, struct trial *trial)
{
    add_selection_flags(line, &trial->selection_options);
    add_output_flags(line, &trial->outputs, USE_WRITE_REPORT);
    ADD_FLAG(line, "--traffic", NULL, "print each case's requests and replies on stderr",
             .on = &trial->shows_traffic);
    ADD_FLAG(line, "--keep-replies", NULL, "put them in the JSON report, for certify --from",
             .on = &trial->keeps_replies);
    add_waiver_flags(line, trial);
    ADD_FLAG(line, "--known-failures", "FILE", "expect these cases to fail as they did",
             .text = &trial->known_failures.read, .use = USE_READ,
             .rewritten_by = "--write-known-failures");
    ADD_FLAG(line, "--write-known-failures", "FILE", "write that file from this run",
             .text = &trial->known_failures.write, .use = USE_UPDATE);
}

void add_evidence_flags(struct command_line *line, struct trial *trial)
{
    ADD_FLAG(line, "--dut", "FILE", "record the hash of this file of the target",
             .list = &trial->dut_paths, .use = USE_READ);
    ADD_FLAG(line, "--journal", "FILE", "keep each result here, and resume from it",
             .text = &trial->journal_path, .use = USE_UPDATE);
}

static bool hash_dut_files(struct trial *trial)
{
    for (size_t i = 0; i < trial->dut_paths.count; i++) {
        struct dut_file file = {trial->dut_paths.items[i],
                                digest_of_file(&trial->report.arena, trial->dut_paths.items[i])};
        if (!file.sha256)
            return complain("--dut %s: %m", file.path);
        APPEND(trial->report.identity.dut_files) = file;
    }
    return true;
}

static bool prepare_excuses(struct trial *trial, struct excuse_options *options, enum excuse kind)
{
    /* A file that is to be written over is read too, so that its reasons are not lost. */
    const char *earlier = options->read                                        ? options->read
                          : options->write && file_has_content(options->write) ? options->write
                                                                               : NULL;
    if ((earlier && !load_excuses(&options->list, kind, earlier, &trial->selection.suite)) ||
        (options->write && !can_write_file(options->write)))
        return false;
    return true;
}

bool prepare_trial(struct trial *trial)
{
    start_report(&trial->selection, &trial->report);
    trial->report.has_transcript |= trial->keeps_replies;
    if (!hash_dut_files(trial) || !prepare_excuses(trial, &trial->waivers, EXCUSE_WAIVED) ||
        !prepare_excuses(trial, &trial->known_failures, EXCUSE_KNOWN))
        return false;
    if (trial->known_failures.read)
        report_gone(&trial->known_failures.list, &trial->report);
    return begin_outputs();
}

static void show_results(void *context, size_t first, size_t end)
{
    struct trial *trial = context;
    for (size_t at = first; at < end; at++) {
        if (trial->waivers.read)
            apply_excuses(&trial->waivers.list, &trial->report.cases[at]);
        if (trial->known_failures.read)
            apply_excuses(&trial->known_failures.list, &trial->report.cases[at]);
    }
    if (!console_show(&trial->console, first, end))
        interrupt_run();
}

static bool meet_target(struct trial *trial, struct target *target)
{
    if (target->greet && !target->greet(target))
        return false;
    trial->report.identity.target_name = arena_adopt(&trial->report.arena, copy_text(target->name));
    if (!trial->journal_path)
        return true;
    trial->schedule.journal = &trial->journal;
    bool opened = journal_open(&trial->journal, trial->journal_path, &trial->report);
    trial->schedule.recorded = trial->journal.recorded;
    return opened;
}

bool hold_trial(struct trial *trial, struct target *const *targets, size_t target_count)
{
    double began = seconds_now();
    catch_interrupts();
    if (target_count && !meet_target(trial, targets[0])) {
        for (size_t i = 0; i < target_count; i++)
            targets[i]->close(targets[i]);
        return false;
    }
    struct schedule *schedule = &trial->schedule;
    schedule->cases = trial->selection.cases.items;
    schedule->report = &trial->report;
    schedule->traffic = trial->shows_traffic ? stderr : NULL;
    schedule->finished = show_results;
    schedule->context = trial;
    console_begin(&trial->console, &trial->report);
    run_schedule(schedule, targets, target_count);
    trial->report.seconds += seconds_now() - began;
    console_end(&trial->console);
    return true;
}

bool hold_trial_on(struct trial *trial, const struct command_line *line,
                   struct target_options *options)
{
    if (!prepare_target(options, &trial->selection.profile, &trial->report.identity))
        return false;
    trial->schedule.rerun_prefix = arena_adopt(
        &trial->report.arena, rerun_prefix(line, options, trial->selection_options.profile));
    struct target **targets = allocate(options->jobs, sizeof(void *));
    for (size_t i = 0; i < options->jobs; i++)
        targets[i] = open_target(options);
    bool held = hold_trial(trial, targets, options->jobs);
    free(targets);
    release_target(options);
    return held;
}

enum exit_status conclude_trial(struct trial *trial)
{
    const struct excuse_options *waivers = &trial->waivers, *known = &trial->known_failures;
    bool written = write_outputs(&trial->outputs, &trial->report) && !trial->journal.failed;
    if (waivers->write)
        written &= write_excuses(waivers->write, EXCUSE_WAIVED, &trial->report, &waivers->list);
    if (known->write)
        written &= write_excuses(known->write, EXCUSE_KNOWN, &trial->report, &known->list);
    return closing_status(&trial->report, written);
}

void trial_free(struct trial *trial)
{
    journal_close(&trial->journal);
    report_free(&trial->report);
    excuses_free(&trial->waivers.list);
    excuses_free(&trial->known_failures.list);
    selection_free(&trial->selection);
    free(trial->dut_paths.items);
}
