#include "program/slots.h"

#include "program/program.h"

uint64_t *read_slots(const struct leg *leg, const uint8_t *bytes, uint64_t seal,
                     const struct board *board)
{
    bool is_small = board->style.small_preamble;
    uint64_t found = take_64(bytes + sizeof found * SLOT_SEAL);
    uint64_t arrival = is_small ? ARRIVAL_END : take_64(bytes + sizeof found * SLOT_ARRIVAL);
    if ((is_small ? (uint32_t)(found ^ seal) : found ^ seal) || arrival >= ARRIVAL_COUNT)
        return NULL;
    uint64_t *slots = allocate(leg->results.slot_count, sizeof *slots);
    for (size_t i = 0; i < leg->results.slot_count; i++)
        slots[i] = take_64(bytes + sizeof found * i);
    slots[SLOT_ARRIVAL] = arrival;
    slots[SLOT_SYSTEM_SEAL] = slots[SLOT_SYSTEM_SEAL] == seal;
    return slots;
}

bool shows_a_trap(const struct leg *leg, const uint64_t *slots)
{
    return slots[SLOT_ARRIVAL] == ARRIVAL_HANDLER ||
           (slots[SLOT_ARRIVAL] == ARRIVAL_END && ends_in_trap(leg));
}

bool has_trap_registers(const uint64_t *slots)
{
    return got_out(slots) && slots[SLOT_EXIT_ARRIVAL] > ARRIVAL_HANDLER;
}

unsigned trap_ring(const uint64_t *slots)
{
    return (slots[SLOT_CORE_STATE] & RING_MASK) != 0;
}

unsigned trap_number_in(const uint64_t *slots)
{
    return slots[SLOT_TRAP_NUMBER + trap_ring(slots)] & TRAP_NUMBER_MASK;
}

uint64_t state_in(const struct leg *leg, const uint64_t *slots, enum state state, uint64_t index)
{
    if (state == STATE_TRAP_ARGUMENT)
        return slots[SLOT_TRAP_ARGUMENT + trap_ring(slots)];
    if (state == STATE_TPC)
        return leg->end.landing[slots[SLOT_ARRIVAL]];
    if (state == STATE_GPR)
        return slots[leg->results.gpr_slot[index]];
    const uint64_t *word = &slots[find_cell(&leg->start.memory, index)->slot];
    unsigned shift = index % 8 * 8;
    if (state == STATE_MEM8)
        return (uint8_t)(*word >> shift);
    return shift ? *word >> shift | word[1] << (64 - shift) : *word;
}

bool conditions_hold(const struct leg *leg, const uint64_t *slots)
{
    bool group_holds = false;
    for (size_t i = 0; i < leg->results.conditions.count; i++) {
        const struct condition *condition = &leg->results.conditions.items[i];
        group_holds |=
            (slots[condition->slot] & condition->mask) - condition->low <= condition->span;
        if (!condition->or_next && !group_holds)
            return false;
        group_holds &= condition->or_next;
    }
    return true;
}

/* The trap registers count only for a trap of the case's. */
uint64_t slots_digest(const struct leg *leg, const uint64_t *slots)
{
    bool has_trap = shows_a_trap(leg, slots) && has_trap_registers(slots);
    uint64_t digest =
        slots[SLOT_ARRIVAL] + ARRIVAL_COUNT * (has_trap ? 1 + trap_number_in(slots) : 0);
    for (size_t i = FIXED_SLOTS; i < leg->results.slot_count; i++) {
        digest = (digest ^ slots[i]) * UINT64_C(0x9e3779b97f4a7c15);
        digest ^= digest >> 32;
    }
    return digest + (has_trap ? state_in(leg, slots, STATE_TRAP_ARGUMENT, 0) : 0);
}

bool slots_are_explained(const struct leg *leg, const uint64_t *slots)
{
    if (!got_out(slots) && !leg->sharing.ends_image)
        return false;
    if (conditions_hold(leg, slots))
        return true;
    uint64_t digest = slots_digest(leg, slots);
    for (size_t i = 0; i < leg->results.mismatches.count; i++)
        if (leg->results.mismatches.items[i] == digest)
            return true;
    return false;
}
