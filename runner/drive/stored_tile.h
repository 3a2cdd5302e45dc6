/* The shape of a tile that a case checks as memory, for showing a failure. No verdict uses it. */
#ifndef RUNNER_DRIVE_STORED_TILE_H
#define RUNNER_DRIVE_STORED_TILE_H

#include "suite/suite.h"

struct stored_tile {
    enum data_type type; /* TYPE_NONE if there is no such tile */
    uint64_t address, stride;
};

/* What the last TSTORE before `check` put at `address`, if the case sets the GPRs that say where.
 */
struct stored_tile find_stored_tile(const struct test_case *test, const struct action *check,
                                    uint64_t address);

#endif
