/* Ways to make a program simpler. The edits of one pass can be applied in any combination. */
#ifndef RUNNER_FUZZ_EDIT_H
#define RUNNER_FUZZ_EDIT_H

#include "runner/fuzz/oracle.h"

enum edit_kind { DROP_STEPS, HOIST_STEP, SHRINK_DIMENSION, CLEAR_FIELD, MASK_STATE };

struct edit {
    enum edit_kind kind;
    unsigned first, end; /* steps, or the places of MASK_STATE */
    uint64_t from, to;   /* a dimension's sizes; the mask of the other two is `to` */
    int dimension;       /* or -1 for any */
};

typedef LIST(struct edit) edit_list;

/* From the coarsest to the finest. */
enum { PASS_COUNT = 12 };

/* Replaces the list with the edits of that pass. */
void list_edits(const struct fuzz_program *program, unsigned pass, edit_list *edits);

/* `original` is the case of the program whose edits were listed. A dropped step keeps its place,
 * with no length. */
void apply_edit(struct fuzz_program *program, const struct edit *edit,
                const struct fuzz_case *original, uint64_t ram);

void remove_dropped_steps(struct fuzz_program *program);

#endif
