/* TAP version 13, kept to what prove 3.44 reads. */
#ifndef REPORTS_TAP_H
#define REPORTS_TAP_H

#include "reports/result.h"

/* The plan comes first, so that output which is cut short cannot pass. */
void tap_begin(FILE *stream, const struct report *report);
void tap_case(FILE *stream, const struct report *report, size_t at);
void tap_end(FILE *stream, const struct report *report);

void write_tap_report(FILE *stream, const struct report *report);

#endif
