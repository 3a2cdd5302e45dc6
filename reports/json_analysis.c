/* The members of a JSON report that come from its analysis. */
#include <stdlib.h>

#include "reports/json.h"
#include "reports/overview.h"

static json_t *case_reference(const struct case_result *result)
{
    return json_pack("{ss ss so*}", "id", result->vector->id, "case", result->name, "rerun",
                     json_text(result->finding ? result->finding->rerun : NULL));
}

static json_t *cause_to_json(const struct report *report, const struct likely_cause *cause)
{
    return json_pack(
        "{so sI so* so so*}", "title", json_text(cause->title), "failures",
        (json_int_t)cause->failures, "symptom", json_text(cause->symptom), "smallest_failure",
        case_reference(&report->cases[cause->smallest_failure]), "nearest_pass",
        cause->nearest_pass < 0 ? NULL : case_reference(&report->cases[cause->nearest_pass]));
}

void add_analysis_to_json(json_t *head, const struct report *report)
{
    const struct headline *headline = &report->headline;
    json_t *causes = json_array(), *missing = report->missing.count ? json_array() : NULL;
    for (size_t i = 0; i < report->causes.count; i++)
        json_array_append_new(causes, cause_to_json(report, &report->causes.items[i]));
    for (size_t i = 0; i < report->missing.count; i++)
        json_array_append_new(
            missing, json_pack("{ss sI so*}", "mnemonic", report->missing.items[i].name, "unlocks",
                               (json_int_t)report->missing.items[i].unlocks, "in_part",
                               report->missing.items[i].in_part ? json_true() : NULL));
    if (headline->date)
        json_object_set_new(head, "headline",
                            json_pack("{ss* ss* ss sb ss* ss*}", "core", headline->core, "revision",
                                      headline->revision, "date", headline->date, "bundled_suite",
                                      headline->is_bundled, "selection", headline->selection,
                                      "subset", headline->subset));
    if (headline->date || report->causes.count)
        json_object_set(head, "causes", causes);
    json_decref(causes);
    char *exports = before_rerun_text(report);
    if (*exports)
        json_object_set_new(head, "before_rerun", json_string(exports));
    free(exports);
    json_object_update_new(head, json_pack("{so* ss*}", "missing", missing, "offered_profile",
                                           report->offered_profile));
}

/* -1 if the report has no such case. */
static int64_t find_case(const struct report *report, const json_t *reference)
{
    const char *id = json_string_value(json_object_get(reference, "id"));
    const char *name = json_string_value(json_object_get(reference, "case"));
    for (size_t i = 0; name && i < report->case_count; i++)
        if (same_text(report->cases[i].name, name) && same_text(report->cases[i].vector->id, id))
            return (int64_t)i;
    return -1;
}

static bool read_cause(const json_t *json, struct report *report)
{
    int64_t smallest = find_case(report, json_object_get(json, "smallest_failure"));
    struct likely_cause cause = {kept_member(&report->arena, json, "title"),
                                 kept_member(&report->arena, json, "symptom"),
                                 json_integer_value(json_object_get(json, "failures")), smallest,
                                 find_case(report, json_object_get(json, "nearest_pass"))};
    APPEND(report->causes) = cause;
    return cause.title && smallest >= 0;
}

bool analysis_from_json(const json_t *root, struct report *report)
{
    struct arena *arena = &report->arena;
    const json_t *headline = json_object_get(root, "headline"),
                 *causes = json_object_get(root, "causes"),
                 *missing = json_object_get(root, "missing");
    report->headline =
        (struct headline){.core = kept_member(arena, headline, "core"),
                          .revision = kept_member(arena, headline, "revision"),
                          .date = kept_member(arena, headline, "date"),
                          .is_bundled = json_is_true(json_object_get(headline, "bundled_suite")),
                          .selection = kept_member(arena, headline, "selection"),
                          .subset = kept_member(arena, headline, "subset")};
    report->offered_profile = kept_member(arena, root, "offered_profile");
    bool sound = json_array_size(causes) <= LIMIT_CAUSES;
    for (size_t i = 0; sound && i < json_array_size(causes); i++)
        sound = read_cause(json_array_get(causes, i), report);
    for (size_t i = 0; sound && i < json_array_size(missing); i++) {
        const json_t *item = json_array_get(missing, i);
        APPEND(report->missing) =
            (struct missing_instruction){kept_member(arena, item, "mnemonic"),
                                         json_integer_value(json_object_get(item, "unlocks")),
                                         json_is_true(json_object_get(item, "in_part"))};
        sound = report->missing.items[i].name;
    }
    for (size_t i = 0; sound && i < report->case_count; i++)
        sound = report->cases[i].cause <= report->causes.count;
    return sound;
}

json_t *sources_to_json(const struct finding *finding)
{
    json_t *sources = finding->source_count ? json_array() : NULL;
    for (size_t i = 0; i < finding->source_count; i++) {
        const struct source_tile *tile = &finding->sources[i];
        json_t *rows = json_array();
        for (size_t row = 0; row < tile->rows; row++)
            json_array_append_new(rows,
                                  text_array(tile->cells + row * tile->columns, tile->columns));
        json_array_append_new(sources, json_pack("{ss ss so}", "label", tile->label, "type",
                                                 tile->type, "rows", rows));
    }
    return sources;
}

static bool read_source(const json_t *json, struct source_tile *tile, struct arena *arena)
{
    const json_t *rows = json_object_get(json, "rows");
    *tile =
        (struct source_tile){kept_member(arena, json, "label"), kept_member(arena, json, "type"),
                             json_array_size(rows), json_array_size(json_array_get(rows, 0)), NULL};
    for (size_t row = 0; row < tile->rows; row++)
        if (json_array_size(json_array_get(rows, row)) != tile->columns)
            return false;
    tile->cells = arena_take(arena, tile->rows * tile->columns * sizeof *tile->cells);
    for (size_t i = 0; i < tile->rows * tile->columns; i++) {
        const char *cell = json_string_value(
            json_array_get(json_array_get(rows, i / tile->columns), i % tile->columns));
        tile->cells[i] = arena_text(arena, cell ? cell : "?");
    }
    return tile->label && tile->type;
}

bool sources_from_json(const json_t *sources, struct finding *finding, struct arena *arena)
{
    finding->source_count = json_array_size(sources);
    finding->sources = arena_take(arena, finding->source_count * sizeof *finding->sources);
    for (size_t i = 0; i < finding->source_count; i++)
        if (!read_source(json_array_get(sources, i), &finding->sources[i], arena))
            return false;
    return true;
}
