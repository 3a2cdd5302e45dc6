/* The tiles that a failing case loaded, read out of the memory that it set. */
#include <inttypes.h>
#include <stdlib.h>

#include "isa/bits.h"
#include "runner/cause/analysis.h"
#include "suite/notation.h"

enum { MOST_SOURCES = 4, MOST_ROWS = 16, MOST_COLUMNS = 32 };

static uint64_t byte_set_at(const struct test_case *test, const struct action *end,
                            uint64_t address, bool *is_set)
{
    for (const struct action *at = end; at-- > test->actions;) {
        uint64_t offset = address - at->index;
        if (at->kind == ACTION_SET && is_memory(at->state) &&
            offset < (at->state == STATE_MEM8 ? 1 : 8))
            return at->value >> 8 * offset & 0xff;
    }
    *is_set = false;
    return 0;
}

static const char *element_text(const struct test_case *test, const struct case_walk *walk,
                                uint64_t row, uint64_t column, struct arena *arena)
{
    const struct walked_block *block = &walk->block;
    unsigned bits = data_type_bits(block->type);
    uint64_t address = block->address + row * block->stride + column * bits / 8, value = 0;
    bool is_set = true;
    for (unsigned byte = 0; 8 * byte < bits; byte++)
        value |= byte_set_at(test, walk->action, address + byte, &is_set) << 8 * byte;
    value = value >> column * bits % 8 & low_bits(bits);
    return is_set ? arena_adopt(
                        arena, value_text(STATE_MEM64, block->type, (struct reply){.value = value}))
                  : "?";
}

static struct source_tile source_tile(const struct test_case *test, const struct case_walk *walk,
                                      struct arena *arena)
{
    const struct walked_block *block = &walk->block;
    uint64_t rows = block->rows ? block->rows : 1;
    struct source_tile tile = {
        .label = arena_adopt(arena, format("TLOAD at line %u, %" PRIu64 " x %" PRIu64,
                                           walk->action->line, rows, block->columns)),
        .type = data_type_name(block->type),
        .rows = rows < MOST_ROWS ? rows : MOST_ROWS,
        .columns = block->columns < MOST_COLUMNS ? block->columns : MOST_COLUMNS};
    tile.cells = arena_take(arena, tile.rows * tile.columns * sizeof *tile.cells);
    for (size_t i = 0; i < tile.rows * tile.columns; i++)
        tile.cells[i] = element_text(test, walk, i / tile.columns, i % tile.columns, arena);
    return tile;
}

void add_source_tiles(struct finding *finding, const struct test_case *test, struct arena *arena)
{
    struct source_tile tiles[MOST_SOURCES];
    struct case_walk walk;
    const struct walked_block *block = &walk.block;
    finding->source_count = 0;
    for (begin_walk(&walk, test); finding->source_count < MOST_SOURCES && walk_on(&walk);)
        if (walk_commits(&walk) && block->operation->id == TILE_OP_TLOAD && block->has_address &&
            block->columns && data_type_bits(block->type))
            tiles[finding->source_count++] = source_tile(test, &walk, arena);
    finding->sources = arena_copy(arena, tiles, finding->source_count * sizeof *tiles);
}
