/* The forms of a profile that random programs draw from, sorted by what they do. The model says
 * how wide each access is and which results are open, so no table here repeats that. */
#ifndef PROGRAM_RANDOM_REPERTOIRE_H
#define PROGRAM_RANDOM_REPERTOIRE_H

#include "program/random/model_run.h"
#include "program/random/weights.h"

struct choice {
    const struct form *form;
    uint64_t word; /* with the types of a floating-point form */
    uint8_t size;  /* of one access */
    uint8_t scale; /* bytes for each unit of the offset; 0 if it is added after the access */
};

typedef LIST(struct choice) choice_list;

struct repertoire {
    choice_list arithmetic, multiplies, floats, conditions, loads, stores, atomics;
    struct weights weights; /* 0 for each pattern that the profile cannot run */
};

/* False, after a complaint, if the profile or the weights allow no program. */
bool make_repertoire(struct repertoire *repertoire, const struct core_scope *scope,
                     const struct weights *weights);
void repertoire_free(struct repertoire *repertoire);

/* The field that holds an access's base register. */
enum field_name base_field(const struct form *form);

#endif
