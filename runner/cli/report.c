#include "runner/cause/analysis.h"
#include "runner/cli/commands.h"
#include "runner/cli/report_flags.h"

static bool names_an_output(const struct report_files *outputs)
{
    for (size_t i = 0; i < REPORT_KIND_COUNT; i++)
        if (outputs->paths[i])
            return true;
    return complain("report needs a file to write, such as --html FILE");
}

/* The exit status is the stored run's, so that converting a failure cannot turn a gate green. */
enum exit_status report_command(struct command_line *line)
{
    struct report_files outputs = {0};
    struct report report;
    add_report_flags(line, &outputs, USE_WRITE_REPORT);
    line->mistaken_for_input = "--json";
    if (!parse_flags(line, 1, 1) || !names_an_output(&outputs) || !begin_outputs())
        return EXIT_BAD_INPUT;
    enum exit_status status = read_analysed_report(line->operands.items[0], &report)
                                  ? closing_status(&report, write_reports(&outputs, &report))
                                  : EXIT_BAD_INPUT;
    report_free(&report);
    return status;
}
