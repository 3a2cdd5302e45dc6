#include "runner/cli/outputs.h"

#include "reports/html.h"
#include "reports/json.h"
#include "reports/junit.h"
#include "reports/tap.h"
#include "support/file.h"

const struct report_format report_formats[] = {
    {"--json", "write a JSON report", "report.json", write_json_report},
    {"--tap", "write a TAP report", "report.tap", write_tap_report},
    {"--junit", "write a JUnit XML report", "report.xml", write_junit_report},
    {"--html", "write an HTML report", "report.html", write_html_report},
};

void add_output_flags(struct command_line *line, struct outputs *outputs, enum file_use json_use)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++)
        ADD_FLAG(line, report_formats[i].flag, "FILE", report_formats[i].help,
                 .text = &outputs->paths[i],
                 .use = report_formats[i].write == write_json_report ? json_use : USE_WRITE);
}

bool write_report_file(const struct report_format *kind, const char *path,
                       const struct report *report)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    kind->write(file.stream, report);
    return atomic_commit(&file);
}

bool write_outputs(const struct outputs *outputs, const struct report *report)
{
    bool written = true;
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++)
        if (outputs->paths[i])
            written &= write_report_file(&report_formats[i], outputs->paths[i], report);
    return written;
}

enum exit_status closing_status(const struct report *report, bool written)
{
    enum exit_status status = report_exit_status(report);
    return status == EXIT_PASSED && !written ? EXIT_NO_VERDICT : status;
}
