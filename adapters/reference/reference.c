#include "adapters/reference/reference.h"

#include "model/readings.h"

void *reference_open(struct readings whole)
{
    struct pto_machine *machine;
    if (pto_create(bundled_release.name, NULL, &machine, NULL) != PTO_SUCCESS)
        return NULL;
    machine_set_readings(machine, whole);
    return machine;
}

static void *open_machine(void)
{
    return reference_open(default_readings());
}

static void close_machine(void *self)
{
    pto_destroy(self);
}

static struct pto_reply reply(void *self, enum pto_result result, uint64_t value)
{
    if (result == PTO_SUCCESS)
        return (struct pto_reply){.status = PTO_OK, .value = value};
    if (result == PTO_UNDEFINED)
        return (struct pto_reply){.status = PTO_OK, .unknown = UINT64_MAX};
    return (struct pto_reply){.status = result == PTO_NOT_AVAILABLE ? PTO_UNSUPPORTED : PTO_ERROR,
                              .text = pto_why(self)};
}

static struct pto_reply reset(void *self)
{
    return reply(self, pto_reset(self), 0);
}

static struct pto_reply step(void *self, unsigned length, uint64_t word)
{
    const struct pto_record *record;
    enum pto_result result = pto_execute(self, word, length, &record);
    if (result == PTO_SUCCESS && record->trap.fault)
        return (struct pto_reply){.status = PTO_TRAP, .value = record->trap.number};
    return reply(self, result, 0);
}

static struct pto_reply set(void *self, const char *name, uint64_t index, uint64_t value)
{
    return reply(self, pto_set(self, pto_state(name), index, value), 0);
}

static struct pto_reply get(void *self, const char *name, uint64_t index)
{
    uint64_t value = 0;
    enum pto_result result = pto_get(self, pto_state(name), index, &value);
    return reply(self, result, value);
}

const struct pto_adapter reference_adapter = {
    .abi = PTO_ADAPTER_ABI,
    .name = "reference",
    .isa = bundled_release.name,
    .open = open_machine,
    .close = close_machine,
    .reset = reset,
    .set = set,
    .step = step,
    .get = get,
};
