/* The target that runs a command for each image. */
#ifndef ADAPTERS_IMAGE_TARGET_H
#define ADAPTERS_IMAGE_TARGET_H

#include "adapters/image/self_test.h"

/* What the targets of one run share. The first one's greeting runs the self-test for all. */
struct image_setup {
    const char *command;
    const char *keep_folder; /* NULL for the default */
    struct board board;
    struct self_test_findings findings;
    atomic_uint inquiries;
};

/* Complains if the command or the profile will not do. */
bool prepare_images(struct image_setup *setup, const struct profile *profile,
                    struct readings likely, struct image_style style);

struct target *image_target(struct image_setup *setup, const struct process_limits *limits);

#endif
