#include "runner/gate/diff.h"

#include "runner/cause/analysis.h"
#include "runner/cli/commands.h"

enum exit_status diff_command(struct command_line *line)
{
    struct report old = {0}, new = {0};
    bool allows_gone = false;
    ADD_FLAG(line, "--allow-gone", NULL, "pass though NEW lacks cases that OLD has",
             .on = &allows_gone);
    bool read = parse_flags(line, 2, 2) && read_analysed_report(line->operands.items[0], &old) &&
                read_analysed_report(line->operands.items[1], &new);
    enum exit_status status = read ? show_changes(&old, &new, allows_gone) : EXIT_BAD_INPUT;
    report_free(&old);
    report_free(&new);
    return status;
}
