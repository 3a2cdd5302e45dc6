/* Finds what failing programs have in common. Most of a program is scaffolding, and its vector's
 * other cases have the same, so a trait must prove itself across vectors. */
#ifndef RUNNER_CAUSE_PROGRAMS_H
#define RUNNER_CAUSE_PROGRAMS_H

#include "runner/cause/case_numbers.h"

struct suspect {
    struct trait trait; /* a hazard, or an instruction with little detail */
    double coverage;    /* the share of the failures that have it */
    double precision;   /* the share of the cases with it that fail */
    double strength;    /* near 1 if it tells all the failures from all the passes */
    size_t vectors;     /* with such failures */
    size_t failures;    /* with it or not */
};

/* The failures are in order. */
struct suspect find_suspect(struct facts *facts, const case_numbers *failures);

/* Whether it says more than the name of a vector would. */
bool is_convincing(struct suspect suspect);

/* Whether it says more even than the instructions of short cases would. */
bool is_compelling(struct suspect suspect);

/* Whether a misstep, if one fits, says more. */
bool is_weak(struct suspect suspect);

#endif
