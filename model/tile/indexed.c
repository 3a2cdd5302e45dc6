/* Gathers and scatters: each lane has a byte offset from the base. Lanes go in row-major order,
 * which is one of the orders that the ISA allows for duplicate addresses. */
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

bool plan_gather(struct run *run)
{
    run->result[0].shape.type = run->type;
    return true;
}

/* MGATHER_CAS is the form with three sources: offsets, what to expect and what to put there. */
bool gather_lanes(struct run *run)
{
    struct tile *result = run->result[0].tile;
    const struct tile *offsets = run->source[0];
    unsigned bytes = result->element_bytes;
    if (!lanes_permitted(run, offsets, bytes))
        return false;
    tile_fill(result, pad_element(run->pad, run->type));
    FOR_VALID (row, column, result) {
        if (!lane_active(run, row, column))
            continue;
        uint64_t address = lane_address(run, offsets, row, column);
        uint64_t value = read_data(run->machine, address, bytes);
        tile_put(result, row, column, value);
        if (run->source_count == 3 && value == tile_get(run->source[1], row, column))
            write_data(run->machine, address, bytes, tile_get(run->source[2], row, column));
    }
    return true;
}

bool scatter_lanes(struct run *run)
{
    const struct tile *values = run->source[0], *offsets = run->source[1];
    if (!lanes_permitted(run, offsets, values->element_bytes))
        return false;
    FOR_VALID (row, column, values)
        if (lane_active(run, row, column))
            write_data(run->machine, lane_address(run, offsets, row, column), values->element_bytes,
                       tile_get(values, row, column));
    return true;
}
