#include "reports/tap.h"

#include <stdlib.h>
#include <string.h>

#include "reports/overview.h"

/* Prints text on one line, with a backslash before each backslash and each `special`. */
static void put_escaped(FILE *stream, const char *text, char special)
{
    const char *at = text;
    while (*at >= ' ' && *at <= '~' && *at != '\\' && *at != special)
        at++;
    fwrite_unlocked(text, 1, at - text, stream);
    if (!*at)
        return;
    char *safe = printable(at, strlen(at));
    for (at = safe; *at; at++) {
        if (*at == '\\' || *at == special || *at == '\n')
            fputc('\\', stream);
        fputc(*at == '\n' ? 'n' : *at, stream);
    }
    free(safe);
}

/* prove gives up on block scalars and on wrapped strings, so each value is one quoted line. */
static void put_member(FILE *stream, const char *key, const char *text)
{
    if (!text)
        return;
    fprintf(stream, "  %s: \"", key);
    put_escaped(stream, text, '"');
    fputs("\"\n", stream);
}

/* A mapping, since prove takes a list item that holds a colon for one. */
static void put_lines(FILE *stream, const char *name, const char *const *lines, size_t count)
{
    if (count)
        fprintf(stream, "  %s:\n", name);
    for (size_t i = 0; i < count; i++) {
        char key[32];
        snprintf(key, sizeof key, "  %c%02zu", name[0], i + 1);
        put_member(stream, key, lines[i]);
    }
}

static void put_diagnostics(FILE *stream, const struct case_result *result)
{
    const struct finding *finding = result->finding;
    fprintf(stream, "  ---\n  status: %s\n", status_names[result->status]);
    if (blocks_pass(result))
        put_member(stream, result->exemption ? "stale" : "waiver", result->exemption_reason);
    put_member(stream, "file", result->vector->path);
    fprintf(stream, "  line: %u\n", reported_line(result));
    if (finding) {
        put_member(stream, "message", finding->message);
        put_member(stream, "expected", finding->expected);
        put_member(stream, "observed", finding->observed);
        put_lines(stream, "steps", finding->steps, finding->step_count);
        put_lines(stream, "program", finding->listing, finding->listing_lines);
        put_member(stream, "log", finding->log);
        put_member(stream, "rerun", finding->rerun);
    }
    fputs("  ...\n", stream);
}

void tap_begin(FILE *stream, const struct report *report)
{
    fprintf(stream, "TAP version 13\n1..%zu\n", report->case_count + report->gone.count);
}

void tap_case(FILE *stream, const struct report *report, size_t at)
{
    const struct case_result *result = &report->cases[at];
    bool passed = result->status == STATUS_PASS && result->exemption != EXEMPTION_STALE;
    fprintf(stream, "%s %zu - ", passed ? "ok" : "not ok", at + 1);
    put_escaped(stream, result->vector->id, '#');
    fputs_unlocked(": ", stream);
    put_escaped(stream, result->name, '#');
    /* With a TODO on every case, prove would pass a run that showed nothing. */
    bool must_fail = at + 1 == report->case_count && passes_nothing(report);
    if (!passed && !blocks_pass(result) && !must_fail) {
        const char *reason = is_exempt(result) ? result->exemption_reason : result->dispute;
        fprintf(stream, " # TODO %s%s",
                is_exempt(result) ? exemption_names[result->exemption] : "disputed",
                reason ? ": " : "");
        put_escaped(stream, reason ? reason : "", '#');
    }
    putc_unlocked('\n', stream);
    if (!passed)
        put_diagnostics(stream, result);
}

static void put_comment(FILE *stream, const char *label, const char *text)
{
    char *copy = copy_text(text);
    for (char *rest = copy; rest && *rest;) {
        fprintf(stream, "# %s", label);
        print_line_safely(stream, strsep(&rest, "\n"));
        fputc('\n', stream);
    }
    free(copy);
}

void tap_end(FILE *stream, const struct report *report)
{
    for (size_t i = 0; i < report->gone.count; i++) {
        fprintf(stream,
                "not ok %zu - known failure that no longer exists: ", report->case_count + i + 1);
        put_escaped(stream, report->gone.items[i], '#');
        fputc('\n', stream);
    }
    char *summary = summary_text(report), *advice = advice_text(report),
         *headline = headline_text(report), *qualifiers = qualifier_text(report);
    put_comment(stream, "", advice);
    put_comment(stream, "no verdict: ", run_obstacle(report));
    put_comment(stream, "log: ", report->fault.log);
    if (*headline)
        fprintf(stream, "# %s%s%s: %s\n", verdict_name(report_exit_status(report)),
                *qualifiers ? ", " : "", qualifiers, headline);
    put_comment(stream, "", summary);
    free(summary);
    free(advice);
    free(headline);
    free(qualifiers);
    if (!report->fault.message)
        return;
    fputs("Bail out! ", stream); /* the plan is long since written */
    print_line_safely(stream, report->fault.message);
    fputc('\n', stream);
}

void write_tap_report(FILE *stream, const struct report *report)
{
    tap_begin(stream, report);
    for (size_t at = 0; at < report->case_count; at++)
        tap_case(stream, report, at);
    tap_end(stream, report);
}
