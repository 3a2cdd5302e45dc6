/* The four hands of Local tiles: which register a source names, and which one a result takes. */
#include "model/tile/run.h"

/* LOCAL_TILES if the position is empty. */
static unsigned register_at(const struct tile_file *file, unsigned hand, unsigned position)
{
    for (unsigned slot = hand * HAND_TILES; slot < (hand + 1) * HAND_TILES; slot++)
        if (file->position[slot] == position && tile_at(file, slot)->allocated)
            return slot;
    return LOCAL_TILES;
}

const struct tile *resolve_source(struct machine *machine, unsigned code)
{
    const struct tile_file *file = &machine->tiles;
    unsigned slot = register_at(file, code / HAND_TILES, code % HAND_TILES);
    const struct tile *absolute = tile_at(file, code);
    const struct tile *relative = slot < LOCAL_TILES ? tile_at(file, slot) : &absent_tile;
    if (slot == code || (!relative->allocated && !absolute->allocated))
        return absolute;
    return reading(machine, READING_RELATIVE_TILE_SOURCES) ? relative : absolute;
}

void name_by_number(struct tile_file *file, unsigned slot)
{
    unsigned displaced = register_at(file, slot / HAND_TILES, slot % HAND_TILES);
    if (displaced < LOCAL_TILES)
        file->position[displaced] = HAND_TILES;
    file->position[slot] = slot % HAND_TILES;
}

static void push_tile(struct tile_file *file, unsigned slot)
{
    uint8_t *positions = file->position + slot / HAND_TILES * HAND_TILES;
    for (unsigned i = 0; i < HAND_TILES; i++)
        positions[i] += positions[i] < HAND_TILES;
    file->position[slot] = 0;
}

/* The tiles that this many results push out of a hand, and any that lost its name before. */
static uint64_t pushed_out(const struct tile_file *file, unsigned hand, unsigned pushes)
{
    uint64_t slots = 0;
    for (unsigned slot = hand * HAND_TILES; slot < (hand + 1) * HAND_TILES; slot++)
        if (tile_at(file, slot)->allocated && file->position[slot] + pushes >= HAND_TILES)
            slots |= UINT64_C(1) << slot;
    return slots;
}

static void plan_releases(struct run *run)
{
    unsigned pushes[LOCAL_TILES / HAND_TILES] = {0};
    uint64_t slots = 0;
    for (unsigned i = 0; i < run->result_count; i++) {
        unsigned hand = run->result[i].hand;
        slots |= pushed_out(&run->machine->tiles, hand, ++pushes[hand]);
    }
    if (slots && reading(run->machine, READING_FULL_HAND_FREES_OLDEST))
        run->released = slots;
}

static uint32_t bytes_released(const struct run *run)
{
    uint32_t bytes = 0;
    for (uint64_t slots = run->released; slots; slots &= slots - 1)
        bytes += tile_charge(tile_at(&run->machine->tiles, __builtin_ctzll(slots)));
    return bytes;
}

bool has_room(struct machine *machine, uint32_t local_bytes, uint32_t shared_bytes)
{
    if (local_bytes + shared_bytes <= TILE_FILE_BYTES)
        return true;
    if (shared_bytes <= TILE_FILE_BYTES && reading(machine, READING_TILE_FILE_HOLDS_ALL))
        return true;
    note_open(machine, PTO_OPEN_CAPACITY);
    return false;
}

/* Relative sources are resolved before any result is allocated. */
static bool refuse_allocation(struct run *run)
{
    for (unsigned i = 0; i < run->source_count; i++)
        if (!run->source[i]->allocated && reading(run->machine, READING_RELATIVE_TILE_SOURCES))
            return require(run, false);
    return fail(run->machine, FAULT_TILE_ALLOCATION);
}

static bool take_register(const struct run *run, struct result *result, uint64_t *taken)
{
    for (unsigned slot = result->hand * HAND_TILES; slot < (result->hand + 1) * HAND_TILES;
         slot++) {
        bool is_free = !tile_at(&run->machine->tiles, slot)->allocated || run->released >> slot & 1;
        if (is_free && !(*taken >> slot & 1)) {
            *taken |= UINT64_C(1) << slot;
            result->slot = slot;
            return true;
        }
    }
    return false;
}

bool allocate_results(struct run *run)
{
    const struct tile_file *file = &run->machine->tiles;
    plan_releases(run);
    uint32_t bytes = file->local_bytes - bytes_released(run);
    uint64_t taken = 0;
    for (unsigned i = 0; i < run->result_count; i++) {
        struct result *result = &run->result[i];
        result->shape.capacity = result->capacity;
        result->shape.pe_mask = run->header->tile_mask;
        bytes += shape_charge(&result->shape);
        if (!take_register(run, result, &taken) || !shape_fit(&result->shape) ||
            !has_room(run->machine, bytes, file->shared_bytes))
            return refuse_allocation(run);
        result->tile = tile_create(&result->shape);
        if (!result->tile)
            return give_up(run->machine, OUT_OF_TILE_MEMORY);
    }
    return true;
}

void publish_results(struct run *run)
{
    struct tile_file *file = &run->machine->tiles;
    for (uint64_t slots = run->released; slots; slots &= slots - 1)
        tile_install(file, __builtin_ctzll(slots), NULL);
    for (unsigned i = 0; i < run->result_count; i++) {
        struct result *result = &run->result[i];
        if (!run->incomplete)
            tile_complete(result->tile, run->pad);
        tile_install(file, result->slot, result->tile);
        push_tile(file, result->slot);
        report_tile(run, result->slot);
    }
}
