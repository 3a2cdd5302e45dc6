#include "reports/overview.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "reports/readings.h"

enum { MOST_CAUSES_SHOWN = 5, MOST_MISSING_SHOWN = 10, MOST_READINGS_SHOWN = 3 };

struct text {
    char *bytes;
    size_t size;
    FILE *stream;
};

static FILE *begin_text(struct text *text)
{
    return text->stream = allocated(open_memstream(&text->bytes, &text->size));
}

static char *end_text(struct text *text)
{
    fclose(text->stream);
    return text->bytes;
}

static void put_qualifier(FILE *stream, bool holds, const char *qualifier)
{
    if (holds)
        fprintf(stream, "%s%s", ftell(stream) ? ", " : "", qualifier);
}

char *qualifier_text(const struct report *report)
{
    const struct headline *headline = &report->headline;
    struct tally tally = tally_report(report);
    struct text text;
    FILE *stream = begin_text(&text);
    put_qualifier(stream, headline->date && !headline->is_bundled,
                  "not for the whole bundled suite");
    put_qualifier(stream, headline->selection, headline->selection);
    put_qualifier(stream, headline->subset, headline->subset);
    put_qualifier(stream, report->scope, "for a partial scope");
    put_qualifier(stream, report->shard_count, "");
    if (report->shard_count)
        fprintf(stream, "for shard %u of %u only", report->shard, report->shard_count);
    put_qualifier(stream, tally.exemptions[EXEMPTION_WAIVED], "with waivers");
    put_qualifier(stream, tally.exemptions[EXEMPTION_KNOWN], "with known failures");
    return end_text(&text);
}

static void put_readings(FILE *stream, const struct report *report)
{
    struct taken_readings taken = find_readings(report);
    struct readings defaults = default_readings();
    size_t usual = 0, others = 0;
    for (enum reading reading = 0; reading < READING_COUNT; reading++) {
        bool is_taken = readings_have(taken.everywhere, reading) || taken.operations[reading].count;
        usual += is_taken && readings_have(defaults, reading);
        if (is_taken && !readings_have(defaults, reading) && others++ < MOST_READINGS_SHOWN)
            fprintf(stream, "%s%s", others == 1 ? "readings " : ", ", reading_info(reading).name);
    }
    if (others > MOST_READINGS_SHOWN)
        fprintf(stream, " and %zu more that are not the default", others - MOST_READINGS_SHOWN);
    if (!others)
        fputs(usual ? "default readings" : "no reading shown", stream);
    taken_readings_free(&taken);
}

char *headline_text(const struct report *report)
{
    const struct headline *headline = &report->headline;
    const char *name = headline->core ? headline->core : report->identity.target_name;
    struct text text;
    FILE *stream = begin_text(&text);
    if (!headline->date)
        return end_text(&text);
    print_line_safely(stream, is_reference_model(&report->identity) ? "the reference model"
                              : name                                ? name
                                                                    : "an unnamed core");
    fputs(headline->revision ? ", revision " : "", stream);
    print_line_safely(stream, headline->revision ? headline->revision : "");
    fputs("; ", stream);
    put_readings(stream, report);
    fprintf(stream, "; PTO %s, suite %.8s; ", bundled_release.name, report->identity.suite_sha256);
    print_line_safely(stream, headline->date);
    return end_text(&text);
}

char *before_rerun_text(const struct report *report)
{
    const char *command = report->causes.count ? report->identity.target_command : NULL;
    struct text text;
    FILE *stream = begin_text(&text);
    for (const char *at = command; at && (at = strstr(at, "${")); at++) {
        size_t length = 2;
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        if (!strncmp(at + length, "?}", 2) && !memmem(command, at - command, at, length + 2))
            fprintf(stream, "%s %.*s=VALUE", ftell(stream) ? "" : "export", (int)length - 2,
                    at + 2);
    }
    return end_text(&text);
}

static void put_line(FILE *stream, const char *label, const char *text)
{
    if (!text)
        return;
    fputs(label, stream);
    print_line_safely(stream, text);
    fputc('\n', stream);
}

static void put_case(FILE *stream, const char *label, const struct case_result *result)
{
    char *name = format("%s: %s", result->vector->id, result->name);
    put_line(stream, label, name);
    free(name);
}

static void put_cause(FILE *stream, const struct report *report, size_t number)
{
    const struct likely_cause *cause = &report->causes.items[number];
    const struct case_result *smallest = &report->cases[cause->smallest_failure];
    char *title = format("%zu. %s (%zu case%s%s%s)", number + 1, cause->title, cause->failures,
                         cause->failures == 1 ? "" : "s", cause->symptom ? ": " : "",
                         cause->symptom ? cause->symptom : "");
    put_line(stream, "  ", title);
    free(title);
    put_case(stream, "     smallest: ", smallest);
    if (cause->nearest_pass >= 0)
        put_case(stream, "     nearest pass: ", &report->cases[cause->nearest_pass]);
    put_line(stream, "     rerun: ", smallest->finding ? smallest->finding->rerun : NULL);
}

static void put_indented(FILE *stream, const char *title, const char *lines)
{
    if (!lines || !*lines)
        return;
    fprintf(stream, "%s\n", title);
    char *copy = copy_text(lines);
    for (char *rest = copy; rest && *rest;)
        put_line(stream, "  ", strsep(&rest, "\n"));
    free(copy);
}

char *advice_text(const struct report *report)
{
    struct text text;
    FILE *stream = begin_text(&text);
    fputs(report->causes.count ? "Likely causes:\n" : "", stream);
    for (size_t i = 0; i < report->causes.count && i < MOST_CAUSES_SHOWN; i++)
        put_cause(stream, report, i);
    if (report->causes.count > MOST_CAUSES_SHOWN)
        fprintf(stream, "  and %zu more\n", report->causes.count - MOST_CAUSES_SHOWN);
    char *exports = before_rerun_text(report);
    put_indented(stream,
                 "No report holds the values in the target's command, so before a rerun:", exports);
    free(exports);
    fputs(report->missing.count ? "What to build next, and the cases that each then unlocks:\n"
                                : "",
          stream);
    for (size_t i = 0; i < report->missing.count && i < MOST_MISSING_SHOWN; i++) {
        const struct missing_instruction *missing = &report->missing.items[i];
        fprintf(stream, "  %6zu ", missing->unlocks);
        print_line_safely(stream, missing->name);
        fputs(missing->in_part ? " (the rest of it)\n" : "\n", stream);
    }
    if (report->missing.count > MOST_MISSING_SHOWN)
        fprintf(stream, "  and %zu more\n", report->missing.count - MOST_MISSING_SHOWN);
    put_indented(stream, "With this scope in its profile, the core could be certified today:",
                 report->offered_profile);
    char *readings = profile_lines(report);
    put_indented(stream, "The core takes these readings, which its profile may declare:", readings);
    free(readings);
    return end_text(&text);
}
