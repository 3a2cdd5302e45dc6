/* State that no preamble can put back, such as a tile (erratum 6). */
#ifndef PROGRAM_LASTING_STATE_H
#define PROGRAM_LASTING_STATE_H

#include "program/leg.h"
#include "program/rehearsal.h"

/* A leg that leaves such state ends its image, unless each leg that reads it comes first in one. */
void note_lasting_state(struct leg *leg, const struct rehearsal *rehearsal);

#endif
