/* Written a case at a time, so that a large run never stands in memory as one JSON tree. */
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "reports/json.h"
#include "reports/readings.h"

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    if (string || !text)
        return string;
    char *safe = printable(text, strlen(text));
    string = json_string(safe);
    free(safe);
    return string;
}

json_t *text_array(const char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, texts[i] ? json_text(texts[i]) : json_null());
    return array;
}

json_t *identity_to_json(const struct run_identity *identity)
{
    json_t *files = json_array();
    for (size_t i = 0; i < identity->dut_files.count; i++)
        json_array_append_new(files, json_pack("{so ss}", "path",
                                               json_text(identity->dut_files.items[i].path),
                                               "sha256", identity->dut_files.items[i].sha256));
    return json_pack(
        "{ss ss ss* s{ss so* so* ss* ss* so}}", "suite_sha256", identity->suite_sha256,
        "selection_sha256", identity->selection_sha256, "profile_sha256", identity->profile_sha256,
        "target", "kind", identity->target_kind, "name", json_text(identity->target_name),
        "command", json_text(identity->target_command), "values_fingerprint",
        identity->values_fingerprint, "plugin_sha256", identity->plugin_sha256, "files", files);
}

json_t *release_to_json(void)
{
    return json_pack("{ss ss ss}", "release", bundled_release.name, "encoding_abi",
                     bundled_release.encoding_abi, "numeric_profile",
                     bundled_release.numeric_profile);
}

json_t *summary_to_json(const struct tally *tally)
{
    json_t *summary = json_object();
    for (enum status status = 0; status < STATUS_COUNT; status++)
        json_object_set_new(summary, status_names[status], json_integer(tally->count[status]));
    return summary;
}

/* NULL for 0. */
static json_t *count_to_json(uint32_t count)
{
    return count ? json_integer(count) : NULL;
}

static json_t *finding_to_json(const struct finding *finding)
{
    json_t *grid = finding->grid_rows ? json_array() : NULL;
    for (size_t i = 0; i < finding->grid_rows; i++) {
        const struct grid_row *row = &finding->grid[i];
        json_array_append_new(grid, json_pack("{ss so so}", "label", row->label, "expected",
                                              text_array(row->expected, row->count), "observed",
                                              text_array(row->observed, row->count)));
    }
    return json_pack(
        "{so si so* ss* ss* ss* ss* so* so* so* ss* so* ss* so*}", "message",
        json_text(finding->message), "line", finding->line, "action",
        count_to_json(finding->action), "subject", finding->subject, "expected", finding->expected,
        "observed", finding->observed, "instruction", finding->instruction, "steps",
        finding->step_count ? text_array(finding->steps, finding->step_count) : NULL, "listing",
        finding->listing_lines ? text_array(finding->listing, finding->listing_lines) : NULL,
        "grid", grid, "grid_type", finding->grid_type, "sources", sources_to_json(finding), "log",
        finding->log, "rerun", json_text(finding->rerun));
}

json_t *readings_to_json(struct readings set)
{
    text_list names = sorted_readings(set);
    json_t *array = text_array(names.items, names.count);
    free(names.items);
    return array;
}

static void add_unless_empty(json_t *object, const char *key, json_t *value)
{
    if (json_array_size(value) || json_object_size(value))
        json_object_set(object, key, value);
    json_decref(value);
}

void add_readings_to_json(json_t *object, const struct report *report)
{
    struct taken_readings taken = find_readings(report);
    json_t *by_operation = json_object();
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        add_unless_empty(
            by_operation, reading_info(reading).name,
            text_array(taken.operations[reading].items, taken.operations[reading].count));
    add_unless_empty(object, "readings", readings_to_json(taken.everywhere));
    add_unless_empty(object, "readings_by_operation", by_operation);
    taken_readings_free(&taken);
}

static json_t *sides_to_json(const struct case_result *result)
{
    json_t *sides = result->side_count ? json_array() : NULL;
    for (size_t i = 0; i < result->side_count; i++)
        json_array_append_new(sides, readings_to_json(result->sides[i]));
    return sides;
}

json_t *case_to_json(const struct case_result *result)
{
    return json_pack("{ss ss si so* ss* so* ss* ss* ss* so* so* ss* so*}", "name", result->name,
                     "status", status_names[result->status], "line", result->line, "unobserved",
                     count_to_json(result->unobserved), "unseen", result->unseen, "self_checked",
                     result->self_checked ? json_true() : NULL, "disputed", result->dispute,
                     "excuse", result->exemption ? exemption_names[result->exemption] : NULL,
                     "excuse_reason", result->exemption_reason, "sides", sides_to_json(result),
                     "cause", result->cause ? json_integer(result->cause - 1) : NULL, "blamed",
                     result->blamed, "finding",
                     result->finding ? finding_to_json(result->finding) : NULL);
}

static json_t *names_to_json(const char *const *names)
{
    size_t count = 0;
    while (names && names[count])
        count++;
    return names ? text_array(names, count) : NULL;
}

json_t *vector_to_json(const struct case_result *first)
{
    const struct vector_info *vector = first->vector;
    return json_pack("{ss so ss ss ss* ss* so so*}", "id", vector->id, "path",
                     json_text(vector->path), "sha256", vector->sha256, "summary", vector->summary,
                     "kind", vector->kind, "inner", vector->inner, "mnemonics",
                     names_to_json(vector->mnemonics), "executed", names_to_json(first->executed));
}

json_t *head_to_json(const struct report *report)
{
    struct tally tally = tally_report(report);
    json_t *shard = NULL, *positions = report->shard_count ? json_array() : NULL;
    for (size_t i = 0; positions && i < report->case_count; i++)
        json_array_append_new(positions, json_integer(report->cases[i].position));
    if (positions)
        shard = json_pack("{si si sI so}", "index", report->shard, "count", report->shard_count,
                          "selected", (json_int_t)report->selected, "positions", positions);
    json_t *fault = report->fault.message
                        ? json_pack("{so so*}", "message", json_text(report->fault.message), "log",
                                    json_text(report->fault.log))
                        : NULL;
    json_t *head = json_pack(
        "{si ss so ss so sI sI so ss* sI sf so so* so*}", "format", REPORT_FORMAT, "runner",
        RUNNER_NAME, "isa", release_to_json(), "verdict", verdict_name(report_exit_status(report)),
        "summary", summary_to_json(&tally), "unobserved", (json_int_t)tally.unobserved, "excused",
        (json_int_t)tally.exemptions[EXEMPTION_WAIVED] + tally.exemptions[EXEMPTION_KNOWN], "run",
        identity_to_json(&report->identity), "scope", report->scope, "out_of_scope",
        (json_int_t)report->out_of_scope, "seconds", report->seconds, "gone",
        text_array(report->gone.items, report->gone.count), "shard", shard, "fault", fault);
    add_readings_to_json(head, report);
    add_analysis_to_json(head, report);
    return head;
}

/* Writes the members of an object, which it takes, between two pieces of punctuation. */
static void put_members(FILE *stream, const char *before, json_t *object, const char *after)
{
    fputs(before, stream);
    json_dumpf(allocated(object), stream, JSON_EMBED | JSON_REAL_PRECISION(6));
    fputs(after, stream);
    json_decref(object);
}

void write_json_report(FILE *stream, const struct report *report)
{
    put_members(stream, "{", head_to_json(report), ",\n \"vectors\": [");
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        bool opens = !i || result[-1].vector != result->vector;
        bool closes = i + 1 == report->case_count || result[1].vector != result->vector;
        if (opens)
            put_members(stream, i ? ",\n  {" : "\n  {", vector_to_json(result), ", \"cases\": [");
        put_members(stream, opens ? "\n   {" : ",\n   {", case_to_json(result),
                    closes ? "}]}" : "}");
    }
    if (report->has_transcript) {
        fputs("],\n \"transcript\": [", stream);
        for (size_t i = 0; i < report->case_count; i++)
            fprintf(stream, "%s\n  %s", i ? "," : "", report->cases[i].transcript);
    }
    fputs("]}\n", stream);
}
