/* Which readings a run shows the core to take. Each case with outcomes says that one of its sides
 * holds, and one set of readings must satisfy them all. */
#ifndef REPORTS_READINGS_H
#define REPORTS_READINGS_H

#include "reports/result.h"

/* What the cases so far demand. A zeroed one demands nothing. */
struct demands {
    LIST(struct demand) list;
    text_list operations; /* for the errata that are settled by operation */
};

/* Adds the case's demand, or fails the case if no set of readings could then explain the run. */
void reconcile_case(struct demands *demands, struct case_result *result, struct arena *arena);

void demands_free(struct demands *demands);

/* Does that afresh for a whole report, whose cases come from several. */
void reconcile_report(struct report *report);

/* Whether reconcile_case failed it. */
bool contradicts_others(const struct case_result *result);

/* The errata that its sides name. */
uint64_t errata_shown(const struct case_result *result);

struct taken_readings {
    struct readings everywhere; /* what a profile may declare */
    /* Where operations differ, those that take each reading. */
    text_list operations[READING_COUNT];
};

/* The readings that every explanation of the run has. */
struct taken_readings find_readings(const struct report *report);
void taken_readings_free(struct taken_readings *taken);

/* In the order of the alphabet, which no later register changes. The caller frees `items`. */
text_list sorted_readings(struct readings set);

/* The lines for a profile; empty if the run shows no reading. The caller frees them. */
char *profile_lines(const struct report *report);

#endif
