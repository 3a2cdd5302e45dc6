/* Tests the instructions that images are made of, a program to each. */
#ifndef ADAPTERS_IMAGE_INSTRUCTION_TEST_H
#define ADAPTERS_IMAGE_INSTRUCTION_TEST_H

#include "adapters/image/launcher.h"

/* Of those that the launcher's board uses. Returns what went wrong first, or NULL. The first
 * program has `startup_limit` seconds, and the launcher learns how long it took. */
char *test_instructions(struct launcher *launcher, double startup_limit);

#endif
