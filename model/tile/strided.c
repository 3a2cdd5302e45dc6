/* TLOAD, TSTORE and TPREFETCH. Every address is checked before any is touched. */
#include <stdlib.h>
#include <string.h>

#include "model/tile/run.h"

/* The most bytes that go through a buffer at once. */
enum { PIECE_BYTES = 1024 };

/* A region in memory, as each PE sees it. A row is cut where its PE changes, where addresses wrap,
 * and into pieces. */
struct walk {
    const struct shape *region;
    unsigned pe_mask;
    unsigned bits, bytes; /* of an element */
    uint64_t base[PE_COUNT], stride[PE_COUNT];
    struct span *spans;
    size_t count;
};

/* An odd column of a four-bit type is the high half of its byte. */
static unsigned byte_of(const struct walk *walk, unsigned column)
{
    return column * walk->bits / 8;
}

/* Returns the column that follows the span. */
static unsigned add_span(struct walk *walk, unsigned row, unsigned column)
{
    unsigned end = walk->region->valid_columns, pe = 0;
    if (walk->pe_mask) {
        pe = shape_owner(walk->region, row, column);
        end = shape_owner_end(walk->region, row, column, end);
        if (!pe_selected(walk->pe_mask, pe))
            return end;
    }
    uint64_t address = walk->base[pe] + row * walk->stride[pe] + byte_of(walk, column);
    uint32_t most = address && -address < PIECE_BYTES ? -address : PIECE_BYTES;
    unsigned limit = divide_up(8 * (byte_of(walk, column) + most), walk->bits);
    if (limit < end)
        end = limit;
    uint32_t size = byte_of(walk, end - 1) + walk->bytes - byte_of(walk, column);
    walk->spans[walk->count++] = (struct span){address, size, row, column, end - column};
    return end;
}

/* A fault is that of the first element that has one. */
static bool span_permitted(struct run *run, const struct walk *walk, const struct span *span)
{
    if (!access_fault(run->machine, span->address, span->size, walk->bytes))
        return true;
    for (uint32_t offset = 0; offset < span->size; offset += walk->bytes)
        if (!check_access(run->machine, span->address + offset, walk->bytes, walk->bytes))
            return false;
    return true;
}

/* Without B.IOR the rows are dense, by the start's type even if the tile has another. The caller
 * frees the spans, whatever the answer. */
static bool start_walk(struct run *run, struct walk *walk, const struct shape *region,
                       unsigned pe_mask)
{
    unsigned bits = data_type_bits(region->type);
    *walk = (struct walk){region, pe_mask, bits, .bytes = divide_up(bits, 8)};
    uint64_t dense = divide_up(run->block.columns * data_type_bits(run->type), 8);
    for (unsigned pe = 0; pe < PE_COUNT; pe++) {
        walk->base[pe] = pe_scalar(run, pe, 0);
        walk->stride[pe] = run->header->scalars.present ? pe_scalar(run, pe, 1) : dense;
    }
    size_t in_a_row =
        2 * (pe_mask ? PE_COUNT : 1) + byte_of(walk, region->valid_columns) / PIECE_BYTES;
    walk->spans = malloc(sizeof *walk->spans * in_a_row * region->valid_rows);
    if (!walk->spans)
        return give_up(run->machine, OUT_OF_TILE_MEMORY);
    for (unsigned row = 0; row < region->valid_rows; row++)
        for (unsigned column = 0; column < region->valid_columns;)
            column = add_span(walk, row, column);
    for (size_t i = 0; i < walk->count; i++)
        if (!span_permitted(run, walk, &walk->spans[i]))
            return false;
    return true;
}

/* Between memory's order and the host's. */
static void order_bytes(uint8_t *bytes, size_t size, unsigned width)
{
    for (size_t at = 0; __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ && at < size; at += width)
        for (size_t low = at, high = at + width - 1; low < high; low++, high--) {
            uint8_t byte = bytes[low];
            bytes[low] = bytes[high];
            bytes[high] = byte;
        }
}

static void load_span(struct run *run, const struct span *span, struct tile *tile)
{
    uint8_t *elements = tile_element(tile, span->row, span->column);
    if (tile->element_bits == 4) {
        uint8_t bytes[PIECE_BYTES], lanes[2 * PIECE_BYTES];
        read_bytes(run->machine, span->address, bytes, span->size);
        for (size_t i = 0; i < span->size; i++) {
            lanes[2 * i] = bytes[i] & 15;
            lanes[2 * i + 1] = bytes[i] >> 4;
        }
        memcpy(elements, lanes + span->column % 2, span->count);
    } else {
        read_bytes(run->machine, span->address, elements, span->size);
        order_bytes(elements, span->size, tile->element_bytes);
    }
    tile_define(tile, span->row, span->column, 1, span->count);
}

bool load_region(struct run *run, struct tile *tile, unsigned pe_mask)
{
    struct walk walk;
    bool permitted = start_walk(run, &walk, &tile->shape, pe_mask);
    for (size_t i = 0; permitted && i < walk.count; i++)
        load_span(run, &walk.spans[i], tile);
    free(walk.spans);
    return permitted;
}

/* A byte of which the span has one half keeps the other, but for that past the end of a row. */
static void pack_lanes(struct run *run, const struct walk *walk, const struct span *span,
                       const uint8_t *elements, uint8_t *bytes)
{
    uint8_t lanes[2 * PIECE_BYTES];
    unsigned first = span->column % 2, end = first + span->count;
    memcpy(lanes + first, elements, span->count);
    if (first)
        lanes[0] = port_read(run->machine, span->address, 1, PTO_BY_INSTRUCTION) & 15;
    if (end % 2)
        lanes[end] =
            port_read(run->machine, span->address + span->size - 1, 1, PTO_BY_INSTRUCTION) >> 4;
    if (end % 2 && lanes[end] && span->column + span->count == walk->region->valid_columns &&
        reading(run->machine, READING_LAST_NIBBLE_CLEARED))
        lanes[end] = 0;
    for (size_t i = 0; i < span->size; i++)
        bytes[i] = lanes[2 * i] | lanes[2 * i + 1] << 4;
}

static void store_span(struct run *run, const struct walk *walk, const struct span *span,
                       const struct tile *tile)
{
    static const uint8_t unwritten[2 * PIECE_BYTES];
    const uint8_t *elements =
        tile->allocated ? tile_element(tile, span->row, span->column) : unwritten;
    uint8_t bytes[PIECE_BYTES];
    if (walk->bits == 4) {
        pack_lanes(run, walk, span, elements, bytes);
    } else {
        memcpy(bytes, elements, span->size);
        order_bytes(bytes, span->size, walk->bytes);
    }
    write_bytes(run->machine, span->address, bytes, span->size);
    if (walk->pe_mask)
        note_unwritten_words(run, tile, span->row, span->column, 1, span->count);
}

bool store_region(struct run *run, const struct tile *tile, const struct shape *region,
                  unsigned pe_mask)
{
    struct walk walk;
    bool permitted = start_walk(run, &walk, region, pe_mask);
    if (permitted) {
        for (size_t i = 0; i < walk.count; i++)
            store_span(run, &walk, &walk.spans[i], tile);
        note_shared_addresses(run, walk.spans, walk.count);
        if (run->open)
            note_stores_open(run->machine);
    }
    free(walk.spans);
    return permitted;
}

bool load_tile(struct run *run)
{
    return load_region(run, run->result[0].tile, 0);
}

bool store_tile(struct run *run)
{
    return store_region(run, run->source[0], &run->source[0]->shape, 0);
}

/* The ASL stores the whole valid region, whatever the header says. By the contract the header must
 * suit the tile, and may ask for a corner of it. */
bool store_local(struct run *run)
{
    const uint16_t *asked = run->header->dimension;
    const struct tile *tile = run->source[0];
    struct shape corner = tile->shape;
    corner.valid_columns = asked[0] ? asked[0] : corner.valid_columns;
    corner.valid_rows = asked[1] ? asked[1] : corner.valid_rows;
    bool suits = run->type == corner.type && (!asked[2] || asked[2] == corner.columns) &&
                 in_valid_region(&tile->shape, corner.valid_rows - 1, corner.valid_columns - 1);
    if ((suits && has_region(tile, corner.valid_rows, corner.valid_columns)) ||
        !reading(run->machine, READING_LEGALITY_BY_CONTRACT))
        return store_tile(run);
    return require(run, suits) && store_region(run, tile, &corner, 0);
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
    if (first % bytes == 0 && !access_fault(run->machine, highest, bytes, 1) &&
        !meets_hole(run->machine, first, last - first + bytes))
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
