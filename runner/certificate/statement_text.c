#include <stdlib.h>
#include <string.h>

#include "runner/certificate/certificate.h"

enum { LABEL_WIDTH = 16, LINE_WIDTH = 100 };

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static long long count_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

/* Takes the text. Keeping it to one line stops a name from posing as further lines. */
static void put_row(FILE *stream, const char *label, char *text)
{
    fprintf(stream, "%-*s", LABEL_WIDTH, label);
    print_line_safely(stream, text);
    fputc('\n', stream);
    free(text);
}

static void put_names(FILE *stream, const char *label, const json_t *names)
{
    int column = fprintf(stream, "%-*s", LABEL_WIDTH - 1, label);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (column + 1 + strlen(name) > LINE_WIDTH)
            column = fprintf(stream, "\n%*s", LABEL_WIDTH - 1, "") - 1;
        fputc(' ', stream);
        print_line_safely(stream, name);
        column += 1 + (int)strlen(name);
    }
    fputs(json_array_size(names) ? "\n" : " -\n", stream);
}

/* The reason may be NULL. */
static char *case_count(long long count, const char *reason)
{
    return format("%lld case%s%s%s", count, count == 1 ? "" : "s", reason ? ": " : "",
                  reason ? reason : "");
}

static const char *method_text(const json_t *statement)
{
    return same_text(text_at(statement, "method"), "programs")
               ? "the core fetched and ran programs itself"
               : "the core was stepped, one instruction at a time";
}

static void put_platform(FILE *stream, const json_t *implementation)
{
    const char *unmapped = text_at(implementation, "unmapped");
    put_row(stream, "Unmapped page",
            copy_text(unmapped ? unmapped : "none declared, so no page fault was tested"));
    put_names(stream, "Platform", json_object_get(implementation, "platform"));
}

static void put_subject(FILE *stream, const json_t *statement)
{
    const json_t *implementation = json_object_get(statement, "implementation"),
                 *isa = json_object_get(statement, "isa");
    const json_t *target = json_object_get(json_object_get(statement, "run"), "target"),
                 *files = json_object_get(target, "files");
    const char *revision = text_at(implementation, "revision"),
               *command = text_at(target, "command");
    put_row(stream, "Implementation",
            format("%s%s%s", text_at(implementation, "name"), revision ? ", revision " : "",
                   revision ? revision : ""));
    put_row(stream, "Scope",
            format("%s (%s)", text_at(statement, "scope"), text_at(statement, "declared")));
    put_row(stream, "ISA",
            format("PTO %s, %s, %s", text_at(isa, "release"), text_at(isa, "encoding_abi"),
                   text_at(isa, "numeric_profile")));
    put_row(stream, "Target",
            format("%s%s%s", text_at(target, "kind"), command ? ": " : "", command ? command : ""));
    if (text_at(statement, "method"))
        put_row(stream, "Method", copy_text(method_text(statement)));
    if (text_at(target, "plugin_sha256"))
        put_row(stream, "Plug-in", copy_text(text_at(target, "plugin_sha256")));
    put_row(stream, "RAM base", copy_text(text_at(implementation, "ram_base")));
    if (count_at(statement, "format") > 1)
        put_platform(stream, implementation);
    for (size_t i = 0; i < json_array_size(files); i++)
        put_row(stream, i ? "" : "DUT files",
                format("%s  %s", text_at(json_array_get(files, i), "sha256"),
                       text_at(json_array_get(files, i), "path")));
}

static void put_readings(FILE *stream, const json_t *statement)
{
    json_t *by_operation = json_object_get(statement, "readings_by_operation"), *operations;
    const char *reading;
    if (count_at(statement, "format") > 1)
        put_names(stream, "Readings", json_object_get(statement, "readings"));
    json_object_foreach(by_operation, reading, operations)
    {
        put_row(stream, "", format("%s, only for:", reading));
        put_names(stream, "", operations);
    }
}

static void put_results(FILE *stream, const json_t *statement)
{
    const json_t *summary = json_object_get(statement, "summary"),
                 *waivers = json_object_get(statement, "waivers");
    long long disputed = count_at(summary, "disputed");
    char *unspecified = disputed
                            ? format(", %lld with no fixed result under these readings", disputed)
                            : copy_text("");
    put_row(stream, "Mandatory cases",
            format("%lld: %lld pass, %lld fail, %lld error, %lld unsupported, %lld not-run%s",
                   count_at(statement, "mandatory"), count_at(summary, "pass"),
                   count_at(summary, "fail"), count_at(summary, "error"),
                   count_at(summary, "unsupported"), count_at(summary, "not-run"), unspecified));
    free(unspecified);
    put_row(stream, "Waived", format("%zu", json_array_size(waivers)));
    for (size_t i = 0; i < json_array_size(waivers); i++) {
        const json_t *waiver = json_array_get(waivers, i);
        put_row(stream, "",
                format("%s: %s (%s): %s", text_at(waiver, "id"), text_at(waiver, "case"),
                       text_at(waiver, "status"), text_at(waiver, "reason")));
    }
    put_row(stream, "Suite", copy_text(text_at(json_object_get(statement, "run"), "suite_sha256")));
    put_row(stream, "Results", copy_text(text_at(statement, "results_sha256")));
    put_row(stream, "Issued",
            format("%s by %s", text_at(statement, "issued"), text_at(statement, "runner")));
}

static void put_left_out(FILE *stream, const json_t *left_out)
{
    json_t *disputes = json_object_get(left_out, "disputed"), *count;
    const char *reason;
    fputs("\nWhat this certificate leaves out\n", stream);
    put_row(stream, "Out of scope", case_count(count_at(left_out, "out_of_scope"), NULL));
    put_row(stream, "Inner state", case_count(count_at(left_out, "inner_state"), NULL));
    put_names(stream, "No passing case", json_object_get(left_out, "unproven"));
    if (json_object_get(left_out, "readings"))
        put_names(stream, "Only declared", json_object_get(left_out, "readings"));
    json_t *unobserved = json_object_get(left_out, "unobserved"), *cases;
    const char *what;
    json_object_foreach(unobserved, what, cases)
    {
        char *note = format("%s; " STATEMENT_FILE " names each", what);
        put_row(stream, "Unobserved", case_count((long long)json_array_size(cases), note));
        free(note);
    }
    if (count_at(left_out, "self_checked"))
        put_row(stream, "Self-checked",
                case_count(count_at(left_out, "self_checked"), "only the finisher was seen"));
    json_object_foreach(disputes, reason, count)
    {
        put_row(stream, "Disputed", case_count(json_integer_value(count), reason));
    }
}

void print_statement(FILE *stream, const json_t *statement)
{
    size_t waived = json_array_size(json_object_get(statement, "waivers"));
    bool partial = same_text(text_at(statement, "scope"), "partial");
    put_row(stream, "Verdict",
            format("%s%s%s", text_at(statement, "verdict"), partial ? ", for a partial scope" : "",
                   waived ? ", with waivers" : ""));
    put_subject(stream, statement);
    put_readings(stream, statement);
    put_results(stream, statement);
    put_left_out(stream, json_object_get(statement, "left_out"));
}
