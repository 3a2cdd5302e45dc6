/* Chains of tile operations, fed by scalar stores and read by scalar loads. */
#include "program/random/patterns.h"

enum { HANDS = 4, MOST_TILES = 6, ROW_BYTES = 16 };

enum operands { ONE_TILE = 1, TWO_TILES, THREE_TILES, TILE_AND_SCALAR };

/* Those that keep their sources' shape and type, and take any values. */
static const struct {
    enum tile_operation_id id;
    enum operands operands;
    bool takes_floats;
} links[] = {
    {TILE_OP_TADD, TWO_TILES, true},         {TILE_OP_TSUB, TWO_TILES, true},
    {TILE_OP_TMUL, TWO_TILES, true},         {TILE_OP_TMAX, TWO_TILES, true},
    {TILE_OP_TMIN, TWO_TILES, true},         {TILE_OP_TAND, TWO_TILES, false},
    {TILE_OP_TOR, TWO_TILES, false},         {TILE_OP_TXOR, TWO_TILES, false},
    {TILE_OP_TSHL, TWO_TILES, false},        {TILE_OP_TSHR, TWO_TILES, false},
    {TILE_OP_TABS, ONE_TILE, true},          {TILE_OP_TNEG, ONE_TILE, true},
    {TILE_OP_TNOT, ONE_TILE, false},         {TILE_OP_TRELU, ONE_TILE, true},
    {TILE_OP_TFMA, THREE_TILES, true},       {TILE_OP_TADDS, TILE_AND_SCALAR, true},
    {TILE_OP_TSUBS, TILE_AND_SCALAR, true},  {TILE_OP_TMULS, TILE_AND_SCALAR, true},
    {TILE_OP_TMAXS, TILE_AND_SCALAR, true},  {TILE_OP_TMINS, TILE_AND_SCALAR, true},
    {TILE_OP_TXORS, TILE_AND_SCALAR, false}, {TILE_OP_TANDS, TILE_AND_SCALAR, false},
};

static const enum data_type types[] = {TYPE_S32, TYPE_U32,  TYPE_S16,  TYPE_U16, TYPE_S8,
                                       TYPE_U8,  TYPE_FP32, TYPE_FP16, TYPE_BF16};

struct chain {
    enum data_type type;
    unsigned rows, columns;
    unsigned count, hands[MOST_TILES]; /* of the tiles so far, oldest first */
};

bool has_tile_chains(const struct profile *profile)
{
    bool has_type = false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        has_type |= profile->has_type[types[i]];
    return has_type && profile->has_operation[TILE_OP_TLOAD] &&
           profile->has_operation[TILE_OP_TSTORE] && profile->has_form[FORM_B_IOR] &&
           profile->has_form[FORM_B_IOT_DST] && profile->has_form[FORM_B_DIM_LB0];
}

static const char *tile_name(struct writer *w, const struct chain *chain, unsigned tile)
{
    unsigned position = 0;
    for (unsigned later = tile; later < chain->count; later++)
        position += chain->hands[later] == chain->hands[tile];
    return text_of(w, "%c#%u", "TUMN"[chain->hands[tile]], position);
}

static const char *new_tile(struct writer *w, struct chain *chain)
{
    unsigned hand = chain->hands[chain->count++] = below(w->rng, HANDS);
    return text_of(w, "mask=1111, last, ->%c<128B>", "TUMN"[hand]);
}

static void put_shape(struct writer *w, const struct chain *chain)
{
    put(w, "B.DIM zero, %u, ->lb0", chain->columns);
    put(w, "B.DIM zero, %u, ->lb1", chain->rows);
    put(w, "B.DIM zero, %u, ->lb2", chain->columns);
}

static void load_tile(struct writer *w, struct chain *chain)
{
    put(w, "BSTART.TLOAD %s", data_type_name(chain->type));
    put_shape(w, chain);
    put(w, "B.IOT %s", new_tile(w, chain));
    put(w, "B.IOR %s, $q", gpr_name(w->bases[below(w->rng, 2)].selector));
}

static void link_tiles(struct writer *w, struct chain *chain)
{
    size_t link = below(w->rng, COUNT_OF(links));
    enum operands operands = links[link].operands;
    if (!w->scope->profile->has_operation[links[link].id] ||
        (data_type_is_float(chain->type) && !links[link].takes_floats))
        return;
    const char *newest = tile_name(w, chain, chain->count - 1);
    const char *other = tile_name(w, chain, below(w->rng, chain->count));
    put(w, "BSTART.TEPL %s, %s", tile_operations[links[link].id].name, data_type_name(chain->type));
    put_shape(w, chain);
    if (operands == THREE_TILES)
        put(w, "B.IOT %s, %s, mask=1111", other, newest);
    if (operands == TWO_TILES)
        put(w, "B.IOT %s, %s, %s", other, newest, new_tile(w, chain));
    else
        put(w, "B.IOT %s, %s", newest, new_tile(w, chain));
    if (operands == TILE_AND_SCALAR)
        put(w, "B.IOR $p");
}

void write_tile_chain(struct writer *w)
{
    struct chain chain = {.rows = 1 + below(w->rng, 2)};
    do
        chain.type = types[below(w->rng, COUNT_OF(types))];
    while (!w->scope->profile->has_type[chain.type]);
    chain.columns = ROW_BYTES * 8 / data_type_bits(chain.type) >> below(w->rng, 2);
    put(w, "andi $s, 127, ->$p");
    put(w, "swi $c, [%s, %u]", gpr_name(w->bases->selector), 4 * (unsigned)below(w->rng, 2));
    put(w, "addi zero, %d, ->$q", ROW_BYTES);
    for (unsigned count = 1 + below(w->rng, 2); count--;)
        load_tile(w, &chain);
    for (unsigned count = 1 + below(w->rng, MOST_TILES - 2); count--;)
        link_tiles(w, &chain);
    const char *base = gpr_name(w->bases[below(w->rng, 2)].selector);
    put(w, "BSTART.TSTORE %s", data_type_name(chain.type));
    put(w, "B.IOT %s, mask=1111, last", tile_name(w, &chain, chain.count - 1));
    put(w, "B.IOR %s, $q", base);
    end_block(w);
    for (unsigned i = 0; i < WORK_REGISTERS; i++)
        put(w, "ldi [%s, %u], ->%s", base, 8 * i, gpr_name(w->work[i]));
}
