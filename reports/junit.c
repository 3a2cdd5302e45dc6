#include "reports/junit.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "isa/release.h"
#include "reports/overview.h"
#include "reports/readings.h"

/* CI systems take `skipped` for harmless, so only a case that cannot block a pass gets it. */
enum outcome { PASSED, FAILURE, ERROR, SKIPPED, OUTCOME_COUNT };
static const char *const elements[OUTCOME_COUNT] = {NULL, "failure", "error", "skipped"};

static enum outcome outcome_of(const struct case_result *result)
{
    if (!blocks_pass(result))
        return result->status == STATUS_PASS ? PASSED : SKIPPED;
    return result->status == STATUS_FAIL || result->exemption == EXEMPTION_STALE ? FAILURE : ERROR;
}

/* Fit for an attribute too, where a parser would turn a bare newline into a space. */
static void put_text(FILE *stream, const char *text)
{
    char *safe = printable(text, strlen(text));
    for (const char *at = safe; *at; at++) {
        if (strchr("&<>\"\n", *at))
            fprintf(stream, "&#%d;", *at);
        else
            putc_unlocked(*at, stream);
    }
    free(safe);
}

static void put_between(FILE *stream, const char *before, const char *text, const char *after)
{
    if (!text)
        return;
    fputs(before, stream);
    put_text(stream, text);
    fputs(after, stream);
}

/* Leaves the tag open. A run does not time its cases, and Ant's schema demands a time. */
static void begin_case(FILE *stream, const char *class_name, const char *name)
{
    put_between(stream, "  <testcase classname=\"", class_name, "\"");
    put_between(stream, " name=\"", name, "\" time=\"0\"");
}

/* GitLab shows only this text, so it repeats the message. */
static void put_details(FILE *stream, const struct report *report, const struct case_result *result)
{
    const struct finding *finding = result->finding;
    put_between(stream, "", result->exemption_reason, "\n");
    put_between(stream, "", result->vector->path, ":");
    fprintf(stream, "%u: %s", reported_line(result), status_names[result->status]);
    if (!finding)
        return;
    put_between(stream, ": ", finding->message, "\n");
    for (size_t i = 0; i < finding->step_count; i++)
        put_between(stream, "  ", finding->steps[i], "\n");
    for (size_t i = 0; i < finding->listing_lines; i++)
        put_between(stream, "  ", finding->listing[i], "\n");
    put_between(stream, "likely cause: ",
                result->cause ? report->causes.items[result->cause - 1].title : NULL, "\n");
    put_between(stream, "log: ", finding->log, "\n");
    put_between(stream, "rerun: ", finding->rerun, "\n");
}

static void put_case(FILE *stream, const struct report *report, const struct case_result *result)
{
    enum outcome outcome = outcome_of(result);
    begin_case(stream, result->vector->id, result->name);
    if (outcome == PASSED) {
        fputs("/>\n", stream);
        return;
    }
    const char *type =
        result->exemption ? exemption_names[result->exemption] : status_names[result->status];
    const char *message = result->exemption    ? result->exemption_reason
                          : outcome == SKIPPED ? result->dispute
                                               : result->finding->message;
    fprintf(stream, "><%s message=\"%s", elements[outcome], type);
    put_between(stream, ": ", message, "");
    if (outcome == SKIPPED) {
        fputs("\"/></testcase>\n", stream);
        return;
    }
    fprintf(stream, "\" type=\"%s\">", type);
    put_details(stream, report, result);
    fprintf(stream, "</%s></testcase>\n", elements[outcome]);
}

/* For what blocks a pass and is no case's fault. The log may be NULL. */
static void put_run_problem(FILE *stream, const char *name, enum outcome outcome, const char *type,
                            struct run_fault problem)
{
    begin_case(stream, "pto-avs", name);
    fprintf(stream, "><%s", elements[outcome]);
    put_between(stream, " message=\"", problem.message, "\"");
    put_between(stream, " type=\"", type, "\">");
    put_text(stream, problem.message);
    put_between(stream, "\nlog: ", problem.log, "");
    fprintf(stream, "</%s></testcase>\n", elements[outcome]);
}

/* Takes the value. */
static void put_unless_empty(FILE *stream, const char *name, char *value)
{
    if (*value) {
        fprintf(stream, "   <property name=\"%s\"", name);
        put_between(stream, " value=\"", value, "\"/>\n");
    }
    free(value);
}

static void put_properties(FILE *stream, const struct report *report)
{
    const struct run_identity *run = &report->identity;
    const char *const properties[][2] = {{"verdict", verdict_name(report_exit_status(report))},
                                         {"isa", bundled_release.name},
                                         {"suite_sha256", run->suite_sha256},
                                         {"target", run->target_name},
                                         {"scope", report->scope}};
    fputs("  <properties>\n", stream);
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        if (properties[i][1]) {
            fprintf(stream, "   <property name=\"%s\"", properties[i][0]);
            put_between(stream, " value=\"", properties[i][1], "\"/>\n");
        }
    put_unless_empty(stream, "profile", profile_lines(report));
    if (report->headline.date) {
        put_unless_empty(stream, "qualifiers", qualifier_text(report));
        put_unless_empty(stream, "tested", headline_text(report));
    }
    fputs("  </properties>\n", stream);
}

void write_junit_report(FILE *stream, const struct report *report)
{
    size_t count[OUTCOME_COUNT] = {[FAILURE] = report->gone.count};
    for (size_t i = 0; i < report->case_count; i++)
        count[outcome_of(&report->cases[i])]++;
    const char *obstacle = run_obstacle(report);
    count[ERROR] += obstacle != NULL;
    char now[32];
    strftime(now, sizeof now, "%FT%T", gmtime(&(time_t){time(NULL)}));
    fprintf(stream,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
            " <testsuite name=\"pto-avs\" package=\"pto-avs\" id=\"0\" hostname=\"localhost\""
            " timestamp=\"%s\" time=\"%.3f\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\""
            " skipped=\"%zu\">\n",
            now, report->seconds, report->case_count + report->gone.count + (obstacle != NULL),
            count[FAILURE], count[ERROR], count[SKIPPED]);
    put_properties(stream, report);
    for (size_t i = 0; i < report->case_count; i++)
        put_case(stream, report, &report->cases[i]);
    for (size_t i = 0; i < report->gone.count; i++)
        put_run_problem(
            stream, report->gone.items[i], FAILURE, exemption_names[EXEMPTION_STALE],
            (struct run_fault){.message = "it is listed as a known failure, and no longer exists"});
    if (obstacle)
        put_run_problem(stream, "verdict", ERROR, verdict_name(EXIT_NO_VERDICT),
                        (struct run_fault){obstacle, report->fault.log});
    char *summary = summary_text(report), *advice = advice_text(report);
    fprintf(stream, "  <system-out>%s%s", summary, *advice ? "\n" : "");
    put_text(stream, advice);
    fputs("</system-out>\n  <system-err/>\n </testsuite>\n</testsuites>\n", stream);
    free(summary);
    free(advice);
}
