#include "program/made_case.h"

#include <stdlib.h>

#include "program/code.h"
#include "program/model_state.h"
#include "program/sharing.h"

enum { DATA = 0x100, CODE = 0x1000, HANDLER = 0x2000, STAGE = 0x100 };

static void add(struct made_case *made, struct action action)
{
    static const struct vector vector = {.info = {.id = "self-test"}};
    APPEND(made->actions) = action;
    made->test.actions = made->actions.items;
    made->test.action_count = made->actions.count;
    made->test.vector = &vector;
}

static void add_state(struct made_case *made, enum action_kind kind, enum state state,
                      uint64_t index, uint64_t value)
{
    add(made, (struct action){.kind = kind,
                              .state = state,
                              .index = index,
                              .value = value,
                              .type = TYPE_NONE,
                              .starts_step = true});
}

/* It is not asked whether a trap changes anything. */
static void add_exec(struct made_case *made, struct instruction instruction, enum fault fault)
{
    add(made, (struct action){.kind = ACTION_EXEC,
                              .index = instruction.length,
                              .value = instruction.word,
                              .fault = fault,
                              .effects = true,
                              .starts_step = true});
}

void make_sum(struct made_case *made, const struct board *board, unsigned addend, uint64_t error)
{
    const uint64_t pattern = 0x8123456789abcdef;
    add_state(made, ACTION_SET, STATE_GPR, A0, pattern);
    add_state(made, ACTION_SET, STATE_MEM64, board->ram_base + DATA, ~pattern + addend);
    add_exec(made, ENCODE(FORM_ADDI, {FIELD_RegDst, A1}, {FIELD_uimm12, addend}), FAULT_NONE);
    add_state(made, ACTION_EXPECT, STATE_GPR, A0, pattern ^ error);
    add_state(made, ACTION_EXPECT, STATE_GPR, A1, addend);
    add_state(made, ACTION_EXPECT, STATE_MEM64, board->ram_base + DATA, ~pattern + addend);
}

/* Of each length that the preamble makes in its own way. */
static uint64_t varied_value(unsigned number, unsigned place)
{
    static const uint64_t masks[] = {0, 0xfff, 0x7ffff000, INT32_MAX, UINT64_MAX};
    uint64_t bits = (number * UINT64_C(64) + place + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return bits & masks[(bits >> 40) % COUNT_OF(masks)];
}

void make_copy(struct made_case *made, const struct board *board, unsigned number)
{
    add_state(made, ACTION_SET, STATE_TPC, 0, board->ram_base + CODE + UINT64_C(4) * (number % 8));
    for (int pass = 0; pass < 2; pass++) {
        enum action_kind kind = pass ? ACTION_EXPECT : ACTION_SET;
        for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
            add_state(made, kind, STATE_GPR, gpr,
                      pass && gpr == A1 ? number : varied_value(number, gpr));
        for (unsigned word = 0; word <= number % 4; word++)
            add_state(made, kind, STATE_MEM64, board->ram_base + DATA + UINT64_C(8) * word,
                      varied_value(number, GPR_COUNT + word));
        if (!pass)
            add_exec(made, ENCODE(FORM_ADDI, {FIELD_RegDst, A1}, {FIELD_uimm12, number}),
                     FAULT_NONE);
    }
}

void make_trap(struct made_case *made, enum form_id form, enum fault fault)
{
    add_exec(made, plain_instruction(form), fault);
}

void make_empty_read(struct made_case *made, unsigned newest)
{
    add_exec(made, ENCODE(FORM_ADDI, {FIELD_RegDst, newest == NEWEST_OF_T ? PUSH_TO_U : PUSH_TO_T}),
             FAULT_NONE);
    add_exec(made, ENCODE(FORM_ADDI, {FIELD_SrcL, newest}), FAULT_ILLEGAL_INSTRUCTION);
}

static void add_trap_and_handler(struct made_case *made, struct instruction instruction,
                                 enum fault fault)
{
    add_exec(made, instruction, fault);
    add_exec(made, ENCODE(FORM_ADDI, {FIELD_RegDst, A2}, {FIELD_SrcL, A2}, {FIELD_uimm12, STAGE}),
             FAULT_NONE);
    add_exec(made, ENCODE(FORM_JR, {FIELD_SrcL, A2}), FAULT_NONE);
}

/* The handler goes to a new stage each time. In the first, C.BSTOP traps if no block is open, and
 * otherwise the next one does. So both kinds of core come to the end, which asks which it was. */
static void probe_handler(struct made_case *made, const struct board *board, bool finds_block)
{
    uint64_t handler = board->ram_base + HANDLER;
    struct instruction start = plain_instruction(FORM_C_BSTART_SYS);
    struct instruction stop = plain_instruction(FORM_C_BSTOP);
    add_state(made, ACTION_SET, STATE_GPR, A0, handler);
    add_state(made, ACTION_SET, STATE_GPR, A1, 1);
    add_state(made, ACTION_SET, STATE_GPR, A2, handler);
    add_state(made, ACTION_SET, STATE_MEM64, handler + STAGE, 0); /* C.BSTOP, on either path */
    add_exec(made, start, FAULT_NONE);
    add_exec(made, ENCODE(FORM_HL_SSRSET, {FIELD_SrcL, A0}, {FIELD_SSR_ID, SSR_EVBASE}),
             FAULT_NONE);
    add_trap_and_handler(made, ENCODE(FORM_JR, {FIELD_SrcL, A1}), FAULT_INSTRUCTION_PC);
    if (finds_block)
        add_exec(made, stop, FAULT_NONE);
    add_trap_and_handler(made, stop, FAULT_BUNDLE_CONTROL);
    add_exec(made, start, FAULT_NONE);
    add_exec(made, ENCODE(FORM_HL_SSRGET, {FIELD_RegDst, A3}, {FIELD_SSR_ID, SSR_TRAPARG0}),
             FAULT_NONE);
    for (size_t i = 0; i < made->actions.count; i++)
        made->actions.items[i].in_program = true;
    add_state(made, ACTION_EXPECT, STATE_GPR, A3,
              handler + STAGE + (finds_block ? stop.length : 0));
}

static void add_transfer(struct made_case *made, struct tile_transfer transfer)
{
    for (size_t i = 0; i < TILE_TRANSFER_LENGTH; i++)
        add_exec(made, transfer.steps[i], FAULT_NONE);
}

/* Fills hands with tiles of one value, and then stores a last one of another from the first hand.
 */
static void probe_tiles(struct made_case *made, const struct board *board, unsigned hands,
                        unsigned tiles, unsigned size_code)
{
    uint64_t data = board->ram_base + DATA;
    for (unsigned i = 0; i <= A2 - A0; i++) {
        add_state(made, ACTION_SET, STATE_GPR, A0 + i, data + UINT64_C(8) * i);
        add_state(made, ACTION_SET, STATE_MEM8, data + UINT64_C(8) * i, i + 1);
    }
    for (unsigned hand = 0; hand < hands; hand++)
        for (unsigned i = 1; i <= tiles; i++)
            add_transfer(made, tile_load(board->filler_type, i < tiles ? A0 : A1, hand, size_code));
    add_transfer(made, tile_store(board->filler_type, A2, 0));
    add_state(made, ACTION_EXPECT, STATE_MEM8, data + UINT64_C(8) * (A2 - A0), A1 - A0 + 1);
}

void make_probe(struct made_case *made, const struct board *board, enum reading reading)
{
    made->test.readings = readings_plus((struct readings){0}, reading);
    add_state(made, ACTION_SET, STATE_TPC, 0, board->ram_base + CODE);
    if (reading_info(reading).erratum == ERRATUM_HANDLER_BLOCK)
        probe_handler(made, board, reading == READING_TRAP_KEEPS_BLOCK);
    else if (reading == READING_TILE_FILE_HOLDS_ALL)
        probe_tiles(made, board, HAND_COUNT, HAND_TILES, LARGEST_TILE);
    else if (reading == READING_FULL_HAND_FREES_OLDEST)
        probe_tiles(made, board, HAND_COUNT, HAND_TILES + 1, SMALLEST_TILE);
    else
        probe_tiles(made, board, 1, 2, SMALLEST_TILE);
}

void made_case_free(struct made_case *made)
{
    free(made->actions.items);
}
