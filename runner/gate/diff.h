/* Matches the cases of two reports by ID and name. */
#ifndef RUNNER_GATE_DIFF_H
#define RUNNER_GATE_DIFF_H

#include "reports/result.h"

/* Prints a line for each case that differs. A pass means that nothing got worse. */
enum exit_status show_changes(const struct report *old, const struct report *new, bool allows_gone);

#endif
