/* Counts what a program did on the model, or what a commit trace says that a core did. */
#ifndef RUNNER_COVERAGE_RUNS_H
#define RUNNER_COVERAGE_RUNS_H

#include "program/trace/dialect.h"
#include "runner/coverage/coverage.h"
#include "runner/sim/simulation.h"

/* Runs the simulation. */
void count_program(struct coverage *coverage, struct simulation *simulation);

/* False after a complaint. */
bool count_trace(struct coverage *coverage, const char *path, const struct dialect *dialect);

#endif
