/* tile@N and shared@N, which the wire carries as several scalar names. */
#include "suite/builder.h"

/* In the order of the state table, where `allocated` and `element` follow them. */
enum member { TYPE, LAYOUT, CAPACITY, COLUMNS, VALID_ROWS, VALID_COLUMNS, PE_MASK, DATA, ULP };
enum { DESCRIPTOR_MEMBERS = DATA, LARGEST_DIMENSION = 0xffff };

static const char *const member_names[] = {
    "type",          "layout",  "capacity", "columns", "valid_rows",
    "valid_columns", "pe_mask", "data",     "ulp",     NULL};

_Static_assert(STATE_TILE_ALLOCATED - STATE_TILE_TYPE == DESCRIPTOR_MEMBERS &&
                   STATE_SHARED_ALLOCATED - STATE_SHARED_TYPE == DESCRIPTOR_MEMBERS &&
                   STATE_TILE_ELEMENT == STATE_TILE_ALLOCATED + 1 &&
                   STATE_SHARED_ELEMENT == STATE_SHARED_ALLOCATED + 1,
               "the state table lists a tile's members in this order");

struct tile_text {
    const struct node *mapping;
    const struct node *field[COUNT_OF(member_names)];
    uint64_t value[DESCRIPTOR_MEMBERS];
};

static bool read_member(struct builder *builder, enum member member, const struct node *node,
                        uint64_t *value)
{
    if (member == TYPE) {
        enum data_type type = TYPE_NONE;
        bool read = read_data_type(node, "type", &type, builder->error);
        *value = type;
        return read;
    }
    if (member == LAYOUT) {
        const char *names[LAYOUT_COUNT + 1] = {0};
        for (unsigned layout = 0; layout < LAYOUT_COUNT; layout++)
            names[layout] = tile_layout_name(layout);
        int layout = 0;
        bool read = read_choice(node, "layout", names, &layout, builder->error);
        *value = layout;
        return read;
    }
    return read_count(node, 0, low_bits(state_table[STATE_TILE_TYPE + member].bits), value,
                      builder->error);
}

static bool complete_for_set(struct builder *builder, struct tile_text *tile)
{
    static const enum member required[] = {CAPACITY, VALID_ROWS, VALID_COLUMNS};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!tile->field[required[i]])
            return REJECT(builder->error, tile->mapping, "a tile that is set needs '%s'",
                          member_names[required[i]]);
    if (tile->field[ULP])
        return REJECT(builder->error, tile->field[ULP], "ulp belongs in a check");
    if (tile->value[LAYOUT] >= LAYOUT_CUBE_M16)
        tile->value[COLUMNS] = 0;
    else if (!tile->field[COLUMNS])
        tile->value[COLUMNS] = tile->value[VALID_COLUMNS];
    return true;
}

static bool has_length(struct builder *builder, const struct tile_text *tile,
                       const struct node *list, enum member length)
{
    if (list->kind != NODE_LIST || list->count > LARGEST_DIMENSION)
        return REJECT(builder->error, list,
                      "data must be a list of rows, each a list of at most %d values",
                      LARGEST_DIMENSION);
    if (tile->field[length] && list->count != tile->value[length])
        return REJECT(builder->error, list, "this list has %u items, but %s is %s", list->count,
                      member_names[length], tile->field[length]->text);
    return true;
}

static bool add_elements(struct builder *builder, const struct tile_text *tile,
                         struct action action)
{
    const struct node *data = tile->field[DATA];
    uint64_t number = action.index;
    action.state++;
    action.type = tile->value[TYPE];
    unsigned bits = tile->field[TYPE]           ? data_type_bits(action.type)
                    : action.kind == ACTION_SET ? 1
                                                : 64;
    if (!has_length(builder, tile, data, VALID_ROWS) ||
        (tile->field[ULP] && !allow_ulp(builder, tile->field[ULP], &action)))
        return false;
    for (size_t row = 0; row < data->count; row++) {
        const struct node *items = &data->children[row];
        if (!has_length(builder, tile, items, VALID_COLUMNS))
            return false;
        action.starts_row = true;
        for (size_t column = 0; column < items->count; column++) {
            const struct node *item = &items->children[column];
            if (item->kind == NODE_NULL)
                continue;
            action.index = element_index(number, row, column);
            action.line = item->line;
            action.needs_type = !tile->field[TYPE] && action.kind != ACTION_SET &&
                                item->kind == NODE_SCALAR && item->text[0] == '-';
            if (!add_value(builder, action, bits, item))
                return false;
            action.starts_row = false;
        }
    }
    return true;
}

bool add_tile(struct builder *builder, enum action_kind kind, const struct place *place,
              const struct node *mapping)
{
    struct tile_text tile = {.mapping = mapping, .value = {[TYPE] = TYPE_NONE, [PE_MASK] = 15}};
    if (!read_fields(mapping, "a tile", member_names, 0, tile.field, builder->error))
        return false;
    for (enum member member = 0; member <= ULP; member++) {
        if (left_out(tile.field[member]))
            tile.field[member] = NULL;
        else if (member < DATA &&
                 !read_member(builder, member, tile.field[member], &tile.value[member]))
            return false;
    }
    if (kind == ACTION_SET && !complete_for_set(builder, &tile))
        return false;

    const struct action exists = {.kind = kind,
                                  .state = place->state,
                                  .index = place->index,
                                  .value = 1,
                                  .type = TYPE_NONE,
                                  .line = place->key->line};
    if (kind != ACTION_SET)
        add_action(builder, exists);
    for (enum member member = 0; member < DATA; member++) {
        if (kind != ACTION_SET && !tile.field[member])
            continue;
        struct action *action = add_action(builder, exists);
        action->state = place->state - DESCRIPTOR_MEMBERS + member;
        action->value = tile.value[member];
    }
    if (kind == ACTION_SET)
        add_action(builder, exists);
    return !tile.field[DATA] || add_elements(builder, &tile, exists);
}
