/* TLOAD, TSTORE and TPREFETCH. Every address is checked before any is touched. */
#include "model/tile/run.h"

/* The rows of a region in memory, as each PE sees them. */
struct walk {
    const struct shape *region;
    unsigned pe_mask;
    unsigned bits, bytes; /* of an element */
    uint64_t base[PE_COUNT], stride[PE_COUNT];
};

/* Without B.IOR the rows are dense, by the start's type even if the tile has another. */
static struct walk start_walk(const struct run *run, const struct shape *region, unsigned pe_mask)
{
    unsigned bits = data_type_bits(region->type);
    struct walk walk = {region, pe_mask, bits, divide_up(bits, 8), {0}, {0}};
    uint64_t dense = divide_up(run->block.columns * data_type_bits(run->type), 8);
    for (unsigned pe = 0; pe < PE_COUNT; pe++) {
        walk.base[pe] = pe_scalar(run, pe, 0);
        walk.stride[pe] = run->header->scalars.present ? pe_scalar(run, pe, 1) : dense;
    }
    return walk;
}

/* False if the element's PE takes no part. */
static bool locate(const struct walk *walk, unsigned row, unsigned column, uint64_t *address)
{
    unsigned pe = walk->pe_mask ? shape_owner(walk->region, row, column) : 0;
    *address = walk->base[pe] + row * walk->stride[pe] + column * walk->bits / 8;
    return !walk->pe_mask || pe_selected(walk->pe_mask, pe);
}

static bool walk_permitted(struct run *run, const struct walk *walk)
{
    uint64_t address;
    FOR_REGION (row, column, walk->region->valid_rows, walk->region->valid_columns)
        if (locate(walk, row, column, &address) &&
            !check_access(run->machine, address, walk->bytes, walk->bytes))
            return false;
    return true;
}

/* An odd column of a four-bit type is the high half of its byte. */
static unsigned bit_offset(const struct walk *walk, unsigned column)
{
    return column * walk->bits % 8;
}

bool load_region(struct run *run, struct tile *tile, unsigned pe_mask)
{
    struct walk walk = start_walk(run, &tile->shape, pe_mask);
    if (!walk_permitted(run, &walk))
        return false;
    uint64_t address;
    FOR_VALID (row, column, tile)
        if (locate(&walk, row, column, &address))
            tile_put(tile, row, column,
                     read_data(run->machine, address, walk.bytes) >> bit_offset(&walk, column));
    return true;
}

bool store_region(struct run *run, const struct tile *tile, const struct shape *region,
                  unsigned pe_mask)
{
    struct walk walk = start_walk(run, region, pe_mask);
    if (!walk_permitted(run, &walk))
        return false;
    uint64_t address;
    FOR_REGION (row, column, region->valid_rows, region->valid_columns) {
        if (!locate(&walk, row, column, &address))
            continue;
        unsigned offset = bit_offset(&walk, column);
        uint64_t value = tile->allocated ? tile_get(tile, row, column) << offset : 0;
        if (walk.bits == 4)
            value |= read_data(run->machine, address, 1) & 0xf0 >> offset;
        write_data(run->machine, address, walk.bytes, value);
    }
    return true;
}

bool load_tile(struct run *run)
{
    return load_region(run, run->result[0].tile, 0);
}

bool store_tile(struct run *run)
{
    return store_region(run, run->source[0], &run->source[0]->shape, 0);
}

bool plan_cube_load(struct run *run)
{
    return require(run, run->header->data.type == TYPE_NONE && layout_is_cube(run->block.layout));
}

bool plan_cube_store(struct run *run)
{
    const struct tile *source = run->source[0];
    const struct shape *shape = &source->shape;
    return require(run, run->header->data.type == TYPE_NONE && source->complete &&
                            layout_is_cube(shape->layout) &&
                            shape->layout == layout_converted_from(run->header) &&
                            shape->type == run->type &&
                            has_region(source, run->block.valid_rows, run->block.valid_columns) &&
                            !(run->header->tile_mask & ~shape->pe_mask));
}

static uint64_t prefetch_address(const struct run *run, uint64_t base, uint64_t index)
{
    unsigned bits = data_type_bits(run->type);
    return base + (bits == 4 ? index / 2 : index * (bits / 8));
}

/* A region may have 2^31 elements, so a row is walked only if its ends leave a doubt. */
static bool row_permitted(struct run *run, uint64_t base, uint64_t index)
{
    unsigned bytes = divide_up(data_type_bits(run->type), 8), columns = run->block.valid_columns;
    uint64_t first = prefetch_address(run, base, index);
    uint64_t last = prefetch_address(run, base, index + columns - 1);
    uint64_t highest = first <= last ? last : -(uint64_t)bytes;
    if (first % bytes == 0 && !access_fault(run->machine, highest, bytes, 1))
        return true;
    for (unsigned column = 0; column < columns; column++)
        if (!check_access(run->machine, prefetch_address(run, base, index + column), bytes, bytes))
            return false;
    return true;
}

/* All four PEs take part, and the stride counts elements. A prefetch can only fault. */
bool prefetch_region(struct run *run)
{
    for (unsigned pe = 0; pe < PE_COUNT; pe++) {
        uint64_t stride = run->header->scalars.present ? pe_scalar(run, pe, 1) : run->block.columns;
        for (unsigned row = 0; row < run->block.valid_rows; row++)
            if (!row_permitted(run, pe_scalar(run, pe, 0), row * stride))
                return false;
    }
    return true;
}
