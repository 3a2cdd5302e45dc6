#include "program/loading.h"

#include <string.h>

enum { UNTOUCHED_BYTE = 0xee };

struct code code_at(const struct board *board, uint64_t origin, uint64_t pool_end)
{
    return (struct code){.origin = origin,
                         .pool_end = pool_end,
                         .pc_relative = board->pc_relative,
                         .spacing = board->spacing};
}

void begin_program(struct program *program, const struct board *board, size_t slots)
{
    *program = (struct program){.entry = board->entry,
                                .finisher = board->finisher,
                                .result_address = result_address(board),
                                .result_size = 8 * slots};
    memset(program_add_segment(program, program->result_address, program->result_size),
           UNTOUCHED_BYTE, program->result_size);
}

void load_cells(struct program *program, const struct board *board, const footprint *cells)
{
    uint8_t *page = program_add_segment(program, board->ram_base, DATA_PAGE_BYTES);
    for (size_t first = 0, count; first < cells->count; first += count) {
        const struct cell *run = &cells->items[first];
        uint64_t offset = run->address - board->ram_base;
        for (count = 1; offset >= DATA_PAGE_BYTES && first + count < cells->count &&
                        run[count].address == run->address + 8 * count &&
                        run[count].address != board->ram_base;)
            count++;
        uint8_t *bytes = offset < DATA_PAGE_BYTES
                             ? page + offset
                             : program_add_segment(program, run->address, 8 * count);
        for (size_t i = 0; i < count; i++)
            put_64(bytes + 8 * i, run[i].value);
    }
}

void place_entry(footprint *cells, const struct board *board, uint64_t to)
{
    struct code code = code_at(board, board->entry, board->entry / 8 * 8 + ENTRY_BYTES);
    code.spacing = 0;                     /* there is no room */
    emit_plain(&code, FORM_C_BSTART_SYS); /* some loaders refuse an entry that starts no block */
    if (to - here(&code) + JUMP_REACH <= UINT64_C(2) * JUMP_REACH) {
        emit_jump(&code, to);
    } else {
        emit_address(&code, A0, to);
        emit_with_source(&code, FORM_JR, A0);
    }
    move_into_cells(&code, cells);
}
