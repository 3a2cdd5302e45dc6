#include "reports/formats.h"

#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/tap.h"
#include "support/file.h"

const struct report_format report_formats[] = {
    [REPORT_JSON] = {"report.json", write_json_report},
    [REPORT_TAP] = {"report.tap", write_tap_report},
    [REPORT_JUNIT] = {"report.xml", write_junit_report},
    [REPORT_HTML] = {"report.html", write_html_report},
};

static bool write_report(enum report_kind kind, const char *path, const struct report *report)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    report_formats[kind].write(file.stream, report);
    return atomic_commit(&file);
}

bool write_reports(const struct report_files *files, const struct report *report)
{
    bool written = true;
    for (enum report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++)
        if (files->paths[kind])
            written &= write_report(kind, files->paths[kind], report);
    return written;
}

enum exit_status closing_status(const struct report *report, bool written)
{
    enum exit_status status = report_exit_status(report);
    return status == EXIT_PASSED && !written ? EXIT_NO_VERDICT : status;
}
