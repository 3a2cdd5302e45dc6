/* JUnit XML, kept to what both Ant's schema and that of Jenkins' xUnit plugin allow. */
#ifndef REPORTS_JUNIT_H
#define REPORTS_JUNIT_H

#include "reports/result.h"

void write_junit_report(FILE *stream, const struct report *report);

#endif
