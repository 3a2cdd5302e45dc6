#include "adapters/reference/reference.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "model/bits.h"
#include "model/block/block.h"
#include "model/named_state.h"
#include "model/scalar/scalar.h"
#include "model/system_register.h"
#include "model/trap.h"

static struct pto_reply reset(void *self)
{
    struct machine *m = self;
    memset(m, 0, offsetof(struct machine, memory));
    memory_clear(&m->memory);
    tile_file_reset(&m->tiles);
    reset_system_registers(m);
    return (struct pto_reply){.status = PTO_OK};
}

static void *open_machine(void)
{
    struct machine *m = calloc(1, sizeof *m);
    if (m)
        reset(m);
    return m;
}

static void close_machine(void *self)
{
    struct machine *m = self;
    memory_free(&m->memory);
    tile_file_reset(&m->tiles);
    free(m);
}

static bool execute(struct machine *m, struct instruction instruction)
{
    struct decoded d = {decode(instruction), instruction.word};
    if (!d.form)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    return d.form->family == FAMILY_CMD ? execute_command(m, &d) : execute_scalar(m, &d);
}

static struct pto_reply step(void *self, unsigned length, uint64_t word)
{
    struct machine *m = self;
    if (length < 2 || length > 8 || length % 2 || word != low_bits(word, 8 * length))
        return (struct pto_reply){.status = PTO_ERROR,
                                  .text = "a word has 2, 4, 6 or 8 bytes, and must fit them"};
    m->step = (struct step){.next_tpc = m->tpc + length};
    m->cycle++;
    bool completed = execute(m, (struct instruction){word, length});
    if (m->step.refusal != PTO_OK)
        return (struct pto_reply){.status = m->step.refusal, .text = m->step.reason};
    if (!completed)
        return (struct pto_reply){.status = PTO_TRAP, .value = take_trap(m)};
    m->tpc = m->step.next_tpc;
    return (struct pto_reply){.status = PTO_OK};
}

static struct pto_reply set(void *self, const char *name, uint64_t index, uint64_t value)
{
    return set_named_state(self, name, index, value);
}

static struct pto_reply get(void *self, const char *name, uint64_t index)
{
    return get_named_state(self, name, index);
}

const struct pto_adapter reference_adapter = {
    .abi = PTO_ADAPTER_ABI,
    .name = "reference",
    .isa = ISA_RELEASE,
    .open = open_machine,
    .close = close_machine,
    .reset = reset,
    .set = set,
    .step = step,
    .get = get,
};
