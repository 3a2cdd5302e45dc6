/* A failing program's disassembly, in the order of execution, round the place that is to blame. */
#ifndef RUNNER_DRIVE_LISTING_H
#define RUNNER_DRIVE_LISTING_H

#include "reports/result.h"
#include "suite/suite.h"

/* The place is the instruction that decided, or else the last to write the register that did. With
 * neither, the listing is of the program's end. */
void list_program(const struct test_case *test, const struct action *decider,
                  struct finding *finding, struct arena *arena);

#endif
