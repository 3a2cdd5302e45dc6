/* Vector files into a suite. */
#ifndef SUITE_LOAD_H
#define SUITE_LOAD_H

#include "suite/document.h"
#include "suite/suite.h"

/* Adds the vector in `bytes`, which end with a NUL. */
bool load_vector(struct suite *suite, const char *path, const char *bytes, size_t size,
                 struct input_error *error);

/* Loads files, and folders recursively. Prints what is wrong with any of them. */
bool load_suite(struct suite *suite, const char *const *paths, size_t path_count);

/* The folder of the vectors that came with this program, or NULL after a complaint. */
char *bundled_suite_path(void);

/* Of the IDs and the files' hashes, whatever their order and paths. */
const char *suite_digest(const struct suite *suite, struct arena *arena);

void suite_free(struct suite *suite);

#endif
