/* The target that runs a command for each image. */
#ifndef ADAPTERS_IMAGE_TARGET_H
#define ADAPTERS_IMAGE_TARGET_H

#include "adapters/image/preamble_trial.h"

/* What the targets of one run share. The first one's greeting tests the preamble for all. */
struct image_setup {
    const char *command;
    struct board board;
    struct preamble_findings findings;
};

/* Complains if the command or the profile will not do. */
bool prepare_images(struct image_setup *setup, const struct profile *profile,
                    struct image_style style);

struct target *image_target(struct image_setup *setup, const struct process_limits *limits);

#endif
