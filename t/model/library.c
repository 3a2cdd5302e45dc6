/* The calls of pto.h: records, running, copies, threads, devices, interrupts and bad arguments. */
#include <pthread.h>

#include "isa/system_register.h"
#include "t/model/machine.h"

#define SYS "C.BSTART.SYS FALL;"
#define FINISH "lui 0x10009, ->u; hl.liu 0x5555, ->t; swi t#1, [u#1, 0];"

/* Adds a1, a1 - 1 and so on down to 1 to the word at a0. */
static struct pto_machine *summing_machine(uint64_t count)
{
    struct pto_machine *m = create(NULL);
    place(m, CODE,
          "C.BSTART COND, 0; c.ldi [a0, 0], ->t; c.add t#1, a1, ->t; c.sdi t#1, [a0, 0];"
          "subi a1, 1, ->a1; c.setc.ne a1, zero; C.BSTART.STD FALL;" FINISH);
    set(m, STATE_GPR, A0, DATA);
    set(m, STATE_GPR, A1, count);
    return m;
}

static enum pto_ending run(struct pto_machine *m, uint64_t limit)
{
    enum pto_ending ending;
    require(pto_run(m, limit, &ending) == PTO_SUCCESS, pto_why(m));
    return ending;
}

/* Of all the state that has few indices, and of some memory. */
static uint64_t fingerprint(struct pto_machine *m)
{
    uint64_t sum = pto_step_count(m) + get(m, STATE_MEM64, DATA);
    for (enum state state = 0; state < STATE_COUNT; state++)
        for (uint64_t i = 0;
             state_table[state].highest_index < 64 && i <= state_table[state].highest_index; i++)
            sum = sum * 0x100000001b3 + get(m, state, i);
    return sum;
}

static void test_records(void)
{
    struct pto_machine *m = summing_machine(2);
    set(m, STATE_MEM64, DATA, 40);
    tap_equal(steps(m, 1)->block_events, PTO_BLOCK_STARTED, "a start is an event");
    const struct pto_record *r = steps(m, 1);
    tap_ok(r->tpc == CODE + 2 && r->next_tpc == CODE + 4 && r->length == 2 &&
               !strcmp(pto_mnemonic(m, r->form), "C.LDI") && !r->block_events && !r->open,
           "a record places and names its word");
    tap_ok(r->write_count == 1 && r->writes[0].selector == PTO_PUSH_T && r->writes[0].value == 40 &&
               r->access_count == 1 && r->accesses[0].address == DATA && r->accesses[0].size == 8 &&
               !r->accesses[0].store,
           "and has its write and its load");
    tap_equal(steps(m, 5)->block_events, PTO_BLOCK_COMMITTED | PTO_BLOCK_BRANCHED,
              "a start that a branch leaves opens no block");
    tap_equal(steps(m, 7)->block_events, PTO_BLOCK_COMMITTED | PTO_BLOCK_STARTED,
              "otherwise it does");
    r = execute(m, "ldi.u [a0, 1], ->a2");
    tap_ok(r->trap.fault == FAULT_DATA_ALIGNMENT && r->trap.number == 34 &&
               r->trap.argument == DATA + 1 && r->block_events == PTO_BLOCK_TRAPPED,
           "a trap is in the record");
    r = execute(m, "addi a0, 0x800, ->a1; addi zero, 29, ->a2; MCOPY [a1, a0, a2]");
    tap_ok(r->range_count == 2 && r->ranges[0].address == DATA && r->ranges[0].size == 29 &&
               !r->ranges[0].store && r->ranges[1].address == DATA + 0x800 &&
               r->ranges[1].size == 29 && r->ranges[1].store,
           "a copy is a range read and a range written");
    set(m, STATE_TPC, 0, CODE);
    r = execute(m, SYS "ssrset a2, 1");
    tap_ok(r->wrote_system_register && r->system_register == 1 && r->system_register_value == 29,
           "a system register's write is there too");
    pto_destroy(m);
}

static void test_open_values(void)
{
    static const uint64_t flags_of_range = UINT64_C(0x1c) << 32;
    static const struct {
        const char *program;
        unsigned open;
        uint64_t bits;
    } rows[] = {
        {"ssrget 0x10, ->a2", PTO_OPEN_REGISTER, UINT64_MAX},
        {"ssrget 0x1, ->a2", 0, 0},
        {"fexp.fs a1, ->a2", PTO_OPEN_ACCURACY | PTO_OPEN_FLAGS, 0},
        {"fexp.fs zero, ->a2", 0, 0},
        {"fexp.fs a1, ->a2; ssrget 0x20, ->a2", PTO_OPEN_FLAGS, flags_of_range},
        {"fexp.fs a1, ->a2; ssrset zero, 0x20; ssrget 0x20, ->a2", 0, 0},
        {"fnmadd.fs a1, zero, zero, ->a2", PTO_OPEN_NEGATION, 0},
        {"fnmadd.fs a1, a1, a1, ->a2", 0, 0},
        {"fcvt.fs2fd a1, ->a2 @DstType=4", PTO_OPEN_FORMAT | PTO_OPEN_FLAGS, 0xffff},
        {"lr.d [a0], ->a2; sc.d a1, [a0], ->a2", 0, 0},
        {"lr.d [a0], ->a2; c.movi 1, ->t; sc.d a1, [a0], ->a2", PTO_OPEN_RESERVATION, 0},
    };
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        struct pto_machine *m = create(NULL);
        set(m, STATE_GPR, A1, 0x3f800000);
        execute(m, SYS);
        const struct pto_record *r = execute(m, rows[i].program);
        tap_ok(r->write_count == 1 && r->open == rows[i].open &&
                   r->writes[0].open_bits == rows[i].bits,
               "what is open after %s", rows[i].program);
        pto_destroy(m);
    }
}

static void test_running(void)
{
    struct pto_machine *m = summing_machine(100), *stepped = summing_machine(100);
    tap_equal(run(m, 250), PTO_ENDED_AT_LIMIT, "a run keeps to its limit");
    steps(stepped, 250);
    tap_equal(fingerprint(m), fingerprint(stepped), "and ends where as many steps do");
    tap_ok(run(m, 1000) == PTO_ENDED_FINISHED && pto_last_record(m)->finish == PTO_FINISH_PASS &&
               pto_step_count(m) == 703 && get(m, STATE_MEM64, DATA) == 5050,
           "it goes on to the finisher");
    pto_reset(m);
    set(m, STATE_TPC, 0, CODE);
    tap_ok(run(m, 1000) == PTO_ENDED_STUCK && pto_step_count(m) == 3,
           "after a reset the code is gone, and a trap to itself ends the run");
    pto_destroy(m);
    pto_destroy(stepped);
}

/* Every byte of a word that has run, which lies across two pages, is rewritten in turn. */
static void test_rewritten_code(void)
{
    static const char *const writers[] = {"sbi a1, [a0, 0]", "MSET [a0, a1, a3]"};
    enum { AT = 0x1ffe };
    unsigned stale = 0;
    for (unsigned way = 0; way < 3; way++)
        for (unsigned byte = 0; byte < 6; byte++) {
            struct pto_machine *m = create(NULL);
            place(m, AT, "hl.liu 0x12345678, ->a2");
            set(m, STATE_TPC, 0, AT);
            uint64_t word = steps(m, 1)->word ^ UINT64_C(0x80) << 8 * byte;
            set(m, STATE_GPR, A0, AT + byte);
            set(m, STATE_GPR, A1, word >> 8 * byte);
            set(m, STATE_GPR, A3, 1);
            if (way < 2)
                execute(m, writers[way]);
            else
                set(m, STATE_MEM8, AT + byte, word >> 8 * byte & 0xff);
            set(m, STATE_TPC, 0, AT);
            stale += steps(m, 1)->word != word;
            pto_destroy(m);
        }
    tap_equal(stale, 0, "a write to code drops what was decoded from it");

    struct pto_machine *m = create(NULL);
    place(m, CODE, "C.BSTART DIRECT, 0x40");
    steps(m, 1);
    place(m, CODE + 2, "c.setret 2, ->ra");
    set(m, STATE_TPC, 0, CODE);
    tap_equal(steps(m, 1)->length, 4, "so does one to the halfword that makes a start a call");
    pto_destroy(m);
}

static void *run_to_end(void *machine)
{
    run(machine, UINT64_MAX);
    return NULL;
}

static void test_copies_in_threads(void)
{
    struct pto_machine *m = summing_machine(100000), *copy;
    static const uint64_t shape[] = {25, 0, 128, 4, 2, 4, 8, 1}; /* of U32, in the names' order */
    for (unsigned i = 0; i < sizeof shape / sizeof *shape; i++)
        set(m, STATE_TILE_TYPE + i, 0, shape[i]);
    set(m, STATE_TILE_ELEMENT, element_index(0, 1, 2), 9);
    run(m, 10);
    require(pto_copy(m, &copy) == PTO_SUCCESS, "pto_copy");
    tap_equal(fingerprint(copy), fingerprint(m), "a copy has the same state");
    set(copy, STATE_GPR, A0, DATA + 8);
    set(m, STATE_TILE_ELEMENT, element_index(0, 1, 2), 10);
    pthread_t thread;
    require(!pthread_create(&thread, NULL, run_to_end, copy), "pthread_create");
    run_to_end(m);
    pthread_join(thread, NULL);
    tap_ok(get(m, STATE_MEM64, DATA) == 5000050000 && get(m, STATE_MEM64, DATA + 8) == 0,
           "a machine runs beside its copy");
    pto_destroy(m);
    tap_ok(get(copy, STATE_MEM64, DATA) == 100000 &&
               get(copy, STATE_MEM64, DATA + 8) == 5000050000 &&
               get(copy, STATE_TILE_ELEMENT, element_index(0, 1, 2)) == 9,
           "which has its own memory and tiles");
    pto_destroy(copy);
}

struct probe {
    uint64_t value, address;
    unsigned size, calls;
    enum pto_requester by;
};

static uint64_t read_probe(void *context, uint64_t address, unsigned size, enum pto_requester by)
{
    struct probe *probe = context;
    *probe = (struct probe){probe->value, address, size, probe->calls + 1, by};
    return probe->value;
}

static void write_probe(void *context, uint64_t address, unsigned size, uint64_t value,
                        enum pto_requester by)
{
    ((struct probe *)context)->value = value;
    read_probe(context, address, size, by);
}

static void test_devices(void)
{
    struct pto_machine *m = create(NULL);
    struct probe probe = {.value = 0x1122334455667788};
    set(m, STATE_MEM64, DATA, 1);
    set(m, STATE_GPR, A0, DATA);
    pto_attach(m, &(struct pto_device){DATA + 4, DATA + 15, &probe, read_probe, write_probe});
    const struct pto_record *r = execute(m, "lhui [a0, 8], ->a1");
    tap_ok(r->writes[0].value == 0x7788 && r->accesses[0].device && probe.calls == 1 &&
               probe.address == DATA + 8 && probe.size == 2 && probe.by == PTO_BY_INSTRUCTION,
           "a load asks its device once");
    tap_equal(execute(m, "ldi [a0, 0], ->a1")->writes[0].value, 0x5566778800000001,
              "an access may lie half in RAM");
    tap_ok(!execute(m, "lwi [a0, 0], ->a2")->accesses[0].device && probe.calls == 2,
           "RAM beside it is RAM");
    execute(m, "swi a2, [a0, 12]");
    tap_ok(probe.value == 1 && probe.address == DATA + 12 && probe.size == 4, "a store reaches it");

    for (uint64_t value = 1; value <= 2; value++) {
        probe.value = 0x1016 | value << 6; /* c.movi value, ->a0 */
        set(m, STATE_TPC, 0, DATA + 8);
        tap_ok(steps(m, 1)->writes[0].value == value && probe.by == PTO_BY_FETCH,
               "code in a device is fetched each time");
    }
    pto_attach(m, &(struct pto_device){.first = 0, .last = 0xff});
    tap_equal(execute(m, "ldi [zero, 8], ->a1")->trap.fault, FAULT_DATA_PAGE, "a hole faults");
    tap_equal(steps(m, 1)->trap.fault, FAULT_INSTRUCTION_PAGE, "and so does a fetch there");

    pto_set_finisher(m, DATA + 8);
    set(m, STATE_GPR, A0, DATA);
    tap_equal(execute(m, "hl.liu 0x73333, ->t; swi t#1, [a0, 8]")->finish, 0x73333,
              "the finisher may be a device");
    pto_destroy(m);
}

static void test_testbench_events(void)
{
    struct pto_machine *m = summing_machine(3);
    set(m, STATE_SYSREG, SSR_EVBASE, HANDLER);
    place(m, HANDLER, SYS "c.movi 9, ->t; ssrset t#1, 0xf0a; acre 0");
    steps(m, 3);
    const struct pto_record *r;
    pto_interrupt(m, 9, &r);
    tap_ok(r->trap.number == 44 && r->tpc == CODE + 6 && r->next_tpc == HANDLER && !r->length &&
               pto_step_count(m) == 3,
           "an interrupt is taken between steps");
    tap_ok(get(m, STATE_SYSREG, SSR_TRAPNO) == 0xc00000000000002c &&
               get(m, STATE_SYSREG, SSR_TRAPARG0) == 9 && get(m, STATE_SYSREG, SSR_TOPEI) == 9,
           "and shows in the registers");
    tap_ok(steps(m, 4)->block_events & PTO_BLOCK_RESUMED && !get(m, STATE_SYSREG, SSR_IPENDING),
           "until the handler ends it and returns");
    tap_ok(run(m, 100) == PTO_ENDED_FINISHED && get(m, STATE_MEM64, DATA) == 6,
           "the program does not notice");
    pto_raise(m, 35, 0x77, &r);
    tap_ok(r->trap.fault == FAULT_DATA_PAGE && get(m, STATE_TRAP_ARGUMENT, 0) == 0x77,
           "the platform may raise a page fault");

    execute(m, SYS);
    pto_set_clocks(m, 500, 9000);
    tap_ok(execute(m, "ssrget 0x10, ->a1")->writes[0].value == 500 &&
               execute(m, "ssrget 0xc00, ->a1")->writes[0].value == 9001,
           "the clocks count on from what they are given");
    execute(m, "hl.ldip [a0, 0], ->t, t");
    pto_amend_write(m, 0, 55);
    tap_ok(get(m, STATE_QUEUE_T, 1) == 55 && get(m, STATE_QUEUE_T, 0) == 0 &&
               r->writes[0].value == 55,
           "a write can be amended");
    pto_destroy(m);
}

static void test_bad_arguments(void)
{
    struct pto_machine *m = summing_machine(5), *none = NULL;
    const char *why = NULL;
    uint64_t value;
    unsigned length;
    struct pto_program *program;
    struct pto_segment wraps = {UINT64_MAX, 2, (const uint8_t *)"ab"};
    steps(m, 2);
    pto_attach(m, &(struct pto_device){.first = 16, .last = 31});
    uint64_t before = fingerprint(m);
#define REFUSES(call, result) tap_ok((call) == (result) && fingerprint(m) == before, "%s", #call)
    REFUSES(pto_create("0.59.1", NULL, &none, &why), PTO_NOT_AVAILABLE);
    REFUSES(pto_create(NULL, NULL, &none, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_create("0.58.3", &(struct pto_options){"nonsense"}, &none, NULL), PTO_BAD_ARGUMENT);
    tap_ok(!none && why && strstr(why, "0.58.3"), "a refusal makes no machine, and says why");
    REFUSES(pto_set_readings(m, "frames-use-r1,frames-use-r2"), PTO_BAD_ARGUMENT);
    REFUSES(pto_copy(m, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_execute(m, 0, 3, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_execute(m, 0x10000, 2, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_run(m, 1, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_fetch(m, 0, NULL, &length), PTO_BAD_ARGUMENT);
    REFUSES(pto_get(m, pto_state("nothing"), 0, &value), PTO_NOT_AVAILABLE);
    REFUSES(pto_get(m, STATE_COUNT, 0, &value), PTO_NOT_AVAILABLE);
    REFUSES(pto_get(m, STATE_GPR, 0, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_get(m, STATE_TILE_ELEMENT, 0, &value), PTO_UNDEFINED);
    REFUSES(pto_set(m, STATE_GPR, 24, 1), PTO_BAD_ARGUMENT);
    REFUSES(pto_set(m, STATE_MEM8, DATA, 256), PTO_BAD_ARGUMENT);
    REFUSES(pto_set(m, STATE_BLOCK_ACTIVE, 0, 0), PTO_NOT_AVAILABLE);
    REFUSES(pto_write_memory(m, UINT64_MAX, "ab", 2), PTO_BAD_ARGUMENT);
    REFUSES(pto_read_memory(m, 0, NULL, 1), PTO_BAD_ARGUMENT);
    REFUSES(pto_load(m, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_load(m, &(struct pto_program){.segment_count = 1, .segments = &wraps}),
            PTO_BAD_ARGUMENT);
    REFUSES(pto_load_elf(m, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_load_elf(m, "no such file"), PTO_BAD_FILE);
    REFUSES(pto_load_elf(m, "."), PTO_BAD_FILE);
    REFUSES(pto_read_elf("0.1", ".", &program, NULL), PTO_NOT_AVAILABLE);
    REFUSES(pto_interrupt(m, 64, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_raise(m, 4, 0, NULL), PTO_BAD_ARGUMENT);
    REFUSES(pto_amend_write(m, 1, 0), PTO_BAD_ARGUMENT);
    REFUSES(pto_attach(m, &(struct pto_device){.first = 2, .last = 1}), PTO_BAD_ARGUMENT);
    REFUSES(pto_attach(m, &(struct pto_device){.first = 0, .last = 16}), PTO_BAD_ARGUMENT);
    enum pto_result without_machine[] = {
        pto_reset(NULL),        pto_step(NULL, NULL),         pto_execute(NULL, 0, 2, NULL),
        pto_run(NULL, 1, NULL), pto_load_elf(NULL, "."),      pto_set(NULL, 0, 0, 0),
        pto_attach(NULL, NULL), pto_interrupt(NULL, 0, NULL), pto_set_clocks(NULL, 0, 0),
        pto_copy(NULL, &none),  pto_set_readings(NULL, ""),   pto_amend_write(NULL, 0, 0)};
    unsigned accepted = 0;
    for (size_t i = 0; i < sizeof without_machine / sizeof *without_machine; i++)
        accepted += without_machine[i] != PTO_BAD_ARGUMENT;
    tap_equal(accepted, 0, "no call takes NULL for a machine");
    pto_destroy(m);
}

int main(void)
{
    test_records();
    test_open_values();
    test_running();
    test_rewritten_code();
    test_copies_in_threads();
    test_devices();
    test_testbench_events();
    test_bad_arguments();
    return tap_done();
}
