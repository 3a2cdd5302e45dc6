/* The Shared forms of TLOAD, TSTORE and TMOV. Each PE owns a quarter of a Shared tile's storage.
 * The first write fixes the tile's shape and PEs, and a word never written reads as 0. */
#include <stdlib.h>
#include <string.h>

#include "model/tile/run.h"

/* Copies a part of a row that one PE owns. */
typedef void row_copier(struct run *run, struct tile *to, const struct tile *from, unsigned row,
                        unsigned column, unsigned count);

static void copy_defined(struct run *run, struct tile *to, const struct tile *from, unsigned row,
                         unsigned column, unsigned count)
{
    (void)run;
    if (tile_all_defined(from, row, column, 1, count)) {
        memcpy(tile_element(to, row, column), tile_element(from, row, column),
               (size_t)count * to->element_bytes);
        tile_define(to, row, column, 1, count);
        return;
    }
    for (unsigned end = column + count; column < end; column++)
        if (tile_defined(from, row, column))
            tile_put(to, row, column, tile_get(from, row, column));
}

/* The result starts as zeros. */
static void copy_all(struct run *run, struct tile *to, const struct tile *from, unsigned row,
                     unsigned column, unsigned count)
{
    if (from->allocated)
        memcpy(tile_element(to, row, column), tile_element(from, row, column),
               (size_t)count * to->element_bytes);
    tile_define(to, row, column, 1, count);
    if (!in_valid_region(&to->shape, row, column))
        return;
    unsigned valid = to->shape.valid_columns - column;
    note_unwritten_words(run, from, row, column, 1, valid < count ? valid : count);
}

static void copy_quarters(struct run *run, row_copier *copy, struct tile *to,
                          const struct tile *from, unsigned pe_mask)
{
    const struct shape *shape = &to->shape;
    for (unsigned row = 0; row < shape->rows; row++)
        for (unsigned column = 0, end; column < shape->columns; column = end) {
            end = shape_owner_end(shape, row, column, shape->columns);
            if (pe_selected(pe_mask, shape_owner(shape, row, column)))
                copy(run, to, from, row, column, end - column);
        }
}

static bool same_storage(const struct shape *a, const struct shape *b)
{
    return a->type == b->type && a->layout == b->layout && a->capacity == b->capacity &&
           a->columns == b->columns;
}

static bool fits_into(const struct shape *shape, const struct tile *old)
{
    return old->allocated && same_storage(shape, &old->shape) &&
           has_region(old, shape->valid_rows, shape->valid_columns) &&
           !(shape->pe_mask & ~old->shape.pe_mask);
}

/* Completes the shape of a write, and holds it to the tile that is there or to the room left. Only
 * the contract of TLOAD lets a tile of another shape give way. */
static bool plan_write(struct run *run, struct shape *shape)
{
    struct machine *machine = run->machine;
    const struct tile *old = shared_tile(run, 0);
    shape->capacity = size_code_bytes(run->header->shared[0].size_code);
    shape->pe_mask = run->header->shared_mask;
    if (!require(run, shape_fit(shape) && shape_usable(machine, shape)))
        return false;
    if (fits_into(shape, old))
        return true;
    if (old->allocated &&
        !require(run, !run->source_count && reading(machine, READING_SHARED_REALLOCATED)))
        return false;
    uint32_t bytes = machine->tiles.shared_bytes - tile_charge(old) + shape_charge(shape);
    return require(run, has_room(machine, machine->tiles.local_bytes, bytes));
}

static bool write_shared(struct run *run, const struct shape *shape, const struct tile *from,
                         bool publish)
{
    struct tile_file *file = &run->machine->tiles;
    unsigned slot = LOCAL_TILES + run->header->shared[0].id;
    if (!fits_into(shape, tile_at(file, slot))) {
        struct tile *tile = tile_create(shape);
        if (!tile)
            return give_up(run->machine, OUT_OF_TILE_MEMORY);
        tile_install(file, slot, tile);
    }
    struct tile *tile = file->slot[slot];
    copy_quarters(run, copy_defined, tile, from, shape->pe_mask);
    tile->published |= publish;
    if (shape->pe_mask == tile->shape.pe_mask)
        tile->open = 0; /* nothing of the old values is left */
    report_tile(run, slot);
    return true;
}

bool load_shared(struct run *run)
{
    struct shape shape = run->block;
    shape.type = run->type;
    if (!plan_write(run, &shape))
        return false;
    struct tile *loaded = tile_create(&shape);
    if (!loaded)
        return give_up(run->machine, OUT_OF_TILE_MEMORY);
    bool done = load_region(run, loaded, shape.pe_mask) && write_shared(run, &shape, loaded, true);
    free(loaded);
    return done;
}

/* A predicate goes as the bytes that hold its bits, if they make a U8 tile of its shape. */
bool move_to_shared(struct run *run)
{
    const struct tile *source = run->source[0];
    struct shape shape = source->shape;
    shape.predicate = false;
    return plan_write(run, &shape) &&
           require(run,
                   shape.rows == source->shape.rows && shape.capacity == source->shape.capacity) &&
           write_shared(run, &shape, source, run->rule->variant & PUBLISHES);
}

/* A read may take less than the valid region, and may name a tile that was never written. */
static bool readable_as(const struct run *run, struct shape *shape)
{
    const struct tile *tile = shared_tile(run, 0);
    if (run->rule->variant & WHOLE_CORE && run->header->shared_mask != ALL_PES)
        return false;
    return shape_fit(shape) && shape_usable(run->machine, shape) &&
           (!tile->allocated ||
            (same_storage(shape, &tile->shape) && shape->valid_rows <= tile->shape.valid_rows &&
             shape->valid_columns <= tile->shape.valid_columns));
}

bool store_shared(struct run *run)
{
    const struct tile *tile = shared_tile(run, 0);
    struct shape shape = run->block;
    shape.type = run->type;
    if (tile->allocated) {
        shape.capacity = tile->shape.capacity;
    } else {
        shape.capacity = CELL_BYTES;
        while (shape.capacity < TILE_FILE_BYTES && !shape_fit(&shape))
            shape.capacity *= 2;
    }
    return require(run, readable_as(run, &shape)) &&
           store_region(run, tile, &shape, run->header->shared_mask);
}

bool plan_move_from_shared(struct run *run)
{
    const struct tile *tile = shared_tile(run, 0);
    struct shape shape = run->block;
    shape.type = run->type;
    shape.capacity = run->result[0].capacity;
    return require(run, readable_as(run, &shape) &&
                            (!(run->rule->variant & WHOLE_CORE) || shared_tile_ready(tile)));
}

/* Only with all four quarters can the result be read. */
bool move_from_shared(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *tile = shared_tile(run, 0);
    unsigned pe_mask = run->header->shared_mask;
    if (!require(run, result->shape.type == run->type))
        return false;
    copy_quarters(run, copy_all, result, tile, pe_mask);
    run->incomplete = pe_mask != ALL_PES;
    return true;
}
