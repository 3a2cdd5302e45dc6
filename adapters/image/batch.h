/* Runs cases as images, and finds which one is to blame when an image goes wrong. */
#ifndef ADAPTERS_IMAGE_BATCH_H
#define ADAPTERS_IMAGE_BATCH_H

#include "adapters/image/launcher.h"

struct image_runner {
    struct launcher launcher;
    uint64_t timeouts_left; /* cases that may still hang; at 0, nothing more is run */
};

/* A number that no old result holds. */
uint64_t fresh_seal(void);

/* Gives an outcome to every exchange that has no problem yet. */
void run_as_images(struct image_runner *runner, struct exchange *exchanges, size_t count);

#endif
