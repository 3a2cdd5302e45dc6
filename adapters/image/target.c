#include "adapters/image/target.h"

#include <stdlib.h>

#include "adapters/image/evidence.h"
#include "program/packing.h"
#include "support/interrupt.h"
#include "support/secrets.h"

struct image_target {
    struct target target;
    struct image_setup *setup;
    struct process_limits limits;
    struct image_runner runner;
};

bool prepare_images(struct image_setup *setup, const struct profile *profile,
                    struct readings likely, struct image_style style)
{
    /* Some simulators give no result region after 0x3333, and the region says more. */
    style.self_check = !command_names(setup->command, FILE_RESULT);
    style.has_trace = command_names(setup->command, FILE_TRACE);
    return lay_out_board(&setup->board, profile, likely, style) &&
           check_command(setup->command, &setup->board);
}

static bool greet(struct target *target)
{
    struct image_target *self = (struct image_target *)target;
    struct self_test_findings *findings = &self->setup->findings;
    struct board *board = &self->setup->board;
    run_self_test(&self->runner.launcher, board, self->limits.startup_seconds, findings);
    if (interrupted())
        return true;
    target->needs_mixture = fillers_cost_room(board);
    if (findings->broken)
        complain("the preamble is broken, so no case is run: %s%s", findings->broken,
                 board->style.small_preamble ? "" : "; --small-preamble needs fewer instructions");
    char *log = hide_values(findings->log, target->command);
    if (log)
        complain("the command's output ended with:\n%s", log);
    free(log);
    if (findings->hazard)
        complain("%s", findings->hazard);
    if (findings->no_traps)
        complain("no trapping case is run: %s", findings->no_traps);
    if (findings->failure)
        complain("every case fails: %s", findings->failure);
    return true;
}

static bool expects_a_trap(const struct test_case *test)
{
    for (uint32_t i = 0; i < test->action_count; i++)
        if (test->actions[i].kind == ACTION_EXEC && test->actions[i].fault != FAULT_NONE)
            return true;
    return false;
}

static void run(struct target *target, struct exchange *exchanges, size_t count)
{
    struct image_target *self = (struct image_target *)target;
    const struct self_test_findings *findings = &self->setup->findings;
    for (size_t i = 0; i < count; i++) {
        const char *flaw = findings->broken                    ? findings->broken
                           : expects_a_trap(exchanges[i].test) ? findings->no_traps
                                                               : NULL;
        if (flaw)
            exchange_abandon(&exchanges[i], OUTCOME_NOT_RUN,
                             format("the preamble is broken: %s", flaw));
        else if (findings->failure)
            fail_case(&exchanges[i], copy_text(findings->failure));
    }
    self->runner.launcher.startup_seconds = findings->startup;
    run_as_images(&self->runner, exchanges, count);
}

static struct target_ending finish(struct target *target)
{
    const struct image_target *self = (struct image_target *)target;
    return (struct target_ending){.failure = copy_text(self->setup->findings.hazard)};
}

static void close_image_target(struct target *target)
{
    struct image_target *self = (struct image_target *)target;
    launcher_close(&self->runner.launcher);
    free(self);
}

struct target *image_target(struct image_setup *setup, const struct process_limits *limits)
{
    struct image_target *self = allocate(1, sizeof *self);
    self->target = (struct target){.greet = greet,
                                   .run = run,
                                   .finish = finish,
                                   .close = close_image_target,
                                   .command = setup->command,
                                   .batch_size = CASES_IN_A_BATCH,
                                   .needs_batches = true};
    self->setup = setup;
    self->limits = *limits;
    self->runner = (struct image_runner){.launcher = {.command = setup->command,
                                                      .board = &setup->board,
                                                      .seconds = limits->case_seconds,
                                                      .log.copy = limits->log},
                                         .keep_folder = setup->keep_folder ? setup->keep_folder
                                                                           : "pto-avs-images",
                                         .inquiries = &setup->inquiries,
                                         .most_hangs = limits->restarts};
    return &self->target;
}
