/* The Shared forms of TLOAD, TSTORE and TMOV. Each PE owns a quarter of a Shared tile's storage.
 * The first write fixes the tile's shape and PEs, and a word never written reads as 0. */
#include <stdlib.h>

#include "model/tile/run.h"

static void copy_quarters(struct tile *to, const struct tile *from, unsigned pe_mask)
{
    FOR_REGION (row, column, to->shape.rows, to->shape.columns)
        if (pe_selected(pe_mask, shape_owner(&to->shape, row, column)) &&
            tile_defined(from, row, column))
            tile_put(to, row, column, tile_get(from, row, column));
}

static bool same_storage(const struct shape *a, const struct shape *b)
{
    return a->type == b->type && a->layout == b->layout && a->capacity == b->capacity &&
           a->columns == b->columns;
}

/* Completes the shape of a write, and holds it to the tile that is there or to the room left. */
static bool plan_write(struct run *run, struct shape *shape)
{
    const struct tile *old = shared_tile(run, 0);
    shape->capacity = size_code_bytes(run->header->shared[0].size_code);
    shape->pe_mask = run->header->shared_mask;
    if (!require(run, shape_fit(shape) && shape_usable(shape)))
        return false;
    if (!old->allocated)
        return require(run,
                       run->machine->tiles.bytes_in_use + shape_charge(shape) <= TILE_FILE_BYTES);
    return require(run, same_storage(shape, &old->shape) &&
                            has_region(old, shape->valid_rows, shape->valid_columns) &&
                            !(shape->pe_mask & ~old->shape.pe_mask));
}

static bool write_shared(struct run *run, const struct shape *shape, const struct tile *from,
                         bool publish)
{
    struct tile_file *file = &run->machine->tiles;
    unsigned slot = LOCAL_TILES + run->header->shared[0].id;
    if (!tile_at(file, slot)->allocated) {
        struct tile *tile = tile_create(shape);
        if (!tile)
            return give_up(run->machine, OUT_OF_TILE_MEMORY);
        tile_install(file, slot, tile);
    }
    copy_quarters(file->slot[slot], from, shape->pe_mask);
    file->slot[slot]->published |= publish;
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
    return shape_fit(shape) && shape_usable(shape) &&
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
    FOR_REGION (row, column, result->shape.rows, result->shape.columns)
        if (pe_selected(pe_mask, shape_owner(&result->shape, row, column)))
            tile_put(result, row, column, tile->allocated ? tile_get(tile, row, column) : 0);
    run->incomplete = pe_mask != ALL_PES;
    return true;
}
