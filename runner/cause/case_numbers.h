/* Sets of a run's cases, by their places in its report. */
#ifndef RUNNER_CAUSE_CASE_NUMBERS_H
#define RUNNER_CAUSE_CASE_NUMBERS_H

#include "runner/cause/facts.h"
#include "suite/suite.h"

typedef LIST(uint32_t) case_numbers;

/* Those of the cases whose gathered facts give them the trait. */
case_numbers cases_with(const struct facts *facts, const case_numbers *cases, struct trait trait);

size_t count_with(const struct facts *facts, const case_numbers *cases, struct trait trait);

/* In a list that is in order, the place after the last case of the same vector as that at `first`.
 */
size_t end_of_vector(const struct facts *facts, const case_numbers *cases, size_t first);

size_t count_vectors(const struct facts *facts, const case_numbers *cases);

/* Both lists are in order. */
void take_out(case_numbers *left, const case_numbers *taken);

/* One case in `stride`, with its facts of these details. */
case_numbers sample_of(struct facts *facts, const case_numbers *cases, size_t stride,
                       unsigned details);

static inline bool is_program(const struct facts *facts, uint32_t number)
{
    return facts->tests[number] && facts->tests[number]->program;
}

/* Whether the case went wrong only after others in its image. */
bool needs_history(const struct case_result *result);

double share_of_programs(const struct facts *facts, const case_numbers *cases);

#endif
