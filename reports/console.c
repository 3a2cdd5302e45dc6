#include "reports/console.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reports/overview.h"
#include "reports/tap.h"
#include "support/interrupt.h"

#define ERASE_LINE "\r\033[K"

enum { MOST_PROBLEMS_SHOWN = 10, MOST_LOG_LINES = 10 };
static const double redraw_seconds = 0.1;

static void print_indented(const char *label, const char *text)
{
    if (!text)
        return;
    printf("    %s", label);
    print_line_safely(stdout, text);
    putchar('\n');
}

static void print_log(const char *log)
{
    const char *start = log + strlen(log);
    for (int lines = 0; start > log && (start[-1] != '\n' || ++lines < MOST_LOG_LINES);)
        start--;
    char *copy = copy_text(start);
    for (char *rest = copy; rest;)
        print_indented("log: ", strsep(&rest, "\n"));
    free(copy);
}

static void print_problem(const struct case_result *result)
{
    const struct finding *finding = result->finding;
    fputs(ERASE_LINE, stdout);
    char *title = format("%s:%u: %s: %s: %s", result->vector->path, reported_line(result),
                         status_names[result->status], result->vector->id, result->name);
    print_line_safely(stdout, title);
    putchar('\n');
    free(title);
    if (result->exemption_reason)
        print_indented("", result->exemption_reason);
    if (!finding)
        return;
    for (size_t i = 0; result->status != STATUS_UNSUPPORTED && i < finding->step_count; i++)
        print_indented("  ", finding->steps[i]);
    for (size_t i = 0; i < finding->listing_lines; i++)
        print_indented("  ", finding->listing[i]);
    print_indented("", finding->message);
    if (finding->log)
        print_log(finding->log);
    print_indented("rerun: ", finding->rerun);
}

void console_begin(struct console *console, const struct report *report)
{
    *console = (struct console){.report = report, .is_terminal = isatty(STDOUT_FILENO)};
    if (!console->is_terminal)
        tap_begin(stdout, report);
}

bool console_show(struct console *console, size_t first, size_t end)
{
    const struct report *report = console->report;
    for (size_t at = first; at < end; at++) {
        const struct case_result *result = &report->cases[at];
        bool repeats_not_run =
            result->status == STATUS_NOT_RUN && at && result[-1].status == STATUS_NOT_RUN;
        if (!console->is_terminal)
            tap_case(stdout, report, at);
        else if (blocks_pass(result) && console->problems++ < MOST_PROBLEMS_SHOWN &&
                 !repeats_not_run)
            print_problem(result);
    }
    if (console->is_terminal && seconds_now() - console->last_drawn > redraw_seconds) {
        printf(ERASE_LINE "%zu of %zu run, %zu not passing", end, report->case_count,
               console->problems);
        console->last_drawn = seconds_now();
    }
    return !fflush(stdout) && !ferror(stdout);
}

static void print_summary(const struct console *console)
{
    const struct report *report = console->report;
    fputs(ERASE_LINE, stdout);
    if (console->problems > MOST_PROBLEMS_SHOWN)
        printf("%zu more did not pass; --html FILE or --json FILE lists them all.\n",
               console->problems - MOST_PROBLEMS_SHOWN);
    for (size_t i = 0; i < report->gone.count; i++)
        print_indented("known failure that no longer exists: ", report->gone.items[i]);
    char *advice = advice_text(report);
    fputs(advice, stdout);
    free(advice);
    print_indented("no verdict: ", run_obstacle(report));
    if (report->fault.log)
        print_log(report->fault.log);
    char *summary = summary_text(report), *headline = headline_text(report),
         *qualifiers = qualifier_text(report);
    if (*headline)
        printf("Tested: %s\n", headline);
    enum exit_status status = report_exit_status(report);
    printf("%s: %s (%.1f s)%s%s\n",
           status == EXIT_PASSED   ? "PASS"
           : status == EXIT_FAILED ? "FAIL"
                                   : "INCOMPLETE",
           summary, report->seconds, *qualifiers ? ", " : "", qualifiers);
    free(summary);
    free(headline);
    free(qualifiers);
}

bool console_end(struct console *console)
{
    if (console->is_terminal)
        print_summary(console);
    else
        tap_end(stdout, console->report);
    return !fflush(stdout) && !ferror(stdout);
}
