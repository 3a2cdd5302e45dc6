#include "suite/sweep.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "suite/fields.h"

static size_t name_length(const char *text)
{
    size_t length = 0;
    if (!isdigit((unsigned char)*text))
        while (isalnum((unsigned char)text[length]) || text[length] == '_')
            length++;
    return length;
}

static struct sweep_variable *find_variable(struct sweep *sweep, const char *name, size_t length)
{
    for (size_t i = 0; i < sweep->variable_count; i++) {
        struct sweep_variable *variable = &sweep->variables[i];
        if (variable->name_length == length && !memcmp(variable->name, name, length))
            return variable;
    }
    return NULL;
}

static bool reject_size(const struct sweep *sweep, const struct node *where)
{
    return REJECT(sweep->error, where, "the sweep gives more than the limit of %d cases",
                  LIMIT_SWEEP_CASES);
}

/* Gives how many values an item stands for, and the first of them if it is a range. */
static bool measure_item(struct sweep *sweep, const struct node *item, bool *is_range,
                         uint64_t *first, size_t *count)
{
    *count = 1;
    const char *dots = item->kind == NODE_SCALAR && !item->quoted ? strstr(item->text, "..") : NULL;
    *is_range = dots && (isdigit((unsigned char)item->text[0]) || item->text[0] == '-');
    if (!*is_range)
        return true;
    char *start = arena_text(sweep->arena, item->text);
    start[dots - item->text] = '\0';
    struct number low, high;
    if (!parse_number(item, start, 64, 0, &low, sweep->error) ||
        !parse_number(item, dots + 2, 64, 0, &high, sweep->error))
        return false;
    bool has_sign = strchr(item->text, '-');
    if (has_sign ? (int64_t)high.value < (int64_t)low.value : high.value < low.value)
        return REJECT(sweep->error, item, "the range %.80s runs backwards", item->text);
    if (high.value - low.value >= LIMIT_SWEEP_CASES)
        return reject_size(sweep, item);
    *first = low.value;
    *count = high.value - low.value + 1;
    return true;
}

/* A hex range keeps its width, so that it can spell raw words. */
static struct node range_value(struct sweep *sweep, const struct node *range, uint64_t value)
{
    char text[24];
    int digits = -2;
    for (const char *at = range->text; *at != '.' && *at != ' '; at++)
        digits += *at != '_';
    if ((range->text[1] | 0x20) == 'x')
        snprintf(text, sizeof text, "0x%0*" PRIx64, digits < 16 ? digits : 16, value);
    else
        snprintf(text, sizeof text, range->text[0] == '-' ? "%" PRId64 : "%" PRIu64, value);
    struct node node = *range;
    finish_scalar(&node, text, strlen(text), sweep->arena);
    return node;
}

static bool read_values(struct sweep *sweep, const struct node *values,
                        struct sweep_variable *variable)
{
    const struct node *items;
    size_t item_count = one_or_many(values, &items), count;
    bool is_range;
    uint64_t first = 0;
    for (size_t i = 0; i < item_count; i++) {
        if (!measure_item(sweep, &items[i], &is_range, &first, &count))
            return false;
        if ((variable->row_count += count) > LIMIT_SWEEP_CASES)
            return reject_size(sweep, values);
    }
    struct node *row = arena_take(sweep->arena, variable->row_count * sizeof *row);
    variable->rows = row;
    for (size_t i = 0; i < item_count; i++) {
        measure_item(sweep, &items[i], &is_range, &first, &count);
        for (size_t step = 0; step < count; step++)
            *row++ = is_range ? range_value(sweep, &items[i], first + step) : items[i];
    }
    return true;
}

static bool read_table(struct sweep *sweep, const struct node *table, size_t width,
                       struct sweep_variable *variable)
{
    variable->row_count = one_or_many(table, &variable->rows);
    for (size_t i = 0; i < variable->row_count; i++)
        if (variable->rows[i].kind != NODE_LIST || variable->rows[i].count != width)
            return REJECT(sweep->error, &variable->rows[i],
                          "a row of this table must be a list of %zu values", width);
    return true;
}

static bool read_names(struct sweep *sweep, const struct node *key)
{
    const char *at;
    if (!read_text(key, "a sweep's key", &at, sweep->error))
        return false;
    do {
        at += strspn(at, " ");
        size_t length = name_length(at);
        const char *after = at + length + strspn(at + length, " ");
        if (!length || (*after && *after != ','))
            return REJECT(sweep->error, key,
                          "a sweep's key must be names with commas between them");
        if (find_variable(sweep, at, length))
            return REJECT(sweep->error, key, "repeated variable '%.*s'", (int)length, at);
        if (sweep->variable_count == LIMIT_SWEEP_VARIABLES)
            return REJECT(sweep->error, key, "more than the limit of %d variables",
                          LIMIT_SWEEP_VARIABLES);
        sweep->variables[sweep->variable_count++] =
            (struct sweep_variable){.name = at, .name_length = length, .key = key};
        at = after;
    } while (*at++);
    return true;
}

/* The last key varies fastest, as in nested loops. */
static bool read_axis(struct sweep *sweep, const struct node *key)
{
    size_t first = sweep->variable_count;
    if (!read_names(sweep, key))
        return false;
    size_t width = sweep->variable_count - first;
    struct sweep_variable *lead = &sweep->variables[first];
    if (!(width == 1 ? read_values(sweep, key + 1, lead) : read_table(sweep, key + 1, width, lead)))
        return false;
    if (!lead->row_count || key[1].kind == NODE_NULL)
        return REJECT(sweep->error, key, "the sweep has no values for '%.80s'", key->text);
    if ((sweep->combinations *= lead->row_count) > LIMIT_SWEEP_CASES)
        return reject_size(sweep, key);
    for (size_t i = 0; i < first; i++)
        sweep->variables[i].stride *= lead->row_count;
    for (size_t i = 0; i < width; i++) {
        lead[i].rows = lead->rows;
        lead[i].row_count = lead->row_count;
        lead[i].stride = 1;
        lead[i].column = width == 1 ? -1 : (int)i;
    }
    return true;
}

bool sweep_open(struct sweep *sweep, const struct node *mapping, struct arena *arena,
                struct input_error *error)
{
    sweep->variable_count = sweep->current = 0;
    sweep->combinations = 1;
    sweep->arena = arena;
    sweep->error = error;
    if (mapping->kind != NODE_MAPPING || !mapping->count)
        return REJECT(error, mapping, "sweep must map variables to their values");
    for (size_t i = 0; i < mapping->count; i += 2)
        if (!read_axis(sweep, &mapping->children[i]))
            return false;
    return true;
}

/* Reads the $name or ${name} at the cursor, and gives its current value. */
static const struct node *read_reference(struct sweep *sweep, const struct node *node,
                                         const char **cursor)
{
    bool braced = (*cursor)[1] == '{';
    const char *name = *cursor + 1 + braced;
    size_t length = name_length(name);
    struct sweep_variable *variable = find_variable(sweep, name, length);
    if (!variable || (braced && name[length] != '}')) {
        note_error(sweep->error, node,
                   "the sweep has no variable '%.*s'; write $$ for a dollar sign", (int)length,
                   name);
        return NULL;
    }
    *cursor = name + length + braced;
    variable->used = true;
    const struct node *row =
        &variable->rows[sweep->current / variable->stride % variable->row_count];
    return variable->column < 0 ? row : &row->children[variable->column];
}

static void make_room(struct sweep *sweep, size_t length, size_t room)
{
    sweep->text = memcpy(arena_take(sweep->arena, room), sweep->text, length);
    sweep->room = room;
}

static bool substitute_text(struct sweep *sweep, const struct node *node, struct node *result)
{
    size_t length = 0;
    sweep->text = sweep->short_text;
    sweep->room = sizeof sweep->short_text;
    for (const char *at = node->text; *at;) {
        const char *piece = at;
        size_t size;
        if (*at != '$') {
            at = strchrnul(at, '$');
            size = at - piece;
        } else if (at[1] == '$') {
            at += 2;
            size = 1;
        } else {
            const struct node *value = read_reference(sweep, node, &at);
            if (!value)
                return false;
            if (piece == node->text && !*at) {
                *result = *value;
                result->from_variable = true;
                return true;
            }
            if (value->kind > NODE_SCALAR)
                return REJECT(sweep->error, node,
                              "a variable that holds a list or a mapping must stand alone");
            piece = value->text;
            size = value->count;
        }
        if (length + size >= sweep->room)
            make_room(sweep, length, 2 * (length + size));
        memcpy(sweep->text + length, piece, size);
        if ((length += size) > LIMIT_LINES_BYTES)
            break;
    }
    if (length > LIMIT_SCALAR_BYTES && !fits_as_lines(node, sweep->text, length, sweep->error))
        return false;
    finish_scalar(result, sweep->text, length, sweep->arena);
    return true;
}

bool sweep_substitute(struct sweep *sweep, const struct node *node, struct node *result)
{
    *result = *node;
    if (!node->has_dollar)
        return true;
    if (node->kind == NODE_SCALAR)
        return substitute_text(sweep, node, result);
    struct node *children = arena_take(sweep->arena, node->count * sizeof *children);
    uint64_t weight = 0;
    for (size_t i = 0; i < node->count; i++) {
        children[i] = node->children[i];
        if (children[i].has_dollar && !sweep_substitute(sweep, &node->children[i], &children[i]))
            return false;
        if ((weight += children[i].weight) > LIMIT_NODES)
            return REJECT(sweep->error, node,
                          "more than the limit of %d nodes, with variables expanded", LIMIT_NODES);
    }
    finish_collection(result, children, node->count);
    return true;
}

bool sweep_all_used(const struct sweep *sweep)
{
    for (size_t i = 0; i < sweep->variable_count; i++) {
        const struct sweep_variable *variable = &sweep->variables[i];
        if (!variable->used)
            return REJECT(sweep->error, variable->key, "the case never uses the variable '%.*s'",
                          (int)variable->name_length, variable->name);
    }
    return true;
}
