/* The ways from a case back into the harness. */
#ifndef PROGRAM_HARNESS_DOORS_H
#define PROGRAM_HARNESS_DOORS_H

#include "program/code.h"
#include "program/leg.h"

/* Where the harness is entered by that arrival of the leg. */
uint64_t arrival_address(const struct board *board, const struct leg_end *end,
                         enum arrival arrival);

/* What must be the first instruction after the case; of length 0 if any may be. */
struct instruction first_instruction(enum block_exit exit);

#endif
