#include "program/placement.h"

static const char data_out_of_reach[] = "its data lies outside the RAM that images give to cases";

static unsigned bytes_of(enum state state)
{
    return state_table[state].bits / 8;
}

static const char *place_sets(struct leg_start *start, const struct test_case *test,
                              const struct board *board)
{
    for (uint32_t i = 0; i < test->action_count && test->actions[i].kind == ACTION_SET; i++) {
        const struct action *set = &test->actions[i];
        if (set->state == STATE_GPR)
            start->gpr[set->index] = set->value;
        if (!is_memory(set->state))
            continue;
        if (!is_free_for_cases(board, set->index, bytes_of(set->state)))
            return data_out_of_reach;
        place_data(&start->memory, set->index, bytes_of(set->state), set->value);
    }
    return NULL;
}

/* A byte's first use decides what it starts as, so a case may step what it has stored. */
static const char *place_steps(struct leg *leg, const struct path *path, const struct board *board)
{
    for (size_t i = 0, range = 0; i < leg->step_count; i++) {
        const struct path_step *step = &path->steps.items[i];
        struct instruction instruction = instruction_of(step);
        if (step->tpc % 2 || !is_free_for_cases(board, step->tpc, instruction.length))
            return "it steps an address that is odd, or outside the RAM that images give to cases";
        if (instruction_length(instruction.word) != instruction.length)
            return "it steps a word whose first bits give another length";
        place_code(&leg->start.memory, step->tpc, instruction);
        for (; range < step->range_end; range++) {
            struct range used = path->ranges.items[range];
            if (!is_free_for_cases(board, used.address, used.size))
                return data_out_of_reach;
            reserve_data(&leg->start.memory, used.address, used.size);
        }
    }
    return NULL;
}

static const char *watch(struct leg *leg, const struct observation *observation,
                         const struct board *board)
{
    footprint *memory = &leg->start.memory;
    uint64_t index = observation->index;
    unsigned size = bytes_of(observation->state);
    if (observation->state == STATE_GPR && !leg->results.gpr_slot[index])
        leg->results.gpr_slot[index] = leg->results.slot_count++;
    if (!is_memory(observation->state))
        return NULL;
    if (!is_free_for_cases(board, index, size))
        return data_out_of_reach;
    reserve_data(memory, index, size);
    claim_cell(memory, index)->watched = true;
    claim_cell(memory, index + size - 1)->watched = true;
    return NULL;
}

const char *place_case(struct leg *leg, const struct path *path, struct observations observations,
                       const struct board *board)
{
    const char *reason = place_sets(&leg->start, path->test, board);
    reason = reason ? reason : place_steps(leg, path, board);
    leg->results.slot_count = FIXED_SLOTS;
    for (size_t i = 0; !reason && i < observations.count; i++)
        reason = watch(leg, &observations.items[i], board);
    for (size_t i = 0; i < leg->start.memory.count; i++)
        if (leg->start.memory.items[i].watched)
            leg->start.memory.items[i].slot = leg->results.slot_count++;
    return reason;
}
