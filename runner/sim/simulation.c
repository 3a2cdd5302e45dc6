#include "runner/sim/simulation.h"

#include <inttypes.h>

#include "program/trace/writer.h"
#include "support/interrupt.h"

/* A handler is entered in ring 1 or ring 0, so this many traps on the spot will never end. */
enum { TRAPS_ON_THE_SPOT = 3, STEPS_BETWEEN_LOOKS = 4096 };

static void run_freely(struct simulation *self)
{
    for (uint64_t left = self->step_limit, steps;
         left && !self->result && self->ending == PTO_ENDED_AT_LIMIT && !interrupted();
         left -= steps) {
        steps = left < STEPS_BETWEEN_LOOKS ? left : STEPS_BETWEEN_LOOKS;
        self->result = pto_run(self->machine, steps, &self->ending);
    }
}

static void show_step(const struct simulation *self, struct instruction_log *log,
                      const struct pto_record *step)
{
    if (self->trace)
        write_trace_line(self->trace, step, pto_step_count(self->machine) - 1);
    if (self->trace && self->traces_tiles)
        write_trace_tiles(self->trace, self->machine);
    if (self->log)
        log_step(log, self->machine);
    if (self->observe)
        self->observe(self->context, step);
}

static bool can_write(const struct simulation *self)
{
    return !(self->trace && ferror(self->trace)) && !(self->log && ferror(self->log));
}

static void run_by_steps(struct simulation *self)
{
    struct instruction_log log = {.stream = self->log, .program = self->program};
    const struct pto_record *step;
    unsigned traps_on_the_spot = 0;
    for (uint64_t left = self->step_limit;
         left && self->ending == PTO_ENDED_AT_LIMIT && !interrupted(); left--) {
        if ((self->result = pto_step(self->machine, &step)))
            return;
        show_step(self, &log, step);
        traps_on_the_spot =
            step->trap.fault && step->next_tpc == step->tpc ? traps_on_the_spot + 1 : 0;
        if (step->finished || traps_on_the_spot == TRAPS_ON_THE_SPOT)
            self->ending = step->finished ? PTO_ENDED_FINISHED : PTO_ENDED_STUCK;
        if (!can_write(self))
            interrupt_run();
    }
}

void simulate(struct simulation *simulation)
{
    simulation->result = PTO_SUCCESS;
    simulation->ending = PTO_ENDED_AT_LIMIT;
    if (simulation->trace || simulation->log || simulation->observe)
        run_by_steps(simulation);
    else
        run_freely(simulation);
}

enum exit_status tell_ending(const struct simulation *simulation, const char *stopped)
{
    const struct pto_record *last = pto_last_record(simulation->machine);
    uint64_t steps = pto_step_count(simulation->machine);
    if (has_finished(simulation)) {
        bool passed = (uint16_t)last->finish == PTO_FINISH_PASS;
        printf("%s: the finisher got 0x%" PRIx32 " after %" PRIu64 " steps\n",
               passed ? "pass" : "fail", last->finish, steps);
        return passed ? EXIT_PASSED : EXIT_FAILED;
    }
    printf("no finish: after %" PRIu64 " steps, at 0x%" PRIx64 ", ", steps,
           pto_tpc(simulation->machine));
    if (simulation->result)
        printf("the model gave up: %s\n", pto_why(simulation->machine));
    else if (simulation->ending == PTO_ENDED_STUCK)
        printf("the instruction takes trap %u to itself for ever\n", last->trap.number);
    else
        puts(interrupted() ? stopped : "the limit of --steps was reached");
    return EXIT_NO_VERDICT;
}
