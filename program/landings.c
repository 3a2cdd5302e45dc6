/* The jumps that lead into a case, and those that wait for it wherever it may end. */
#include <stdlib.h>

#include "program/harness/doors.h"
#include "program/loading.h"
#include "program/placement.h"

/* Zeros are C.BSTOP, which would carry a core that lands short into what follows. */
static const struct instruction illegal_word = {0xfff0, 2};

/* A hop leaves room for the harness's size, and for a search for vacant bytes. */
enum { JUMP_BYTES = 4, HOP_BYTES = 3 << 20, SEARCH_START = 0x8000, SEARCH_BYTES = 0x8000 };
enum { PATCH_BYTES = 512, SWITCH_OFFSET = 64 };

struct placer {
    struct leg *leg;
    const struct path_step *steps;
    const struct board *board;
    footprint *memory;
    footprint late;    /* code that must wait until the case has stepped the words in its place */
    size_t patch_step; /* before which it is written; the leg's step count if no step will do */
};

static bool can_hold(const struct placer *self, uint64_t address, uint64_t size)
{
    return address % 2 == 0 && is_free_for_cases(self->board, address, size);
}

static bool is_available(const struct placer *self, uint64_t address, uint64_t size)
{
    return can_hold(self, address, size) && is_vacant(self->memory, address, size) &&
           is_vacant(&self->late, address, size);
}

static bool try_code(struct placer *self, uint64_t address, struct instruction code)
{
    bool fits = is_available(self, address, code.length);
    if (fits)
        place_code(self->memory, address, code);
    return fits;
}

/* 0 if there is none. */
static uint64_t find_room(const struct placer *self, uint64_t from, uint64_t size)
{
    for (uint64_t address = from; address - from < SEARCH_BYTES; address += size)
        if (is_available(self, address, size))
            return address;
    return 0;
}

/* Reserves room for code that stands in for a step. Its origin is 0 if there is none. */
static struct code begin_detour(struct placer *self)
{
    uint64_t size = PATCH_BYTES * stretch(self->board);
    uint64_t room = find_room(self, self->board->ram_base + SEARCH_START, size);
    if (room)
        reserve_data(self->memory, room, size);
    return code_at(self->board, room, room + size);
}

/* Changes `to` into the first of a chain of jumps, if it is out of reach. */
static bool route(struct placer *self, uint64_t from, uint64_t *to)
{
    while (*to - from + HOP_BYTES > UINT64_C(2) * HOP_BYTES) {
        uint64_t near = (*to > from ? *to - HOP_BYTES : *to + HOP_BYTES) / 4 * 4;
        if (!is_free_for_cases(self->board, near, SEARCH_BYTES))
            near = self->board->harness + HARNESS_BYTES;
        uint64_t hop = find_room(self, near, JUMP_BYTES);
        if (!hop)
            return false;
        place_code(self->memory, hop, jump_instruction(hop, *to));
        *to = hop;
    }
    return true;
}

static bool overlaps(const struct path_step *step, uint64_t address, uint64_t size)
{
    return address - step->tpc < instruction_of(step).length || step->tpc - address < size;
}

static bool is_stepped(const struct placer *self, size_t first, size_t end, uint64_t address,
                       uint64_t size)
{
    for (size_t i = first; i < end; i++)
        if (overlaps(&self->steps[i], address, size))
            return true;
    return false;
}

/* FENCE.I needs the body of a SYS block, and one that no ACRC has closed. */
static bool can_make_way(const struct path_step *step)
{
    struct instruction instruction = instruction_of(step);
    return step->in_system_block && !is_trap(step) && instruction.length >= JUMP_BYTES &&
           !form_is(decode(instruction), FORM_COMMITS_BLOCK | FORM_IN_HEADER);
}

/* The jump to the patch must not be met before. */
static size_t find_patch_step(const struct placer *self)
{
    for (size_t i = self->leg->step_count; i--;) {
        const struct path_step *step = &self->steps[i];
        if (can_make_way(step))
            return is_stepped(self, 0, i, step->tpc, JUMP_BYTES) ? self->leg->step_count : i;
    }
    return self->leg->step_count;
}

/* ACRE does the same wherever it lies, so the patch can end with it, and take its place. */
static bool can_move(const struct path_step *step)
{
    const struct form *form = decode(instruction_of(step));
    return form && form->id == FORM_ACRE;
}

static bool try_late_code(struct placer *self, uint64_t address, struct instruction code)
{
    size_t count = self->leg->step_count;
    self->patch_step = find_patch_step(self);
    if (self->patch_step == count || !can_hold(self, address, code.length) ||
        !is_vacant(&self->late, address, code.length) ||
        is_stepped(self, self->patch_step + can_move(&self->steps[self->patch_step]), count,
                   address, code.length))
        return false;
    place_code(&self->late, address, code);
    place_code(self->memory, address, (struct instruction){0, code.length});
    return true;
}

static uint64_t merged_value(const struct cell *late, uint64_t value)
{
    for (unsigned byte = 0; byte < 8; byte++)
        if (late->code >> byte & 1)
            value &= ~(UINT64_C(0xff) << 8 * byte);
    return value | late->value;
}

/* A jump stands in for one step. It leads to code that writes the late bytes and that step's own
 * word, and goes back. The code has only the queues to work in, which ACRE puts back. */
static bool place_patch(struct placer *self)
{
    uint64_t site = self->steps[self->patch_step].tpc, back = site;
    struct code code = begin_detour(self);
    uint64_t room = code.origin, way = room;
    if (!room || !route(self, site, &way) || !route(self, room, &back))
        return false;
    struct instruction displaced = instruction_of(&self->steps[self->patch_step]);
    bool moves = !is_vacant(&self->late, site, displaced.length);
    if (moves &&
        is_stepped(self, self->patch_step + 1, self->leg->step_count, site, displaced.length))
        return false;
    place_code(&self->late, site, displaced);
    address_through(&code, PUSH_TO_U);
    for (size_t i = 0; i < self->late.count; i++) {
        const struct cell *late = &self->late.items[i];
        emit_constant(&code, PUSH_TO_T,
                      merged_value(late, find_cell(self->memory, late->address)->value));
        emit_store(&code, NEWEST_OF_T, late->address);
    }
    emit_plain(&code, FORM_FENCE_I);
    emit(&code, moves ? displaced : jump_instruction(here(&code), back));
    move_into_cells(&code, self->memory);
    place_data(self->memory, site, JUMP_BYTES, jump_instruction(site, way).word);
    return true;
}

/* The step that sets the handler, if just two traps follow it; otherwise the leg's step count. */
static size_t find_handler_step(const struct placer *self)
{
    size_t count = self->leg->step_count, traps = 0;
    for (size_t i = count; i--;) {
        const struct path_step *step = &self->steps[i];
        if (step->sets_handler)
            return traps == 2 && !is_stepped(self, 0, i, step->tpc, JUMP_BYTES) ? i : count;
        traps += is_trap(step);
    }
    return count;
}

/* The switch's own instructions end the header of a block that a trap has kept open, so they could
 * make such a core pass an outcome that is another's. */
static bool may_switch(const struct placer *self)
{
    struct readings readings = self->leg->test->readings;
    uint64_t erratum = erratum_bit(ERRATUM_HANDLER_BLOCK);
    return !(errata_of(readings) & erratum) || (errata_of(self->board->known) & erratum &&
                                                !readings_conflict(readings, self->board->known));
}

/* For a handler that traps again before it has a SYS block. A detour points EVBASE at a switch,
 * which goes to the case's handler the first time and back to the harness the second. */
static bool place_switch(struct placer *self, uint64_t handler)
{
    size_t index = find_handler_step(self);
    if (index == self->leg->step_count || !may_switch(self))
        return false;
    struct instruction setter = instruction_of(&self->steps[index]);
    uint64_t site = self->steps[index].tpc, back = site + setter.length;
    struct code code = begin_detour(self);
    uint64_t room = code.origin;
    if (!room)
        return false;
    place_data(self->memory, room, 8, handler);
    place_data(self->memory, room + 8, 8,
               arrival_address(self->board, &self->leg->end, ARRIVAL_END));
    code.origin += SWITCH_OFFSET;
    emit_two_way_jump(&code, room);
    uint64_t way = here(&code);
    emit(&code, setter);
    emit_gap(&code);
    emit_address(&code, PUSH_TO_U, code.origin);
    emit_set_system(&code, NEWEST_OF_U, form_system_register(decode(setter), setter.word));
    bool is_routed = route(self, site, &way) && route(self, room, &back);
    emit_jump(&code, back);
    move_into_cells(&code, self->memory);
    place_data(self->memory, site, JUMP_BYTES, jump_instruction(site, way).word);
    return is_routed;
}

static bool place_way_back(struct placer *self, uint64_t address, struct instruction first,
                           uint64_t door, bool may_be_late)
{
    unsigned length = first.length + JUMP_BYTES;
    bool is_early = is_available(self, address, length);
    if (!can_hold(self, address, length) || !(is_early || may_be_late) ||
        !route(self, address, &door))
        return false;
    uint64_t jump = jump_instruction(address + first.length, door).word;
    struct instruction code = {first.word | jump << 8 * first.length, length};
    return is_early ? try_code(self, address, code) : try_late_code(self, address, code);
}

static bool place_landing(struct placer *self, enum arrival arrival, uint64_t address,
                          bool may_be_late)
{
    struct leg_end *end = &self->leg->end;
    end->landing[arrival] = address;
    return place_way_back(self, address,
                          first_instruction(arrival == ARRIVAL_END ? end->exit : EXIT_BY_COMMIT),
                          arrival_address(self->board, end, arrival), may_be_late);
}

static const char *place_end(struct placer *self, const struct path_step *last, uint64_t address)
{
    struct leg *leg = self->leg;
    bool lacks_handler = ends_in_trap(leg) && !last->went_to_handler;
    leg->end.landing[ARRIVAL_HANDLER] = arrival_address(self->board, &leg->end, ARRIVAL_HANDLER);
    leg->end.arrival = lacks_handler && leg->start.has_handler ? ARRIVAL_HANDLER : ARRIVAL_END;
    if (leg->end.arrival == ARRIVAL_HANDLER || place_landing(self, ARRIVAL_END, address, true) ||
        (last->went_to_handler && place_switch(self, address)))
        return NULL;
    return lacks_handler ? "it checks or steps where a trap goes with no handler"
           : can_hold(self, address, JUMP_BYTES)
               ? "it ends at an address that holds its own words or data"
               : "it ends at an address that is odd, or outside the RAM that images give to cases";
}

/* Where a core may go that takes the last step wrongly, or that leaves the open block. */
static const char *place_wrong_ends(struct placer *self, const struct path_step *last)
{
    struct leg *leg = self->leg;
    uint64_t next = last->tpc + instruction_of(last).length;
    bool next_is_end = leg->end.arrival == ARRIVAL_END && next == last->next_tpc;
    bool needs_next = ends_in_trap(leg) && !next_is_end;
    /* If both lead to one place, a TRAPNO that is no longer 0 shows the trap. */
    if ((!place_landing(self, ARRIVAL_NEXT, next, needs_next) && needs_next) ||
        (ends_in_trap(leg) && next_is_end && !last->trap_number))
        return "the address after its trapping step is in use, so a missing trap would not show";
    if (last->handler) /* the case has moved EVBASE */
        place_way_back(self, last->handler, (struct instruction){0},
                       leg->end.landing[ARRIVAL_HANDLER], false);
    place_landing(self, ARRIVAL_TARGET, last->block_target, false);
    place_landing(self, ARRIVAL_EXIT, last->next_block_target, false);
    try_code(self, last->next_tpc - illegal_word.length, illegal_word);
    for (size_t i = 1; i < leg->step_count; i++)
        try_code(self, self->steps[i].tpc - illegal_word.length, illegal_word);
    return NULL;
}

const char *place_jumps(struct leg *leg, const struct path *path, const struct board *board)
{
    static const char no_room[] = "its memory leaves no room for the jumps that reach it";
    struct placer self = {leg, path->steps.items, board, &leg->start.memory, {0}, 0};
    const struct path_step none = {.next_tpc = path->start};
    const struct path_step *last = leg->step_count ? &self.steps[leg->step_count - 1] : &none;
    const char *reason = place_end(&self, last, last->next_tpc);
    if (!reason && last != &none)
        reason = place_wrong_ends(&self, last);
    leg->start.entry = path->start;
    if (!reason && (!route(&self, board->harness, &leg->start.entry) ||
                    (self.late.count && !place_patch(&self))))
        reason = no_room;
    free(self.late.items);
    return reason;
}
