#include "program/rehearsal.h"

#include <stdlib.h>

#include "suite/suite.h"

struct range written_range(const struct simulator *model)
{
    if (!simulator_get(model, STATE_STEP_WRITTEN_BYTES, 0))
        return (struct range){0};
    uint64_t first = simulator_get(model, STATE_STEP_WRITTEN_FIRST, 0);
    return (struct range){first, simulator_get(model, STATE_STEP_WRITTEN_LAST, 0) - first + 1};
}

static void note_ranges(const struct simulator *model, struct rehearsal *rehearsal)
{
    uint64_t accesses = simulator_get(model, STATE_STEP_ACCESSES, 0);
    for (uint64_t i = 0; i < accesses; i++)
        APPEND(rehearsal->ranges) =
            (struct range){simulator_get(model, STATE_STEP_ACCESS_ADDRESS, i),
                           simulator_get(model, STATE_STEP_ACCESS_SIZE, i)};
    struct range written = written_range(model);
    if (!accesses && written.size)
        APPEND(rehearsal->ranges) = written;
}

static const char *rehearse_step(const struct exchange *exchange, size_t at,
                                 struct simulator *model, struct rehearsal *rehearsal)
{
    const struct request *request = &exchange->requests.items[at];
    struct rehearsed_step step = {.request = at,
                                  .instruction = {request->value, request->index},
                                  .tpc = simulator_get(model, STATE_TPC, 0),
                                  .block_target = simulator_get(model, STATE_BLOCK_TARGET, 0),
                                  .ring = simulator_get(model, STATE_ACR, 0)};
    struct pto_reply reply = model->adapter->step(model->instance, request->index, request->value);
    step.traps = exchange->test->actions[request->action].fault != FAULT_NONE;
    if (reply.status != (step.traps ? PTO_TRAP : PTO_OK))
        return "the reference model does not trap where the case does, so its path is unknown";
    rehearsal->values[at] = reply.value;
    note_ranges(model, rehearsal);
    step.range_end = rehearsal->ranges.count;
    APPEND(rehearsal->steps) = step;
    return NULL;
}

static const char *rehearse_from(uint64_t start, const struct exchange *exchange,
                                 struct simulator *model, struct rehearsal *rehearsal)
{
    *rehearsal = (struct rehearsal){.start = start,
                                    .values = allocate(exchange->requests.count, sizeof(uint64_t))};
    if (exchange->test->needs_inner_state)
        return "it needs inner state";
    const char *reason = NULL;
    model->adapter->reset(model->instance);
    simulator_set(model, STATE_TPC, 0, start);
    for (size_t at = 1; !reason && at < exchange->requests.count; at++) {
        const struct request *request = &exchange->requests.items[at];
        if (request->verb == VERB_STEP)
            reason = rehearse_step(exchange, at, model, rehearsal);
        else if (reads_core_state(request))
            rehearsal->values[at] = simulator_get(model, request->state, request->index);
        else if (request->verb != VERB_SET)
            continue;
        else if (request[-1].verb != VERB_SET && request[-1].verb != VERB_RESET)
            reason = "it sets state after a step or a check";
        else if (request->state == STATE_TRAP_ARGUMENT ||
                 !simulator_set(model, request->state, request->index, request->value))
            reason = "it sets state that a preamble cannot";
    }
    return reason;
}

static bool sets_tpc(const struct exchange *exchange)
{
    for (size_t at = 0; at < exchange->requests.count; at++)
        if (exchange->requests.items[at].verb == VERB_SET &&
            exchange->requests.items[at].state == STATE_TPC)
            return true;
    return false;
}

const char *rehearse(const struct exchange *exchange, uint64_t spare_start, struct simulator *model,
                     struct rehearsal *rehearsal)
{
    const char *reason = rehearse_from(0, exchange, model, rehearsal);
    if (reason || sets_tpc(exchange))
        return reason;
    struct rehearsal moved;
    bool is_same =
        !rehearse_from(spare_start, exchange, model, &moved) &&
        !memcmp(moved.values, rehearsal->values, exchange->requests.count * sizeof *moved.values);
    rehearsal_free(is_same ? rehearsal : &moved);
    if (is_same)
        *rehearsal = moved;
    return NULL;
}

void rehearsal_free(struct rehearsal *rehearsal)
{
    free(rehearsal->steps.items);
    free(rehearsal->ranges.items);
    free(rehearsal->values);
}
