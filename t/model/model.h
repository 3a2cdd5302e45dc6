/* One instance of the reference model, reached through the ABI and driven in assembly. */
#ifndef T_MODEL_MODEL_H
#define T_MODEL_MODEL_H

#include <stdlib.h>

#include "adapters/reference/reference.h"
#include "isa/assembler.h"
#include "isa/fault.h"
#include "t/lib/tap.h"

enum { ZERO, SP, A0, A1, A2, A3, A4, RA = 10, S0, S1 };

static void *model;

static inline void bail_out(const char *what, const char *why)
{
    printf("Bail out! %s: %s\n", what, why ? why : "it trapped");
    exit(1);
}

static inline uint64_t require(struct pto_reply reply, const char *what)
{
    if (reply.status != PTO_OK)
        bail_out(what, reply.text);
    return reply.value;
}

static inline void set(const char *name, uint64_t index, uint64_t value)
{
    require(reference_adapter.set(model, name, index, value), name);
}

static inline uint64_t get(const char *name, uint64_t index)
{
    return require(reference_adapter.get(model, name, index), name);
}

static inline void reset_at(uint64_t tpc)
{
    require(reference_adapter.reset(model), "reset");
    set("tpc", 0, tpc);
}

static inline struct pto_reply attempt(const char *text)
{
    struct instruction instruction;
    struct assembly_error error;
    if (!assemble(text, &instruction, &error))
        bail_out(text, error.message);
    return reference_adapter.step(model, instruction.length, instruction.word);
}

static inline void run(const char *text)
{
    require(attempt(text), text);
}

static inline void traps(const char *text, enum fault fault, uint64_t argument, const char *name)
{
    struct pto_reply reply = attempt(text);
    if (!tap_ok(reply.status == PTO_TRAP && reply.value == fault_trap_number(fault) &&
                    get("trap.class", 0) == fault && get("trap.argument", 0) == argument,
                "%s", name))
        printf("# status %d, latest trap %s with 0x%" PRIx64 "\n", reply.status,
               fault_name(get("trap.class", 0)), get("trap.argument", 0));
}

static inline int close_and_finish(void)
{
    reference_adapter.close(model);
    return tap_done();
}

#endif
