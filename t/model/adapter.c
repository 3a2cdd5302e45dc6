/* The model's side of the ABI: names, refusals, limits and the record of the last step. */
#include <string.h>

#include "isa/state.h"
#include "t/model/model.h"

static void refused(struct pto_reply reply, enum pto_status status, const char *part,
                    const char *name)
{
    tap_ok(reply.status == status && reply.text && strstr(reply.text, part), "%s", name);
}

static void test_bad_requests(void)
{
    const struct pto_adapter *a = &reference_adapter;
    reset_at(0x100);
    refused(a->get(model, "gprs", 0), PTO_UNSUPPORTED, "name", "an unknown name is not read");
    refused(a->set(model, "", 0, 0), PTO_UNSUPPORTED, "name", "an unknown name is not set");
    refused(a->get(model, "gpr", 24), PTO_ERROR, "index", "a high index is not read");
    refused(a->set(model, "queue.t", 4, 0), PTO_ERROR, "index", "a high index is not set");
    refused(a->set(model, "mem8", 0, 256), PTO_ERROR, "value", "a wide value is not set");
    refused(a->set(model, "block.active", 0, 1), PTO_UNSUPPORTED, "read", "a latch is not set");
    refused(a->set(model, "sysreg", 0x23, 2), PTO_UNSUPPORTED, "writable", "VERSION is not set");
    refused(a->get(model, "sysreg", 0xf0a), PTO_UNSUPPORTED, "readable", "EOIEI is not read");
    for (unsigned length = 0; length <= 10; length += length ? 3 : 1)
        if (length != 4)
            refused(a->step(model, length, 0), PTO_ERROR, "bytes", "a bad length is refused");
    refused(a->step(model, 2, 0x10000), PTO_ERROR, "fit", "a word must fit its length");
    tap_equal(get("tpc", 0), 0x100, "none of those moved TPC");
    traps("0xffffffffffffffff", FAULT_ILLEGAL_INSTRUCTION, 0x100, "a word of no form traps");
}

static void test_set_and_reset(void)
{
    static const struct {
        const char *name;
        uint64_t index, value;
    } states[] = {
        {"gpr", 23, 0x8000000000000001},
        {"pe1.gpr", 1, 2},
        {"pe2.gpr", 1, 3},
        {"pe3.gpr", 23, 4},
        {"tpc", 0, 6},
        {"trap.argument", 0, 7},
        {"mem8", UINT64_MAX, 8},
        {"mem64", 0x3fd, 0x1122334455667788},
        {"queue.t", 3, 9},
        {"queue.u", 1, 10},
        {"acr", 0, 11},
        {"sysreg", 0xffb7, 12},
        {"memory.limit", 0, 13},
    };
    enum { COUNT = sizeof states / sizeof *states };
    reset_at(0);
    for (unsigned i = 0; i < COUNT; i++)
        set(states[i].name, states[i].index, states[i].value);
    for (unsigned i = 0; i < COUNT; i++)
        tap_equal(get(states[i].name, states[i].index), states[i].value, states[i].name);
    tap_equal(get("mem8", 0x400), 0x55, "memory is little-endian across a page");
    tap_ok(get("queue.t.valid", 3) && !get("queue.t.valid", 2), "only the entry set is valid");
    set("pe2.gpr", 0, 1);
    tap_equal(get("pe2.gpr", 0), 0, "register zero stays zero");

    require(reference_adapter.reset(model), "reset");
    uint64_t left = 0;
    for (unsigned i = 0; i < COUNT; i++)
        left |= get(states[i].name, states[i].index);
    tap_equal(left, 0, "a reset clears them all");
}

static void test_record_of_a_step(void)
{
    reset_at(0x100);
    set("gpr", A0, 0x40);
    set("mem64", 0x48, 0x80000000);
    run("hl.lwi.pr [a0, 8], ->t, a0");
    tap_ok(get("step.writes", 0) == 2 && get("step.write.register", 0) == 31 &&
               get("step.write.value", 0) == 0xffffffff80000000 &&
               get("step.write.register", 1) == A0 && get("step.write.value", 1) == 0x48,
           "both writes of an indexed load are listed");
    tap_ok(get("step.accesses", 0) == 1 && get("step.access.address", 0) == 0x48 &&
               get("step.access.size", 0) == 4 && !get("step.access.store", 0) &&
               get("step.access.data", 0) == 0x80000000 && !get("step.written.bytes", 0),
           "its access is listed, zero-extended");

    set("gpr", A1, 0x180000005);
    run("lw.add [a0], a1, ->zero");
    tap_ok(!get("step.writes", 0) && !get("step.write.value", 0), "a discarded result is not");
    tap_ok(get("step.accesses", 0) == 2 && get("step.access.store", 1) &&
               get("step.access.data", 1) == 5,
           "an atomic gives its load and then its store");

    set("gpr", A2, 11);
    run("MSET [a0, a1, a2]");
    tap_ok(!get("step.accesses", 0) && get("step.written.bytes", 0) == 11 &&
               get("step.written.first", 0) == 0x48 && get("step.written.last", 0) == 0x52,
           "MSET gives the range that it wrote");

    run("FEXIT [r3 ~ r2], sp!, 176");
    tap_ok(get("step.writes", 0) == 23 && get("step.accesses", 0) == 22,
           "the longest frame fits the lists");
}

static void test_limits(void)
{
    reset_at(0);
    set("gpr", A0, 1ULL << 40);
    set("gpr", A2, 16 << 20);
    tap_equal(attempt("MCOPY [a0, a1, a2]").status, PTO_OK, "MCOPY moves 16 MiB");
    set("gpr", A2, 1ULL << 39);
    refused(attempt("MCOPY [a0, a1, a2]"), PTO_ERROR, "16 MiB", "a huge MCOPY is an error");

    reset_at(0);
    for (uint64_t page = 0; page < 65536; page++)
        set("mem8", page << 48, 1);
    refused(reference_adapter.set(model, "mem8", 0x400, 1), PTO_ERROR, "64 MiB",
            "a set past 64 MiB is an error");
    refused(attempt("sdi a0, [zero, 1024]"), PTO_ERROR, "64 MiB", "so is a store");

    reset_at(0);
    tap_equal(attempt("sdi a0, [zero, 1024]").status, PTO_OK, "a reset gives the room back");
    for (unsigned queue = 0; queue < 64; queue++) {
        run("hl.qmt.i a0, a1, ->a2");
        run("addi a0, 8, ->a0");
    }
    refused(attempt("hl.qmt.i a0, a1, ->a2"), PTO_ERROR, "64 general", "a 65th queue is an error");
}

int main(void)
{
    model = reference_adapter.open();
    test_bad_requests();
    test_set_and_reset();
    test_record_of_a_step();
    test_limits();
    return close_and_finish();
}
