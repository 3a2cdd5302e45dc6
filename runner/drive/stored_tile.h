/* The shape of a tile that a case checks as memory, for showing a failure. No verdict uses it. */
#ifndef RUNNER_DRIVE_STORED_TILE_H
#define RUNNER_DRIVE_STORED_TILE_H

#include "suite/suite.h"

/* The row stride in bytes of the last TSTORE to `address` before `check`. 0 unless the case sets
 * the GPRs that hold both. */
uint64_t stored_tile_stride(const struct test_case *test, const struct action *check,
                            uint64_t address);

#endif
