#include "program/small_harness.h"

#include <stdlib.h>

#include "program/loading.h"

/* Upper bounds. The slots must lie within the reach of SWI's offset. */
enum { PREAMBLE_BYTES = 8 * GPR_COUNT, EPILOGUE_BYTES = 160, WORD_BYTES = 24, MOST_WORDS = 960 };

/* What it sets of a register. It could not test that LUI extends a sign. */
enum { SMALL_REGISTER_BITS = INT32_MAX };

static unsigned unwatched_gpr(const struct leg *leg)
{
    unsigned gpr = 1;
    while (gpr < GPR_COUNT && leg->results.gpr_slot[gpr])
        gpr++;
    return gpr;
}

static bool has_room(const struct leg *leg, const struct board *board, uint64_t address,
                     uint64_t size)
{
    return is_free_for_cases(board, address, size) && is_vacant(&leg->start.memory, address, size);
}

const char *make_room_for_small_harness(struct leg *leg, const struct path *path,
                                        const struct board *board)
{
    for (size_t i = 0; i < path->steps.count; i++) {
        const struct path_step *step = &path->steps.items[i];
        if (is_trap(step) || step->next_tpc != step->tpc + instruction_of(step).length)
            return "the small preamble cannot follow a trap or a jump";
    }
    size_t words = 0;
    for (size_t i = 0; i < leg->start.memory.count; i++)
        words += leg->start.memory.items[i].watched;
    uint64_t end = leg->step_count ? path->steps.items[leg->step_count - 1].next_tpc : path->start;
    leg->start.entry = path->start;
    leg->end.landing[ARRIVAL_END] = end;
    bool fits = unwatched_gpr(leg) < GPR_COUNT && words <= MOST_WORDS &&
                has_room(leg, board, path->start - PREAMBLE_BYTES, PREAMBLE_BYTES) &&
                has_room(leg, board, end, EPILOGUE_BYTES + WORD_BYTES * words);
    return fits ? NULL
                : "the small preamble needs a spare GPR, and free RAM just before and after its "
                  "words";
}

static void emit_epilogue(struct code *code, const struct leg *leg, const struct board *board,
                          uint32_t seal)
{
    unsigned slots = unwatched_gpr(leg), value = slots == A0 ? A1 : A0,
             from = slots == A2 ? A3 : A2;
    emit_constant(code, slots, result_address(board));
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        if (leg->results.gpr_slot[gpr])
            emit_store_32(code, gpr, slots, 8 * leg->results.gpr_slot[gpr]);
    for (size_t i = 0; i < leg->start.memory.count; i++) {
        const struct cell *cell = &leg->start.memory.items[i];
        if (!cell->watched)
            continue;
        emit_constant(code, from, cell->address);
        for (unsigned half = 0; half < 8; half += 4) {
            emit_load_32(code, value, from, half);
            emit_store_32(code, value, slots, 8 * cell->slot + half);
        }
    }
    emit_constant(code, value, (int32_t)seal);
    emit_store_32(code, value, slots, 8 * SLOT_SEAL);
    emit_constant(code, value, PTO_FINISH_PASS);
    emit_finish(code, value, from, board->finisher);
}

void add_small_harness(struct program *program, const struct leg *leg, const struct board *board,
                       uint64_t seal)
{
    footprint cells = copy_footprint(&leg->start.memory);
    struct code preamble = {0}, epilogue = {.origin = leg->end.landing[ARRIVAL_END]};
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        emit_constant(&preamble, gpr, leg->start.gpr[gpr] & SMALL_REGISTER_BITS);
    program->entry = preamble.origin = leg->start.entry - preamble.bytes.count;
    emit_epilogue(&epilogue, leg, board, seal);
    move_into_cells(&preamble, &cells);
    move_into_cells(&epilogue, &cells);
    load_cells(program, board, &cells);
    free(cells.items);
}
