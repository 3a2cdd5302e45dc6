/* TSORT and TMRGSORT. Both are stable, and put NaNs last in either direction. */
#include "model/tile/run.h"

enum { DEFAULT_GROUP = 32, LARGEST_GROUP = 64, MOST_COLUMNS = 32768 };

static bool in_order(struct run *run, uint64_t first, uint64_t second)
{
    enum float_order order = float_compare(&run->numeric, run->type, first, second);
    if (order == ORDER_UNORDERED)
        return float_is_nan(run->type, second);
    return order != (scalar(run, 0) ? ORDER_LESS : ORDER_GREATER);
}

bool plan_sort(struct run *run)
{
    run->result[0].shape = run->result[1].shape = run->source[0]->shape;
    run->result[1].shape.type = TYPE_U32;
    return require(run, run->header->dimension[0] <= LARGEST_GROUP);
}

/* Inserts each element into the sorted part of its group. */
bool sort_groups(struct run *run)
{
    const struct tile *source = run->source[0];
    struct tile *values = run->result[0].tile, *origins = run->result[1].tile;
    if (!require(run, origins->shape.rows == source->shape.rows))
        return false;
    unsigned group = run->header->dimension[0] ? run->header->dimension[0] : DEFAULT_GROUP;
    FOR_VALID (row, column, source) {
        uint64_t value = tile_get(source, row, column);
        in_order(run, value, value); /* a signaling NaN is invalid even in a group of one */
        unsigned place = column;
        for (; place % group && !in_order(run, tile_get(values, row, place - 1), value); place--) {
            tile_put(values, row, place, tile_get(values, row, place - 1));
            tile_put(origins, row, place, tile_get(origins, row, place - 1));
        }
        tile_put(values, row, place, value);
        tile_put(origins, row, place, column % group);
    }
    return true;
}

static bool is_sorted_row(struct run *run, const struct tile *tile)
{
    for (unsigned column = 1; column < tile->shape.valid_columns; column++)
        if (!in_order(run, tile_get(tile, 0, column - 1), tile_get(tile, 0, column)))
            return false;
    return tile->shape.valid_rows == 1;
}

bool plan_merge(struct run *run)
{
    const struct tile *left = run->source[0], *right = run->source[1];
    struct shape *result = &run->result[0].shape;
    result->type = run->type;
    result->valid_columns = left->shape.valid_columns + right->shape.valid_columns;
    while (result->columns < result->valid_columns)
        result->columns *= 2;
    return require(run, result->columns <= MOST_COLUMNS && is_sorted_row(run, left) &&
                            is_sorted_row(run, right));
}

bool merge_rows(struct run *run)
{
    const struct tile *left = run->source[0], *right = run->source[1];
    struct tile *result = run->result[0].tile;
    unsigned next_left = 0, next_right = 0;
    for (unsigned column = 0; column < result->shape.valid_columns; column++) {
        bool from_left =
            next_right == right->shape.valid_columns ||
            (next_left < left->shape.valid_columns &&
             in_order(run, tile_get(left, 0, next_left), tile_get(right, 0, next_right)));
        tile_put(result, 0, column,
                 from_left ? tile_get(left, 0, next_left++) : tile_get(right, 0, next_right++));
    }
    return true;
}
