#include "adapters/image/target.h"

#include <stdlib.h>

#include "program/packing.h"
#include "support/interrupt.h"

struct image_target {
    struct target target;
    struct image_setup *setup;
    struct process_limits limits;
    struct image_runner runner;
};

bool prepare_images(struct image_setup *setup, const struct profile *profile,
                    struct image_style style)
{
    /* Some simulators give no result region after 0x3333, and the region says more. */
    style.self_check = !command_names(setup->command, FILE_RESULT);
    return lay_out_board(&setup->board, profile, style) &&
           check_command(setup->command, &setup->board);
}

static bool greet(struct target *target)
{
    struct image_target *self = (struct image_target *)target;
    struct preamble_findings *findings = &self->setup->findings;
    struct board *board = &self->setup->board;
    self->runner.timeouts_left = UINT64_MAX;
    test_preamble(&self->runner, &self->limits, findings);
    self->runner.timeouts_left = self->limits.restarts + 1;
    if (interrupted())
        return true;
    if (findings->broken)
        complain("the preamble is broken, so no case is run: %s%s", findings->broken,
                 board->style.small_preamble ? "" : "; --small-preamble needs fewer instructions");
    if (findings->log)
        complain("the command's output ended with:\n%s", findings->log);
    if (findings->no_traps)
        complain("no trapping case is run: %s", findings->no_traps);
    if (findings->no_sharing) {
        complain("no cases share an image: %s", findings->no_sharing);
        board->style.most_legs = 1;
    }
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
    const struct preamble_findings *findings = &self->setup->findings;
    for (size_t i = 0; i < count; i++) {
        const char *flaw = findings->broken                    ? findings->broken
                           : expects_a_trap(exchanges[i].test) ? findings->no_traps
                                                               : NULL;
        if (flaw)
            exchange_abandon(&exchanges[i], OUTCOME_NOT_RUN,
                             format("the preamble is broken: %s", flaw));
    }
    self->runner.launcher.seconds = findings->startup + self->limits.case_seconds;
    run_as_images(&self->runner, exchanges, count);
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
                                   .close = close_image_target,
                                   .batch_size = CASES_IN_A_BATCH,
                                   .needs_batches = true};
    self->setup = setup;
    self->limits = *limits;
    self->runner = (struct image_runner){
        .launcher = {.command = setup->command, .board = &setup->board, .log.copy = limits->log},
        .timeouts_left = limits->restarts + 1};
    return &self->target;
}
