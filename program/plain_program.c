#include "program/plain_program.h"

#include <stdlib.h>

#include "program/loading.h"

/* Into the harness. */
enum { DATA = 0x180, SPACED_CODE = RESULT_OFFSET + 0x40 };

enum { MOST_INSTRUCTIONS = 128 };

uint64_t plain_program_instructions(const struct board *board)
{
    return MOST_INSTRUCTIONS * stretch(board);
}

uint64_t plain_program_data(const struct board *board)
{
    return board->harness + DATA;
}

/* It starts at the entry point itself if it can, so as not to need a jump. */
struct code begin_plain_program(struct program *program, const struct board *board)
{
    bool needs_jump = board->spacing || board->harness - board->entry >= UINT64_C(2) * ENTRY_BYTES;
    struct code code =
        board->spacing
            ? code_at(board, board->harness + SPACED_CODE, board->harness + HARNESS_BYTES)
            : code_at(board, needs_jump ? board->harness : board->entry, result_address(board));
    footprint cells = {0};
    begin_program(program, board, 1);
    if (needs_jump)
        place_entry(&cells, board, code.origin);
    else if (!board->style.small_preamble)
        emit_plain(&code, FORM_C_BSTART_SYS);
    place_data(&cells, plain_program_data(board), 8, PTO_FINISH_PASS);
    place_data(&cells, plain_program_data(board) + 8, 8, PTO_FINISH_FAIL);
    load_cells(program, board, &cells);
    free(cells.items);
    return code;
}

void end_plain_program(struct program *program, struct code *code, const struct board *board)
{
    emit_finish(code, A1, A3, board->finisher);
    move_into_program(code, program);
}
