#include "adapters/image/instruction_test.h"

#include <stdlib.h>

#include "adapters/image/attempt.h"
#include "program/model_state.h"
#include "program/plain_program.h"
#include "support/interrupt.h"
#include "support/text.h"

enum harness {
    IN_SMALL = 1,
    IN_USUAL = 2,
    IN_BASED = 4,
    IN_HIGH_RAM = 8,
    IN_PC_RELATIVE = 16,
    IN_SELF_CHECK = 32
};

/* Each test needs only those above it. */
static const struct instruction_test {
    enum form_id form;
    unsigned used_in;
    const char *name;
    uint32_t left, right; /* of which an operation makes 0x5555 */
} instruction_tests[] = {
    {FORM_ADDI, IN_SMALL, "LUI, ADDI and SWI", 0, 0},
    {FORM_ADDI, IN_USUAL, "C.BSTART.SYS, LUI, ADDI and SWI", 0, 0},
    {FORM_LWI, IN_SMALL, "LWI", 0, 0},
    {FORM_SLLI, IN_HIGH_RAM, "SLLI", 0, 0},
    {FORM_LDI, IN_BASED, "LDI", 0, 0},
    {FORM_SDI, IN_BASED, "SDI, with its base in a GPR, in T and in U", 0, 0},
    {FORM_LDI, IN_PC_RELATIVE, "HL.LD.PCR", 0, 0},
    {FORM_SDI, IN_PC_RELATIVE, "HL.SD.PCR", 0, 0},
    {FORM_J, IN_USUAL, "J", 0, 0},
    {FORM_JR, IN_USUAL, "JR", 0, 0},
    {FORM_HL_SSRGET, IN_USUAL, "C.BSTART.SYS, HL.SSRSET, FENCE.I, HL.SSRGET and C.BSTOP", 0, 0},
    {FORM_SUB, IN_SELF_CHECK, "SUB", 0x8888, 0x3333},
    {FORM_AND, IN_SELF_CHECK, "AND", 0x7777, 0xdddd},
    {FORM_OR, IN_SELF_CHECK, "OR", 0x1155, 0x4455},
    {FORM_CMP_LTU, IN_SELF_CHECK, "CMP.LTU", 0, 0},
};

/* Hands the value on through memory, with the base in each of its places. */
static void emit_store_test(struct code *code, uint64_t word)
{
    static const unsigned queues[] = {0, PUSH_TO_T, PUSH_TO_U};
    for (size_t i = 0; i < COUNT_OF(queues); i++) {
        address_through(code, queues[i]);
        emit_store(code, A2, word);
        address_through(code, 0);
        emit_load(code, A2, word);
        emit_store(code, A1, word);
    }
    emit_add(code, A1, A2, 0);
}

static void emit_register_jump_test(struct code *code)
{
    size_t target = emit_pooled(code, A3, 0);
    emit_with_source(code, FORM_JR, A3);
    emit_add(code, A2, A1, 0);
    code->constants.items[target] = label(code);
    emit_add(code, A1, A2, 0);
}

/* Before it, A1 is 0x3333 and A2 0x5555. After it, A1 is 0x5555 only if the instruction works. */
static void emit_test(struct code *code, const struct instruction_test *test, uint64_t data)
{
    switch (test->form) {
    case FORM_ADDI:
        emit_add(code, A1, A2, 0);
        break;
    case FORM_LWI:
        emit_constant(code, A3, data - 4);
        emit_load_32(code, A1, A3, 4);
        break;
    case FORM_SLLI:
        emit_constant(code, A2, 5);
        emit_shift_left(code, A2, A2, 12);
        emit_add(code, A1, A2, 0x555);
        break;
    case FORM_LDI:
        emit_load(code, A1, data);
        break;
    case FORM_SDI:
        emit_store_test(code, data + 8);
        break;
    case FORM_J:
        emit_jump(code, here(code) + 2 * (uint64_t)(code->spacing ? code->spacing : 4));
        emit_add(code, A2, A1, 0);
        emit_add(code, A1, A2, 0);
        break;
    case FORM_JR:
        emit_register_jump_test(code);
        break;
    case FORM_HL_SSRGET:
        emit_plain(code, FORM_C_BSTART_SYS);
        emit_set_system(code, A2, SSR_TRAPARG0);
        emit_plain(code, FORM_FENCE_I);
        emit_get_system(code, A1, SSR_TRAPARG0);
        emit_plain(code, FORM_C_BSTOP);
        break;
    case FORM_CMP_LTU:
        emit_operation(code, FORM_CMP_LTU, A3, A1, A2);
        emit_operation(code, FORM_CMP_LTU, A1, A1, A1);
        emit_add(code, A2, A2, 1);
        emit_operation(code, FORM_SUB, A2, A2, A3);
        emit_operation(code, FORM_SUB, A1, A2, A1);
        break;
    default:
        emit_constant(code, A2, test->left);
        emit_constant(code, A3, test->right);
        emit_operation(code, test->form, A1, A2, A3);
    }
}

static void build_test(struct program *program, const struct board *board,
                       const struct instruction_test *test, uint32_t seal)
{
    struct code code = begin_plain_program(program, board);
    emit_constant(&code, A1, PTO_FINISH_FAIL);
    emit_constant(&code, A2, PTO_FINISH_PASS);
    emit_test(&code, test, plain_program_data(board));
    emit_address(&code, A3, program->result_address);
    emit_store_32(&code, A1, A3, 0);
    emit_constant(&code, A2, (int32_t)seal);
    emit_store_32(&code, A2, A3, 4);
    if (!board->style.self_check)
        emit_constant(&code, A1, PTO_FINISH_PASS);
    end_plain_program(program, &code, board);
}

static char *test_instruction(struct launcher *launcher, const struct instruction_test *test)
{
    uint32_t seal = fresh_seal();
    struct program program;
    build_test(&program, launcher->board, test, seal);
    struct launch ran =
        launch(launcher, &program, plain_program_instructions(launcher->board), PTO_FINISH_FAIL);
    program_free(&program);
    uint64_t words = ran.problem ? 0 : ran.result ? take_64(ran.result) : ran.finish;
    const char *flaw = ran.problem                          ? ran.problem
                       : ran.result && words >> 32 != seal  ? "the result is stale or untouched"
                       : (uint32_t)words != PTO_FINISH_PASS ? "the value is wrong"
                                                            : NULL;
    char *text = flaw ? format("the test of %s failed: %s", test->name, flaw)
                 : ran.bad_exit
                     ? format("the test of %s failed: the command %s", test->name, ran.bad_exit)
                     : NULL;
    launch_free(&ran);
    return text;
}

static unsigned harness_of(const struct board *board)
{
    if (board->style.small_preamble)
        return IN_SMALL;
    return IN_USUAL | (board->style.self_check ? IN_SELF_CHECK : 0) |
           (board->pc_relative ? IN_PC_RELATIVE
                               : IN_BASED | (has_low_ram(board) ? 0 : IN_HIGH_RAM));
}

/* Every program needs LDI or SLLI to make an address that is far. */
static bool needs_a_base(const struct instruction_test *test, const struct board *board)
{
    bool is_far = !has_low_ram(board) || board->finisher > INT32_MAX;
    return harness_of(board) & IN_BASED && (is_far || test->used_in & IN_BASED);
}

char *test_instructions(struct launcher *launcher, double startup_limit, bool *is_in_addressing)
{
    double seconds = launcher->seconds, began = seconds_now();
    char *flaw = NULL;
    bool is_first = true;
    launcher->seconds = 0;
    launcher->startup_seconds = startup_limit;
    for (size_t i = 0; !flaw && i < COUNT_OF(instruction_tests); i++) {
        if (!(instruction_tests[i].used_in & harness_of(launcher->board)))
            continue;
        flaw = test_instruction(launcher, &instruction_tests[i]);
        *is_in_addressing = flaw && needs_a_base(&instruction_tests[i], launcher->board);
        if (is_first)
            launcher->startup_seconds = seconds_now() - began;
        launcher->seconds = seconds;
        is_first = false;
    }
    return flaw;
}
