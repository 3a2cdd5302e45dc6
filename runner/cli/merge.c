#include "reports/merge.h"

#include "reports/console.h"
#include "runner/cause/analysis.h"
#include "runner/cli/commands.h"
#include "runner/cli/report_flags.h"

enum exit_status merge_command(struct command_line *line)
{
    struct report_files files = {0};
    struct report whole = {0};
    add_report_flags(line, &files, USE_WRITE_MERGED);
    enum exit_status status = EXIT_BAD_INPUT;
    if (parse_flags(line, 1, SIZE_MAX) && begin_outputs() &&
        merge_reports(&line->operands, &whole)) {
        struct console console;
        analyse_stored_report(&whole);
        status = closing_status(&whole, write_reports(&files, &whole));
        console_begin(&console, &whole);
        console_show(&console, 0, whole.case_count);
        console_end(&console);
    }
    report_free(&whole);
    return status;
}
