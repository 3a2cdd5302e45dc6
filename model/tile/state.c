/* The tile.* and shared.* names. docs/tiles.md describes them. */
#include <stdlib.h>

#include "model/tile/run.h"

/* A name resolved: Shared names are given as their Local twins. */
struct target {
    enum state name;
    unsigned slot, row, column;
};

static struct target resolve(enum state name, uint64_t index)
{
    struct target target = {.name = name};
    if (name >= STATE_SHARED_TYPE) {
        target.name -= STATE_SHARED_TYPE - STATE_TILE_TYPE;
        target.slot = LOCAL_TILES;
    }
    if (target.name == STATE_TILE_ELEMENT) {
        target.row = (uint16_t)(index >> 16);
        target.column = (uint16_t)index;
        index >>= 32;
    }
    target.slot += index;
    return target;
}

static bool has_element(const struct tile *tile, struct target target)
{
    return tile->allocated && target.row < tile->shape.rows && target.column < tile->shape.columns;
}

static struct state_reply answer(uint64_t value)
{
    return (struct state_reply){.value = value};
}

static struct state_reply refuse(const char *reason)
{
    return (struct state_reply){.result = PTO_NOT_AVAILABLE, .why = reason};
}

static struct state_reply get_element(const struct tile *tile, struct target target)
{
    if (!has_element(tile, target) || !tile_defined(tile, target.row, target.column))
        return (struct state_reply){.result = PTO_UNDEFINED, .why = "the element is undefined"};
    return answer(tile->shape.predicate ? predicate_get(tile, target.row, target.column)
                                        : tile_get(tile, target.row, target.column));
}

struct state_reply tile_state_get(const struct tile_file *file, enum state name, uint64_t index)
{
    struct target target = resolve(name, index);
    const struct tile *tile = tile_at(file, target.slot);
    if (target.name == STATE_TILE_ELEMENT)
        return get_element(tile, target);
    if (!tile->allocated)
        return answer(0);
    const struct shape *shape = &tile->shape;
    const uint32_t members[] = {
        shape->predicate ? TYPE_NONE : shape->type,
        shape->layout,
        shape->capacity,
        shape->columns,
        shape->valid_rows,
        shape->valid_columns,
        shape->pe_mask,
        true,
    };
    return answer(members[target.name - STATE_TILE_TYPE]);
}

static struct state_reply set_element(struct tile *tile, struct target target, uint64_t value)
{
    if (!tile || !has_element(tile, target))
        return refuse("the tile has no such element");
    const struct shape *shape = &tile->shape;
    if (target.slot >= LOCAL_TILES &&
        !pe_selected(shape->pe_mask, shape_owner(shape, target.row, target.column)))
        return answer(0); /* a Shared tile has no storage on the PEs outside its mask */
    if (in_valid_region(shape, target.row, target.column) &&
        !tile_defined(tile, target.row, target.column))
        tile->complete |= ++tile->defined_count == shape->valid_rows * shape->valid_columns;
    if (shape->predicate)
        predicate_put(tile, target.row, target.column, value & 1);
    else
        tile_put(tile, target.row, target.column, value);
    return answer(0);
}

static struct state_reply install(struct tile_file *file, unsigned slot, struct tile *tile)
{
    if (!tile)
        return (struct state_reply){.result = PTO_EXHAUSTED, .why = OUT_OF_TILE_MEMORY};
    tile_install(file, slot, tile);
    return answer(0);
}

/* Operations trust the shapes in the file, so this admits none that they could not have made. */
static const char *why_impossible(struct machine *machine, struct shape *shape, bool shared)
{
    if (!data_type_bits(shape->type) || shape->layout >= LAYOUT_COUNT)
        return "a tile's type or layout is reserved";
    if (!shape->pe_mask)
        return "a tile needs at least one PE";
    if (!shape->capacity || shape->capacity % CELL_BYTES ||
        shape->capacity > (shared ? TILE_FILE_BYTES : LARGEST_LOCAL_BYTES))
        return "a tile's capacity is a multiple of 128 up to 64 KiB, or 256 KiB if it is Shared";
    if (shared && (shape->predicate || layout_is_cube(shape->layout)))
        return "a Shared tile is neither a predicate nor in a CUBE layout";
    if (shape->predicate && shape->layout != LAYOUT_ROW_MAJOR)
        return "a predicate tile is RowMajor";
    shape->rows = shape->valid_rows;
    if (!shape_fit(shape) || !shape_usable(machine, shape) || !shape->rows || !shape->columns ||
        shape->valid_columns > shape->columns)
        return "the tile's shape does not suit its capacity, type and layout";
    return NULL;
}

static struct state_reply allocate(struct machine *machine, unsigned slot)
{
    struct tile_file *file = &machine->tiles;
    struct shape shape = tile_at(file, slot)->shape;
    bool shared = slot >= LOCAL_TILES;
    const char *reason = why_impossible(machine, &shape, shared);
    if (reason)
        return refuse(reason);
    uint32_t charge = shape_charge(&shape);
    if (!has_room(machine, file->local_bytes + charge * !shared,
                  file->shared_bytes + charge * shared))
        return refuse("the tile file has no room for this tile");
    struct tile *tile = tile_create(&shape);
    if (tile)
        tile->published = true;
    if (tile && !shared)
        name_by_number(file, slot);
    return install(file, slot, tile);
}

static void set_member(struct shape *shape, enum state name, uint32_t value)
{
    switch (name) {
    case STATE_TILE_TYPE:
        shape->predicate = value == TYPE_NONE;
        shape->type = shape->predicate ? TYPE_U8 : value;
        break;
    case STATE_TILE_LAYOUT:
        shape->layout = value;
        break;
    case STATE_TILE_CAPACITY:
        shape->capacity = value;
        break;
    case STATE_TILE_COLUMNS:
        shape->columns = value;
        break;
    case STATE_TILE_VALID_ROWS:
        shape->valid_rows = value;
        break;
    case STATE_TILE_VALID_COLUMNS:
        shape->valid_columns = value;
        break;
    case STATE_TILE_PE_MASK:
        shape->pe_mask = value;
        break;
    default:
        break;
    }
}

struct state_reply tile_state_set(struct machine *machine, enum state name, uint64_t index,
                                  uint64_t value)
{
    struct tile_file *file = &machine->tiles;
    struct target target = resolve(name, index);
    if (target.name == STATE_TILE_ELEMENT)
        return set_element(file->slot[target.slot], target, value);

    /* Any other name releases the tile, and leaves its shape in the slot for the next one. */
    struct tile *released = calloc(1, sizeof *released);
    if (released) {
        released->shape = tile_at(file, target.slot)->shape;
        set_member(&released->shape, target.name, value);
    }
    struct state_reply reply = install(file, target.slot, released);
    if (released && target.name == STATE_TILE_ALLOCATED && value)
        return allocate(machine, target.slot);
    return reply;
}
