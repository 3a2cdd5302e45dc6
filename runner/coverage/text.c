/* Each section gives a count, and then what was left out. */
#include <stdlib.h>
#include <string.h>

#include "runner/coverage/coverage.h"

enum { LINE_WIDTH = 100 };

/* Prints nothing for an empty list, and empties any other. */
static void print_names(FILE *stream, const char *label, text_list *names)
{
    if (!names->count)
        return;
    size_t column = fprintf(stream, "  %s:", label);
    for (size_t i = 0; i < names->count; i++) {
        if (column + 1 + strlen(names->items[i]) > LINE_WIDTH)
            column = fprintf(stream, "\n   ") - 1;
        column += fprintf(stream, " %s", names->items[i]);
    }
    putc('\n', stream);
    free(names->items);
    *names = (text_list){0};
}

static void print_forms(FILE *stream, const struct coverage *coverage)
{
    text_list absent = {0}, trapping = {0};
    for (enum form_id id = 0; id < FORM_COUNT; id++) {
        const size_t *steps = coverage->forms[id].steps;
        size_t total = 0;
        for (enum fault fault = 0; fault < FAULT_COUNT; fault++)
            total += steps[fault];
        if (!total)
            APPEND(absent) = form_name(id);
        else if (!steps[FAULT_NONE])
            APPEND(trapping) = form_name(id);
    }
    fprintf(stream, "Forms: %zu of %d\n", FORM_COUNT - absent.count, FORM_COUNT);
    print_names(stream, "only with a trap", &trapping);
    print_names(stream, "left out", &absent);
}

/* As in " 1 4..7". */
static void print_ranges(FILE *stream, uint64_t set)
{
    for (unsigned first = 0; first < 64; first++) {
        if (!(set >> first & 1))
            continue;
        unsigned last = first;
        while (last < 63 && set >> (last + 1) & 1)
            last++;
        fprintf(stream, " %u", first);
        if (last > first)
            fprintf(stream, "..%u", last);
        first = last;
    }
    putc('\n', stream);
}

static void print_goal(FILE *stream, const struct coverage *coverage, enum goal goal, bool listed)
{
    static const char *const titles[GOAL_COUNT] = {"Assigned field values", "Reserved field values",
                                                   "Bits of wide fields seen as 0",
                                                   "Bits of wide fields seen as 1"};
    size_t wanted = 0, left_out = 0;
    for (enum form_id id = 0; id < FORM_COUNT; id++) {
        for (unsigned i = 0; i < forms[id].field_count; i++) {
            wanted += __builtin_popcountll(coverage->forms[id].fields[i].wanted[goal]);
            left_out += __builtin_popcountll(missing(&coverage->forms[id].fields[i], goal));
        }
    }
    fprintf(stream, "%s: %zu of %zu\n", titles[goal], wanted - left_out, wanted);
    for (enum form_id id = 0; listed && id < FORM_COUNT; id++) {
        for (unsigned i = 0; i < forms[id].field_count; i++) {
            uint64_t set = missing(&coverage->forms[id].fields[i], goal);
            if (!set)
                continue;
            fprintf(stream, "  left out of %s %s:", form_name(id),
                    field_name_text(form_field_at(&forms[id], i)->name));
            print_ranges(stream, set);
        }
    }
}

static void print_faults(FILE *stream, const struct coverage *coverage)
{
    text_list absent = {0};
    for (enum fault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++)
        if (!coverage->steps[fault])
            APPEND(absent) = fault_name(fault);
    fprintf(stream, "Faults: %zu of %d\n", FAULT_COUNT - 1 - absent.count, FAULT_COUNT - 1);
    print_names(stream, "left out", &absent);
}

static struct commits sum_of(const struct commits by_type[TYPE_CODES])
{
    struct commits sum = {0};
    for (unsigned type = 0; type < TYPE_CODES; type++) {
        sum.completed += by_type[type].completed;
        sum.refused += by_type[type].refused;
    }
    return sum;
}

static void print_operations(FILE *stream, const struct coverage *coverage)
{
    text_list absent = {0}, refused = {0};
    for (size_t id = 0; id < TILE_OP_COUNT; id++) {
        struct commits sum = sum_of(coverage->operations[id]);
        if (!sum.completed && sum.refused)
            APPEND(refused) = tile_operations[id].name;
        else if (!sum.completed)
            APPEND(absent) = tile_operations[id].name;
    }
    fprintf(stream, "Operations: %zu of %d\n", TILE_OP_COUNT - absent.count, TILE_OP_COUNT);
    print_names(stream, "only refused", &refused);
    print_names(stream, "left out", &absent);
}

static void print_pairs(FILE *stream, const struct coverage *coverage, bool listed)
{
    size_t pairs = 0, completed = 0, refused = 0;
    for (size_t id = 0; id < TILE_OP_COUNT; id++) {
        for (unsigned type = 0; type < TYPE_NONE; type++) {
            struct commits commits = coverage->operations[id][type];
            pairs += data_type_bits(type) != 0;
            completed += commits.completed != 0;
            refused += commits.refused && !commits.completed;
        }
    }
    fprintf(stream, "Operations by data type: %zu of %zu (%zu completed, %zu only refused)\n",
            completed + refused, pairs, completed, refused);
    for (size_t id = 0; listed && id < TILE_OP_COUNT; id++) {
        const struct commits *by_type = coverage->operations[id];
        text_list absent = {0};
        for (unsigned type = 0; type < TYPE_NONE; type++)
            if (data_type_bits(type) && !by_type[type].completed && !by_type[type].refused)
                APPEND(absent) = data_type_name(type);
        char *label = format("left out of %s", tile_operations[id].name);
        print_names(stream, label, &absent);
        free(label);
    }
}

static void print_hazards(FILE *stream, const struct hazards *hazards, enum hazard_group group,
                          bool listed)
{
    struct arena arena = {0};
    text_list absent = {0};
    char name[HAZARD_NAME_SIZE];
    size_t wanted = 0;
    for (unsigned bin = 0; hazard_name(group, bin, name); bin++) {
        wanted += *name != '\0';
        if (*name && !hazards->counts[group][bin])
            APPEND(absent) = arena_text(&arena, name);
    }
    fprintf(stream, "Hazards, %s: %zu of %zu (%s)\n", hazard_groups[group].key,
            wanted - absent.count, wanted, hazard_groups[group].title);
    if (listed)
        print_names(stream, "left out", &absent);
    free(absent.items);
    arena_free(&arena);
}

void print_coverage(FILE *stream, const struct coverage *coverage, bool in_full)
{
    if (coverage->selected || !has_runs(coverage))
        fprintf(stream, "Cases: %zu of %zu selected\n", coverage->counted, coverage->selected);
    if (has_runs(coverage))
        fprintf(stream, "Instructions: %zu, of %zu programs and %zu traces\n",
                coverage->instructions, coverage->programs, coverage->traces);
    print_forms(stream, coverage);
    for (enum goal goal = 0; goal < GOAL_COUNT; goal++)
        print_goal(stream, coverage, goal, in_full);
    print_faults(stream, coverage);
    print_operations(stream, coverage);
    print_pairs(stream, coverage, in_full);
    for (enum hazard_group group = 0; has_runs(coverage) && group < HAZARD_GROUP_COUNT; group++)
        print_hazards(stream, &coverage->hazards, group, in_full);
}
