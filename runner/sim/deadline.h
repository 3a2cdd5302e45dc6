/* Bounds a run of the model by a time, and by the signals that ask the process to stop. */
#ifndef RUNNER_SIM_DEADLINE_H
#define RUNNER_SIM_DEADLINE_H

#include <stdbool.h>
#include <stddef.h>

#include "support/file.h"

/* From now on interrupted() is true after a signal or, unless they are 0, the seconds. If the run
 * does not then end within a second, the process does, and leaves none of these files. */
void start_deadline(double seconds, const struct atomic_file *files, size_t count);
void end_deadline(void);

bool deadline_passed(void);

#endif
