#include "isa/system_register.h"

#include <stddef.h>

enum { RO = SSR_READABLE, WO = SSR_WRITABLE, RW = RO | WO };
enum { OPEN = SSR_OPEN, RING_1_ONLY = SSR_RING_1_ONLY };

const struct system_register system_registers[SYSTEM_REGISTER_COUNT] = {
#define REGISTER(name, address, traits) {#name, address, traits},
#include "isa/system_registers.def"
};

const struct system_register *system_register_at(uint64_t address)
{
    uint64_t ring = address / SSR_RING_STRIDE;
    if (ring >= (is_ring_register(address) ? RING_COUNT : 1))
        return NULL;
    for (const struct system_register *found = system_registers;
         found < system_registers + SYSTEM_REGISTER_COUNT; found++)
        if (found->address == address % SSR_RING_STRIDE)
            return found->traits & SSR_RING_1_ONLY && ring != 1 ? NULL : found;
    return NULL;
}
