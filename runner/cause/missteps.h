/* Finds what a core may have done wrong in a failing program. The model runs the program again and
 * again with one misstep each time, such as a stale operand or a lost result. Those that give the
 * very value that the core showed could be the core's. */
#ifndef RUNNER_CAUSE_MISSTEPS_H
#define RUNNER_CAUSE_MISSTEPS_H

#include "runner/cause/hazard.h"
#include "suite/suite.h"

/* The work grows with the square of a program's length. */
enum { LONGEST_SIMULATED = 400 };

static inline bool is_short_program(const struct test_case *test)
{
    return test && test->program && test->exec_count <= LONGEST_SIMULATED;
}

/* Adds a hazard for each misstep that the short program leaves room for. */
void list_missteps(struct pto_machine *model, const struct test_case *test, trait_list *found);

/* Whether it is a short program, and what was wrong is a value that it left. */
bool can_simulate(const struct test_case *test, const struct finding *finding);

/* Adds only those that explain the failure. Returns the steps that this took. */
size_t find_missteps(struct pto_machine *model, const struct test_case *test,
                     const struct finding *finding, trait_list *found);

#endif
