/* The build runs this program to turn the diagrams of forms.def into C tables. */
#ifndef ISA_COMPILER_COMPILER_H
#define ISA_COMPILER_COMPILER_H

#include "isa/form.h"

struct diagram {
    enum form_id id;
    uint64_t mask, match;
    unsigned length, field_count;
    struct field fields[FORM_MAX_FIELDS]; /* in the order of their names */
};

/* Returns what is wrong with the text, or NULL. */
const char *read_diagram(const char *text, struct diagram *diagram);

/* Prints the tables of decoder_tree.h. */
void print_decoder_tree(const struct diagram *diagrams, unsigned count);

#endif
