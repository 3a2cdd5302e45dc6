/* Puts a leg's data, instructions and ways back into memory, and finds what it may share. */
#ifndef RUNNER_IMAGE_PLACEMENT_H
#define RUNNER_IMAGE_PLACEMENT_H

#include "runner/image/leg.h"
#include "runner/image/rehearsal.h"

/* Returns why that cannot be done, or NULL. */
const char *place_leg(struct leg *leg, const struct rehearsal *rehearsal, const struct board *board,
                      struct simulator *model);

#endif
