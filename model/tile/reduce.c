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

/* Inlined, so that each width gets a loop of its own. */
static inline __attribute__((always_inline)) unsigned find_element(const char *line, unsigned bytes,
                                                                   size_t step, uint64_t wanted)
{
    unsigned position = 0;
    while (element_load(line + position * step * bytes, bytes) != wanted)
        position++;
    return position;
}

/* An extreme that is not a NaN is one of the line's elements. */
static unsigned first_position(struct array line, uint64_t extreme)
{
    return line.bytes == 1   ? find_element(line.elements, 1, line.down, extreme)
           : line.bytes == 2 ? find_element(line.elements, 2, line.down, extreme)
                             : find_element(line.elements, 4, line.down, extreme);
}

/* The lines are seen as columns. An extreme waits in the place that its position then takes. */
bool reduce_lines(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct shape *shape = &run->source[0]->shape;
    bool down = run->rule->variant & BY_COLUMN, positions = run->rule->variant & POSITIONS;
    unsigned lines = down ? shape->valid_columns : shape->valid_rows;
    struct array source = tile_array(run->source[0]), totals = tile_array(result);
    if (!down)
        source = array_transposed(source);
    array_reduce(&run->numeric, run->rule->operation, source,
                 down ? shape->valid_rows : shape->valid_columns, lines, totals);
    bool ranks = run->rule->operation == OP_MAXIMUM || run->rule->operation == OP_MINIMUM;
    uint64_t nan = data_type_is_float(run->type) ? float_format(run->type)->canonical_nan : 0;
    for (unsigned line = 0; ranks && line < lines; line++) {
        uint64_t extreme = array_get(&totals, 0, line);
        bool only_nans = nan && extreme == nan; /* where the ASL and the profile differ */
        run->open |= only_nans ? PTO_OPEN_NUMERIC : 0;
        if (positions)
            element_store(array_at(&totals, 0, line), totals.bytes,
                          only_nans ? 0 : first_position(array_from(source, 0, line), extreme));
    }
    tile_define(result, 0, 0, result->shape.valid_rows, result->shape.valid_columns);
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
