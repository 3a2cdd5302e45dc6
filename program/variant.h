/* A leg, changed so as to answer one question about how it went wrong. */
#ifndef PROGRAM_VARIANT_H
#define PROGRAM_VARIANT_H

#include "program/leg.h"

/* Each of these runs alone, and is freed by `leg_free`. */

/* Passes if the leg gets to that address, where it is cut short. The address must be within a
 * jump's reach of the harness. */
struct leg leg_cut_at(const struct leg *leg, uint64_t address, const struct board *board);

/* Passes if the leg takes that trap, or any trap if a handler may be unable to read its number. */
struct leg leg_expecting_trap(const struct leg *leg, enum fault fault, const struct board *board);

#endif
