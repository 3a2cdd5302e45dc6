#include "program/variant.h"

#include "program/harness/doors.h"

static void require(struct leg *leg, enum slot slot, uint64_t mask, uint64_t low, uint64_t span)
{
    APPEND(leg->results.conditions) =
        (struct condition){.slot = slot, .mask = mask, .low = low, .span = span};
}

static struct leg arriving_by(const struct leg *leg, enum arrival arrival, enum block_exit exit)
{
    struct leg variant = *leg;
    variant.start.memory = copy_footprint(&leg->start.memory);
    variant.end.exit = exit;
    variant.trap = (struct leg_trap){0};
    variant.results = (struct leg_results){.slot_count = leg->results.slot_count};
    isolate_leg(&variant);
    require(&variant, SLOT_ARRIVAL, UINT64_MAX, arrival, 0);
    return variant;
}

struct leg leg_cut_at(const struct leg *leg, uint64_t address, const struct board *board)
{
    struct leg variant = arriving_by(leg, ARRIVAL_END, EXIT_NEVER);
    struct instruction jump =
        jump_instruction(address, arrival_address(board, &variant.end, ARRIVAL_END));
    place_data(&variant.start.memory, address, jump.length, jump.word);
    return variant;
}

struct leg leg_expecting_trap(const struct leg *leg, enum fault fault, const struct board *board)
{
    if (!is_known_to_take(board, READING_TRAP_SUSPENDS_BLOCK))
        return arriving_by(leg, ARRIVAL_HANDLER, EXIT_NEVER);
    struct leg variant = arriving_by(leg, ARRIVAL_HANDLER, EXIT_BY_COMMIT);
    require(&variant, SLOT_EXIT_ARRIVAL, UINT64_MAX, ARRIVAL_COUNT, 0);
    require(&variant, SLOT_TRAP_NUMBER, TRAP_NUMBER_MASK, fault_trap_number(fault), 0);
    return variant;
}
