/* One HTML file that needs nothing else. Its sources are in reports/html/. */
#ifndef REPORTS_HTML_H
#define REPORTS_HTML_H

#include "reports/result.h"

void write_html_report(FILE *stream, const struct report *report);

#endif
