/* What every format says of a run as a whole, as text. The caller frees each string, which is empty
 * if there is nothing to say. */
#ifndef REPORTS_OVERVIEW_H
#define REPORTS_OVERVIEW_H

#include "reports/result.h"

/* What narrows the verdict, as in "for a selection of 12 of the suite's 900 cases". */
char *qualifier_text(const struct report *report);

/* One line: the core, its revision and readings, the suite and the date. */
char *headline_text(const struct report *report);

/* As in "export seed=VALUE": what rerun commands need, for the values that no report holds. */
char *before_rerun_text(const struct report *report);

/* Lines: the likely causes, what to build next, and lines for the core's profile. */
char *advice_text(const struct report *report);

#endif
