/* Scores traits by what they tell of the failures that are still to be explained. */
#ifndef RUNNER_CAUSE_EVIDENCE_H
#define RUNNER_CAUSE_EVIDENCE_H

#include "runner/cause/bystanders.h"
#include "runner/cause/census.h"

struct evidence {
    const struct facts *facts;
    const struct bystanders *bystanders;
    struct census census;
    double *weights;     /* by case */
    bool *is_accusable;  /* by trait */
    double *passes_with; /* by trait */
    double passing, tile_cases;
    /* Of the failures that are left: their weight, and the shares of it that are decided at a step
     * and that have a tile block for their focus. */
    double failing, at_steps, in_blocks;
};

/* The weight of the cases with one trait. */
struct support {
    double failures, focused, passes;
};

struct candidate {
    struct trait trait;
    double score; /* about the information that it gives, in nats */
    struct support support;
    bool is_accusable; /* an instruction that is not cleared has it */
};

/* All the cases have their STEP_DETAILS gathered. */
void begin_evidence(struct evidence *self, struct facts *facts, const struct bystanders *bystanders,
                    const case_numbers *failures, const case_numbers *passes);

/* Takes these for the failures that are left. */
void survey_failures(struct evidence *self, const case_numbers *left);

/* Of a group or of one instruction, or only of the latter. */
struct candidate best_trait(struct evidence *self, const case_numbers *left, bool may_be_of_group);

/* The best second trait among cases that have a first. Its score is of the two together. */
struct candidate best_narrowing(struct evidence *self, const case_numbers *failures,
                                const case_numbers *passes);

/* Whether it is TLOAD or TSTORE, which nearly every tile case has. */
bool moves_every_tile(unsigned subject);

void evidence_free(struct evidence *self);

#endif
