/* The kernels that move elements between Local tiles or make them up, and compute nothing. */
#include "model/tile/run.h"

bool refuse_always(struct run *run)
{
    return require(run, false);
}

bool move_tile(struct run *run)
{
    tile_copy(run->result[0].tile, run->source[0]);
    return true;
}

bool move_local(struct run *run)
{
    const struct tile *source = run->source[0];
    run->incomplete = !source->complete;
    run->result[0].tile->defined_count = source->defined_count;
    return require(run, source->complete || reading(run->machine, READING_TMOV_COPIES_UNDEFINED)) &&
           move_tile(run);
}

/* The model keeps one copy of a tile for all PEs, so every peer has the same elements. */
bool plan_peer_move(struct run *run)
{
    const struct shape *source = &run->source[0]->shape;
    return require(run, source->pe_mask == ALL_PES && source->capacity == run->result[0].capacity);
}

/* Whether the valid region of `part`, with its corner here, lies in that of `whole`. */
static bool lies_within(const struct tile *part, const struct tile *whole, unsigned top,
                        unsigned left)
{
    return top + part->shape.valid_rows <= whole->shape.valid_rows &&
           left + part->shape.valid_columns <= whole->shape.valid_columns;
}

static bool paste(struct run *run, const struct tile *part, unsigned top, unsigned left)
{
    struct tile *result = run->result[0].tile;
    if (!require(run, lies_within(part, result, top, left)))
        return false;
    tile_paste(result, part, top, left);
    return true;
}

/* Each part must fit, so only a result that they would not fill is left to refuse. */
bool concatenate_tiles(struct run *run)
{
    const struct tile *left = run->source[0], *right = run->source[1];
    const struct shape *result = &run->result[0].shape;
    unsigned seam = left->shape.valid_columns;
    return paste(run, left, 0, 0) && paste(run, right, 0, seam) &&
           require(run, left->shape.valid_rows == result->valid_rows &&
                            has_region(right, result->valid_rows, result->valid_columns - seam));
}

/* Of the window of TEXTRACT or TINSERT: 0 for its row and 1 for its column. In the ASL, LB0 and LB1
 * are these as well as the shape. */
static unsigned window_offset(const struct run *run, unsigned position)
{
    uint64_t offset = run->header->dimension[position];
    if (offset != scalar(run, position) && reading(run->machine, READING_OFFSETS_FROM_GPRS))
        offset = scalar(run, position);
    return offset < INT32_MAX ? offset : INT32_MAX;
}

bool extract_region(struct run *run)
{
    struct tile *result = run->result[0].tile;
    unsigned top = window_offset(run, 0), left = window_offset(run, 1);
    if (!require(run, lies_within(result, run->source[0], top, left)))
        return false;
    map_region(run, (struct array_map){
                        OP_COPY, .operands = {array_from(tile_array(run->source[0]), top, left)}});
    run->pad = header_pad(run->header);
    return true;
}

bool insert_region(struct run *run)
{
    move_tile(run);
    return paste(run, run->source[1], window_offset(run, 0), window_offset(run, 1));
}

bool transpose_tile(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct shape *shape = &result->shape;
    if (!require(run, has_region(run->source[0], shape->valid_columns, shape->valid_rows)))
        return false;
    map_region(run, (struct array_map){OP_COPY,
                                       .operands = {array_transposed(tile_array(run->source[0]))}});
    return true;
}

bool fill_pad(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct shape *source = &run->source[0]->shape;
    tile_fill(result, scalar(run, 0));
    return require(run, source->rows <= result->shape.rows &&
                            source->columns <= result->shape.columns) &&
           paste(run, run->source[0], 0, 0);
}

/* A negative row number extends to one that is far out of range. */
bool gather_rows(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *source = run->source[0];
    FOR_VALID (row, column, result) {
        uint64_t from = tile_integer(run->source[1], row, column);
        if (!require(run, from < source->shape.valid_rows && column < source->shape.valid_columns &&
                              tile_defined(source, from, column)))
            return false;
        tile_put(result, row, column, tile_get(source, from, column));
    }
    return true;
}

/* No two elements may go to one place, and a place that gets none is zero. */
bool scatter_rows(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *source = run->source[0], *numbers = run->source[1];
    const struct shape *shape = &source->shape;
    if (!require(run, has_region(numbers, shape->valid_rows, shape->valid_columns) &&
                          result->shape.valid_columns == shape->valid_columns))
        return false;
    FOR_VALID (row, column, source) {
        uint64_t to = tile_integer(numbers, row, column);
        if (!require(run, to < result->shape.valid_rows && !tile_defined(result, to, column)))
            return false;
        tile_put(result, to, column, tile_get(source, row, column));
    }
    FOR_REGION (row, column, result->shape.rows, result->shape.columns)
        if (!tile_defined(result, row, column))
            tile_put(result, row, column, 0);
    return true;
}

bool plan_sequence(struct run *run)
{
    return require(run, run->block.valid_rows == 1);
}

bool fill_sequence(struct run *run)
{
    struct tile *result = run->result[0].tile;
    uint64_t start = scalar(run, 0);
    for (unsigned column = 0; column < result->shape.valid_columns; column++)
        tile_put(result, 0, column, scalar(run, 1) ? start - column : start + column);
    return true;
}

bool fill_triangle(struct run *run)
{
    struct tile *result = run->result[0].tile;
    uint64_t one = element_one(result->shape.type);
    FOR_VALID (row, column, result) {
        int64_t edge = (int64_t)(row + scalar(run, 0));
        bool inside = scalar(run, 1) ? column >= edge : column <= edge;
        tile_put(result, row, column, inside ? one : 0);
    }
    return true;
}
