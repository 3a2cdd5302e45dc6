#include "program/small_harness.h"

#include <stdlib.h>

#include "program/harness.h"

/* Upper bounds. The slots must lie within the reach of SWI's offset. */
enum { PREAMBLE_BYTES = 8 * GPR_COUNT, EPILOGUE_BYTES = 160, WORD_BYTES = 24, MOST_WORDS = 960 };

static unsigned unwatched_gpr(const struct leg *leg)
{
    uint32_t watched = 1;
    for (size_t i = 0; i < leg->readings.count; i++) {
        const struct request *get = request_of(leg, &leg->readings.items[i]);
        watched |= get->state == STATE_GPR ? 1U << get->index : 0;
    }
    return __builtin_ctz(~watched);
}

static bool is_vacant(const struct leg *leg, const struct board *board, uint64_t address,
                      uint64_t size)
{
    for (uint64_t at = address; at < address + size; at++) {
        const struct cell *cell = find_cell(&leg->memory, at);
        if (cell && (cell->data | cell->code) >> at % 8 & 1)
            return false;
    }
    return is_free_for_cases(board, address, size);
}

const char *make_room_for_small_harness(struct leg *leg, const struct rehearsal *rehearsal,
                                        const struct board *board, uint64_t end)
{
    uint64_t next = leg->start;
    bool is_straight = true;
    for (size_t i = 0; i < rehearsal->steps.count; i++) {
        const struct rehearsed_step *step = &rehearsal->steps.items[i];
        is_straight &= !step->traps && step->tpc == next;
        next += step->instruction.length;
    }
    if (!is_straight || (leg->step_count == rehearsal->steps.count && end != next))
        return "the small preamble cannot follow a trap or a jump";
    size_t words = 0;
    for (size_t i = 0; i < leg->memory.count; i++)
        words += leg->memory.items[i].watched;
    leg->landing[ARRIVAL_END] = end;
    bool fits = unwatched_gpr(leg) < GPR_COUNT && words <= MOST_WORDS &&
                is_vacant(leg, board, leg->start - PREAMBLE_BYTES, PREAMBLE_BYTES) &&
                is_vacant(leg, board, end, EPILOGUE_BYTES + WORD_BYTES * words);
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
        if (leg->gpr_slot[gpr])
            emit_store_32(code, gpr, slots, 8 * leg->gpr_slot[gpr]);
    for (size_t i = 0; i < leg->memory.count; i++) {
        const struct cell *cell = &leg->memory.items[i];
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
    emit_constant(code, value, FINISH_PASS);
    emit_finish(code, value, from, board->finisher);
}

void add_small_harness(struct program *program, const struct leg *leg, const struct board *board,
                       uint64_t seal)
{
    footprint cells = {0};
    for (size_t i = 0; i < leg->memory.count; i++)
        APPEND(cells) = leg->memory.items[i];
    struct code preamble = {0}, epilogue = {.origin = leg->landing[ARRIVAL_END]};
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        emit_constant(&preamble, gpr, leg->gpr[gpr]);
    program->entry = preamble.origin = leg->start - preamble.bytes.count;
    emit_epilogue(&epilogue, leg, board, seal);
    move_into_cells(&preamble, &cells);
    move_into_cells(&epilogue, &cells);
    load_cells(program, board, &cells);
    free(cells.items);
}
