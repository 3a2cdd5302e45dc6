#include "adapters/image/preamble_trial.h"

#include <stdlib.h>

#include "program/harness.h"
#include "suite/mismatch.h"
#include "support/interrupt.h"

enum harness { IN_SMALL = 1, IN_USUAL = 2, IN_SELF_CHECK = 4 };

/* Each test needs only those above it. */
static const struct instruction_test {
    enum form_id form;
    unsigned used_in;
    const char *name;
    uint32_t left, right; /* of which an operation makes 0x5555 */
} instruction_tests[] = {
    {FORM_ADDI, IN_SMALL | IN_USUAL, "LUI, ADDI and SWI", 0, 0},
    {FORM_LWI, IN_SMALL, "LWI", 0, 0},
    {FORM_HL_LD_PCR, IN_USUAL, "HL.LD.PCR", 0, 0},
    {FORM_HL_SD_PCR, IN_USUAL, "HL.SD.PCR", 0, 0},
    {FORM_J, IN_USUAL, "J", 0, 0},
    {FORM_JR, IN_USUAL, "JR", 0, 0},
    {FORM_HL_SSRGET, IN_USUAL, "C.BSTART.SYS, HL.SSRSET, FENCE.I, HL.SSRGET and C.BSTOP", 0, 0},
    {FORM_SUB, IN_SELF_CHECK, "SUB", 0x8888, 0x3333},
    {FORM_AND, IN_SELF_CHECK, "AND", 0x7777, 0xdddd},
    {FORM_OR, IN_SELF_CHECK, "OR", 0x1155, 0x4455},
    {FORM_CMP_LTU, IN_SELF_CHECK, "CMP.LTU", 0, 0},
};

enum { SCRATCH = 0x100 }; /* into the harness: a word that holds 0x5555, and one that does not */

/* Before it, A1 is 0x3333 and A2 0x5555. After it, A1 is 0x5555 only if the instruction works. */
static void emit_test(struct code *code, const struct instruction_test *test, uint64_t scratch)
{
    switch (test->form) {
    case FORM_ADDI:
        emit_add(code, A1, A2, 0);
        break;
    case FORM_LWI:
        emit_constant(code, A3, scratch - 4);
        emit_load_32(code, A1, A3, 4);
        break;
    case FORM_HL_LD_PCR:
        emit_load(code, A1, scratch);
        break;
    case FORM_HL_SD_PCR:
        emit_store(code, A2, scratch + 8);
        emit_load(code, A1, scratch + 8);
        break;
    case FORM_J:
        emit_jump(code, here(code) + 8);
        emit_add(code, A2, A1, 0);
        emit_add(code, A1, A2, 0);
        break;
    case FORM_JR:
        emit_pooled(code, A3, here(code) + 14);
        emit_jump_to_register(code, A3);
        emit_add(code, A2, A1, 0);
        emit_add(code, A1, A2, 0);
        break;
    case FORM_HL_SSRGET:
        emit_plain(code, FORM_C_BSTART_SYS);
        emit_set_system(code, A2, SYSREG_TRAPARG0);
        emit_plain(code, FORM_FENCE_I);
        emit_get_system(code, A1, SYSREG_TRAPARG0);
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
    /* It starts at the entry point itself if it can, so as not to need a jump. */
    bool needs_jump = board->harness - board->entry >= UINT64_C(2) * ENTRY_BYTES;
    struct code code = {.origin = needs_jump ? board->harness : board->entry,
                        .pool_end = result_address(board)};
    footprint cells = {0};
    begin_program(program, board, 1);
    if (needs_jump)
        place_entry(&cells, board, code.origin);
    place_data(&cells, board->harness + SCRATCH, 8, FINISH_PASS);
    place_data(&cells, board->harness + SCRATCH + 8, 8, FINISH_FAIL);
    load_cells(program, board, &cells);
    free(cells.items);

    emit_constant(&code, A1, FINISH_FAIL);
    emit_constant(&code, A2, FINISH_PASS);
    emit_test(&code, test, board->harness + SCRATCH);
    emit_constant(&code, A3, program->result_address);
    emit_store_32(&code, A1, A3, 0);
    emit_constant(&code, A2, (int32_t)seal);
    emit_store_32(&code, A2, A3, 4);
    if (!board->style.self_check)
        emit_constant(&code, A1, FINISH_PASS);
    emit_finish(&code, A1, A3, board->finisher);
    move_into_program(&code, program);
}

/* These return what went wrong, or NULL. */

static char *test_instruction(struct launcher *launcher, const struct instruction_test *test)
{
    uint32_t seal = fresh_seal();
    struct program program;
    build_test(&program, launcher->board, test, seal);
    struct launch ran = launch(launcher, &program);
    program_free(&program);
    uint64_t words = ran.problem ? 0 : ran.result ? take_64(ran.result) : ran.finish;
    const char *flaw = ran.problem                         ? ran.problem
                       : ran.result && words >> 32 != seal ? "the result is stale or untouched"
                       : (uint32_t)words != FINISH_PASS    ? "the value is wrong"
                                                           : NULL;
    char *text = flaw ? format("the test of %s failed: %s", test->name, flaw) : NULL;
    launch_free(&ran);
    return text;
}

struct made_case {
    struct action actions[10];
    struct test_case test;
};

static void add(struct made_case *made, struct action action)
{
    static const struct vector vector = {.info = {.id = "preamble"}};
    made->actions[made->test.action_count++] = action;
    made->test.actions = made->actions;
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

static void add_exec(struct made_case *made, struct instruction instruction, enum fault fault)
{
    add(made, (struct action){.kind = ACTION_EXEC,
                              .index = instruction.length,
                              .value = instruction.word,
                              .fault = fault,
                              .starts_step = true});
}

/* Steps an ADDI, and expects a register that it leaves alone with the bits of `error` flipped. */
static void make_sum(struct made_case *made, const struct board *board, unsigned addend,
                     uint64_t error)
{
    const uint64_t pattern = 0x8123456789abcdef;
    struct instruction addi = plain_instruction(FORM_ADDI);
    addi = with_field(addi, FORM_ADDI, FIELD_RegDst, A1);
    addi = with_field(addi, FORM_ADDI, FIELD_uimm12, addend);
    add_state(made, ACTION_SET, STATE_GPR, A0, pattern);
    add_state(made, ACTION_SET, STATE_MEM64, board->ram_base + 0x100, ~pattern + addend);
    add_exec(made, addi, FAULT_NONE);
    add_state(made, ACTION_EXPECT, STATE_GPR, A0, pattern ^ error);
    add_state(made, ACTION_EXPECT, STATE_GPR, A1, addend);
    add_state(made, ACTION_EXPECT, STATE_MEM64, board->ram_base + 0x100, ~pattern + addend);
}

static char *test_cases(struct image_runner *runner, const struct made_case *made, size_t count,
                        enum status wanted, const char *subject)
{
    struct exchange *exchanges = allocate(count, sizeof *exchanges);
    struct arena arena = {0};
    char *text = NULL;
    for (size_t i = 0; i < count; i++)
        plan_case(&made[i].test, &exchanges[i]);
    run_as_images(runner, exchanges, count);
    for (size_t i = 0; i < count; i++) {
        struct verdict verdict = judge(&exchanges[i]);
        if (!text && verdict.status != wanted)
            text = format("the test of %s failed: %s", subject,
                          verdict.cause ? describe_mismatch(&exchanges[i], verdict, &arena).message
                                        : "it was reported as right");
        exchange_free(&exchanges[i]);
    }
    arena_free(&arena);
    free(exchanges);
    return text;
}

/* Either trap will do, so that a fault in one of them is left for its own cases to show. */
static char *test_handler(struct image_runner *runner)
{
    struct made_case traps[2] = {0};
    add_exec(&traps[0], plain_instruction(FORM_C_BSTOP), FAULT_BUNDLE_CONTROL);
    add_exec(&traps[1], plain_instruction(FORM_XB), FAULT_ILLEGAL_INSTRUCTION);
    char *flaw = NULL;
    for (size_t i = 0; i < COUNT_OF(traps) && (!i || flaw); i++) {
        free(flaw);
        flaw = test_cases(runner, &traps[i], 1, STATUS_PASS, "the trap handler");
    }
    return flaw;
}

static void test_harness(struct image_runner *runner, struct preamble_findings *findings)
{
    const struct board *board = runner->launcher.board;
    struct board unshared = *board;
    struct made_case sums[3] = {0};
    unshared.style.most_legs = 1;
    make_sum(&sums[0], board, 1, 0);
    make_sum(&sums[1], board, 2, 0);
    make_sum(&sums[2], board, 1, UINT64_C(1) << 63);
    findings->broken = test_cases(runner, sums, 1, STATUS_PASS, "setting and reading state");
    if (!findings->broken)
        findings->broken = test_cases(runner, &sums[2], 1, STATUS_FAIL, "a wrong value");
    if (findings->broken)
        return;
    if (board->style.most_legs > 1)
        findings->no_sharing = test_cases(runner, sums, 2, STATUS_PASS, "rewriting code");
    runner->launcher.board = findings->no_sharing ? &unshared : board;
    findings->no_traps = test_handler(runner);
    runner->launcher.board = board;
}

void test_preamble(struct image_runner *runner, const struct process_limits *limits,
                   struct preamble_findings *findings)
{
    struct launcher *launcher = &runner->launcher;
    struct image_style style = launcher->board->style;
    unsigned used =
        style.small_preamble ? IN_SMALL : IN_USUAL | (style.self_check ? IN_SELF_CHECK : 0);
    double began = seconds_now();
    launcher->seconds = limits->startup_seconds;
    for (size_t i = 0; i < COUNT_OF(instruction_tests) && !findings->broken; i++) {
        if (instruction_tests[i].used_in & used)
            findings->broken = test_instruction(launcher, &instruction_tests[i]);
        if (!i)
            findings->startup = seconds_now() - began;
        launcher->seconds = findings->startup + limits->case_seconds;
    }
    if (!findings->broken && !style.small_preamble)
        test_harness(runner, findings);
    if (findings->broken)
        findings->log = log_text(&launcher->log);
}

void findings_free(struct preamble_findings *findings)
{
    free(findings->broken);
    free(findings->no_traps);
    free(findings->no_sharing);
    free(findings->log);
}
