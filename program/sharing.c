#include "program/sharing.h"

#include "isa/errata.h"
#include "program/code.h"
#include "program/model_state.h"

/* A filler is the smallest tile, on all four PEs. */
enum { FILLER_BYTES = 512, LEAST_TILE_FILE_BYTES = 256 << 10 };

/* The queues of which the instruction names an entry that holds nothing. */
static unsigned empty_sources(struct pto_machine *model, const struct form *form, uint64_t word)
{
    uint8_t sources[FORM_MAX_SOURCES];
    unsigned queues = 0;
    for (unsigned i = form_sources(form, word, sources); i--;) {
        bool in_u = sources[i] >= NEWEST_OF_U;
        if (sources[i] >= NEWEST_OF_T &&
            !model_state(model, in_u ? STATE_QUEUE_U_VALID : STATE_QUEUE_T_VALID,
                         sources[i] % QUEUE_ENTRIES))
            queues |= in_u ? LASTING_QUEUE_U : LASTING_QUEUE_T;
    }
    return queues;
}

static unsigned context_of(unsigned ring)
{
    return ring ? LASTING_RING_1_CONTEXT : LASTING_RING_0_CONTEXT;
}

static void restore_later(struct sharing_watch *watch, unsigned address)
{
    struct restorations *list = watch->restorations;
    for (unsigned i = 0; i < list->count; i++)
        if (list->addresses[i] == address)
            return;
    if (list->count == MOST_RESTORED_REGISTERS) {
        watch->sharing.ends_image = true;
        return;
    }
    list->addresses[list->count] = address;
    list->values[list->count++] = model_state(watch->model, STATE_SYSREG, address);
}

static void watch_system_register(struct sharing_watch *watch, const struct form *form,
                                  unsigned address)
{
    const struct system_register *known = system_register_at(address);
    unsigned ring = address / SSR_RING_STRIDE, index = address % SSR_RING_STRIDE;
    if (!known || !(known->traits & SSR_READABLE) || !(known->traits & SSR_WRITABLE))
        return;
    bool takes_traps = ring < TRAP_RING_COUNT, is_context = takes_traps && known->traits & SSR_OPEN;
    bool harness_sets_it =
        address == SSR_CORE_STATE || (takes_traps && index >= SSR_EVBASE && index <= SSR_TRAPARG0);
    if (is_context && form_is(form, FORM_READS_SSR)) {
        watch->sharing.needs |= context_of(ring) & ~watch->saved_contexts;
        if (index >= SSR_EBARG_LRA) /* these show the queues and the return address */
            watch->sharing.needs |= LASTING_ANYTHING;
    }
    if (is_context && form_is(form, FORM_WRITES_SSR))
        watch->sharing.spoils |= context_of(ring);
    else if (!harness_sets_it && form_is(form, FORM_WRITES_SSR))
        restore_later(watch, address);
}

static void watch_bindings(struct sharing_watch *watch, const struct form *form, uint64_t word)
{
    static const enum field_name sources[] = {FIELD_SrcTile0, FIELD_SrcTile1};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        if (!form_field(form, sources[i]))
            continue;
        unsigned code = form_value(form, word, sources[i]), hand = code / HAND_TILES;
        watch->hands_named |= LASTING_FIRST_HAND << hand;
        if (code % HAND_TILES >= watch->sharing.tiles[hand])
            watch->hands_missing |= LASTING_FIRST_HAND << hand;
    }
    unsigned size_code =
        form_field(form, FIELD_SizeCode) ? form_value(form, word, FIELD_SizeCode) : 0;
    uint64_t bytes = size_code ? (uint64_t)FILLER_BYTES << (size_code - SMALLEST_TILE) : 0;
    watch->bound.bytes += bytes;
    if (form_field(form, FIELD_DstTile))
        watch->bound.tiles[form_value(form, word, FIELD_DstTile)]++;
    if (form_is(form, FORM_BINDS_SHARED)) {
        unsigned id = form_value(form, word, FIELD_SharedTID);
        watch->shared_named[id / 64] |= UINT64_C(1) << id % 64;
        watch->bound.shared_bytes += bytes;
    }
}

void watch_before_step(struct sharing_watch *watch, struct instruction instruction)
{
    struct pto_machine *model = watch->model;
    uint16_t *needs = &watch->sharing.needs;
    const struct form *form = decode(instruction);
    if (!form)
        return;
    *needs |= empty_sources(model, form, instruction.word);
    if (form_reads_return_address(form, instruction.word) &&
        !model_state(model, STATE_RETURN_ADDRESS, 0))
        *needs |= LASTING_RETURN_ADDRESS;
    if (form->id == FORM_ACRE)
        *needs |= context_of(model_state(model, STATE_ACR, 0)) & ~watch->saved_contexts;
    if (form_is(form, FORM_ACCESSES_SSR))
        watch_system_register(watch, form, form_system_register(form, instruction.word));
    if (form_is(form, FORM_BINDS_TILES | FORM_BINDS_SHARED) &&
        form_value(form, instruction.word, FIELD_PEMode))
        watch_bindings(watch, form, instruction.word);
}

bool fillers_cost_room(const struct board *board)
{
    return board->filler_type != TYPE_NONE &&
           !is_known_to_take(board, READING_FULL_HAND_FREES_OLDEST);
}

static struct tile_looks looks_of(const struct sharing_watch *watch, unsigned tile)
{
    uint64_t element = 0;
    unsigned bits = data_type_bits(model_state(watch->model, STATE_TILE_TYPE, tile));
    if (!fillers_cost_room(watch->board) || !bits ||
        pto_get(watch->model, STATE_TILE_ELEMENT, (uint64_t)tile << 32, &element) != PTO_SUCCESS)
        return (struct tile_looks){UINT8_MAX, UINT16_MAX};
    return (struct tile_looks){1 << __builtin_ctz(bits), 1 << (uint8_t)element % 13};
}

static struct tile_looks either(struct tile_looks one, struct tile_looks other)
{
    return (struct tile_looks){one.widths | other.widths, one.first_bytes | other.first_bytes};
}

static void watch_tile(struct sharing_watch *watch, unsigned tile)
{
    struct sharing *sharing = &watch->sharing;
    bool is_shared = tile >= PTO_FIRST_SHARED_TILE;
    unsigned id = is_shared ? tile - PTO_FIRST_SHARED_TILE : tile;
    uint64_t bytes =
        model_state(watch->model, is_shared ? STATE_SHARED_CAPACITY : STATE_TILE_CAPACITY, id) *
        __builtin_popcount(
            model_state(watch->model, is_shared ? STATE_SHARED_PE_MASK : STATE_TILE_PE_MASK, id));
    sharing->tile_bytes += bytes;
    if (is_shared) {
        sharing->shared_bytes += bytes;
        sharing->shared_made[id / 64] |= UINT64_C(1) << id % 64;
    } else {
        struct hand_use *use = &sharing->hands[id / HAND_TILES];
        use->last = looks_of(watch, id);
        if (!sharing->tiles[id / HAND_TILES]++)
            use->first = use->last;
        sharing->spoils |= LASTING_FIRST_HAND << id / HAND_TILES;
    }
}

static void watch_tile_work(struct sharing_watch *watch, const struct pto_record *record)
{
    struct sharing *sharing = &watch->sharing;
    uint64_t limits = erratum_bit(ERRATUM_FULL_HAND) | erratum_bit(ERRATUM_TILE_FILE_SIZE);
    for (unsigned i = 0; i < record->tile_count; i++)
        watch_tile(watch, record->tiles[i].tile);
    if (record->tile_count)
        watch->bound = (struct tile_room){0};
    sharing->needs |= watch->hands_missing;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++)
        sharing->hands[hand].is_read |= watch->hands_named & LASTING_FIRST_HAND << hand &&
                                        record->trap.fault != FAULT_TILE_LEGALITY;
    if (watch->board->filler_type == TYPE_NONE)
        sharing->needs |= watch->hands_named | (sharing->spoils & LASTING_HANDS);
    if (record->errata & limits)
        sharing->needs |= LASTING_ANYTHING;
    for (unsigned i = 0; i < SHARED_WORDS; i++)
        sharing->shared_named[i] |= watch->shared_named[i];
}

static void leave_unmade(struct sharing_watch *watch)
{
    struct tile_room *unmade = &watch->sharing.unmade;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++)
        unmade->tiles[hand] += watch->bound.tiles[hand];
    unmade->bytes += watch->bound.bytes;
    unmade->shared_bytes += watch->bound.shared_bytes;
    watch->bound = (struct tile_room){0};
}

void watch_after_step(struct sharing_watch *watch, const struct pto_record *record)
{
    struct sharing *sharing = &watch->sharing;
    const struct form *form = record->form == PTO_NO_FORM ? NULL : &forms[record->form];
    enum fault fault = record->trap.fault;
    if (record->block_events & PTO_BLOCK_TILE_WORK)
        watch_tile_work(watch, record);
    if (form_is(form, FORM_USES_GENERAL_QUEUE) && fault == FAULT_NONE) {
        sharing->needs |= LASTING_GENERAL_QUEUES;
        sharing->spoils |= LASTING_GENERAL_QUEUES;
    }
    if (fault == FAULT_NONE)
        return;
    leave_unmade(watch);
    watch->saved_contexts |= context_of(model_state(watch->model, STATE_ACR, 0));
    sharing->spoils |= watch->saved_contexts;
    /* A command that is half done may stay live. */
    sharing->ends_image |= (form_is(form, FORM_MOVES_FRAME) || (form && form->id == FORM_MCOPY)) &&
                           fault != FAULT_ILLEGAL_INSTRUCTION;
}

void watch_end(struct sharing_watch *watch)
{
    uint16_t *spoils = &watch->sharing.spoils;
    leave_unmade(watch);
    *spoils |= LASTING_ANYTHING;
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        struct hand_use *use = &watch->sharing.hands[hand];
        use->may_be_unused = !watch->sharing.tiles[hand];
        use->is_read |= !fillers_cost_room(watch->board);
    }
    if (model_state(watch->model, STATE_QUEUE_T_VALID, 0))
        *spoils |= LASTING_QUEUE_T;
    if (model_state(watch->model, STATE_QUEUE_U_VALID, 0))
        *spoils |= LASTING_QUEUE_U;
    if (model_state(watch->model, STATE_RETURN_ADDRESS, 0))
        *spoils |= LASTING_RETURN_ADDRESS;
}

static void merge_sets(struct sharing *into, const struct sharing *other)
{
    into->needs |= other->needs;
    into->spoils |= other->spoils;
    into->ends_image |= other->ends_image;
    for (unsigned i = 0; i < SHARED_WORDS; i++) {
        into->shared_named[i] |= other->shared_named[i];
        into->shared_made[i] |= other->shared_made[i];
    }
}

static uint64_t larger(uint64_t one, uint64_t other)
{
    return one > other ? one : other;
}

void merge_sharing(struct sharing *into, const struct sharing *other)
{
    merge_sets(into, other);
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        into->tiles[hand] = larger(into->tiles[hand], other->tiles[hand]);
        into->unmade.tiles[hand] = larger(into->unmade.tiles[hand], other->unmade.tiles[hand]);
        struct hand_use *use = &into->hands[hand];
        use->first = either(use->first, other->hands[hand].first);
        use->last = either(use->last, other->hands[hand].last);
        use->may_be_unused |= other->hands[hand].may_be_unused;
        use->is_read |= other->hands[hand].is_read;
    }
    into->tile_bytes = larger(into->tile_bytes, other->tile_bytes);
    into->shared_bytes = larger(into->shared_bytes, other->shared_bytes);
    into->unmade.shared_bytes = larger(into->unmade.shared_bytes, other->unmade.shared_bytes);
    into->unmade.bytes = larger(into->unmade.bytes, other->unmade.bytes);
}

/* A core that drops a result must not find an earlier case's right answer in its place. A tile
 * that is unlike the result does as well as a filler. */
bool needs_filler(const struct sharing *earlier, const struct sharing *leg, unsigned hand)
{
    struct tile_looks found = earlier->hands[hand].last, made = leg->hands[hand].first;
    return leg->hands[hand].is_read &&
           (found.widths & made.widths || found.first_bytes & made.first_bytes);
}

bool needs_renewal(const struct sharing *earlier, const struct sharing *leg)
{
    return earlier->spoils & leg->needs & LASTING_RENEWABLE;
}

void follow(struct sharing *earlier, const struct sharing *leg)
{
    earlier->renews |= needs_renewal(earlier, leg);
    for (unsigned hand = 0; hand < HAND_COUNT; hand++) {
        bool filled = needs_filler(earlier, leg, hand), had_tiles = earlier->tiles[hand];
        earlier->tiles[hand] += filled + leg->tiles[hand];
        /* Leaving out a small leg may bring in a filler. */
        earlier->tile_bytes += had_tiles && leg->tiles[hand] ? FILLER_BYTES : 0;
        struct tile_looks *last = &earlier->hands[hand].last;
        const struct hand_use *use = &leg->hands[hand];
        *last = use->may_be_unused ? either(*last, use->last) : use->last;
    }
    earlier->tile_bytes += leg->tile_bytes;
    earlier->shared_bytes += leg->shared_bytes;
    merge_sets(earlier, leg);
}

static bool has_room_for_tiles(const struct sharing *earlier, const struct sharing *leg,
                               const struct board *board)
{
    struct sharing both = *earlier;
    follow(&both, leg);
    for (unsigned hand = 0; hand < HAND_COUNT; hand++)
        if ((leg->tiles[hand] || leg->unmade.tiles[hand]) &&
            both.tiles[hand] + leg->unmade.tiles[hand] > HAND_TILES &&
            !is_known_to_take(board, READING_FULL_HAND_FREES_OLDEST))
            return false;
    /* No reading lifts the bound on Shared tiles. */
    if (earlier->shared_bytes &&
        both.shared_bytes + leg->unmade.shared_bytes > LEAST_TILE_FILE_BYTES)
        return false;
    return both.tile_bytes + leg->unmade.bytes <= LEAST_TILE_FILE_BYTES ||
           is_known_to_take(board, READING_TILE_FILE_HOLDS_ALL);
}

bool can_follow(const struct sharing *earlier, const struct sharing *leg, const struct board *board)
{
    bool renews = needs_renewal(earlier, leg);
    if (earlier->ends_image || earlier->spoils & leg->needs & ~LASTING_RENEWABLE ||
        ((renews || earlier->renews) && leg->needs & LASTING_RING_1_CONTEXT) ||
        (renews &&
         (!board->can_renew || (earlier->needs | earlier->spoils) & LASTING_RING_1_CONTEXT)))
        return false;
    for (unsigned i = 0; i < SHARED_WORDS; i++)
        if (earlier->shared_made[i] & leg->shared_named[i])
            return false;
    return !earlier->tile_bytes || !(leg->tile_bytes || leg->unmade.bytes) ||
           has_room_for_tiles(earlier, leg, board);
}
