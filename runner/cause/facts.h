/* The traits of a run's cases. A fact is a trait of one instruction; it implies the same trait of
 * each group that has the instruction. */
#ifndef RUNNER_CAUSE_FACTS_H
#define RUNNER_CAUSE_FACTS_H

#include "runner/cause/focus.h"
#include "runner/cause/names.h"

/* A bit for each enum detail but the hazards, which cost most. */
enum { STEP_DETAILS = (1 << DETAIL_COUNT) - 1 - (1 << DETAIL_HAZARD) };

struct span {
    uint32_t first, end; /* in `of_cases` */
};

struct case_facts {
    struct span all;
    uint32_t details; /* that have been gathered */
    uint32_t vector;  /* the place of its vector's first case */
    struct focus focus;
    struct span in_focus;
};

struct facts {
    const struct report *report;
    const struct test_case *const *tests; /* of each result, or NULL where that is not at hand */
    struct case_facts *cases;
    struct numbering numbering;
    LIST(uint32_t) of_cases;
    struct names names;
    struct gatherer *gatherer;
};

/* No case has any yet. */
void begin_facts(struct facts *facts, const struct report *report,
                 const struct test_case *const *tests);

/* Gives a case its facts of at least these details, and its plain ones. A failure has those of the
 * steps up to the one that decided. */
void gather_facts(struct facts *facts, uint32_t number, unsigned details);

/* Finds a failure's focus, and which of its gathered facts are in that. */
void gather_focus(struct facts *facts, uint32_t number);

void facts_free(struct facts *facts);

#endif
