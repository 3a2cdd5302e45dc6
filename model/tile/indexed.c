/* Gathers and scatters: each lane has a byte offset from the base. Lanes go in row-major order,
 * which is one of the orders that the ISA allows for duplicate addresses. */
#include <stdlib.h>

#include "model/tile/run.h"

static bool lane_active(const struct run *run, unsigned row, unsigned column)
{
    return !(run->rule->variant & MASKED) || predicate_get(last_source(run), row, column);
}

static uint64_t lane_address(const struct run *run, const struct tile *offsets, unsigned row,
                             unsigned column)
{
    return scalar(run, 0) + tile_integer(offsets, row, column);
}

static bool lanes_permitted(struct run *run, const struct tile *offsets, unsigned bytes)
{
    FOR_VALID (row, column, offsets)
        if (lane_active(run, row, column) &&
            !check_access(run->machine, lane_address(run, offsets, row, column), bytes, bytes))
            return false;
    return true;
}

static bool note_lane_order(struct run *run, const struct tile *offsets, unsigned bytes)
{
    size_t count = 0;
    struct span *spans =
        malloc(sizeof *spans * offsets->shape.valid_rows * offsets->shape.valid_columns);
    if (!spans)
        return give_up(run->machine, OUT_OF_TILE_MEMORY);
    FOR_VALID (row, column, offsets)
        if (lane_active(run, row, column))
            spans[count++] = (struct span){lane_address(run, offsets, row, column), .size = bytes};
    note_shared_addresses(run, spans, count);
    free(spans);
    return true;
}

/* The contracts take offsets of 32 and 64 bits only. */
static bool offsets_legal(struct run *run, const struct tile *offsets)
{
    return require(run, offsets->element_bits >= 32 ||
                            !reading(run->machine, READING_LEGALITY_BY_CONTRACT));
}

bool plan_gather(struct run *run)
{
    run->result[0].shape.type = run->type;
    return offsets_legal(run, run->source[0]);
}

bool plan_scatter(struct run *run)
{
    return offsets_legal(run, run->source[1]);
}

/* The ASL has no true extremes for the types that no arithmetic takes. */
static bool pad_is_open(const struct run *run)
{
    return run->pad == PAD_NULL || (run->pad != PAD_ZERO && !type_in(ARITHMETIC, run->type));
}

/* MGATHER_CAS is the form with three sources: offsets, what to expect and what to put there. */
bool gather_lanes(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *offsets = run->source[0];
    unsigned bytes = result->element_bytes;
    bool swaps = run->source_count == 3;
    if (!lanes_permitted(run, offsets, bytes) || (swaps && !note_lane_order(run, offsets, bytes)))
        return false;
    tile_fill(result, pad_element(run->pad, run->type));
    FOR_VALID (row, column, result) {
        if (!lane_active(run, row, column)) {
            run->open |= pad_is_open(run) ? PTO_OPEN_PADDING : 0;
            continue;
        }
        uint64_t address = lane_address(run, offsets, row, column);
        uint64_t value = read_data(run->machine, address, bytes);
        tile_put(result, row, column, value);
        if (swaps && value == tile_get(run->source[1], row, column))
            write_data(run->machine, address, bytes, tile_get(run->source[2], row, column));
    }
    if (run->open)
        note_stores_open(run->machine);
    return true;
}

bool scatter_lanes(struct run *run)
{
    const struct tile *values = run->source[0], *offsets = run->source[1];
    unsigned bytes = values->element_bytes;
    if (!lanes_permitted(run, offsets, bytes) || !note_lane_order(run, offsets, bytes))
        return false;
    FOR_VALID (row, column, values)
        if (lane_active(run, row, column))
            write_data(run->machine, lane_address(run, offsets, row, column), bytes,
                       tile_get(values, row, column));
    if (run->open)
        note_stores_open(run->machine);
    return true;
}
