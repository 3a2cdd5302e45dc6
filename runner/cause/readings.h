/* Which failures a reading is to blame for. Another bug can look like one in some cases. */
#ifndef RUNNER_CAUSE_READINGS_H
#define RUNNER_CAUSE_READINGS_H

#include "runner/cause/case_numbers.h"

/* Sets the title of each failure whose message names a reading that fits the run. `titles` is by
 * case, and the caller frees them. */
void blame_readings(const struct report *report, const struct test_case *const *tests,
                    char **titles);

#endif
