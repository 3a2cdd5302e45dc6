/* What a core may do after its program's end: finish what was in flight, and then spin or idle. */
#ifndef MODEL_COMPARE_DRAIN_H
#define MODEL_COMPARE_DRAIN_H

#include "model/compare/candidate.h"

enum { LONGEST_DRAIN = 64 };

struct drain {
    uint64_t records;
    uint64_t places[LONGEST_DRAIN]; /* of the first records */
    struct pto_access finish;       /* the store that ended the program */
    uint64_t finish_pc;
    bool has_left_model;
};

/* The candidate's latest step stored to the finisher. */
void start_drain(struct drain *drain, const struct candidate *candidate);

/* False if the record is other work. There is one candidate. */
bool drains(struct drain *drain, struct candidates *all, const struct pto_retired *record);

#endif
