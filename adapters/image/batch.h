/* Runs cases as images, and finds which one is to blame when an image goes wrong. */
#ifndef ADAPTERS_IMAGE_BATCH_H
#define ADAPTERS_IMAGE_BATCH_H

#include <stdatomic.h>

#include "adapters/image/launcher.h"

struct image_runner {
    struct launcher launcher;
    const char *keep_folder; /* for an image that goes wrong though its cases do not; may be NULL */
    unsigned kept;
    atomic_uint *inquiries; /* how often the run has asked how far a program gets; may be NULL */
    uint64_t most_hangs, hangs; /* of cases, with no image between them that came to its end */
};

/* Gives an outcome to every exchange that has no problem yet. */
void run_as_images(struct image_runner *runner, struct exchange *exchanges, size_t count);

#endif
