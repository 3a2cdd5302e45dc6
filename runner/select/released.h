/* The suites that releases of pto-avs bundled, by their digests. */
#ifndef RUNNER_SELECT_RELEASED_H
#define RUNNER_SELECT_RELEASED_H

#include <stdbool.h>

bool is_released_suite(const char *sha256);
bool is_newest_suite(const char *sha256);

#endif
