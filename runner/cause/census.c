#include "runner/cause/census.h"

#include <math.h>
#include <stdlib.h>

void begin_census(struct census *self, const struct facts *facts, const case_numbers *failures,
                  unsigned details)
{
    size_t fact_count = facts->numbering.keys.count;
    *self = (struct census){facts, .implied_starts = allocate(fact_count + 1, sizeof(size_t))};
    bool *is_of_failure = allocate(fact_count, sizeof *is_of_failure);
    for (size_t i = 0; i < failures->count; i++) {
        const struct case_facts *own = &facts->cases[failures->items[i]];
        for (size_t at = own->all.first; at < own->all.end; at++)
            is_of_failure[facts->of_cases.items[at]] = true;
    }
    struct trait implied[MOST_IMPLIED];
    for (size_t i = 0; i < fact_count; i++) {
        struct trait fact = trait_at(&facts->numbering, i);
        if (is_of_failure[i] && details >> fact.detail & 1)
            for (size_t k = 0, count = implied_traits(fact, implied); k < count; k++)
                number_trait(&self->traits, implied[k]);
    }
    LIST_RESERVE(self->implied, fact_count + 1);
    for (size_t i = 0; i < fact_count; self->implied_starts[++i] = self->implied.count) {
        struct trait fact = trait_at(&facts->numbering, i);
        size_t count = details >> fact.detail & 1 ? implied_traits(fact, implied) : 0;
        for (size_t k = 0; k < count; k++) {
            int64_t trait = find_trait(&self->traits, implied[k]);
            if (trait >= 0)
                APPEND(self->implied) = trait;
        }
    }
    self->stamps = allocate(self->traits.keys.count, sizeof *self->stamps);
    free(is_of_failure);
}

double *new_counts(const struct census *self)
{
    return allocate(self->traits.keys.count, sizeof(double));
}

void add_to_counts(struct census *self, struct span facts, double weight, double *counts)
{
    uint32_t stamp = ++self->stamp;
    for (size_t k = facts.first; k < facts.end; k++) {
        const size_t *span = &self->implied_starts[self->facts->of_cases.items[k]];
        for (size_t at = span[0]; at < span[1]; at++) {
            uint32_t trait = self->implied.items[at];
            if (self->stamps[trait] != stamp)
                counts[trait] += weight;
            self->stamps[trait] = stamp;
        }
    }
}

void census_free(struct census *self)
{
    numbering_free(&self->traits);
    free(self->implied.items);
    free(self->implied_starts);
    free(self->stamps);
}

/* The log-likelihood of so many failures and passes, at their own rate. */
static double likelihood(double failures, double passes)
{
    double all = failures + passes;
    return failures < 0.01 || passes < 0.01
               ? 0
               : failures * log(failures / all) + passes * log(passes / all);
}

double information(double failures, double passes, double all_failures, double all_passes)
{
    if (failures * all_passes <= passes * all_failures)
        return 0;
    return likelihood(failures, passes) + likelihood(all_failures - failures, all_passes - passes) -
           likelihood(all_failures, all_passes);
}
