#include "program/harness/harness.h"

#include <stdlib.h>

#include "program/harness/builder.h"
#include "program/loading.h"
#include "program/self_check.h"
#include "program/small_harness.h"

/* Upper bounds. Those that count addresses are of bases that must be set again. */
enum { LEG_BYTES = 720, LEG_ADDRESSES = 28, CELL_BYTES = 24, PAGE_ADDRESSES = 4, SLOT_BYTES = 20 };
enum {
    FILLER_CODE_BYTES = 32,
    RENEWAL_BYTES = 160,
    RESTORATION_BYTES = 24,
    COMMON_BYTES = 1024,
    HARNESS_INSTRUCTIONS = 64
};

static size_t count_pages(const footprint *cells)
{
    size_t pages = 0;
    for (size_t i = 0; i < cells->count; i++)
        pages += !i || (cells->items[i].address ^ cells->items[i - 1].address) >> 12;
    return pages;
}

size_t room_for_legs(const struct board *board)
{
    return HARNESS_BYTES - RESULT_OFFSET - COMMON_BYTES * stretch(board);
}

size_t leg_bytes(const struct leg *leg, const struct board *board)
{
    const footprint *memory = &leg->start.memory;
    bool is_alone = leg->sharing.needs & LASTING_ANYTHING && leg->sharing.ends_image;
    size_t addresses = LEG_ADDRESSES + PAGE_ADDRESSES * count_pages(memory);
    size_t bytes = LEG_BYTES + (is_alone ? 0 : CELL_BYTES * memory->count) +
                   (size_t)SLOT_BYTES * leg->results.slot_count +
                   (size_t)RESTORATION_BYTES * leg->end.restorations.count +
                   (leg->sharing.needs & LASTING_RENEWABLE ? RENEWAL_BYTES : 0) +
                   (leg->sharing.tile_bytes ? HAND_COUNT * FILLER_CODE_BYTES : 0) +
                   addresses * address_bytes(board->ram_base + board->ram_size - 1) +
                   (board->style.self_check ? conditions_bytes(leg) : 0);
    bytes += bytes / 64; /* for the bases that follow the slots and the pool */
    return bytes * stretch(board);
}

uint64_t image_instructions(const struct image *image, const struct board *board)
{
    uint64_t count = HARNESS_INSTRUCTIONS * stretch(board);
    for (size_t i = 0; i < image->leg_count; i++)
        count += image->legs[i]->instructions;
    return count;
}

static bool any_needs_renewal(const struct image *image)
{
    struct sharing earlier = {0};
    for (size_t i = 0; i < image->leg_count; i++)
        follow(&earlier, &image->legs[i]->sharing);
    return earlier.renews;
}

static void load_first_leg(struct image *image, const struct board *board, const footprint *entry)
{
    footprint cells = {0};
    const footprint *sources[] = {&image->legs[0]->start.memory, entry};
    for (size_t source = 0; source < COUNT_OF(sources); source++)
        for (size_t i = 0; i < sources[source]->count; i++)
            *claim_cell(&cells, sources[source]->items[i].address) = sources[source]->items[i];
    load_cells(&image->program, board, &cells);
    free(cells.items);
}

void build_image(struct image *image, const struct board *board)
{
    size_t slot_count = 0, bytes = HARNESS_BYTES - RESULT_OFFSET - room_for_legs(board);
    for (size_t i = 0; i < image->leg_count; i++) {
        slot_count += image->legs[i]->results.slot_count;
        bytes += leg_bytes(image->legs[i], board);
    }
    begin_program(&image->program, board, slot_count);
    image->departures = allocate(image->leg_count, sizeof *image->departures);
    if (board->style.small_preamble) {
        add_small_harness(&image->program, image->legs[0], board, image->seal);
        image->departures[0] = image->program.entry;
        return;
    }
    uint64_t slots = result_address(board);
    footprint entry = {0};
    struct harness_builder self = {
        .board = board,
        .code = code_at(board, slots + 8 * slot_count, slots + bytes / 8 * 8),
        .used = &entry};
    add_common_code(&self, &image->program);
    place_entry(&entry, board, label(&self.code));
    load_first_leg(image, board, &entry);
    if (any_needs_renewal(image)) {
        emit_renewal(&self.code, false);
        self.earlier.spoils = LASTING_RING_1_CONTEXT;
    }
    for (size_t i = 0; i < image->leg_count; i++) {
        image->departures[i] = emit_preamble(&self, image->legs[i], i == 0);
        emit_epilogue(&self, image, i, slots);
        slots = slot_address(slots, image->legs[i]->results.slot_count);
    }
    emit_jump(&self.code, self.finish);
    move_into_program(&self.code, &image->program);
    free(entry.items);
}

void image_free(struct image *image)
{
    program_free(&image->program);
    free(image->departures);
}
