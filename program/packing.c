#include "program/packing.h"

#include <stdlib.h>

#include "program/harness/harness.h"

/* Legs are packed in this order, so that those which must come early or last find a place. */
enum turn { TURN_FIRST, TURN_NEEDS, TURN_USES_UP, TURN_ANY, TURN_LAST, TURN_COUNT };

static enum turn turn_of(const struct sharing *leg)
{
    return leg->needs & LASTING_ANYTHING ? TURN_FIRST
           : leg->needs & leg->spoils    ? TURN_USES_UP
           : leg->needs                  ? TURN_NEEDS
           : leg->ends_image             ? TURN_LAST
                                         : TURN_ANY;
}

static bool is_full(const struct load *load, const struct board *board)
{
    return load->sharing.ends_image || load->legs.count >= board->style.most_legs;
}

static bool fits(const struct load *load, const struct leg *leg, size_t bytes,
                 const struct board *board)
{
    return !is_full(load, board) && load->bytes + bytes <= room_for_legs(board) &&
           can_follow(&load->sharing, &leg->sharing, board);
}

/* The loads before `first` are full. */
static void pack_leg(load_list *loads, size_t first, struct leg *leg, const struct board *board)
{
    size_t bytes = leg_bytes(leg, board);
    size_t at = leg->sharing.needs & LASTING_ANYTHING ? loads->count : first;
    while (at < loads->count && !fits(&loads->items[at], leg, bytes, board))
        at++;
    if (at == loads->count)
        APPEND(*loads) = (struct load){0};
    struct load *load = &loads->items[at];
    APPEND(load->legs) = leg;
    load->bytes += bytes;
    follow(&load->sharing, &leg->sharing);
}

load_list pack_legs(const leg_list *legs, const struct board *board)
{
    load_list loads = {0};
    size_t first = 0;
    for (enum turn turn = 0; turn < TURN_COUNT; turn++) {
        for (size_t i = 0; i < legs->count; i++) {
            if (turn_of(&legs->items[i].sharing) == turn)
                pack_leg(&loads, first, &legs->items[i], board);
            while (first < loads.count && is_full(&loads.items[first], board))
                first++;
        }
    }
    return loads;
}

void loads_free(load_list *loads)
{
    for (size_t i = 0; i < loads->count; i++)
        free(loads->items[i].legs.items);
    free(loads->items);
}
