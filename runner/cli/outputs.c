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

void add_output_flags(struct command_line *line, struct outputs *outputs)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++)
        ADD_FLAG(line, report_formats[i].flag, "FILE", report_formats[i].help,
                 .text = &outputs->paths[i]);
}

bool is_safe_output(const char *output, const text_list *inputs)
{
    bool exists = same_file(output, output);
    for (size_t i = 0; i < inputs->count; i++)
        if (same_text(output, inputs->items[i]) ||
            (exists && inputs->items[i] && same_file(output, inputs->items[i])))
            return complain("%s is also read or written as something else; name another file",
                            output);
    return can_write_file(output);
}

bool check_outputs(const struct outputs *outputs, const text_list *inputs)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        const text_list earlier = {.items = (const char **)outputs->paths, .count = i};
        if (outputs->paths[i] && !(is_safe_output(outputs->paths[i], inputs) &&
                                   (!i || is_safe_output(outputs->paths[i], &earlier))))
            return false;
    }
    return true;
}

void remove_old_outputs(const struct outputs *outputs)
{
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++)
        if (outputs->paths[i])
            remove_old_output(outputs->paths[i]);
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
