/* Prints the pipe requests of random programs, with reads of the state that each step may change:
 * random_requests SEED COUNT. t/model/compare gives them to two targets. */
#include <stdlib.h>
#include <string.h>

#include "adapters/reference/reference.h"
#include "isa/state.h"
#include "t/model/random_program.h"

static void *model;

static void request(const char *verb, const char *name, uint64_t index, uint64_t value)
{
    static unsigned sequence;
    printf("%x %s %s %" PRIx64 " %" PRIx64 "\n", ++sequence, verb, name, index, value);
}

static void set(const char *name, uint64_t index, uint64_t value)
{
    request("set", name, index, value);
    reference_adapter.set(model, name, index, value);
}

static uint64_t peek(const char *name, uint64_t index)
{
    return reference_adapter.get(model, name, index).value;
}

static void read_written_memory(void)
{
    if (peek("step.written.bytes", 0))
        for (uint64_t at = peek("step.written.first", 0) & ~7; at <= peek("step.written.last", 0);
             at += 8)
            request("get", "mem64", at, 0);
}

static void step(struct instruction instruction)
{
    /* The ASL's memory is smaller from ring 2. */
    uint64_t limit = peek("acr", 0) >= 2 ? 0xc00 : RANDOM_MEMORY_BYTES;
    if (peek("memory.limit", 0) != limit)
        set("memory.limit", 0, limit);
    request("step", "-", instruction.length, instruction.word);
    if (reference_adapter.step(model, instruction.length, instruction.word).status == PTO_TRAP) {
        request("get", "trap.class", 0, 0);
        request("get", "trap.argument", 0, 0);
        request("get", "sysreg", peek("acr", 0) << 12 | 0xf40, 0);
    }
    request("get", "tpc", 0, 0);
    for (unsigned i = 0; i < peek("step.writes", 0); i++) {
        unsigned selector = peek("step.write.register", i);
        if (selector < GPR_COUNT)
            request("get", "gpr", selector, 0);
        else
            request("get", selector == 31 ? "queue.t" : "queue.u", 0, 0);
    }
    read_written_memory();
}

static void read_final_state(void)
{
    static const unsigned registers[] = {0xf00, 0xf02, 0xf03, 0xf08, 0xf09, 0xf41, 0xf42,
                                         0xf43, 0xf44, 0xf45, 0xf48, 0xf49, 0xf4d};
    for (enum state state = 0; state < STATE_STEP_WRITES; state++) {
        const struct state_info *info = &state_table[state];
        if (info->highest_index < GPR_COUNT && strncmp(info->name, "pe", 2) != 0 &&
            state != STATE_MEMORY_LIMIT)
            for (unsigned index = 0; index <= info->highest_index; index++)
                request("get", info->name, index, 0);
    }
    request("get", "sysreg", 0x20, 0);
    for (unsigned ring = 0; ring < 2; ring++)
        for (size_t i = 0; i < sizeof registers / sizeof *registers; i++)
            request("get", "sysreg", ring << 12 | registers[i], 0);
    for (unsigned address = 0; address < 0x100; address += 8)
        request("get", "mem64", address, 0);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: random_requests SEED COUNT\n", stderr);
        return 2;
    }
    uint64_t seed = strtoull(argv[1], NULL, 10);
    model = reference_open(asl_readings());
    for (unsigned long count = strtoul(argv[2], NULL, 10); count; count--) {
        request("reset", "-", 0, 0);
        reference_adapter.reset(model);
        run_random_program(&(struct driver){set, peek, step}, &seed);
        read_final_state();
    }
    reference_adapter.close(model);
    return 0;
}
