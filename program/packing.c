#include "program/packing.h"

#include <stdlib.h>

#include "adapters/reference/reference.h"
#include "program/harness.h"
#include "support/text.h"

/* Legs are packed in this order, so that those which must come first or last find a place. */
enum turn { TURN_FIRST, TURN_BEFORE_QUEUES, TURN_ANY, TURN_LAST, TURN_COUNT };

static enum turn turn_of(const struct leg *leg)
{
    return leg->needs_reset          ? TURN_FIRST
           : leg->ends_image         ? TURN_LAST
           : leg->needs_empty_queues ? TURN_BEFORE_QUEUES
                                     : TURN_ANY;
}

static bool fits(const struct load *load, const struct leg *leg, const struct board *board)
{
    return !load->is_closed && load->legs.count < board->style.most_legs &&
           !(leg->needs_empty_queues && load->queues_filled) &&
           load->bytes + leg_bytes(leg) <= ROOM_FOR_LEGS;
}

static void pack_leg(struct packing *packing, struct leg *leg, const struct board *board)
{
    size_t at = leg->needs_reset ? packing->loads.count : 0;
    while (at < packing->loads.count && !fits(&packing->loads.items[at], leg, board))
        at++;
    if (at == packing->loads.count)
        APPEND(packing->loads) = (struct load){0};
    struct load *load = &packing->loads.items[at];
    APPEND(load->legs) = leg;
    load->bytes += leg_bytes(leg);
    load->queues_filled |= leg->fills_queues;
    load->is_closed = leg->ends_image;
}

void pack_cases(struct packing *packing, struct exchange *exchanges, size_t count,
                const struct board *board)
{
    struct simulator model;
    simulator_open(&model, &reference_adapter);
    *packing = (struct packing){0};
    for (size_t i = 0; i < count; i++) {
        const char *reason =
            exchanges[i].problem ? NULL : plan_legs(&exchanges[i], board, &model, &packing->legs);
        if (reason)
            exchange_abandon(&exchanges[i], OUTCOME_DECLINED, format("no image: %s", reason));
    }
    simulator_close(&model);
    for (enum turn turn = 0; turn < TURN_COUNT; turn++)
        for (size_t i = 0; i < packing->legs.count; i++)
            if (turn_of(&packing->legs.items[i]) == turn)
                pack_leg(packing, &packing->legs.items[i], board);
}

void packing_free(struct packing *packing)
{
    drop_legs(&packing->legs, 0);
    free(packing->legs.items);
    for (size_t i = 0; i < packing->loads.count; i++)
        free(packing->loads.items[i].legs.items);
    free(packing->loads.items);
}
