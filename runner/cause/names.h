/* The traits that a case has by its name, and by what its vector is about. */
#ifndef RUNNER_CAUSE_NAMES_H
#define RUNNER_CAUSE_NAMES_H

#include "runner/cause/numbering.h"

struct word {
    const char *text;
    int length;
};

struct names {
    struct numbering numbering;
    LIST(struct word) words; /* or phrases, by their numbers */
    trait_list found;
    const char *mnemonic; /* the last that was looked up, and its subject */
    int subject;
};

/* The one instruction that the vector is about, or -1. */
int subject_of_vector(struct names *self, const struct vector_info *vector);

/* Of DETAIL_NAMED and DETAIL_PHRASE, if `details` has their bits. They last until the next call. */
const trait_list *name_traits(struct names *self, const struct case_result *result,
                              unsigned details);

struct word words_of(const struct names *self, struct trait trait);

void names_free(struct names *self);

#endif
