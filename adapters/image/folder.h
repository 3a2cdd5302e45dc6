/* Images written to a folder, for a flow that runs them by itself. */
#ifndef ADAPTERS_IMAGE_FOLDER_H
#define ADAPTERS_IMAGE_FOLDER_H

#include <jansson.h>

#include "program/program_file.h"

struct image_folder {
    const char *path; /* it exists, and is empty */
    bool writes[PROGRAM_FORM_COUNT];
    struct board board;
    json_t *isa; /* for the index */
};

/* Prints what was left out, and a summary. False after a complaint, if it could not be written or
 * no case became an image. */
bool write_image_folder(const struct image_folder *folder, const struct test_case *const *cases,
                        size_t count);

#endif
