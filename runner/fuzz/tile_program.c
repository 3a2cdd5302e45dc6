/* Programs that load tiles, run one operation on them and store its results. */
#include "runner/fuzz/generate.h"
#include "runner/fuzz/tile_recipes.h"

enum { TRIES = 400, MOST_ROWS = 4, MOST_COLUMNS = 9 };

static void draw_shape(struct tile_writer *writer)
{
    struct rng *rng = writer->rng;
    writer->type = random_type(rng);
    writer->second_type = random_type(rng);
    writer->flavour = ONE_OF(rng, FLAVOUR_MIXED, FLAVOUR_MIXED, FLAVOUR_MIXED, FLAVOUR_MODERATE,
                             FLAVOUR_MODERATE, FLAVOUR_SPECIAL);
    writer->rows = 1 + below(rng, MOST_ROWS);
    writer->columns = 1 + below(rng, MOST_COLUMNS);
    writer->physical_columns = power_of_two_from(writer->columns) << one_in(rng, 4);
}

/* The model says what shape each result has. It is stored over other data, so that a store of too
 * much or too little shows. */
static void store_results(struct tile_writer *writer, const struct step_context *now)
{
    for (unsigned hand = writer->first_result, end = writer->hands_used; hand < end; hand++) {
        unsigned number = hand * TILES_IN_A_HAND;
        struct sample_tile old;
        writer->flavour = FLAVOUR_MIXED;
        draw_tile(writer, &old, model_state(now, STATE_TILE_TYPE, number),
                  model_state(now, STATE_TILE_VALID_ROWS, number),
                  model_state(now, STATE_TILE_VALID_COLUMNS, number));
        old.layout = model_state(now, STATE_TILE_LAYOUT, number);
        writer->operands[writer->operand_count++] = hand;
        store_operand(writer, &old, NULL, NULL);
    }
}

static bool try_program(struct oracle *oracle, struct tile_writer *writer, bool to_trap)
{
    draw_shape(writer);
    write_operation(writer);
    if (writer->overflowed || !oracle_run(oracle, &writer->program))
        return false;
    if (!oracle->trapped) {
        store_results(writer, &oracle->context);
        if (writer->overflowed || !oracle_run(oracle, &writer->program))
            return false;
    }
    return oracle->trapped == to_trap;
}

/* TCVT and TLOAD have the most variants, and no block can commit TIMG2COL. */
static const struct tile_operation *random_operation(const struct profile *profile, struct rng *rng)
{
    for (;;) {
        enum tile_operation_id id = below(rng, TILE_OP_COUNT);
        if (one_in(rng, 6))
            id = one_in(rng, 5) ? TILE_OP_TLOAD : TILE_OP_TCVT;
        if (profile->has_operation[id] && id != TILE_OP_TIMG2COL)
            return &tile_operations[id];
    }
}

bool generate_tile_program(struct oracle *oracle, struct rng *rng, bool to_trap)
{
    const struct profile *profile = oracle->profile;
    if (!profile->has_operation[TILE_OP_TLOAD] || !profile->has_operation[TILE_OP_TSTORE])
        return false;
    const struct tile_operation *operation = random_operation(profile, rng);
    bool is_elaborate = one_in(rng, 2);
    for (unsigned tries = 0; tries < TRIES; tries++) {
        struct tile_writer writer = {.rng = rng,
                                     .operation = operation,
                                     .damage = to_trap ? below(rng, DAMAGE_COUNT) : DAMAGE_NONE,
                                     .is_elaborate = is_elaborate && tries < TRIES / 2,
                                     .program.of_tiles = true};
        if (try_program(oracle, &writer, to_trap))
            return true;
    }
    return false;
}
