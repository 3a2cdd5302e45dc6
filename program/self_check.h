/* A leg's checks as conditions on its slots, and as instructions for a machine that shows nothing
 * but its finisher. Those use no block, since the case may have left one open that cannot commit.
 */
#ifndef PROGRAM_SELF_CHECK_H
#define PROGRAM_SELF_CHECK_H

#include "program/code.h"
#include "program/leg.h"
#include "program/path.h"

/* Fills in the leg's conditions; `ring` takes its trap. A value that the trap must leave alone may
 * be that of any of the `right` runs. False if a check could not be made a condition. */
bool list_conditions(struct leg *leg, struct observations observations, unsigned ring,
                     const slots_list *right);

/* The most that the self-check of the leg adds to the harness. */
size_t conditions_bytes(const struct leg *leg);

/* Leaves A2 zero if they all hold. Uses A0 to A3. */
void emit_conditions(struct code *code, const struct leg *leg, uint64_t slots);

/* Gives the GPR 1 or 0. */
void emit_is_zero(struct code *code, unsigned gpr, unsigned source, unsigned scratch);

#endif
