/* What the system registers of isa/system_registers.def hold and do. */
#ifndef MODEL_SYSTEM_REGISTER_H
#define MODEL_SYSTEM_REGISTER_H

#include "model/machine.h"

/* Whether code in that ring may use the address so: SSR_READABLE, SSR_WRITABLE or both. */
bool system_register_allows(const struct machine *m, uint64_t address, unsigned ring,
                            unsigned access);

/* The access must have been allowed. */
uint64_t read_system_register(struct machine *m, unsigned address);
void write_system_register(struct machine *m, unsigned address, uint64_t value);

/* The bits of a readable register that a correct core may have otherwise. */
uint64_t open_register_bits(const struct machine *m, unsigned address);

/* The base registers must be zero already. */
void reset_system_registers(struct machine *m);

/* The storage of a ring's register, by its address in ring 0. */
static inline uint64_t *ring_register(struct machine *m, unsigned ring, unsigned address)
{
    m->untouched_rings &= ~(1U << ring);
    return &m->ring_registers[ring][address - SSR_FIRST_OF_RING];
}

/* That of any register that is written. */
static inline uint64_t *system_register_storage(struct machine *m, unsigned address)
{
    if (is_ring_register(address))
        return ring_register(m, address / SSR_RING_STRIDE, address % SSR_RING_STRIDE);
    return address == SSR_CORE_STATE ? &m->core_state : &m->base_registers[address];
}

#endif
