/* Puts a leg's data, instructions and ways back into memory, and finds what it may share. */
#ifndef PROGRAM_PLACEMENT_H
#define PROGRAM_PLACEMENT_H

#include "program/leg.h"
#include "program/rehearsal.h"

/* Returns why that cannot be done, or NULL. */
const char *place_leg(struct leg *leg, const struct rehearsal *rehearsal, const struct board *board,
                      struct simulator *model);

#endif
