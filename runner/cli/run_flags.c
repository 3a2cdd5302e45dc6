#include "runner/cli/run_flags.h"

#include <stdlib.h>

void add_waiver_flags(struct command_line *line, struct run *run)
{
    ADD_FLAG(line, "--waivers", "FILE", "excuse these cases", .text = &run->waivers.read,
             .use = USE_READ, .rewritten_by = "--write-waivers");
    ADD_FLAG(line, "--write-waivers", "FILE", "draft that file from this run",
             .text = &run->waivers.write, .use = USE_UPDATE);
}

void add_run_flags(struct command_line *line, struct run *run)
{
    add_selection_flags(line, &run->selection_options);
    add_report_flags(line, &run->reports, USE_WRITE_REPORT);
    ADD_FLAG(line, "--traffic", NULL, "print each case's requests and replies on stderr",
             .on = &run->shows_traffic);
    ADD_FLAG(line, "--keep-replies", NULL, "put them in the JSON report, for certify --from",
             .on = &run->keeps_replies);
    add_waiver_flags(line, run);
    ADD_FLAG(line, "--known-failures", "FILE", "expect these cases to fail as they did",
             .text = &run->known_failures.read, .use = USE_READ,
             .rewritten_by = "--write-known-failures");
    ADD_FLAG(line, "--write-known-failures", "FILE", "write that file from this run",
             .text = &run->known_failures.write, .use = USE_UPDATE);
}

void add_evidence_flags(struct command_line *line, struct run *run)
{
    ADD_FLAG(line, "--dut", "FILE", "record the hash of this file of the target",
             .list = &run->dut_paths, .use = USE_READ);
    ADD_FLAG(line, "--journal", "FILE", "keep each result here, and resume from it",
             .text = &run->journal_path, .use = USE_UPDATE);
}

static void note_target(struct run *run, const struct target_options *options)
{
    struct run_identity *identity = &run->report.identity;
    struct arena *arena = &run->report.arena;
    if (options->plugin) {
        identity->plugin_sha256 = watch_file(&run->target_files, options->plugin);
    } else if (names_a_target(options)) {
        name_command(identity, identity->target_command, arena);
    } else if (options->reading_names) {
        identity->target_command =
            arena_adopt(arena, format("--readings %s", options->reading_names));
    }
}

bool execute_run_on(struct run *run, const struct command_line *line,
                    struct target_options *options)
{
    if (options->reading_names && (options->pipe || options->plugin))
        return complain("--readings is for the model; a target declares its own in its profile");
    if (!prepare_target(options, &run->selection.profile, &run->report.identity))
        return false;
    note_target(run, options);
    run->schedule.rerun_prefix = arena_adopt(
        &run->report.arena, rerun_prefix(line, options, run->selection_options.profile));
    struct target **targets = allocate(options->jobs, sizeof(void *));
    for (size_t i = 0; i < options->jobs; i++)
        targets[i] = open_target(options);
    bool executed = execute_run(run, targets, options->jobs);
    free(targets);
    release_target(options);
    return executed;
}
