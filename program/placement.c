#include "program/placement.h"

#include "program/code.h"
#include "program/harness.h"
#include "program/lasting_state.h"
#include "program/small_harness.h"

/* Zeros are C.BSTOP, which would carry a core that lands short into what follows. */
static const struct instruction illegal_word = {0xfff0, 2};

static const char data_out_of_reach[] = "its data lies outside the RAM that images give to cases";

struct placer {
    struct leg *leg;
    const struct rehearsal *rehearsal;
    const struct rehearsed_step *steps;
    const struct board *board;
    struct simulator *model;
};

/* Where a leg leaves the model. */
struct leg_end {
    uint64_t tpc;
    uint64_t handler; /* of any further trap; 0 if there is none */
};

static unsigned bytes_of(const struct request *request)
{
    return state_table[request->state].bits / 8;
}

static const char *place_sets(const struct placer *self)
{
    struct leg *leg = self->leg;
    const struct exchange *exchange = leg->exchange;
    leg->start = self->rehearsal->start;
    for (size_t at = 1; at < exchange->requests.count; at++) {
        const struct request *set = &exchange->requests.items[at];
        if (set->verb != VERB_SET)
            break;
        if (set->state == STATE_TPC)
            leg->start = set->value;
        else if (set->state == STATE_GPR)
            leg->gpr[set->index] =
                set->value & (self->board->style.small_preamble ? SMALL_REGISTER_BITS : UINT64_MAX);
        else if (is_free_for_cases(self->board, set->index, bytes_of(set)))
            place_data(&leg->memory, set->index, bytes_of(set), set->value);
        else
            return data_out_of_reach;
    }
    return NULL;
}

static const char *reserve_what_is_used(const struct placer *self)
{
    struct leg *leg = self->leg;
    for (size_t i = 0; leg->step_count && i < self->steps[leg->step_count - 1].range_end; i++) {
        struct range range = self->rehearsal->ranges.items[i];
        if (!is_free_for_cases(self->board, range.address, range.size))
            return data_out_of_reach;
        reserve_data(&leg->memory, range.address, range.size);
    }
    for (size_t i = 0; i < leg->readings.count; i++) {
        const struct request *get = request_of(leg, &leg->readings.items[i]);
        if (!is_memory(get->state))
            continue;
        if (!is_free_for_cases(self->board, get->index, bytes_of(get)))
            return data_out_of_reach;
        reserve_data(&leg->memory, get->index, bytes_of(get));
        claim_cell(&leg->memory, get->index)->watched = true;
        claim_cell(&leg->memory, get->index + bytes_of(get) - 1)->watched = true;
    }
    return NULL;
}

static bool can_hold_code(const struct placer *self, uint64_t address, struct instruction code)
{
    return address % 2 == 0 && is_free_for_cases(self->board, address, code.length);
}

static bool try_code(const struct placer *self, uint64_t address, struct instruction code)
{
    return can_hold_code(self, address, code) && place_code(&self->leg->memory, address, code);
}

static const char *place_steps(const struct placer *self)
{
    for (size_t i = 0; i < self->leg->step_count; i++) {
        const struct rehearsed_step *step = &self->steps[i];
        if (!can_hold_code(self, step->tpc, step->instruction))
            return "it steps an address that is odd, or outside the RAM that images give to cases";
        if (instruction_length(step->instruction.word) != step->instruction.length)
            return "it steps a word whose first bits give another length";
        if (!try_code(self, step->tpc, step->instruction))
            return "it steps an address that also holds another word, or data";
    }
    return NULL;
}

static void load_leg(const struct placer *self)
{
    const struct leg *leg = self->leg;
    struct simulator *model = self->model;
    model->adapter->reset(model->instance);
    for (size_t i = 0; i < leg->memory.count; i++)
        simulator_set(model, STATE_MEM64, leg->memory.items[i].address, leg->memory.items[i].value);
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        if (leg->gpr[gpr])
            simulator_set(model, STATE_GPR, gpr, leg->gpr[gpr]);
    simulator_set(model, STATE_TPC, 0, leg->start);
    for (unsigned ring = 0; leg->has_handler && ring < TRAP_RING_COUNT; ring++)
        simulator_set(model, STATE_SYSREG, ring_register(ring, SYSREG_EVBASE),
                      arrival_address(self->board, ARRIVAL_HANDLER));
    for (unsigned i = 0; !leg->needs_empty_queues && i < QUEUE_ENTRIES; i++) {
        simulator_set(model, STATE_QUEUE_T, i, QUEUE_FILLER);
        simulator_set(model, STATE_QUEUE_U, i, QUEUE_FILLER);
    }
}

/* Narrow registers may point anywhere. */
static bool has_strayed(const struct placer *self)
{
    struct range written = written_range(self->model);
    return (written.size && !is_free_for_cases(self->board, written.address, written.size)) ||
           (simulator_get(self->model, STATE_STEP_ACCESSES, 0) &&
            !is_free_for_cases(self->board,
                               simulator_get(self->model, STATE_STEP_ACCESS_ADDRESS, 0), 1));
}

/* Whether the leg, fetched from memory and with the preamble's traces around it, still does what
 * the case does when it is stepped. Leaves the model at the leg's end. */
static bool is_faithful(const struct placer *self)
{
    struct leg *leg = self->leg;
    load_leg(self);
    leg->fills_queues = false;
    for (size_t done = 0; done < leg->step_count; done++) {
        const struct rehearsed_step *step = &self->steps[done];
        struct commit commit;
        simulator_step(self->model, &commit);
        if (commit.tpc != step->tpc || commit.instruction.word != step->instruction.word ||
            commit.instruction.length != step->instruction.length ||
            commit.reply.status != (step->traps ? PTO_TRAP : PTO_OK) ||
            commit.reply.value != self->rehearsal->values[step->request] ||
            (self->board->style.small_preamble && has_strayed(self)))
            return false;
        for (uint64_t i = simulator_get(self->model, STATE_STEP_WRITES, 0); i--;)
            leg->fills_queues |=
                simulator_get(self->model, STATE_STEP_WRITE_REGISTER, i) >= GPR_COUNT;
    }
    for (size_t i = 0; i < leg->readings.count; i++) {
        struct readback *reading = &leg->readings.items[i];
        const struct request *get = request_of(leg, reading);
        uint64_t change = simulator_get(self->model, get->state, get->index) ^ reading->on_model;
        if (self->board->style.small_preamble)
            reading->distorted = get->state == STATE_GPR ? (uint32_t)change : change;
        else if (change)
            return false;
    }
    return true;
}

/* Tries the surroundings that let it share most first. */
static bool find_surroundings(const struct placer *self)
{
    for (unsigned attempt = self->board->style.small_preamble ? 3 : 0; attempt < 4; attempt++) {
        self->leg->needs_empty_queues = attempt & 1;
        self->leg->has_handler = !(attempt & 2);
        if (is_faithful(self))
            return true;
    }
    return false;
}

static bool model_accepts(const struct placer *self, struct instruction instruction)
{
    return self->model->adapter->step(self->model->instance, instruction.length, instruction.word)
               .status == PTO_OK;
}

/* The harness's first start commits the block that the case left open. That may branch (erratum 5)
 * or trap (erratum 11), and only ring 0 is sure to read the trap registers. */
static void try_the_way_back(const struct placer *self)
{
    struct leg *leg = self->leg;
    const struct simulator *model = self->model;
    bool branches = block_would_branch(model);
    leg->ring = simulator_get(model, STATE_ACR, 0);
    leg->in_tile_block = simulator_get(model, STATE_BLOCK_KIND, 0) >= FIRST_TILE_BLOCK_KIND;
    leg->after_acrc = !model_accepts(self, jump_instruction(0, 0));
    bool stuck = !model_accepts(self, plain_instruction(FORM_C_BSTART_SYS));
    leg->may_derail = branches || stuck || leg->in_tile_block || leg->ring;

    /* The case did not ask for this commit, so only a trap number is worth its accesses. */
    struct range written = written_range(model);
    leg->stops_short =
        leg->in_tile_block &&
        (!leg->traps ||
         (written.size && !is_free_for_cases(self->board, written.address, written.size)));
    leg->ends_image |= stuck;
}

static bool place_landing(const struct placer *self, enum arrival arrival, uint64_t address)
{
    struct instruction start = plain_instruction(FORM_C_BSTART_SYS);
    unsigned skip = self->leg->after_acrc && arrival == ARRIVAL_END ? start.length : 0;
    struct instruction pad =
        jump_instruction(address + skip, arrival_address(self->board, arrival));
    if (skip)
        pad = (struct instruction){start.word | pad.word << 8 * skip, skip + pad.length};
    self->leg->landing[arrival] = address;
    return try_code(self, address, pad);
}

/* The case may have moved EVBASE, and may have its own words there. */
static bool catches_traps(const struct placer *self, struct leg_end end)
{
    uint64_t ours = arrival_address(self->board, ARRIVAL_HANDLER);
    return end.handler && (end.handler == ours || (end.handler == end.tpc && self->leg->traps) ||
                           try_code(self, end.handler, jump_instruction(end.handler, ours)));
}

static const char *place_landings(const struct placer *self, struct leg_end leg_end)
{
    struct leg *leg = self->leg;
    uint64_t end = leg_end.tpc;
    leg->landing[ARRIVAL_HANDLER] = arrival_address(self->board, ARRIVAL_HANDLER);
    leg->arrival =
        leg->traps && end == leg->landing[ARRIVAL_HANDLER] ? ARRIVAL_HANDLER : ARRIVAL_END;
    if (leg->arrival == ARRIVAL_END && !place_landing(self, ARRIVAL_END, end))
        return !leg->has_handler && leg->traps
                   ? "it checks or steps where a trap goes with no handler"
               : can_hold_code(self, end, illegal_word)
                   ? "it ends at an address that holds its own words or data"
                   : "it ends at an address that is odd, or outside the RAM that images give to "
                     "cases";
    leg->stops_short |= !catches_traps(self, leg_end) && leg->may_derail;
    leg->ends_image |= leg->stops_short;
    if (!leg->step_count)
        return NULL;
    const struct rehearsed_step *last = &self->steps[leg->step_count - 1];
    uint64_t next = last->tpc + last->instruction.length;
    if (!place_landing(self, ARRIVAL_NEXT, next) && leg->traps && (end != next || leg->may_derail))
        return "the address after its trapping step is in use, so a missing trap would not show";
    place_landing(self, ARRIVAL_TARGET, last->block_target);
    try_code(self, end - illegal_word.length, illegal_word);
    for (size_t i = 1; i < leg->step_count; i++)
        try_code(self, self->steps[i].tpc - illegal_word.length, illegal_word);
    return NULL;
}

const char *place_leg(struct leg *leg, const struct rehearsal *rehearsal, const struct board *board,
                      struct simulator *model)
{
    struct placer self = {leg, rehearsal, rehearsal->steps.items, board, model};
    const char *reason;
    if ((reason = place_sets(&self)) || (reason = reserve_what_is_used(&self)) ||
        (reason = place_steps(&self)))
        return reason;
    if (!find_surroundings(&self))
        return board->style.small_preamble
                   ? "it needs registers that the small preamble cannot set"
                   : "its words run differently when fetched from memory (erratum 12)";
    unsigned trap_ring = simulator_get(model, STATE_ACR, 0) != 0;
    struct leg_end end = {
        simulator_get(model, STATE_TPC, 0),
        simulator_get(model, STATE_SYSREG, ring_register(trap_ring, SYSREG_EVBASE))};
    note_lasting_state(leg, rehearsal);
    try_the_way_back(&self);
    return board->style.small_preamble ? make_room_for_small_harness(leg, rehearsal, board, end.tpc)
                                       : place_landings(&self, end);
}
