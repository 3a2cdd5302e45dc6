/* State that no preamble can put back, such as a tile (erratum 6). */
#ifndef RUNNER_IMAGE_LASTING_STATE_H
#define RUNNER_IMAGE_LASTING_STATE_H

#include "runner/image/leg.h"
#include "runner/image/rehearsal.h"

/* A leg that leaves such state ends its image, unless each leg that reads it comes first in one. */
void note_lasting_state(struct leg *leg, const struct rehearsal *rehearsal);

#endif
