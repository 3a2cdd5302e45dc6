/* Blocks, traps and resumed commands, with the model's reading of each erratum. */
#include "t/model/model.h"

enum { EVBASE_0 = 0xf01, TRAPNO_0 = 0xf02, EBARG0_0 = 0xf40, EBARG_TPC_0 = 0xf43, HANDLER = 0x800 };

static void test_branches(void)
{
    reset_at(0x100);
    run("BSTART COND, 0x40");
    run("setc.eq zero, zero");
    traps("B.CATR {}", FAULT_BUNDLE_CONTROL, 0x108, "a scalar word ends the header (erratum 1)");
    run("BSTOP");
    tap_equal(get("tpc", 0), 0x140, "a stop takes the branch");

    run("BSTART DIRECT, 0x40");
    run("BSTART.STD FALL");
    tap_equal(get("tpc", 0), 0x148, "a start loses it (erratum 5)");

    run("BSTART.CALL 0x20, 6, ->ra");
    run("C.BSTOP");
    tap_ok(get("tpc", 0) == 0x168 && get("gpr", RA) == 0x14e, "a call is one word (erratum 12)");
    set("gpr", RA, 0x400);
    run("BSTART.STD RET");
    run("BSTOP");
    tap_equal(get("tpc", 0), 0x14e, "a return ignores a plain write to ra");
}

static void test_headers(void)
{
    reset_at(0x100);
    traps("B.DATR {2, U32, Zero, EQ, Default, 0, 0}", FAULT_ILLEGAL_INSTRUCTION, 0x100,
          "a command's reserved field comes before its placement");
    traps("acre 2", FAULT_BUNDLE_CONTROL, 0x100, "a scalar's comes after");
    run("BSTART.TLOAD U32");
    tap_equal(get("datr.pad", 0), 3, "the pad value is Null without B.DATR");
    run("B.IOR a0");
    run("B.DATR {NORM, U64, Zero, EQ, Default, 0, 0}");
    tap_ok(get("datr.present", 0) && !get("datr.pad", 0), "B.DATR may follow B.IOR (erratum 3)");
    for (unsigned i = 0; i < 16; i++)
        run("B.IOT T#1, mask=1111");
    traps("B.IOT T#1, mask=1111", FAULT_TILE_LEGALITY, 0x14c, "a header takes 16 B.IOT");

    reset_at(0x100);
    run("BSTART.TMOV U32");
    run("B.IOS S1, mask=1111");
    run("B.IOS S2, mask=1111");
    run("B.IOS S3, mask=1111");
    run("B.IOS S4, mask=1111");
    traps("B.IOS S5, mask=1111", FAULT_BUNDLE_CONTROL, 0x114, "a header takes 4 B.IOS");
}

static void test_recovery(void)
{
    reset_at(0x100);
    set("sysreg", EVBASE_0, HANDLER);
    run("BSTART DIRECT, 0x40");
    run("B.CATR {trap}");
    run("c.movi 7, ->t");
    traps("BSTOP", FAULT_BUNDLE_POST_COMMIT, 0x140, "the post-commit trap names the next block");
    tap_equal(get("tpc", 0), HANDLER, "it goes to EVBASE");
    run("BSTART.SYS FALL");
    run("ssrget 0xf02, ->t");
    tap_equal(get("queue.t", 0), 0x4000000000000005, "the handler reads TRAPNO");
    run("acre 0");
    tap_ok(get("tpc", 0) == 0x140 && get("queue.t", 0) == 7 && !get("queue.t.valid", 1),
           "ACRE restores TPC and the queues");
    run("BSTART.SYS FALL");
    traps("acre 0", FAULT_EXECUTION_STATE, 0x144, "a context is used once");

    reset_at(0x100);
    set("sysreg", EVBASE_0, HANDLER);
    run("BSTART.STD FALL");
    run("B.CATR {dr}");
    traps("BSTOP", FAULT_BUNDLE_CONTROL, 0x108, "a scalar block with DR cannot commit");
    traps("BSTART.SYS FALL", FAULT_BUNDLE_CONTROL, HANDLER, "so its handler traps (erratum 11)");
}

static void test_service_request(void)
{
    reset_at(0x100);
    set("sysreg", EVBASE_0, HANDLER);
    set("acr", 0, 2);
    run("BSTART.SYS FALL");
    traps("acrc 2", FAULT_SERVICE_REQUEST, 0x104, "ring 2 requests a service");
    tap_ok(get("acr", 0) == 0 && get("sysreg", TRAPNO_0) == 0x4000000002000006 &&
               get("sysreg", EBARG_TPC_0) == 0x108 && get("sysreg", EBARG0_0) == 0x172,
           "ring 0 sees the type and the context");
    run("BSTART.SYS FALL");
    run("acre 0");
    tap_ok(get("acr", 0) == 2 && get("tpc", 0) == 0x108, "the return is to after the request");
    traps("c.movi 1, ->a0", FAULT_BUNDLE_CONTROL, 0x108, "where the block must end");
    tap_equal(get("acr", 0), 1, "ring 1 takes the faults of ring 2");
}

static void test_resumed_commands(void)
{
    reset_at(0x100);
    set("memory.limit", 0, 0x1000);
    set("gpr", A0, 0xff8);
    set("gpr", A2, 11);
    set("mem64", 8, 0x44332211);
    traps("MCOPY [a0, a1, a2]", FAULT_DATA_PAGE, 0x1000, "MCOPY faults part of the way");
    set("memory.limit", 0, 0);
    traps("MCOPY [a0, a1, a2]", FAULT_ILLEGAL_INSTRUCTION, 0x1000, "it bars any other MCOPY");
    set("tpc", 0, 0x100);
    run("MCOPY [zero, zero, zero]");
    tap_ok(get("mem64", 0x1000) == 0x332211 && get("step.written.bytes", 0) == 3,
           "at its own address it does the rest");

    reset_at(0x100);
    set("memory.limit", 0, 0x1000);
    set("gpr", A0, 8);
    set("gpr", RA, 0x200);
    set("gpr", S0, 0x33);
    traps("FENTRY [ra ~ s0], sp!, 32", FAULT_DATA_PAGE, -8, "FENTRY faults at its second slot");
    set("memory.limit", 0, 0);
    set("gpr", S0, 0);
    set("tpc", 0, 0x100);
    run("FENTRY [ra ~ s0], sp!, 32");
    tap_ok(get("gpr", A0) == (uint64_t)-24 && get("mem64", -8) == 0x33,
           "resumed, it stores the old value and has moved R2 once");
    run("FRET.STK [ra ~ s0], sp!, 32");
    tap_ok(get("tpc", 0) == 0x200 && get("gpr", A0) == 8 && get("gpr", S0) == 0x33,
           "FRET.STK undoes it");

    reset_at(0x100);
    set("mem64", 8, 0x201);
    traps("FRET.STK [ra ~ ra], sp!, 16", FAULT_INSTRUCTION_PC, 0x201, "FRET.STK checks its target");
    tap_ok(get("gpr", RA) == 0 && get("gpr", A0) == 16, "after it moves R2 and before it loads ra");

    reset_at(0x100);
    set("gpr", A0, -32);
    traps("dma [zero], a0", FAULT_DATA_PAGE, -32, "an access cannot wrap past the last address");
}

static void test_reservation(void)
{
    reset_at(0x100);
    set("gpr", A0, 0x40);
    set("gpr", A1, 0x38);
    set("gpr", A2, 8);
    set("gpr", A3, 0x200);
    run("lr.d [a0], ->a4");
    run("MCOPY [a1, a3, a2]");
    tap_equal(get("reservation.valid", 0), 1, "a store below the granule leaves a reservation");
    set("gpr", A1, 0x39);
    run("MCOPY [a1, a3, a2]");
    tap_equal(get("reservation.valid", 0), 0, "one whose last byte is in it breaks it");
}

static void test_general_queue(void)
{
    reset_at(0x100);
    set("gpr", A1, 1023);
    run("hl.qmt.i a0, a1, ->a2");
    tap_equal(get("gpr", A2), 8184, "a new queue gives its size in bytes");
    for (unsigned entry = 1; entry <= 1024; entry++) {
        set("gpr", A1, entry);
        run(entry <= 2 ? "hl.qpush.h a0, a1, ->a2" : "hl.qpush a0, a1, ->a2");
    }
    tap_equal(get("gpr", A2), 1ULL << 62, "a full queue refuses a push");
    unsigned wrong = 0;
    for (unsigned entry = 1; entry <= 1023; entry++) {
        run("hl.qpop a0, ->a1, a2");
        wrong +=
            get("gpr", A1) != (entry <= 2 ? 3 - entry : entry) || get("gpr", A2) != 1023 - entry;
    }
    tap_equal(wrong, 0, "its entries come out in order, head pushes first");
}

int main(void)
{
    model = reference_open(asl_readings());
    test_branches();
    test_headers();
    test_recovery();
    test_service_request();
    test_resumed_commands();
    test_reservation();
    test_general_queue();
    return close_and_finish();
}
