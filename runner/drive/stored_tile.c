#include "runner/drive/stored_tile.h"

#include "runner/select/walk.h"

static bool starts_a_row(const struct walked_block *block, uint64_t address)
{
    uint64_t offset = address - block->address;
    return !offset ||
           (block->stride && offset % block->stride == 0 && offset / block->stride < block->rows);
}

struct stored_tile find_stored_tile(const struct test_case *test, const struct action *check,
                                    uint64_t address)
{
    struct stored_tile tile = {.type = TYPE_NONE};
    struct case_walk walk;
    const struct walked_block *block = &walk.block;
    for (begin_walk(&walk, test); walk_on(&walk) && walk.action != check;)
        if (walk_commits(&walk) && block->operation->id == TILE_OP_TSTORE && block->has_address &&
            starts_a_row(block, address))
            tile = (struct stored_tile){block->type, block->address, block->stride};
    return tile;
}
