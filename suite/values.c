/* The mappings of set, expect and probe. */
#include <stdlib.h>

#include "suite/builder.h"

struct action *add_action(struct builder *builder, struct action action)
{
    if (action.kind == ACTION_SET || action.kind == ACTION_EXPECT)
        builder->test.needs_inner_state |= !(state_table[action.state].flags & STATE_CORE);
    APPEND(builder->actions) = action;
    return &builder->actions.items[builder->actions.count - 1];
}

static bool read_bits(struct builder *builder, const struct node *node, unsigned bits,
                      uint64_t *value)
{
    struct number number;
    if (!read_case_number(builder, node, node->text, bits, &number))
        return false;
    *value = number.value;
    return true;
}

/* An integer is always bits, so the 2 in [1.5, 2] would not be what it seems. */
static bool keep_to_one_notation(struct builder *builder, const struct node *node, bool is_float)
{
    char first = node->text[node->text[0] == '-' || node->text[0] == '+'];
    if (is_float)
        builder->has_float = true;
    else if (first >= '1' && first <= '9' && !builder->float_as_integer)
        builder->float_as_integer = node;
    node = builder->float_as_integer;
    return !builder->has_float || !node ||
           REJECT(builder->error, node,
                  "beside decimal floats, write %.30s.0 for the number, or 0x for bits",
                  node->text);
}

static bool read_value(struct builder *builder, const struct node *node, unsigned bits,
                       enum data_type type, uint64_t *value)
{
    if (type == TYPE_NONE && is_lone_integer(node, bits, value))
        return true;
    bool is_float = is_decimal_float(node);
    return (is_float ? read_decimal_float(node, type, value, builder->error)
                     : read_bits(builder, node, bits, value)) &&
           (type == TYPE_NONE || keep_to_one_notation(builder, node, is_float));
}

/* A copy of the action's allowance that can be changed. */
static struct allowance *widen(struct builder *builder, struct action *action)
{
    static const struct allowance exact = {.mask = UINT64_MAX};
    struct allowance *allowance = arena_copy(
        &builder->suite->arena, action->allowance ? action->allowance : &exact, sizeof exact);
    action->allowance = allowance;
    return allowance;
}

bool allow_ulp(struct builder *builder, const struct node *ulp, struct action *action)
{
    if (!data_type_is_float(action->type))
        return REJECT(builder->error, ulp, "ulp needs a floating-point type beside it");
    if (!builder->first_ulp.line)
        builder->first_ulp = *ulp;
    uint64_t widest = low_bits(data_type_bits(action->type) - 2);
    return read_count(ulp, 0, widest, &widen(builder, action)->ulp, builder->error);
}

static bool allow_any(struct builder *builder, const struct node *list, unsigned bits,
                      struct action *action)
{
    if (list->kind != NODE_LIST || !list->count)
        return REJECT(builder->error, list, "any must be a list of at least one value");
    uint64_t *values = arena_take(&builder->suite->arena, list->count * sizeof *values);
    for (size_t i = 0; i < list->count; i++)
        if (!read_value(builder, &list->children[i], bits, action->type, &values[i]))
            return false;
    struct allowance *allowance = widen(builder, action);
    action->value = values[0];
    allowance->others = values + 1;
    allowance->other_count = list->count - 1;
    return true;
}

/* Puts what a mapping allows into the action, and gives its `value`, or NULL after an `any`. */
static bool read_allowance(struct builder *builder, const struct node *mapping, unsigned bits,
                           struct action *action, const struct node **value)
{
    static const char *const names[] = {"value", "any", "mask", "type", "ulp", NULL};
    enum { VALUE, ANY, MASK, TYPE, ULP };
    const struct node *field[COUNT_OF(names)];
    if (!read_fields(mapping, "a check", names, 0, field, builder->error))
        return false;
    if (action->kind == ACTION_SET && (!field[VALUE] || field[ANY] || field[MASK] || field[ULP]))
        return REJECT(builder->error, mapping, "set takes a plain value, or 'value' and 'type'");
    if (!field[VALUE] == !field[ANY])
        return REJECT(builder->error, mapping, "a check takes either 'value' or 'any'");
    if (!left_out(field[TYPE])) {
        enum data_type type;
        if (!read_data_type(field[TYPE], "type", &type, builder->error))
            return false;
        if (data_type_bits(type) > bits)
            return REJECT(builder->error, field[TYPE], "%s does not fit in %u bits",
                          data_type_name(type), bits);
        action->type = type;
    }
    if (!left_out(field[MASK])) {
        struct allowance *allowance = widen(builder, action);
        if (!read_bits(builder, field[MASK], bits, &allowance->mask))
            return false;
        if (!allowance->mask)
            return REJECT(builder->error, field[MASK], "a mask of 0 checks nothing");
    }
    *value = field[VALUE];
    return (left_out(field[ULP]) || allow_ulp(builder, field[ULP], action)) &&
           (!field[ANY] || allow_any(builder, field[ANY], bits, action));
}

bool add_value(struct builder *builder, struct action action, unsigned bits,
               const struct node *node)
{
    if (node && node->kind == NODE_MAPPING && !read_allowance(builder, node, bits, &action, &node))
        return false;
    if (node && !read_value(builder, node, bits, action.type, &action.value))
        return false;
    add_action(builder, action);
    return true;
}

/* The wire has mem8 and mem64 only: joins narrower writes where they fill an aligned word. */
static void pack_writes(struct builder *builder, size_t first, unsigned bytes)
{
    size_t count = builder->actions.count - first, per_word = 8 / bytes;
    if (!count)
        return;
    struct action *writes = allocate(count, sizeof *writes);
    for (size_t i = 0; i < count; i++)
        writes[i] = builder->actions.items[first + i];
    builder->actions.count = first;
    for (size_t i = 0; i < count;) {
        struct action write = writes[i];
        if (write.index % 8 == 0 && i + per_word <= count &&
            writes[i + per_word - 1].index == write.index + 8 - bytes) {
            write.state = STATE_MEM64;
            for (size_t lane = 1; lane < per_word; lane++)
                write.value |= writes[i + lane].value << 8 * bytes * lane;
            add_action(builder, write);
            i += per_word;
            continue;
        }
        write.state = STATE_MEM8;
        for (unsigned byte = 0; byte < bytes; byte++, write.index++) {
            write.value = writes[i].value >> 8 * byte & 0xff;
            add_action(builder, write);
        }
        i++;
    }
    free(writes);
}

static bool add_memory(struct builder *builder, struct action action, const struct place *place,
                       const struct node *node)
{
    if (node->kind == NODE_MAPPING && !read_allowance(builder, node, place->bits, &action, &node))
        return false;
    const struct node *items = NULL;
    size_t count = node ? one_or_many(node, &items) : 1, first = builder->actions.count;
    unsigned bytes = place->bits / 8;
    for (size_t i = 0; i < count; i++) {
        if (node && node->kind == NODE_LIST && items[i].kind == NODE_NULL)
            continue;
        action.index = place->index + i * bytes;
        if (action.kind != ACTION_SET && (bytes == 2 || bytes == 4)) {
            action.lane_bytes = bytes;
            action.lane_offset = action.index % 8;
            action.index -= action.lane_offset;
        }
        action.starts_row = builder->actions.count == first;
        if (!add_value(builder, action, place->bits, node ? &items[i] : NULL))
            return false;
    }
    if (action.kind == ACTION_SET && bytes < 8)
        pack_writes(builder, first, bytes);
    return true;
}

static int compare_places(const void *a, const void *b)
{
    const struct place *one = a, *other = b;
    if (one->state != other->state)
        return (int)one->state - (int)other->state;
    if (one->index != other->index)
        return one->index < other->index ? -1 : 1;
    return (int)one->bits - (int)other->bits;
}

/* By meaning, not by spelling: r2 and a0 are one key. */
static bool reject_repeats(struct builder *builder)
{
    struct place *places = builder->places.items;
    if (builder->places.count > 1)
        qsort(places, builder->places.count, sizeof *places, compare_places);
    for (size_t i = 1; i < builder->places.count; i++) {
        if (compare_places(&places[i - 1], &places[i]))
            continue;
        const struct node *a = places[i - 1].key, *b = places[i].key;
        const struct node *earlier = a < b ? a : b, *later = a < b ? b : a;
        return REJECT(builder->error, later, "repeated key '%.80s'; line %u has '%.80s'",
                      later->text, earlier->line, earlier->text);
    }
    return true;
}

static bool add_member(struct builder *builder, enum action_kind kind, const struct place *place,
                       const struct node *value)
{
    struct action action = {.kind = kind,
                            .state = place->state,
                            .index = place->index,
                            .type = TYPE_NONE,
                            .line = place->key->line};
    if (kind == ACTION_SET && state_table[place->state].flags & STATE_READ_ONLY)
        return REJECT(builder->error, place->key, "'%.80s' cannot be set", place->key->text);
    if (left_out(value))
        return true;
    builder->has_float = false;
    builder->float_as_integer = NULL;
    if (place->whole_tile)
        return add_tile(builder, kind, place, value);
    if (is_memory(place->state))
        return add_memory(builder, action, place, value);
    return add_value(builder, action, place->bits, value);
}

bool add_state_mapping(struct builder *builder, enum action_kind kind, const struct node *mapping)
{
    if (left_out(mapping))
        return true;
    if (mapping->kind != NODE_MAPPING)
        return REJECT(
            builder->error, mapping,
            "this step takes a mapping of state to values, as in {a0: 1}; check the indentation");
    size_t before = builder->actions.count;
    builder->places.count = 0;
    for (size_t i = 0; i < mapping->count; i += 2) {
        struct place place;
        if (!read_place(builder, &mapping->children[i], &place) ||
            !add_member(builder, kind, &place, &mapping->children[i + 1]))
            return false;
        APPEND(builder->places) = place;
    }
    if (builder->actions.count == before && !builder->swept)
        return REJECT(builder->error, mapping, "this step is empty: it names no value");
    return reject_repeats(builder);
}
