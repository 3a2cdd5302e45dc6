#include "runner/cli/report_flags.h"

void add_report_flags(struct command_line *line, struct report_files *files, enum file_use json_use)
{
    ADD_FLAG(line, "--json", "FILE", "write a JSON report", .text = &files->paths[REPORT_JSON],
             .use = json_use);
    ADD_FLAG(line, "--tap", "FILE", "write a TAP report", .text = &files->paths[REPORT_TAP],
             .use = USE_WRITE);
    ADD_FLAG(line, "--junit", "FILE", "write a JUnit XML report",
             .text = &files->paths[REPORT_JUNIT], .use = USE_WRITE);
    ADD_FLAG(line, "--html", "FILE", "write an HTML report", .text = &files->paths[REPORT_HTML],
             .use = USE_WRITE);
}
