/* But for the headline, users' text enters the page only as JSON data, which the scripts show as
 * text nodes. */
#include "reports/html.h"

#include <stdlib.h>
#include <string.h>

#include "isa/tile_operation.h"
#include "reports/json.h"
#include "reports/overview.h"
#include "reports/readings.h"

/* The compiler does not list these files as dependencies, so reports/build.ninja does. */
#define SOURCE(file) ".incbin \"reports/html/" file "\"\n"
#define EMBED(name, sources)                                                                       \
    __asm__(".pushsection .rodata\n" #name ":\n" sources ".byte 0\n.popsection");                  \
    extern const char name[] /* NOLINT(bugprone-macro-parentheses) */

EMBED(page_html, SOURCE("page.html"));
EMBED(page_style, SOURCE("page.css"));
EMBED(page_script, SOURCE("results.js") SOURCE("elements.js") SOURCE("address.js") SOURCE("grid.js")
                       SOURCE("finding.js") SOURCE("overview.js") SOURCE("case_list.js"));

/* In JSON a '<' can only be inside a string. Without one, nothing can end the script element. */
static int put_without_markup(const char *bytes, size_t size, void *stream)
{
    for (size_t i = 0; i < size; i++) {
        if (bytes[i] == '<')
            fputs("\\u003c", stream);
        else
            putc_unlocked(bytes[i], stream);
    }
    return 0;
}

/* Takes the value. */
static void put_json(FILE *stream, const char *before, json_t *value)
{
    fputs(before, stream);
    json_dump_callback(allocated(value), put_without_markup, stream,
                       JSON_COMPACT | JSON_ENCODE_ANY);
    json_decref(value);
}

static void add_mnemonic(json_t *families, const char *mnemonic, const char *family)
{
    json_object_set_new(families, mnemonic, json_string(family));
}

/* The family of each mnemonic, named as a profile's features are. */
static json_t *isa_to_json(void)
{
    static const char *const families[] = {
        [FAMILY_CMD] = "commands", [FAMILY_ALU] = "alu", [FAMILY_AGU] = "agu", [FAMILY_BRU] = "bru",
        [FAMILY_AMO] = "amo",      [FAMILY_FSU] = "fsu", [FAMILY_SYS] = "sys"};
    static const char *const engines[] = {[TILE_ENGINE_VEC] = "vec",
                                          [TILE_ENGINE_SFU] = "sfu",
                                          [TILE_ENGINE_TLSU] = "tlsu",
                                          [TILE_ENGINE_CUBE] = "cube"};
    json_t *isa = json_object();
    for (size_t i = 0; i < FORM_COUNT; i++)
        add_mnemonic(isa, forms[i].mnemonic, families[forms[i].family]);
    for (size_t i = 0; i < TILE_OP_COUNT; i++)
        add_mnemonic(isa, tile_operations[i].name, engines[tile_operations[i].engine]);
    return isa;
}

/* Most of a failure's bytes are steps that other failures share, so each is stored once. */
static void number_steps(json_t *steps, json_t *numbers)
{
    for (size_t i = 0; i < json_array_size(steps); i++) {
        const char *step = json_string_value(json_array_get(steps, i));
        if (!json_object_get(numbers, step))
            json_object_set_new(numbers, step, json_integer(json_object_size(numbers)));
        json_array_set(steps, i, json_object_get(numbers, step));
    }
}

/* The members are those of the JSON report. A case that begins a vector carries it. */
static void put_data(FILE *stream, const struct report *report)
{
    json_t *step_numbers = json_object();
    put_json(stream, "{\"head\":", head_to_json(report));
    char *readings = profile_lines(report);
    if (*readings)
        put_json(stream, ",\n\"profile\":", json_text(readings));
    free(readings);
    if (run_obstacle(report))
        put_json(stream, ",\n\"obstacle\":", json_text(run_obstacle(report)));
    put_json(stream, ",\n\"families\":", isa_to_json());
    fputs(",\n\"cases\":[", stream);
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        json_t *json = case_to_json(result);
        number_steps(json_object_get(json_object_get(json, "finding"), "steps"), step_numbers);
        if (!i || result[-1].vector != result->vector)
            json_object_set_new(json, "vector", vector_to_json(result));
        if (blocks_pass(result))
            json_object_set_new(json, "blocks", json_true());
        put_json(stream, i ? ",\n" : "\n", json);
    }
    put_json(stream, "],\n\"steps\":", step_numbers);
    fputc('}', stream);
}

/* Takes the text. */
static void put_text(FILE *stream, char *text)
{
    char *safe = printable(text, strlen(text));
    for (const char *at = safe; *at; at++)
        if (*at == '<' || *at == '&')
            fprintf(stream, "&#%d;", *at);
        else
            fputc(*at, stream);
    free(safe);
    free(text);
}

static bool is_slot(const char *at, const char *slot)
{
    return !strncmp(at, slot, strlen(slot));
}

/* The verdict and the counts are plain HTML, for viewers that forbid scripts. */
void write_html_report(FILE *stream, const struct report *report)
{
    const char *rest = page_html;
    for (const char *at; (at = strstr(rest, "{{")); rest = strstr(at, "}}") + 2) {
        fwrite(rest, 1, at - rest, stream);
        if (is_slot(at, "{{data}}"))
            put_data(stream, report);
        else if (is_slot(at, "{{verdict}}"))
            fputs(verdict_name(report_exit_status(report)), stream);
        else if (is_slot(at, "{{summary}}"))
            put_text(stream, summary_text(report));
        else if (is_slot(at, "{{qualifiers}}"))
            put_text(stream, qualifier_text(report));
        else if (is_slot(at, "{{headline}}"))
            put_text(stream, headline_text(report));
        else
            fputs(is_slot(at, "{{style}}") ? page_style : page_script, stream);
    }
    fputs(rest, stream);
}
