/* Makes a program as simple as it can be while the target still gets the same status on it. */
#ifndef RUNNER_FUZZ_SHRINK_H
#define RUNNER_FUZZ_SHRINK_H

#include "runner/fuzz/examiner.h"
#include "runner/fuzz/oracle.h"

void shrink(struct fuzz_program *program, enum status status, struct oracle *oracle,
            struct examiner *examiner);

#endif
