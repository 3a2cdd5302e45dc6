/* No word or state crashes the model, and its record of a step accounts for every change. */
#include "isa/state.h"
#include "t/model/model.h"
#include "t/model/random_program.h"

enum { PROGRAMS = 10000, WATCHED_WORDS = 32, RANDOM_WORDS = 100000 };

static unsigned unsupported, unrecorded_registers, unrecorded_memory;
static bool completed[FORM_COUNT], trapped[FAULT_COUNT];

static void check_registers(uint64_t expected[GPR_COUNT])
{
    for (unsigned i = 0; i < get("step.writes", 0); i++)
        if (get("step.write.register", i) < GPR_COUNT)
            expected[get("step.write.register", i)] = get("step.write.value", i);
    for (unsigned i = 0; i < GPR_COUNT; i++)
        unrecorded_registers += get("gpr", i) != expected[i];
}

static void check_memory(const uint64_t before[WATCHED_WORDS])
{
    for (uint64_t i = 0; i < WATCHED_WORDS; i++)
        if (get("mem64", 8 * i) != before[i])
            unrecorded_memory += !get("step.written.bytes", 0) ||
                                 get("step.written.first", 0) > 8 * i + 7 ||
                                 get("step.written.last", 0) < 8 * i;
}

static void checked_step(struct instruction instruction)
{
    uint64_t registers[GPR_COUNT], memory[WATCHED_WORDS];
    for (unsigned i = 0; i < GPR_COUNT; i++)
        registers[i] = get("gpr", i);
    for (unsigned i = 0; i < WATCHED_WORDS; i++)
        memory[i] = get("mem64", 8 * i);
    struct pto_reply reply = reference_adapter.step(model, instruction.length, instruction.word);
    if (reply.status == PTO_OK)
        completed[decode(instruction)->id] = true;
    if (reply.status == PTO_TRAP)
        trapped[get("trap.class", 0)] = true;
    unsupported += reply.status == PTO_UNSUPPORTED;
    check_registers(registers);
    check_memory(memory);
}

static void test_programs(uint64_t *seed)
{
    for (unsigned program = 0; program < PROGRAMS; program++) {
        reset_at(0);
        set("memory.limit", 0, program % 2 ? RANDOM_MEMORY_BYTES : 1 << 16);
        run_random_program(&(struct driver){set, get, checked_step}, seed);
    }
    for (unsigned id = 0; id < FORM_COUNT; id++)
        for (unsigned attempts = 0; !completed[id] && attempts < 1000; attempts++) {
            reset_at(0);
            run_random_instruction(&(struct driver){set, get, checked_step}, seed, id);
        }
    tap_equal(unsupported, 0, "no step is unsupported");
    tap_equal(unrecorded_registers, 0, "step.write gives every change to a GPR");
    tap_equal(unrecorded_memory, 0, "step.written covers every change to memory");

    /* These forms always trap. */
    completed[FORM_ACRC] = completed[FORM_EBREAK] = completed[FORM_C_EBREAK] = true;
    completed[FORM_ESAVE] = completed[FORM_ERCOV] = completed[FORM_XB] = true;
    unsigned missed = 0;
    for (unsigned id = 0; id < FORM_COUNT; id++)
        if (!completed[id] && ++missed)
            printf("# %s never completed\n", forms[id].mnemonic);
    tap_equal(missed, 0, "the programs complete every form that can");
    tap_ok(trapped[FAULT_EXECUTION_STATE] && trapped[FAULT_SERVICE_REQUEST] &&
               trapped[FAULT_BUNDLE_POST_COMMIT] && trapped[FAULT_DATA_PAGE],
           "they reach the traps that need a history");
}

static unsigned unanswered(unsigned length, uint64_t word)
{
    return reference_adapter.step(model, length, word).status > PTO_TRAP;
}

static void test_raw_words(uint64_t *seed)
{
    unsigned count = 0;
    for (unsigned word = 0; word <= UINT16_MAX; word++) {
        if (word % 16 == 0)
            reset_at(0);
        count += unanswered(2, word);
    }
    for (unsigned i = 0; i < RANDOM_WORDS; i++) {
        if (i % 16 == 0) {
            reset_at(next_random(seed));
            for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
                set("gpr", gpr, next_random(seed) << next_random(seed) % 64);
        }
        const struct form *form = &forms[next_random(seed) % FORM_COUNT];
        uint64_t loose = next_random(seed) >> (64 - 8 * form->length) & ~form->mask;
        /* A copy of random length only meets the limit that adapter.c tests, and slowly. */
        if (form->id != FORM_MCOPY)
            count += unanswered(form->length, form->match | loose);
    }
    tap_equal(count, 0, "every 16-bit word, and random words on random state, complete or trap");
}

int main(void)
{
    uint64_t seed = 1;
    model = reference_adapter.open();
    test_programs(&seed);
    test_raw_words(&seed);
    return close_and_finish();
}
