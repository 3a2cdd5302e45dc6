/* The kernels whose every result element comes from the same place in the sources. */
#include <stdlib.h>

#include "model/tile/run.h"

void map_region(struct run *run, struct array_map map)
{
    struct tile *result = run->result[0].tile;
    map.rows = result->shape.valid_rows;
    map.columns = result->shape.valid_columns;
    map.result = tile_array(result);
    array_map(&run->numeric, &map);
    tile_define(result, 0, 0, map.rows, map.columns);
}

/* The scalar if the operation has one, else its last source, which may be one row or column. */
static struct array last_operand(const struct run *run, union element *room)
{
    if (run->rule->scalars[0])
        return array_repeating(run->source_count ? run->type : run->block.type, room,
                               scalar(run, 0));
    const struct tile *tile = last_source(run);
    struct array array = tile_array(tile);
    array.down *= tile->shape.valid_rows != 1;
    array.across *= tile->shape.valid_columns != 1;
    return array;
}

bool combine_elements(struct run *run)
{
    union element room;
    struct array_map map = {.operation = run->rule->operation};
    unsigned last = operand_count(map.operation) - 1;
    for (unsigned i = 0; i < last; i++)
        map.operands[i] = tile_array(run->source[i]);
    map.operands[last] = last_operand(run, &room);
    map_region(run, map);
    return true;
}

bool combine_tiles(struct run *run)
{
    combine_elements(run);
    if (!records_flags(run, run->numeric.flags))
        run->numeric.flags = 0;
    return true;
}

/* The ASL looks at the encodings of the source, and the contract says not to. */
bool plan_scalar_selection(struct run *run)
{
    return require(run, encodings_valid(run->source[1]) ||
                            reading(run->machine, READING_LEGALITY_BY_CONTRACT));
}

bool select_elements(struct run *run)
{
    const struct tile *mask = run->source[0];
    uint8_t *chosen = predicate_bytes(mask);
    if (!chosen)
        return give_up(run->machine, OUT_OF_TILE_MEMORY);
    predicate_unpack(mask, chosen);
    union element room;
    map_region(run,
               (struct array_map){OP_SELECT,
                                  .operands = {tile_array(run->source[1]), last_operand(run, &room),
                                               array_of(TYPE_U8, chosen, mask->shape.columns, 1)}});
    free(chosen);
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
    const struct shape *shape = &result->shape;
    uint8_t *holds = predicate_bytes(result);
    if (!holds)
        return give_up(run->machine, OUT_OF_TILE_MEMORY);
    union element room;
    array_map(&run->numeric,
              &(struct array_map){run->rule->operation,
                                  true_orders[run->header->data.compare_mode],
                                  shape->valid_rows,
                                  shape->valid_columns,
                                  array_of(TYPE_U8, holds, shape->columns, 1),
                                  {tile_array(run->source[0]), last_operand(run, &room)}});
    predicate_pack(result, holds);
    free(holds);
    return true;
}

bool plan_exp_difference(struct run *run)
{
    return require(run, run->block.type == run->type || run->block.type == TYPE_FP32);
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
    unsigned columns = run->source[0]->shape.columns;
    if (!run->header->has_dimension[2] && columns != block->columns &&
        reading(run->machine, READING_COLUMNS_FROM_SOURCE))
        run->result[0].shape.columns = columns;
    return require(run, covered);
}

/* The source that covers the region stands, but where the other lies over it. */
bool combine_partial(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *left = run->source[0], *right = run->source[1];
    bool left_covers = has_region(left, result->shape.valid_rows, result->shape.valid_columns);
    const struct shape *both = left_covers ? &right->shape : &left->shape;
    tile_paste(result, left_covers ? left : right, 0, 0);
    array_map(&run->numeric,
              &(struct array_map){run->rule->operation, .rows = both->valid_rows,
                                  .columns = both->valid_columns, .result = tile_array(result),
                                  .operands = {tile_array(left), tile_array(right)}});
    return true;
}
