/* Reads what a leg left in the result region. */
#ifndef PROGRAM_SLOTS_H
#define PROGRAM_SLOTS_H

#include "program/leg.h"

/* The leg's slots, allocated, from its bytes; NULL unless they bear the seal. The seal of those
 * that a SYS block stores becomes true or false. */
uint64_t *read_slots(const struct leg *leg, const uint8_t *bytes, uint64_t seal,
                     const struct board *board);

/* Whether the harness got out of the leg's block, so that another leg could follow. */
static inline bool got_out(const uint64_t *slots)
{
    return slots[SLOT_SYSTEM_SEAL];
}

bool shows_a_trap(const struct leg *leg, const uint64_t *slots);

/* Whether TRAPNO and TRAPARG0 were read, and before any trap of the harness's own. */
bool has_trap_registers(const uint64_t *slots);

/* The ring whose trap registers count. */
unsigned trap_ring(const uint64_t *slots);

unsigned trap_number_in(const uint64_t *slots);

/* Core state that the leg watches. */
uint64_t state_in(const struct leg *leg, const uint64_t *slots, enum state state, uint64_t index);

bool conditions_hold(const struct leg *leg, const uint64_t *slots);

/* Of all but the seals. */
uint64_t slots_digest(const struct leg *leg, const uint64_t *slots);

/* Whether they pass the leg's checks, or are what the model gives under some allowed reading. */
bool slots_are_explained(const struct leg *leg, const uint64_t *slots);

#endif
