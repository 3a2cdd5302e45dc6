/* The shortest plug-in, to copy from: GPRs, TPC and one instruction.
 *   cc -shared -fPIC -Iadapters -o minimal.so adapters/examples/minimal_plugin.c
 *   pto-avs run --plugin ./minimal.so */
#include <pto_adapter.h>

#include <stdlib.h>
#include <string.h>

struct core {
    uint64_t gpr[24], tpc;
};

static const struct pto_reply ok = {.status = PTO_OK}, unsupported = {.status = PTO_UNSUPPORTED};

static void *open_core(void)
{
    return calloc(1, sizeof(struct core));
}

static struct pto_reply reset(void *self)
{
    memset(self, 0, sizeof(struct core));
    return ok;
}

static uint64_t *find(struct core *core, const char *name, uint64_t index)
{
    if (!strcmp(name, "gpr") && index < 24)
        return &core->gpr[index];
    return !strcmp(name, "tpc") ? &core->tpc : NULL;
}

static struct pto_reply set(void *self, const char *name, uint64_t index, uint64_t value)
{
    struct core *core = self;
    uint64_t *place = find(core, name, index);
    if (!place)
        return unsupported;
    *place = value;
    core->gpr[0] = 0;
    return ok;
}

static struct pto_reply get(void *self, const char *name, uint64_t index)
{
    const uint64_t *place = find(self, name, index);
    return place ? (struct pto_reply){.status = PTO_OK, .value = *place} : unsupported;
}

/* ADDI between GPRs. A trap would be {.status = PTO_TRAP, .value = its number}. */
static struct pto_reply step(void *self, unsigned length, uint64_t word)
{
    struct core *core = self;
    unsigned source = word >> 15 & 31, destination = word >> 7 & 31;
    if (length != 4 || (word & 0x707f) != 0x15 || source >= 24 || destination >= 24)
        return unsupported;
    core->tpc += length;
    return set(core, "gpr", destination, core->gpr[source] + (word >> 20));
}

const struct pto_adapter pto_adapter_entry = {
    .abi = PTO_ADAPTER_ABI,
    .name = "minimal-plugin",
    .isa = "0.58.3",
    .open = open_core,
    .close = free,
    .reset = reset,
    .set = set,
    .step = step,
    .get = get,
};
