#include "program/harness/doors.h"

#include "program/harness/builder.h"
#include "program/loading.h"
#include "program/self_check.h"

/* There is a door to each arrival, and two more to the handler that begin otherwise. */
enum { DOOR_AFTER_START = ARRIVAL_COUNT, DOOR_AFTER_BINDING };

static uint64_t door_address(const struct board *board, unsigned door)
{
    return board->harness + DOORS +
           (uint64_t)door * (board->spacing ? SPACED_DOOR_BYTES : DOOR_BYTES);
}

uint64_t arrival_address(const struct board *board, const struct leg_end *end, enum arrival arrival)
{
    unsigned handler = end->exit == EXIT_BY_FIRST_START     ? DOOR_AFTER_START
                       : end->exit == EXIT_BY_EMPTY_BINDING ? DOOR_AFTER_BINDING
                                                            : ARRIVAL_HANDLER;
    return door_address(board, arrival == ARRIVAL_HANDLER ? handler : arrival);
}

struct instruction first_instruction(enum block_exit exit)
{
    return exit == EXIT_BY_FIRST_START     ? plain_instruction(FORM_C_BSTART_SYS)
           : exit == EXIT_BY_EMPTY_BINDING ? empty_binding()
                                           : (struct instruction){0};
}

/* The pass is computed from a comparison that holds, so a dead CMP.LTU gives none. */
static void emit_verdict(struct code *code, const struct board *board)
{
    emit_constant(code, A1, board->style.self_check ? PTO_FINISH_FAIL : PTO_FINISH_PASS);
    if (board->style.self_check) {
        emit_load(code, A0, board->harness + FAILURES);
        emit_load(code, A2, board->harness + UNFINISHED);
        emit_operation(code, FORM_OR, A0, A0, A2);
        emit_is_zero(code, A0, A0, A2);
        emit_operation(code, FORM_SUB, A0, ZERO, A0);
        emit_constant(code, A2, PTO_FINISH_FAIL - PTO_FINISH_PASS);
        emit_operation(code, FORM_AND, A0, A0, A2);
        emit_operation(code, FORM_SUB, A1, A1, A0);
    }
    emit_finish(code, A1, A0, board->finisher);
}

/* An arrival may find any block open, so it uses none. Returns its address. */
static uint64_t emit_arrival(struct harness_builder *self, enum arrival arrival, uint64_t dispatch)
{
    struct code *code = &self->code;
    uint64_t start = here(code);
    emit_gap(code);
    address_through(code, PUSH_TO_T);
    for (size_t i = 0; i < harness_gpr_count(self->board); i++)
        emit_store(code, harness_gprs[i], self->board->harness + SAVED_GPRS + 8 * i);
    address_through(code, 0);
    emit_constant(code, A0, arrival);
    emit_jump(code, dispatch);
    return start;
}

static void emit_door(struct code *doors, uint64_t address, enum block_exit exit, uint64_t to)
{
    skip_to(doors, address);
    emit(doors, first_instruction(exit));
    emit(doors, jump_instruction(here(doors), to));
    if (doors->spacing)
        emit_nops(doors, address + SPACED_DOOR_BYTES);
}

void add_common_code(struct harness_builder *self, struct program *program)
{
    const struct board *board = self->board;
    struct code *code = &self->code, doors = code_at(board, board->harness, 0);
    skip_to(&doors, board->harness + UNFINISHED);
    APPEND(doors.bytes) = true;
    skip_to(&doors, board->harness + FILLER);
    emit(&doors, (struct instruction){UINT64_C(0x0bad0bad0bad0bad), 8});
    self->finish = label(code);
    emit_verdict(code, board);
    uint64_t dispatch = label(code);
    emit_store(code, A0, board->harness + ARRIVAL);
    emit_jump_through(code, board->harness + CONTINUATION);
    for (enum arrival arrival = 0; arrival < ARRIVAL_COUNT; arrival++)
        emit_door(&doors, door_address(board, arrival), EXIT_BY_COMMIT,
                  emit_arrival(self, arrival, dispatch));
    uint64_t handler = door_address(board, ARRIVAL_HANDLER);
    emit_door(&doors, door_address(board, DOOR_AFTER_START), EXIT_BY_FIRST_START, handler);
    emit_door(&doors, door_address(board, DOOR_AFTER_BINDING), EXIT_BY_EMPTY_BINDING, handler);
    move_into_program(&doors, program);
}
