/* Tests the instructions that images are made of, a program to each. */
#ifndef ADAPTERS_IMAGE_INSTRUCTION_TEST_H
#define ADAPTERS_IMAGE_INSTRUCTION_TEST_H

#include "adapters/image/launcher.h"

/* Of those that the launcher's board uses. Returns what went wrong first, or NULL. The first
 * program has `startup_limit` seconds, and the launcher learns how long it took. Sets
 * `is_in_addressing` if a board that is `pc_relative` would not need what went wrong. */
char *test_instructions(struct launcher *launcher, double startup_limit, bool *is_in_addressing);

#endif
