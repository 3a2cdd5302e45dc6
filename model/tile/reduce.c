/* Row and column reductions, and THISTOGRAM. */
#include "model/tile/run.h"

enum { BINS = 256 };

bool plan_reduction(struct run *run)
{
    struct shape *result = &run->result[0].shape;
    result->type = run->rule->variant & POSITIONS ? TYPE_U32 : run->type;
    if (run->rule->variant & BY_COLUMN)
        result->valid_rows = 1;
    else
        result->valid_columns = result->columns = 1;
    return true;
}

/* Folds the line that starts at this element, in order. */
static uint64_t reduce_line(struct run *run, unsigned row, unsigned column)
{
    const struct tile *source = run->source[0];
    enum operation operation = run->rule->operation;
    bool down = run->rule->variant & BY_COLUMN;
    unsigned length = down ? source->shape.valid_rows : source->shape.valid_columns;
    uint64_t total = operation == OP_ADD        ? 0
                     : operation == OP_MULTIPLY ? element_one(run->type)
                                                : tile_get(source, row, column);
    unsigned position = 0;
    for (unsigned i = 0; i < length; i++) {
        uint64_t next = element_apply(&run->numeric, operation, run->type, total,
                                      tile_get(source, down ? i : row, down ? column : i));
        if (next != total)
            position = i;
        total = next;
    }
    return run->rule->variant & POSITIONS ? position : total;
}

bool reduce_lines(struct run *run)
{
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result)
        tile_put(result, row, column, reduce_line(run, row, column));
    return true;
}

/* The filter's first column holds what the bytes above the counted one must be: for U32 from the
 * top byte down, and for U16 the top byte of each row. */
static unsigned filter_row(const struct tile *source, unsigned row, unsigned byte)
{
    return source->shape.type == TYPE_U16 ? row : 3 - byte;
}

bool plan_histogram(struct run *run)
{
    const struct tile *source = run->source[0], *filter = run->source[1];
    unsigned counted = run->header->data.pad;
    bool legal = run->header->data.type == TYPE_U32 && filter->shape.type == TYPE_U8 &&
                 type_in(TYPES(U16) | TYPES(U32), source->shape.type) &&
                 counted < source->element_bytes;
    for (unsigned byte = counted + 1; byte < source->element_bytes; byte++)
        for (unsigned row = 0; row < source->shape.valid_rows; row++) {
            unsigned needed = filter_row(source, row, byte);
            legal = legal && in_valid_region(&filter->shape, needed, 0) &&
                    tile_defined(filter, needed, 0);
        }
    struct shape *result = &run->result[0].shape;
    result->valid_rows = source->shape.valid_rows;
    result->valid_columns = result->columns = BINS;
    return require(run, legal);
}

bool count_bins(struct run *run)
{
    const struct tile *source = run->source[0], *filter = run->source[1];
    unsigned counted = run->header->data.pad;
    for (unsigned row = 0; row < source->shape.valid_rows; row++) {
        uint64_t prefix = 0;
        for (unsigned byte = source->element_bytes - 1; byte > counted; byte--)
            prefix = prefix << 8 | tile_get(filter, filter_row(source, row, byte), 0);
        uint32_t counts[BINS] = {0}, total = 0;
        for (unsigned column = 0; column < source->shape.valid_columns; column++) {
            uint64_t value = tile_get(source, row, column) >> 8 * counted;
            counts[value % BINS] += value / BINS == prefix;
        }
        for (unsigned bin = 0; bin < BINS; bin++) {
            total += counts[bin];
            tile_put(run->result[0].tile, row, bin, total);
        }
    }
    return true;
}
