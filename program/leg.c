/* Cuts a case into legs. */
#include "program/leg.h"

#include <stdlib.h>

#include "program/harness.h"
#include "program/placement.h"
#include "program/self_check.h"

/* A trap is pinned to its step by a leg that stops just short of it. */
static bool ends_a_leg(const struct exchange *exchange, const struct rehearsal *rehearsal,
                       size_t steps_done)
{
    const struct rehearsed_step *steps = rehearsal->steps.items;
    if (steps_done == rehearsal->steps.count ||
        (steps_done && (steps[steps_done - 1].traps || steps[steps_done].traps)))
        return true;
    for (size_t at = steps_done ? steps[steps_done - 1].request : 0; at < steps[steps_done].request;
         at++)
        if (reads_core_state(&exchange->requests.items[at]))
            return true;
    return false;
}

static void cut(struct exchange *exchange, const struct rehearsal *rehearsal, leg_list *legs)
{
    for (size_t done = 0, first = 0; done <= rehearsal->steps.count; done++) {
        if (!ends_a_leg(exchange, rehearsal, done))
            continue;
        const struct rehearsed_step *last = done ? &rehearsal->steps.items[done - 1] : NULL;
        APPEND(*legs) = (struct leg){.exchange = exchange,
                                     .first_step = first,
                                     .step_count = done,
                                     .last_request = last ? last->request : 0,
                                     .last_tpc = last ? last->tpc : 0,
                                     .traps = last && last->traps};
        first = done;
    }
}

static const char *share_out_readings(struct leg *leg, const struct leg *end,
                                      const struct rehearsal *rehearsal)
{
    const struct exchange *exchange = leg->exchange;
    struct leg *latest_trap = NULL;
    for (size_t at = 0; at < exchange->requests.count; at++) {
        const struct request *request = &exchange->requests.items[at];
        if (leg + 1 < end && at == leg[1].last_request)
            leg++;
        if (leg->traps && at == leg->last_request)
            latest_trap = leg;
        if (!reads_core_state(request))
            continue;
        struct leg *reader = request->state == STATE_TRAP_ARGUMENT ? latest_trap : leg;
        if (!reader)
            return "it checks trap.argument before any trap";
        APPEND(reader->readings) =
            (struct readback){.request = at, .on_model = rehearsal->values[at]};
    }
    return NULL;
}

static void number_slots(struct leg *leg)
{
    leg->slot_count = FIXED_SLOTS;
    for (size_t i = 0; i < leg->readings.count; i++) {
        const struct request *request = request_of(leg, &leg->readings.items[i]);
        if (request->state == STATE_GPR && !leg->gpr_slot[request->index])
            leg->gpr_slot[request->index] = leg->slot_count++;
    }
    for (size_t i = 0; i < leg->memory.count; i++)
        if (leg->memory.items[i].watched)
            leg->memory.items[i].slot = leg->slot_count++;
}

static const char *complete(struct leg *leg, const struct rehearsal *rehearsal,
                            const struct board *board, struct simulator *model)
{
    const char *reason = place_leg(leg, rehearsal, board, model);
    if (reason)
        return reason;
    number_slots(leg);
    if (board->style.self_check && (reason = list_conditions(leg)))
        return reason;
    /* The finisher speaks for a whole image, so nothing may depend on getting past this leg. */
    leg->ends_image |= board->style.self_check && leg->may_derail;
    if (leg_bytes(leg) > ROOM_FOR_LEGS)
        leg->needs_reset = leg->ends_image = true;
    return leg_bytes(leg) > ROOM_FOR_LEGS ? "it checks more than an image has room for" : NULL;
}

const char *plan_legs(struct exchange *exchange, const struct board *board, struct simulator *model,
                      leg_list *legs)
{
    size_t first = legs->count;
    struct rehearsal rehearsal;
    const char *reason = rehearse(exchange, board->ram_base + SPARE_START, model, &rehearsal);
    if (!reason) {
        cut(exchange, &rehearsal, legs);
        reason = share_out_readings(legs->items + first, legs->items + legs->count, &rehearsal);
    }
    for (size_t i = first; !reason && i < legs->count; i++)
        reason = complete(&legs->items[i], &rehearsal, board, model);
    if (reason)
        drop_legs(legs, first);
    rehearsal_free(&rehearsal);
    return reason;
}

void drop_legs(leg_list *legs, size_t first)
{
    while (legs->count > first) {
        struct leg *leg = &legs->items[--legs->count];
        free(leg->memory.items);
        free(leg->readings.items);
        free(leg->conditions.items);
    }
}
