/* Further images, which ask what a leg's own could not show. */
#ifndef ADAPTERS_IMAGE_INQUIRY_H
#define ADAPTERS_IMAGE_INQUIRY_H

#include "adapters/image/launcher.h"
#include "program/leg.h"

/* For a program that does not come to its end: how far it gets, in words, or NULL. */
char *find_progress(struct launcher *launcher, const struct leg *leg);

/* For a leg whose self-check failed: whether it took the trap of a core that is out of room. */
bool runs_out_of_room(struct launcher *launcher, const struct leg *leg);

#endif
