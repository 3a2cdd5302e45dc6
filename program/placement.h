/* Puts a leg's data, instructions and ways back into memory. */
#ifndef PROGRAM_PLACEMENT_H
#define PROGRAM_PLACEMENT_H

#include "program/leg.h"
#include "program/path.h"

/* These return why it cannot be done, or NULL. */

/* Sets the leg's GPRs, places the case's own data and words, and numbers the slots. */
const char *place_case(struct leg *leg, const struct path *path, struct observations observations,
                       const struct board *board);

/* Adds the jumps into the case and out of it, as the leg's handler and block exit need them. */
const char *place_jumps(struct leg *leg, const struct path *path, const struct board *board);

#endif
