/* Runs a program on the model, and writes what it did. */
#ifndef RUNNER_SIM_SIMULATION_H
#define RUNNER_SIM_SIMULATION_H

#include <stdio.h>

#include "model/pto.h"
#include "support/exit_status.h"

enum { DEFAULT_STEP_LIMIT = 10 * 1000 * 1000 };

struct simulation {
    struct pto_machine *machine;
    const struct pto_program *program;
    uint64_t step_limit;
    FILE *trace, *log; /* either may be NULL */
    bool traces_tiles;
    void (*observe)(void *context, const struct pto_record *step); /* may be NULL */
    void *context;

    /* These are set by the run. */
    enum pto_result result;
    enum pto_ending ending;
};

/* Steps to the program's end, to the limit, or until the process is interrupted. */
void simulate(struct simulation *simulation);

static inline bool has_finished(const struct simulation *simulation)
{
    return simulation->result == PTO_SUCCESS && simulation->ending == PTO_ENDED_FINISHED;
}

/* Prints one line. `stopped` says why an interrupted run ended. */
enum exit_status tell_ending(const struct simulation *simulation, const char *stopped);

#endif
