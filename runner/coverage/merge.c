/* Adds the counts of a file that json.c wrote. */
#include <jansson.h>
#include <stdlib.h>

#include "isa/release.h"
#include "runner/coverage/coverage.h"
#include "support/file.h"
#include "support/text.h"

enum { LARGEST_FILE = 64 << 20 };

/* A count that is absent is 0. */
static void add_count(size_t *sum, const json_t *object, const char *key, bool *valid)
{
    const json_t *count = json_object_get(object, key);
    *valid &= !count ||
              (json_is_integer(count) && json_integer_value(count) >= 0 &&
               !__builtin_add_overflow(*sum, json_integer_value(count), sum) && *sum <= INT64_MAX);
}

static void add_faults(size_t steps[FAULT_COUNT], const json_t *faults, bool *valid)
{
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        add_count(&steps[fault], faults, fault_name(fault), valid);
}

static void add_field(struct field_coverage *field, const json_t *goals, bool *valid)
{
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++) {
        const json_t *seen = json_object_get(json_object_get(goals, goal_names[goal]), "seen");
        for (size_t i = 0; i < json_array_size(seen); i++) {
            uint64_t member = json_integer_value(json_array_get(seen, i));
            *valid &= json_is_integer(json_array_get(seen, i)) && member < 64;
            field->seen[goal] |= UINT64_C(1) << member % 64;
        }
    }
}

static void add_form(struct form_coverage *counts, const struct form *form, const json_t *json,
                     bool *valid)
{
    add_count(&counts->steps[FAULT_NONE], json, "retired", valid);
    add_faults(counts->steps, json_object_get(json, "faults"), valid);
    for (unsigned i = 0; i < form->field_count; i++)
        add_field(&counts->fields[i],
                  json_object_get(json_object_get(json, "fields"),
                                  field_name_text(form_field_at(form, i)->name)),
                  valid);
}

static void add_operation(struct commits by_type[TYPE_CODES], const json_t *json, bool *valid)
{
    for (unsigned type = 0; type < TYPE_CODES; type++) {
        const json_t *commits = json_object_get(json, data_type_name(type));
        add_count(&by_type[type].completed, commits, "completed", valid);
        add_count(&by_type[type].refused, commits, "refused", valid);
    }
}

static void add_hazards(struct hazards *hazards, const json_t *json, bool *valid)
{
    char name[HAZARD_NAME_SIZE];
    for (enum hazard_group group = 0; group < HAZARD_GROUP_COUNT; group++)
        for (unsigned bin = 0; hazard_name(group, bin, name); bin++)
            add_count(&hazards->counts[group][bin], json_object_get(json, hazard_groups[group].key),
                      name, valid);
}

static bool add_counts(struct coverage *coverage, const json_t *root)
{
    const json_t *by_form = json_object_get(root, "forms");
    const json_t *by_operation = json_object_get(root, "operations");
    bool valid = json_is_object(by_form) && json_is_object(by_operation);
    add_count(&coverage->selected, root, "selected", &valid);
    add_count(&coverage->counted, root, "counted", &valid);
    add_count(&coverage->programs, root, "programs", &valid);
    add_count(&coverage->traces, root, "traces", &valid);
    add_count(&coverage->instructions, root, "instructions", &valid);
    add_count(&coverage->unknown_words, root, "unknown_words", &valid);
    add_faults(coverage->steps, json_object_get(root, "faults"), &valid);
    for (enum form_id id = 0; id < FORM_COUNT; id++)
        add_form(&coverage->forms[id], &forms[id], json_object_get(by_form, form_name(id)), &valid);
    for (size_t id = 0; id < TILE_OP_COUNT; id++)
        add_operation(coverage->operations[id],
                      json_object_get(by_operation, tile_operations[id].name), &valid);
    add_hazards(&coverage->hazards, json_object_get(root, "hazards"), &valid);
    return valid;
}

static bool merge_root(struct coverage *coverage, const json_t *root, const char *path)
{
    coverage->merged++;
    const json_t *release = json_object_get(json_object_get(root, "isa"), "release");
    if (json_integer_value(json_object_get(root, "format")) != COVERAGE_FORMAT ||
        !add_counts(coverage, root))
        return complain("%s is not a file that coverage --json of this version reads", path);
    return same_text(json_string_value(release), bundled_release.name) ||
           complain("%s is not about PTO %s", path, bundled_release.name);
}

bool merge_coverage(struct coverage *coverage, const char *path)
{
    size_t size;
    char *text = read_file(path, LARGEST_FILE, &size);
    if (!text)
        return complain("%s: %m", path);
    json_error_t error;
    size_t skipped = skip_byte_order_mark(text, size);
    json_t *root = json_loadb(text + skipped, size - skipped, JSON_REJECT_DUPLICATES, &error);
    bool valid = root ? merge_root(coverage, root, path)
                      : complain("%s:%d: %s", path, error.line, error.text);
    json_decref(root);
    free(text);
    return valid;
}
