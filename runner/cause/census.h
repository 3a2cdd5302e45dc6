/* Counts the cases that have each trait. */
#ifndef RUNNER_CAUSE_CENSUS_H
#define RUNNER_CAUSE_CENSUS_H

#include "runner/cause/case_numbers.h"

struct census {
    const struct facts *facts;
    struct numbering traits;
    LIST(uint32_t) implied; /* the traits of each fact, one fact after another */
    size_t *implied_starts;
    uint32_t *stamps, stamp; /* by trait */
};

/* Of the traits that any of the failures has, among these details. It knows the facts that have
 * been gathered so far. */
void begin_census(struct census *self, const struct facts *facts, const case_numbers *failures,
                  unsigned details);

/* A count for each trait, all zero. The caller frees it. */
double *new_counts(const struct census *self);

/* Adds the weight to the count of each trait that these facts of a case imply. */
void add_to_counts(struct census *self, struct span facts, double weight, double *counts);

void census_free(struct census *self);

/* What it tells of all the failures and passes to know that some of them are apart from the rest,
 * as a log-likelihood. 0 unless those fail more often. */
double information(double failures, double passes, double all_failures, double all_passes);

#endif
