/* The report files that a command can write. */
#ifndef REPORTS_FORMATS_H
#define REPORTS_FORMATS_H

#include "reports/result.h"

enum report_kind { REPORT_JSON, REPORT_TAP, REPORT_JUNIT, REPORT_HTML, REPORT_KIND_COUNT };

struct report_format {
    const char *file_name; /* in a certificate */
    void (*write)(FILE *stream, const struct report *report);
};
extern const struct report_format report_formats[REPORT_KIND_COUNT];

struct report_files {
    const char *paths[REPORT_KIND_COUNT]; /* NULL where none is asked for */
};

bool write_reports(const struct report_files *files, const struct report *report);

/* The report's exit status; never a pass if something could not be written. */
enum exit_status closing_status(const struct report *report, bool written);

#endif
