#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "reports/json.h"

struct reader {
    struct report *report;
    struct arena *arena;
    LIST(struct case_result) cases;
    const char *const *executed; /* by the vector at hand */
    json_error_t error;
};

const char *kept_member(struct arena *arena, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? arena_text(arena, text) : NULL;
}

/* Ends with NULL. An item that is not a string becomes `otherwise`. */
static const char **kept_texts(struct arena *arena, const json_t *array, const char *otherwise)
{
    size_t count = json_array_size(array);
    const char **texts = arena_take(arena, (count + 1) * sizeof *texts);
    for (size_t i = 0; i < count; i++) {
        const char *text = json_string_value(json_array_get(array, i));
        texts[i] = text ? arena_text(arena, text) : otherwise;
    }
    texts[count] = NULL;
    return texts;
}

static bool reject(struct reader *reader, const char *why)
{
    snprintf(reader->error.text, sizeof reader->error.text, "%s", why);
    return false;
}

static bool find_name(const char *const *names, const char *name, int *place)
{
    for (*place = 0; names[*place]; ++*place)
        if (!strcmp(names[*place], name))
            return true;
    return false;
}

bool identity_from_json(json_t *json, struct run_identity *identity, struct arena *arena)
{
    json_t *target = json_object_get(json, "target"), *files = json_object_get(target, "files");
    *identity = (struct run_identity){
        .suite_sha256 = kept_member(arena, json, "suite_sha256"),
        .selection_sha256 = kept_member(arena, json, "selection_sha256"),
        .profile_sha256 = kept_member(arena, json, "profile_sha256"),
        .target_kind = kept_member(arena, target, "kind"),
        .target_command = kept_member(arena, target, "command"),
        .values_fingerprint = kept_member(arena, target, "values_fingerprint"),
        .plugin_sha256 = kept_member(arena, target, "plugin_sha256"),
        .target_name = kept_member(arena, target, "name")};
    for (size_t i = 0; i < json_array_size(files); i++) {
        struct dut_file file = {kept_member(arena, json_array_get(files, i), "path"),
                                kept_member(arena, json_array_get(files, i), "sha256")};
        if (!file.path || !file.sha256)
            return false;
        APPEND(identity->dut_files) = file;
    }
    return identity->suite_sha256 && identity->selection_sha256 && identity->target_kind;
}

static bool read_grid(struct reader *reader, const json_t *grid, struct finding *finding)
{
    finding->grid_rows = json_array_size(grid);
    finding->grid = arena_take(reader->arena, finding->grid_rows * sizeof *finding->grid);
    for (size_t i = 0; i < finding->grid_rows; i++) {
        const json_t *row = json_array_get(grid, i);
        const json_t *expected = json_object_get(row, "expected"),
                     *observed = json_object_get(row, "observed");
        finding->grid[i] = (struct grid_row){
            kept_member(reader->arena, row, "label"), json_array_size(expected),
            kept_texts(reader->arena, expected, ""), kept_texts(reader->arena, observed, NULL)};
        if (!finding->grid[i].label || json_array_size(expected) != json_array_size(observed))
            return reject(reader, "a row of a grid is malformed");
    }
    return true;
}

static bool read_finding(struct reader *reader, const json_t *json, struct finding **kept)
{
    struct arena *arena = reader->arena;
    const json_t *steps = json_object_get(json, "steps"),
                 *listing = json_object_get(json, "listing");
    struct finding finding = {.message = kept_member(arena, json, "message"),
                              .line = json_integer_value(json_object_get(json, "line")),
                              .action = json_integer_value(json_object_get(json, "action")),
                              .grid_type = kept_member(arena, json, "grid_type"),
                              .subject = kept_member(arena, json, "subject"),
                              .expected = kept_member(arena, json, "expected"),
                              .observed = kept_member(arena, json, "observed"),
                              .instruction = kept_member(arena, json, "instruction"),
                              .steps = kept_texts(arena, steps, ""),
                              .step_count = json_array_size(steps),
                              .listing = kept_texts(arena, listing, ""),
                              .listing_lines = json_array_size(listing),
                              .log = kept_member(arena, json, "log"),
                              .rerun = kept_member(arena, json, "rerun")};
    if (!finding.message)
        return reject(reader, "a case that did not pass lacks its finding");
    if (!sources_from_json(json_object_get(json, "sources"), &finding, arena))
        return reject(reader, "a source tile is malformed");
    *kept = arena_copy(arena, &finding, sizeof finding);
    return read_grid(reader, json_object_get(json, "grid"), *kept);
}

static bool read_sides(struct reader *reader, const json_t *json, struct case_result *result)
{
    result->side_count = json_array_size(json);
    if (!result->side_count)
        return true;
    struct readings *sides = arena_take(reader->arena, result->side_count * sizeof *sides);
    result->sides = sides;
    for (size_t i = 0; i < result->side_count; i++) {
        const json_t *names = json_array_get(json, i);
        sides[i] = (struct readings){0};
        for (size_t k = 0; k < json_array_size(names); k++) {
            const json_t *name = json_array_get(names, k);
            int reading = json_is_string(name)
                              ? reading_by_name(json_string_value(name), json_string_length(name))
                              : -1;
            if (reading < 0)
                return reject(reader, "a case names a reading that this pto-avs does not know");
            sides[i] = readings_plus(sides[i], reading);
        }
    }
    return true;
}

static bool read_case(struct reader *reader, json_t *json, const struct vector_info *vector)
{
    const char *name, *status_name, *exemption_name = exemption_names[EXEMPTION_NONE];
    int line = 0, unobserved = 0, status, exemption;
    if (json_unpack_ex(json, &reader->error, 0, "{ss ss s?i s?i s?s}", "name", &name, "status",
                       &status_name, "line", &line, "unobserved", &unobserved, "excuse",
                       &exemption_name))
        return false;
    if (!find_name(status_names, status_name, &status) ||
        !find_name(exemption_names, exemption_name, &exemption))
        return reject(reader, "a case has an unknown status or excuse");
    const json_t *cause = json_object_get(json, "cause");
    struct case_result result = {
        .vector = vector,
        .name = arena_text(reader->arena, name),
        .line = line,
        .unobserved = unobserved,
        .unseen = kept_member(reader->arena, json, "unseen"),
        .self_checked = json_is_true(json_object_get(json, "self_checked")),
        .status = status,
        .exemption = exemption,
        .exemption_reason = kept_member(reader->arena, json, "excuse_reason"),
        .dispute = kept_member(reader->arena, json, "disputed"),
        .cause = json_is_integer(cause) ? json_integer_value(cause) + 1 : 0,
        .blamed = kept_member(reader->arena, json, "blamed"),
        .executed = reader->executed,
        .position = reader->cases.count};
    if (status != STATUS_PASS &&
        !read_finding(reader, json_object_get(json, "finding"), &result.finding))
        return false;
    bool read = read_sides(reader, json_object_get(json, "sides"), &result);
    APPEND(reader->cases) = result;
    return read;
}

static bool read_vector(struct reader *reader, const json_t *json)
{
    struct arena *arena = reader->arena;
    struct vector_info info = {kept_member(arena, json, "id"),
                               kept_member(arena, json, "path"),
                               kept_member(arena, json, "summary"),
                               kept_member(arena, json, "sha256"),
                               kept_member(arena, json, "kind"),
                               kept_member(arena, json, "inner"),
                               kept_texts(arena, json_object_get(json, "mnemonics"), "")};
    const json_t *cases = json_object_get(json, "cases");
    if (!info.id || !info.path || !info.summary || !info.sha256 || !json_is_array(cases))
        return reject(reader, "a vector lacks its id, path, summary, sha256 or cases");
    const json_t *executed = json_object_get(json, "executed");
    reader->executed = executed ? kept_texts(arena, executed, "") : NULL;
    const struct vector_info *vector = arena_copy(arena, &info, sizeof info);
    for (size_t i = 0; i < json_array_size(cases); i++)
        if (!read_case(reader, json_array_get(cases, i), vector))
            return false;
    return true;
}

static bool read_shard(struct reader *reader, json_t *shard)
{
    struct report *report = reader->report;
    int index, count, selected;
    json_t *positions;
    if (json_unpack_ex(shard, &reader->error, 0, "{si si si so}", "index", &index, "count", &count,
                       "selected", &selected, "positions", &positions))
        return false;
    if (count > LIMIT_REPORT_SHARDS)
        return reject(reader, "it is of more shards than a run can have");
    if (index < 1 || index > count || selected < 1 ||
        json_array_size(positions) != report->case_count)
        return reject(reader, "its shard does not fit its cases");
    for (size_t i = 0; i < report->case_count; i++) {
        json_int_t position = json_integer_value(json_array_get(positions, i));
        if (position < 0 || position >= selected)
            return reject(reader, "a position in its shard is out of range");
        report->cases[i].position = position;
    }
    report->shard = index;
    report->shard_count = count;
    report->selected = selected;
    return true;
}

static bool read_transcript(struct reader *reader, const json_t *transcript)
{
    struct report *report = reader->report;
    if (json_array_size(transcript) != report->case_count)
        return reject(reader, "its transcript does not fit its cases");
    for (size_t i = 0; i < report->case_count; i++)
        report->cases[i].transcript =
            arena_adopt(reader->arena,
                        json_dumps(json_array_get(transcript, i), JSON_COMPACT | JSON_ENCODE_ANY));
    report->has_transcript = true;
    return true;
}

static bool summary_agrees(struct reader *reader, const json_t *stated)
{
    struct tally tally = tally_report(reader->report);
    json_t *counted = summary_to_json(&tally);
    bool agrees = json_equal(stated, counted);
    json_decref(counted);
    return agrees || reject(reader, "its summary does not agree with its cases");
}

static bool read_report(struct reader *reader, json_t *root)
{
    struct report *report = reader->report;
    json_t *vectors, *run, *summary, *gone = NULL, *shard = NULL, *transcript = NULL;
    json_int_t version, out_of_scope = 0;
    if (json_unpack_ex(root, &reader->error, 0, "{sI}", "format", &version))
        return false;
    if (version < 1 || version > REPORT_FORMAT)
        return reject(reader, version > REPORT_FORMAT ? "its format is newer than this pto-avs"
                                                      : "its format is unknown");
    if (json_unpack_ex(root, &reader->error, 0, "{so so so s?o s?o s?o s?I s?F}", "vectors",
                       &vectors, "run", &run, "summary", &summary, "gone", &gone, "shard", &shard,
                       "transcript", &transcript, "out_of_scope", &out_of_scope, "seconds",
                       &report->seconds))
        return false;
    if (!identity_from_json(run, &report->identity, reader->arena))
        return reject(reader, "it does not say what was run");
    report->scope = kept_member(reader->arena, root, "scope");
    const json_t *fault = json_object_get(root, "fault");
    report->fault = (struct run_fault){kept_member(reader->arena, fault, "message"),
                                       kept_member(reader->arena, fault, "log")};
    if (fault && !report->fault.message)
        return reject(reader, "its fault lacks a message");
    report->out_of_scope = out_of_scope;
    for (const char **entry = kept_texts(reader->arena, gone, ""); *entry; entry++)
        APPEND(report->gone) = *entry;
    bool read = true;
    for (size_t i = 0; read && i < json_array_size(vectors); i++)
        read = read_vector(reader, json_array_get(vectors, i));
    report->cases = reader->cases.items;
    report->selected = report->case_count = reader->cases.count;
    return read && (report->case_count || reject(reader, "it has no case")) &&
           (analysis_from_json(root, report) ||
            reject(reader, "its causes do not fit its cases")) &&
           summary_agrees(reader, summary) && (!shard || read_shard(reader, shard)) &&
           (!transcript || read_transcript(reader, transcript));
}

/* A report is parsed as it is read, so that what is not one is refused at its first bytes. */
struct source_file {
    FILE *stream;
    size_t size; /* so far */
    bool is_wide;
};

static size_t read_more(void *buffer, size_t capacity, void *context)
{
    struct source_file *source = context;
    char *bytes = buffer;
    size_t size = fread(bytes, 1, capacity - 1, source->stream);
    if (!source->size) {
        bytes[size] = '\0';
        memset(bytes, ' ', skip_byte_order_mark(bytes, size));
        source->is_wide = memchr(bytes, '\0', size < 4 ? size : 4);
    }
    source->size += size;
    return source->size > LIMIT_REPORT_BYTES ? 0 : size;
}

/* NULL after a complaint. */
static json_t *parse_report(const char *path)
{
    struct source_file source = {.stream = fopen(path, "re")};
    struct stat status;
    json_error_t error = {0};
    if (!source.stream) {
        complain("%s: %m", path);
        return NULL;
    }
    if (!fstat(fileno(source.stream), &status) && (size_t)status.st_size > LIMIT_REPORT_BYTES)
        source.size = status.st_size;
    json_t *root = json_load_callback(read_more, &source, JSON_REJECT_DUPLICATES, &error);
    if (!root && ferror(source.stream))
        complain("%s: %m", path);
    else if (!root && source.size > LIMIT_REPORT_BYTES)
        complain("%s is over the limit of " LIMIT_REPORT_TEXT " for a report", path);
    else if (!root)
        complain("%s:%d:%d: %s", path, error.line, error.column,
                 source.is_wide ? "a report is UTF-8, and this looks like UTF-16" : error.text);
    fclose(source.stream);
    return root;
}

bool read_json_report_verbatim(const char *path, struct report *report)
{
    *report = (struct report){0};
    struct reader reader = {.report = report, .arena = &report->arena};
    json_t *root = parse_report(path);
    bool read =
        root && (read_report(&reader, root) ||
                 complain("%s is not a report that can be read: %s", path, reader.error.text));
    json_decref(root);
    return read;
}

bool read_json_report(const char *path, struct report *report)
{
    if (!read_json_report_verbatim(path, report))
        return false;
    hide_stored_values(report);
    return true;
}
