#include "program/packing.h"

#include <stdlib.h>

#include "program/code.h"
#include "program/harness/harness.h"

/* Legs are packed in this order, so that those which must come early or last find a place. */
enum turn { TURN_FIRST, TURN_NEEDS, TURN_USES_UP, TURN_TILES, TURN_ANY, TURN_LAST, TURN_COUNT };

static enum turn turn_of(const struct sharing *leg, const struct board *board)
{
    return leg->needs & LASTING_ANYTHING                 ? TURN_FIRST
           : leg->needs & leg->spoils                    ? TURN_USES_UP
           : leg->needs                                  ? TURN_NEEDS
           : leg->ends_image                             ? TURN_LAST
           : leg->tile_bytes && fillers_cost_room(board) ? TURN_TILES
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

static bool needs_any_filler(const struct load *load, const struct leg *leg)
{
    for (unsigned hand = 0; hand < HAND_COUNT; hand++)
        if (needs_filler(&load->sharing, &leg->sharing, hand))
            return true;
    return false;
}

/* For the fullest hand, if there were no fillers. */
static size_t fewest_loads(const leg_list *legs)
{
    size_t most = 0;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        size_t tiles = 0;
        for (size_t i = 0; i < legs->count; i++) {
            size_t made = legs->items[i].sharing.tiles[hand];
            tiles += made < HAND_TILES ? made : HAND_TILES;
        }
        most = tiles > most ? tiles : most;
    }
    return most / HAND_TILES;
}

struct packer {
    const struct board *board;
    load_list loads;
    size_t first_open; /* the loads before it are full */
    size_t fewest;     /* loads that there must be in the end */
};

/* Into the first load with room, or a new one. A thrifty try adds no filler, and no load that might
 * have been spared; it returns whether the leg found a place. */
static bool pack_leg(struct packer *self, struct leg *leg, bool is_thrifty)
{
    load_list *loads = &self->loads;
    size_t bytes = leg_bytes(leg, self->board);
    size_t at = leg->sharing.needs & LASTING_ANYTHING ? loads->count : self->first_open;
    while (at < loads->count && ((is_thrifty && needs_any_filler(&loads->items[at], leg)) ||
                                 !fits(&loads->items[at], leg, bytes, self->board)))
        at++;
    if (at == loads->count && is_thrifty && loads->count >= self->fewest)
        return false;
    if (at == loads->count)
        APPEND(*loads) = (struct load){0};
    struct load *load = &loads->items[at];
    APPEND(load->legs) = leg;
    load->bytes += bytes;
    follow(&load->sharing, &leg->sharing);
    while (self->first_open < loads->count && is_full(&loads->items[self->first_open], self->board))
        self->first_open++;
    return true;
}

load_list pack_legs(const leg_list *legs, const struct board *board)
{
    struct packer self = {.board = board, .fewest = fewest_loads(legs)};
    bool *is_packed = allocate(legs->count, sizeof *is_packed);
    for (enum turn turn = 0; turn < TURN_COUNT; turn++)
        /* A leg that must wait may follow an unlike one in the next round. */
        for (unsigned rounds = turn == TURN_TILES ? HAND_TILES : 1; rounds--;)
            for (size_t i = 0; i < legs->count; i++)
                if (!is_packed[i] && turn_of(&legs->items[i].sharing, board) == turn)
                    is_packed[i] = pack_leg(&self, &legs->items[i], rounds);
    free(is_packed);
    return self.loads;
}

void loads_free(load_list *loads)
{
    for (size_t i = 0; i < loads->count; i++)
        free(loads->items[i].legs.items);
    free(loads->items);
}
