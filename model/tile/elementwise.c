/* The kernels whose every result element comes from the same place in the sources. */
#include <string.h>

#include "model/tile/run.h"

/* The scalar if the operation has one, else its last source, which may be one row or column. */
static uint64_t last_operand(const struct run *run, unsigned row, unsigned column)
{
    if (run->rule->scalars[0])
        return scalar(run, 0);
    const struct tile *tile = last_source(run);
    return tile_get(tile, tile->shape.valid_rows == 1 ? 0 : row,
                    tile->shape.valid_columns == 1 ? 0 : column);
}

/* Also serves the unary operations, whose last operand is their only one. */
bool combine_elements(struct run *run)
{
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result)
        tile_put(result, row, column,
                 element_apply(&run->numeric, run->rule->operation, result->shape.type,
                               tile_get(run->source[0], row, column),
                               last_operand(run, row, column)));
    return true;
}

/* Alone among arithmetic, the operations on two whole tiles record no flags. */
bool combine_tiles(struct run *run)
{
    combine_elements(run);
    run->numeric.flags = 0;
    return true;
}

/* Integers are added a word at a time, with the carries stopped at the top of each element. The
 * padding of the valid rows is added too, and stays undefined. */
bool add_tiles(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct shape *shape = &result->shape;
    if (data_type_is_float(shape->type))
        return combine_tiles(run);
    size_t elements = tile_place(result, shape->valid_rows, 0);
    size_t words = divide_up(elements * result->element_bytes, sizeof(uint64_t));
    unsigned bits = result->element_bits;
    uint64_t tops = UINT64_MAX / low_bits(UINT64_MAX, bits) << (bits - 1);
    typedef uint64_t __attribute__((may_alias)) word;
    const word *left = run->source[0]->elements, *right = run->source[1]->elements;
    word *restrict sum = result->elements;
    for (size_t i = 0; i < words; i++)
        sum[i] = ((left[i] & ~tops) + (right[i] & ~tops)) ^ ((left[i] ^ right[i]) & tops);
    for (unsigned row = 0; row < shape->valid_rows; row++)
        memset(result->defined + tile_place(result, row, 0), true, shape->valid_columns);
    return true;
}

bool multiply_add(struct run *run)
{
    struct tile *result = run->result[0].tile;
    enum data_type type = result->shape.type;
    FOR_VALID (row, column, result) {
        uint64_t left = tile_get(run->source[0], row, column);
        uint64_t right = tile_get(run->source[1], row, column);
        uint64_t addend = tile_get(run->source[2], row, column);
        tile_put(result, row, column,
                 data_type_is_float(type)
                     ? float_fused_multiply_add(&run->numeric, type, left, right, addend)
                     : left * right + addend);
    }
    return true;
}

bool broadcast_operand(struct run *run)
{
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result)
        tile_put(result, row, column, last_operand(run, row, column));
    return true;
}

bool select_elements(struct run *run)
{
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result)
        tile_put(result, row, column,
                 predicate_get(run->source[0], row, column) ? tile_get(run->source[1], row, column)
                                                            : last_operand(run, row, column));
    return true;
}

bool plan_comparison(struct run *run)
{
    struct shape *result = &run->result[0].shape;
    result->predicate = true;
    result->type = TYPE_U8;
    result->rows = run->source[0]->shape.rows;
    return true;
}

bool compare_elements(struct run *run)
{
    /* By CMode: EQ, NE, LT, GT, LE, GE. */
    static const uint8_t true_orders[] = {
        ORDER_EQUAL,
        ORDER_LESS | ORDER_GREATER | ORDER_UNORDERED,
        ORDER_LESS,
        ORDER_GREATER,
        ORDER_LESS | ORDER_EQUAL,
        ORDER_GREATER | ORDER_EQUAL,
    };
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result) {
        enum float_order order =
            element_order(&run->numeric, run->type, tile_get(run->source[0], row, column),
                          last_operand(run, row, column));
        predicate_put(result, row, column, order & true_orders[run->header->data.compare_mode]);
    }
    return true;
}

bool plan_exp_difference(struct run *run)
{
    return require(run, run->block.type == run->type || run->block.type == TYPE_FP32);
}

/* Widening comes first, and is exact. */
bool exp_difference(struct run *run)
{
    struct tile *result = run->result[0].tile;
    struct numeric_context *numeric = &run->numeric;
    enum data_type type = result->shape.type;
    FOR_VALID (row, column, result) {
        uint64_t left =
            numeric_convert(numeric, type, run->type, tile_get(run->source[0], row, column));
        uint64_t right = numeric_convert(numeric, type, run->type, last_operand(run, row, column));
        tile_put(result, row, column,
                 float_exp(numeric, type, float_subtract(numeric, type, left, right)));
    }
    return true;
}

/* Both sources lie within the block's region, and one of them is all of it. */
bool plan_partial(struct run *run)
{
    const struct shape *block = &run->block;
    bool covered = false;
    for (unsigned i = 0; i < 2; i++) {
        const struct shape *source = &run->source[i]->shape;
        if (!require(run,
                     in_valid_region(block, source->valid_rows - 1, source->valid_columns - 1)))
            return false;
        covered |= has_region(run->source[i], block->valid_rows, block->valid_columns);
    }
    if (!run->header->has_dimension[2])
        run->result[0].shape.columns = run->source[0]->shape.columns;
    return require(run, covered);
}

bool combine_partial(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *left = run->source[0], *right = run->source[1];
    FOR_VALID (row, column, result) {
        bool in_left = in_valid_region(&left->shape, row, column);
        uint64_t value = tile_get(in_left ? left : right, row, column);
        if (in_left && in_valid_region(&right->shape, row, column))
            value = element_apply(&run->numeric, run->rule->operation, run->type, value,
                                  tile_get(right, row, column));
        tile_put(result, row, column, value);
    }
    return true;
}
