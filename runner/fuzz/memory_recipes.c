/* The recipes of the TLSU operations. */
#include "runner/fuzz/tile_recipes.h"
#include "suite/fields.h"

enum { TABLE_ELEMENTS = 40 };

/* Gives the block its base, and draws distinct offsets into a table of the writer's type. */
static void draw_lanes(struct tile_writer *writer, struct sample_block *block,
                       struct sample_tile *offsets, struct sample_tile *addressed)
{
    struct sample_tile table;
    unsigned bytes = data_type_bits(writer->type) / 8, places[TABLE_ELEMENTS] = {0};
    draw_tile(writer, &table, writer->type, 1, TABLE_ELEMENTS);
    draw_tile(writer, addressed, writer->type, writer->rows, writer->columns);
    draw_tile(writer, offsets, ONE_OF(writer->rng, TYPE_S32, TYPE_U32, TYPE_S64, TYPE_U64),
              writer->rows, writer->columns);
    place_tile(writer, &table, block->scalars);
    unsigned origin = data_type_is_signed_integer(offsets->type) ? TABLE_ELEMENTS / 2 : 0;
    block->scalars[0].bits += origin * bytes;
    block->scalar_count = 1;
    for (unsigned i = 0; i < TABLE_ELEMENTS; i++) {
        unsigned other = below(writer->rng, i + 1);
        places[i] = places[other];
        places[other] = i;
    }
    for (unsigned i = 0; i < writer->rows * writer->columns; i++) {
        uint64_t place = places[i % TABLE_ELEMENTS];
        offsets->data[i] = (place - origin) * bytes & low_bits(data_type_bits(offsets->type));
        if (one_in(writer->rng, 2))
            addressed->data[i] = table.data[place];
    }
}

void index_memory(struct tile_writer *writer, struct sample_block *block)
{
    struct sample_tile offsets, addressed;
    bool scatters = OPERATION_IS(writer, TILE_OP_MSCATTER, TILE_OP_MSCATTER_MASK);
    draw_lanes(writer, block, &offsets, &addressed);
    load_local(writer, &offsets);
    unsigned predicate = OPERATION_IS(writer, TILE_OP_MGATHER_MASK, TILE_OP_MSCATTER_MASK)
                             ? write_comparison(writer, offsets.type, offsets.data[0])
                             : 0;
    writer->operand_count = 0;
    load_usual(writer, scatters);
    add_operand(writer, 0);
    if (OPERATION_IS(writer, TILE_OP_MGATHER_CAS)) {
        load_local(writer, &addressed);
        load_usual(writer, 1);
    }
    if (predicate)
        add_operand(writer, predicate);
    block->has_attributes = predicate && !scatters;
    block->attributes.pad = below(writer->rng, PAD_VALUES);
    if (scatters)
        block->results[0] = 0;
}

void prefetch_memory(struct tile_writer *writer, struct sample_block *block)
{
    struct sample_tile region;
    draw_tile(writer, &region, writer->type, writer->rows, writer->columns);
    place_tile(writer, &region, block->scalars);
    block->scalars[1].bits = writer->columns;
    block->scalar_count = 2;
    block->results[0] = 0;
}

/* The model keeps one copy of a tile for all PEs, so the peer is PE0. */
void move_from_peer(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    drop_dimensions(block);
    add_block_scalar(block, 0);
}

void move_within_core(struct tile_writer *writer, struct sample_block *block)
{
    struct sample_tile tile;
    draw_tile(writer, &tile, writer->type, writer->rows, writer->columns);
    if (writer->is_elaborate)
        tile.capacity = block->results[0] *= 4;
    load_local(writer, &tile);
    if (!writer->is_elaborate)
        return;
    write_block(writer, &(struct sample_block){.start = "BSTART.TMOV.L2S.PUBLISH",
                                               .type = tile.type,
                                               .shared_result = tile.capacity});
    block->start = "BSTART.TMOV.S2L.BROADCAST";
}

/* The store of a Local tile is the one that ends every program. */
void load_and_store(struct tile_writer *writer)
{
    struct sample_tile tile;
    draw_tile(writer, &tile, writer->type, writer->rows, writer->columns);
    if (writer->is_elaborate && one_in(writer->rng, 2)) {
        const char *mask = (const char *[]){"1000", "1100", "1111"}[below(writer->rng, 3)];
        load_into_shared(writer, &tile, mask);
        draw_tile(writer, &tile, writer->type, writer->rows, writer->columns);
        store_operand(writer, &tile, strchr(mask, '0') ? "BSTART.TSTORE.SPART" : NULL, mask);
        return;
    }
    if (writer->is_elaborate)
        make_cube(&tile, LAYOUT_CUBE_M16 + below(writer->rng, 3));
    load_local(writer, &tile);
    writer->operand_count = writer->first_result = 0;
}
