/* What a report says beyond its cases' results: what was executed, the likely causes of what did
 * not pass, and what a core still lacks. No verdict uses it. */
#ifndef RUNNER_CAUSE_ANALYSIS_H
#define RUNNER_CAUSE_ANALYSIS_H

#include "runner/cause/trait.h"
#include "runner/select/walk.h"

/* `cases` has the test of each result, or NULL where that is not at hand. */
void analyse_report(struct report *report, const struct test_case *const *cases);

/* The same, with those of its vectors that can be found unchanged. */
void analyse_stored_report(struct report *report);

/* read_json_report, and that if the report has no analysis of its own. */
bool read_analysed_report(const char *path, struct report *report);

/* The outcome that the core showed, or the case itself. */
const struct test_case *shown_run(const struct test_case *test, const struct case_result *result);

/* The steps of the analysis. */

struct analysis {
    struct report *report;
    const struct test_case *const *cases;
    struct parts executed; /* by a passing case */
    bool has_pass;
    uint16_t *lacking; /* by case: the part that the target lacks, plus one */
};

/* executed.c */
void credit_instructions(struct analysis *analysis);

/* The mnemonic that the step at hand executes, or for a tile block's start or end its operation. */
unsigned part_at_hand(const struct case_walk *walk);

/* next.c: fills in `lacking`, and the report's missing instructions and offered profile. */
void find_what_is_missing(struct analysis *analysis);

/* causes.c */
void find_causes(struct analysis *analysis);

/* sources.c: gives a failure the tiles that its case loaded. */
void add_source_tiles(struct finding *finding, const struct test_case *test, struct arena *arena);

#endif
