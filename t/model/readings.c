/* Each reading of the scalar, block and trap errata does what isa/errata.def says of it. */
#include "isa/errata.h"
#include "isa/system_register.h"
#include "t/model/machine.h"

#define STD "C.BSTART.STD FALL;"
#define SYS "C.BSTART.SYS FALL;"
#define BRANCH "C.BSTART DIRECT, 0x40;"
#define TADD "BSTART.VEC TADD, S32;"
#define BIND "B.IOT T#1, mask=1111;"
#define MISALIGNED "ldi.u [a0, 1], ->a3;"
#define RESUME SYS "acre 0;"
/* Ring 2 asks ring 0 for a service, and the handler returns to the block that has closed. */
#define AFTER_REQUEST SYS "c.movi 2, ->t; ssrset t#1, 0x20; acrc 0;" RESUME
#define ATOMIC STD "B.CATR {atomic}; sdi a1, [a0, 0]; addi a1, 1, ->a1; c.movi 1, ->t;"

/* Every program starts with sp and a0 at DATA, 5 in a1, and a handler. Memory ends at DATA + 8. */
static const struct example {
    const char *program;
    enum state state; /* that is read at the end */
    uint64_t index;
    struct side {
        enum reading reading;
        uint64_t value;
    } sides[2];
    const char *others; /* readings beside the defaults */
} examples[] = {
#define SIDES(one, its, other, theirs) .sides = {{READING_##one, its}, {READING_##other, theirs}}
#define TRAP(one, its, other, theirs)                                                              \
    STATE_TRAP_CLASS, 0, SIDES(one, FAULT_##its, other, FAULT_##theirs)
    {TADD "B.IOR a0; B.DATR {NORM, FP32, Zero, EQ, RNE, 0, 0}",
     TRAP(LATE_DATR_ACCEPTED, NONE, LATE_DATR_REFUSED, BUNDLE_CONTROL)},

    {BRANCH STD, STATE_TPC, 0,
     SIDES(START_TAKES_BRANCH, CODE + 0x40, START_DROPS_BRANCH, CODE + 4)},
    {BRANCH TADD, STATE_BLOCK_ACTIVE, 0, SIDES(START_TAKES_BRANCH, 0, START_DROPS_BRANCH, 1)},
    {BRANCH "B.HINT TRACE.begin", STATE_TPC, 0,
     SIDES(START_TAKES_BRANCH, CODE + 0x40, START_DROPS_BRANCH, CODE + 6)},
    {BRANCH "BSTART.CALL 0x80, 4, ->ra", STATE_GPR, RA,
     SIDES(START_TAKES_BRANCH, 0, START_DROPS_BRANCH, CODE + 6)},

    {BRANCH MISALIGNED, STATE_BLOCK_ACTIVE, 0, SIDES(TRAP_SUSPENDS_BLOCK, 0, TRAP_KEEPS_BLOCK, 1)},
    {BRANCH MISALIGNED SYS, STATE_TPC, 0,
     SIDES(TRAP_SUSPENDS_BLOCK, HANDLER + 2, TRAP_KEEPS_BLOCK, CODE + 0x40)},
    {BRANCH MISALIGNED RESUME "C.BSTOP", STATE_TPC, 0,
     SIDES(TRAP_SUSPENDS_BLOCK, CODE + 0x40, TRAP_KEEPS_BLOCK, HANDLER)},

    {"FENTRY [ra ~ ra], sp!, 16", STATE_GPR, SP,
     SIDES(FRAMES_USE_R1, DATA - 16, FRAMES_USE_R2, DATA)},
    {"FENTRY [ra ~ ra], sp!, 16", STATE_GPR, A0,
     SIDES(FRAMES_USE_R1, DATA, FRAMES_USE_R2, DATA - 16)},

    {"BSTART.GMOV S32", STATE_BLOCK_KIND, 0, SIDES(MOVES_ARE_STD_AND_VEC, 0, MOVES_ARE_TLSU, 6)},
    {"BSTART.TMOV S32", STATE_BLOCK_KIND, 0, SIDES(MOVES_ARE_STD_AND_VEC, 5, MOVES_ARE_TLSU, 6)},

    {"c.cmp.eqi t#1, 0, ->t",
     TRAP(EMPTY_COMPARE_READS_ZERO, NONE, EMPTY_COMPARE_TRAPS, ILLEGAL_INSTRUCTION)},

    {"c.setret 16, ->ra; addi a0, 0, ->ra; C.BSTART.STD RET; C.BSTOP", STATE_TPC, 0,
     SIDES(RETURN_READS_COPY, CODE + 16, RETURN_READS_RA, DATA)},
    {"c.setret 16, ->ra; addi a0, 0, ->ra; FRET.RA [s0 ~ s0], sp!, 8", STATE_TPC, 0,
     SIDES(RETURN_READS_COPY, CODE + 16, RETURN_READS_RA, DATA)},

    {"hl.qmt a0, ->t @RegDst=24",
     TRAP(QUEUE_RESULT_DISCARDED, NONE, QUEUE_RESULT_REFUSED, ILLEGAL_INSTRUCTION)},
    {"hl.qpush a0, a1, ->t @RegDst=27",
     TRAP(QUEUE_RESULT_DISCARDED, NONE, QUEUE_RESULT_REFUSED, ILLEGAL_INSTRUCTION)},
    {"hl.qpop a0, ->t, t @RegDst1=29",
     TRAP(QUEUE_RESULT_DISCARDED, NONE, QUEUE_RESULT_REFUSED, ILLEGAL_INSTRUCTION)},

    {AFTER_REQUEST "ESAVE [a0, a0, a0]",
     TRAP(PLACEMENT_FIRST, BUNDLE_CONTROL, ILLEGAL_FIRST, ILLEGAL_INSTRUCTION)},

    {"FEXIT [s0 ~ s0], sp!, 16; subi sp, 16, ->sp; FENTRY [ra ~ ra], sp!, 8",
     TRAP(TRAP_SUSPENDS_FRAME, DATA_PAGE, TRAP_KEEPS_FRAME, ILLEGAL_INSTRUCTION)},

    {TADD BIND BIND BIND BIND BIND, TRAP(SIXTEEN_BINDINGS, NONE, FOUR_BINDINGS, TILE_LEGALITY)},

    {BRANCH "FENTRY [ra ~ ra], sp!, 16", STATE_GPR, SP,
     SIDES(FRAMES_COMMIT_BLOCK, DATA, FRAMES_IGNORE_BLOCK, DATA - 16)},
    {BRANCH "FEXIT [ra ~ ra], sp!, 8", STATE_TPC, 0,
     SIDES(FRAMES_COMMIT_BLOCK, CODE + 0x40, FRAMES_IGNORE_BLOCK, CODE + 6)},
    {STD "FENTRY [ra ~ ra], sp!, 16", STATE_BLOCK_ACTIVE, 0,
     SIDES(FRAMES_COMMIT_BLOCK, 0, FRAMES_IGNORE_BLOCK, 1)},
    {AFTER_REQUEST "FENTRY [ra ~ ra], sp!, 16",
     TRAP(FRAMES_COMMIT_BLOCK, SERVICE_REQUEST, FRAMES_IGNORE_BLOCK, BUNDLE_CONTROL)},

    {"C.BSTART.STD IND", TRAP(INDIRECT_STARTS_ALONE, NONE, INDIRECT_NEEDS_BLOCK, BUNDLE_CONTROL)},
    {SYS "BSTART.ICALL 8, ->ra; c.setc.tgt a0; C.BSTOP", STATE_TPC, 0,
     SIDES(INDIRECT_STARTS_ALONE, DATA, INDIRECT_NEEDS_BLOCK, HANDLER)},

    {STD "ssrset a1, 0; c.ssrget 0, ->t; c.movr t#1, ->a2", STATE_GPR, A2,
     SIDES(SYSTEM_RUNS_IN_STD, 5, SYSTEM_NEEDS_SYS, 0)},
    {SYS "c.movi 2, ->t; ssrset t#1, 0x20;" STD "acrc 0",
     TRAP(SYSTEM_RUNS_IN_STD, SERVICE_REQUEST, SYSTEM_NEEDS_SYS, BUNDLE_CONTROL)},

    {ATOMIC MISALIGNED, STATE_GPR, A1, SIDES(ATOMIC_IS_IGNORED, 6, ATOMIC_ROLLS_BACK, 5)},
    {ATOMIC MISALIGNED, STATE_MEM64, DATA, SIDES(ATOMIC_IS_IGNORED, 5, ATOMIC_ROLLS_BACK, 0)},
    {ATOMIC MISALIGNED, STATE_QUEUE_T_VALID, 0, SIDES(ATOMIC_IS_IGNORED, 1, ATOMIC_ROLLS_BACK, 0)},
    {ATOMIC "ssrset a1, 0;" MISALIGNED, STATE_SYSREG, 0,
     SIDES(ATOMIC_IS_IGNORED, 6, ATOMIC_ROLLS_BACK, 0)},
    {ATOMIC MISALIGNED RESUME, STATE_TPC, 0,
     SIDES(ATOMIC_IS_IGNORED, CODE + 16, ATOMIC_ROLLS_BACK, CODE)},
    {ATOMIC MISALIGNED, STATE_GPR, A1, SIDES(ATOMIC_IS_IGNORED, 6, ATOMIC_ROLLS_BACK, 5),
     .others = "trap-keeps-block"},
};

/* Near misses, which no reading changes and whose last record must name no erratum. */
static const struct plain {
    const char *program;
    enum state state;
    uint64_t index, value;
} plain_programs[] = {
    {"C.BSTART DIRECT, 2;" STD, STATE_BLOCK_START, 0, CODE + 2},
    {"C.BSTART COND, 0x40; c.setc.eq a0, a1;" STD, STATE_TPC, 0, CODE + 6},
    {"c.setret 16, ->ra; C.BSTART.STD RET", STATE_BLOCK_TARGET, 0, CODE + 16},
    {TADD BIND BIND BIND BIND, STATE_IOT_COUNT, 0, 4},
    {"c.movi 3, ->t; c.cmp.eqi t#1, 3, ->t", STATE_QUEUE_T, 0, 1},
    {ATOMIC "C.BSTOP;" MISALIGNED, STATE_MEM64, DATA, 5},
    {STD "B.CATR {trap, atomic}; addi a1, 1, ->a1; C.BSTOP", STATE_GPR, A1, 6},
};

static struct pto_machine *prepared(const char *readings)
{
    struct pto_machine *m = create(readings);
    set(m, STATE_GPR, SP, DATA);
    set(m, STATE_GPR, A0, DATA);
    set(m, STATE_GPR, A1, 5);
    set(m, STATE_MEMORY_LIMIT, 0, DATA + 8);
    set(m, STATE_SYSREG, SSR_EVBASE, HANDLER);
    set(m, STATE_SYSREG, SSR_RING_STRIDE + SSR_EVBASE, HANDLER);
    return m;
}

static void check_side(const struct example *example, struct side side)
{
    struct reading_info info = reading_info(side.reading);
    char names[128];
    snprintf(names, sizeof names, "%s,%s", info.name,
             example->others ? example->others : "default");
    struct pto_machine *m = prepared(names);
    uint64_t errata = 0;
    for (const char *source = example->program; *source;) {
        struct instruction next = next_instruction(&source);
        pto_execute(m, next.word, next.length, NULL);
        errata |= pto_last_record(m)->errata;
    }
    uint64_t value = get(m, example->state, example->index);
    if (!tap_ok(value == side.value && errata >> (erratum_info(info.erratum).number - 1) & 1,
                "%s: %s after %s", info.name, state_table[example->state].name, example->program))
        printf("# got 0x%" PRIx64 " and errata 0x%" PRIx64 "\n", value, errata);
    pto_destroy(m);
}

static void check_plain(const struct plain *plain)
{
    static const char *const sets[] = {
        "default", "asl", "atomic-rolls-back,return-reads-ra,four-bindings,empty-compare-traps"};
    bool holds = true;
    for (size_t i = 0; i < sizeof sets / sizeof *sets; i++) {
        struct pto_machine *m = prepared(sets[i]);
        holds &= !execute(m, plain->program)->errata &&
                 get(m, plain->state, plain->index) == plain->value;
        pto_destroy(m);
    }
    tap_ok(holds, "no reading matters to %s", plain->program);
}

static void test_order_of_checks(void)
{
    struct pto_machine *m = prepared(NULL);
    execute(m, BRANCH "FENTRY [s0 ~ s1], sp!, 8");
    tap_equal(get(m, STATE_TRAP_CLASS, 0), FAULT_ILLEGAL_INSTRUCTION,
              "a frame command is checked even on the path not taken");
    tap_equal(execute(m, BRANCH "BSTART.TEPL 3, 31, S32")->trap.fault, FAULT_ILLEGAL_INSTRUCTION,
              "and so is a start");
    tap_equal(execute(m, STD "ssrswap a1, 0, ->a2")->trap.fault, FAULT_BUNDLE_CONTROL,
              "SSRSWAP still needs a SYS block");
    pto_destroy(m);
}

static void test_frame_resumes(void)
{
    struct pto_machine *m = prepared(NULL);
    set(m, STATE_MEM64, DATA + 8, 77);
    execute(m, "FEXIT [s0 ~ s0], sp!, 16");
    set(m, STATE_MEMORY_LIMIT, 0, 0);
    execute(m, "FENTRY [a1 ~ a1], sp!, 8; FEXIT [a1 ~ a1], sp!, 8;" RESUME);
    set(m, STATE_MEM64, DATA + 8, 77);
    execute(m, "FEXIT [s0 ~ s0], sp!, 16");
    tap_ok(get(m, STATE_GPR, S0) == 77 && get(m, STATE_GPR, SP) == DATA + 16,
           "a suspended frame command does the rest, and moves sp once");
    pto_destroy(m);
}

static void test_call_fetch(void)
{
    struct pto_machine *m = create(NULL);
    place(m, CODE, "BSTART.CALL 0x40, 4, ->ra");
    const struct pto_record *record = steps(m, 1);
    tap_ok(record->length == 4 && record->errata == erratum_bit(ERRATUM_CALL_FETCH),
           "call-fetched-whole");
    uint64_t ra = get(m, STATE_GPR, RA);
    execute(m, "C.BSTOP; c.movr zero, ->ra");
    pto_set_readings(m, "call-fetched-in-halves");
    set(m, STATE_TPC, 0, CODE);
    tap_ok(steps(m, 1)->length == 2 && steps(m, 1)->next_tpc == CODE + 4 &&
               get(m, STATE_GPR, RA) == ra && get(m, STATE_BLOCK_TARGET, 0) == CODE + 0x40,
           "call-fetched-in-halves makes the same call in two steps");
    pto_destroy(m);
}

int main(void)
{
    for (size_t i = 0; i < sizeof examples / sizeof *examples; i++)
        for (unsigned side = 0; side < 2; side++)
            check_side(&examples[i], examples[i].sides[side]);
    for (size_t i = 0; i < sizeof plain_programs / sizeof *plain_programs; i++)
        check_plain(&plain_programs[i]);
    test_order_of_checks();
    test_frame_resumes();
    test_call_fetch();
    bool in_order = true;
    for (enum erratum erratum = 0; erratum < ERRATUM_COUNT; erratum++)
        in_order &= erratum_bit(erratum) == UINT64_C(1) << (erratum_info(erratum).number - 1);
    tap_ok(in_order, "an erratum's bit is the one that pto.h promises");
    return tap_done();
}
