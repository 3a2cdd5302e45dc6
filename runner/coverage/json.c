/* schemas/coverage.schema.json describes the file. */
#include "reports/json.h"
#include "runner/coverage/coverage.h"

static json_t *members_of(uint64_t set)
{
    json_t *array = json_array();
    for (; set; set &= set - 1)
        json_array_append_new(array, json_integer(__builtin_ctzll(set)));
    return array;
}

static json_t *field_to_json(const struct field_coverage *field)
{
    json_t *goals = json_object();
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
        if (field->wanted[goal])
            json_object_set_new(goals, goal_names[goal],
                                json_pack("{so so}", "seen",
                                          members_of(field->wanted[goal] & field->seen[goal]),
                                          "missing", members_of(missing(field, goal))));
    return goals;
}

static json_t *faults_to_json(const size_t steps[FAULT_COUNT], bool with_zeros)
{
    json_t *faults = json_object();
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        if (steps[fault] || with_zeros)
            json_object_set_new(faults, fault_name(fault), json_integer(steps[fault]));
    return faults;
}

static json_t *form_to_json(const struct form *form, const struct form_coverage *counts)
{
    json_t *fields = json_object();
    for (unsigned i = 0; i < form->field_count; i++)
        json_object_set_new(fields, field_name_text(form_field_at(form, i)->name),
                            field_to_json(&counts->fields[i]));
    return json_pack("{ss sI so so}", "mnemonic", form->mnemonic, "retired",
                     (json_int_t)counts->steps[FAULT_NONE], "faults",
                     faults_to_json(counts->steps, false), "fields", fields);
}

static json_t *operation_to_json(const struct commits by_type[TYPE_CODES])
{
    json_t *types = json_object();
    for (unsigned type = 0; type < TYPE_CODES; type++)
        if (data_type_bits(type) || by_type[type].completed || by_type[type].refused)
            json_object_set_new(types, data_type_name(type),
                                json_pack("{sI sI}", "completed",
                                          (json_int_t)by_type[type].completed, "refused",
                                          (json_int_t)by_type[type].refused));
    return types;
}

static json_t *hazards_to_json(const struct hazards *hazards)
{
    json_t *groups = json_object();
    char name[HAZARD_NAME_SIZE];
    for (enum hazard_group group = 0; group < HAZARD_GROUP_COUNT; group++) {
        json_t *bins = json_object();
        for (unsigned bin = 0; hazard_name(group, bin, name); bin++)
            if (*name)
                json_object_set_new(bins, name, json_integer(hazards->counts[group][bin]));
        json_object_set_new(groups, hazard_groups[group].key, bins);
    }
    return groups;
}

static json_t *runs_to_json(const struct coverage *coverage)
{
    return json_pack("{sI sI sI so}", "programs", (json_int_t)coverage->programs, "traces",
                     (json_int_t)coverage->traces, "instructions",
                     (json_int_t)coverage->instructions, "hazards",
                     hazards_to_json(&coverage->hazards));
}

void write_coverage_json(FILE *stream, const struct coverage *coverage)
{
    json_t *by_form = json_object(), *by_operation = json_object();
    for (enum form_id id = 0; id < FORM_COUNT; id++)
        json_object_set_new(by_form, form_name(id), form_to_json(&forms[id], &coverage->forms[id]));
    for (size_t id = 0; id < TILE_OP_COUNT; id++)
        json_object_set_new(by_operation, tile_operations[id].name,
                            operation_to_json(coverage->operations[id]));
    json_t *root = json_pack(
        "{so* si so sI sI sI so so so}", "merged",
        coverage->merged ? json_integer((json_int_t)coverage->merged) : NULL, "format",
        COVERAGE_FORMAT, "isa", release_to_json(), "selected", (json_int_t)coverage->selected,
        "counted", (json_int_t)coverage->counted, "unknown_words",
        (json_int_t)coverage->unknown_words, "faults", faults_to_json(coverage->steps, true),
        "forms", by_form, "operations", by_operation);
    if (has_runs(coverage))
        json_object_update_new(root, runs_to_json(coverage));
    json_dumpf(allocated(root), stream, JSON_COMPACT);
    putc('\n', stream);
    json_decref(root);
}
