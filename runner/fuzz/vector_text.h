/* A case as the text of a vector. */
#ifndef RUNNER_FUZZ_VECTOR_TEXT_H
#define RUNNER_FUZZ_VECTOR_TEXT_H

#include "runner/fuzz/oracle.h"

struct vector_heading {
    const char *id, *summary;
    const char *readings; /* the declared ones that the program met; may be empty */
    text_list mnemonics;
};

/* With a `deciding` action, it checks only that and what the last step changed; with NULL,
 * everything. The caller frees the text. */
char *vector_text(const struct vector_heading *heading, const struct fuzz_case *made,
                  const struct action *deciding, uint64_t ram);

#endif
