/* A leg's checks as instructions, for a machine that shows nothing but its finisher. They use no
 * block, since the case may have left one open that cannot commit (erratum 11). */
#ifndef PROGRAM_SELF_CHECK_H
#define PROGRAM_SELF_CHECK_H

#include "program/code.h"
#include "program/leg.h"

enum { CONDITION_BYTES = 72 }; /* at most, with its constants */

/* Fills in the leg's conditions. Returns why that cannot be done, or NULL. */
const char *list_conditions(struct leg *leg);

/* Makes the word at `failures` nonzero unless the conditions on the trap slots, or those on the
 * others, all hold. */
void emit_conditions(struct code *code, const struct leg *leg, bool on_trap_slots, uint64_t slots,
                     uint64_t failures);

#endif
