#include "program/footprint.h"

#include <string.h>

static size_t position_of(const footprint *cells, uint64_t address)
{
    size_t low = 0, high = cells->count;
    if (high && cells->items[high - 1].address <= address) /* most cases work upward */
        low = high - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (cells->items[middle].address < address / 8 * 8)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct cell *find_cell(const footprint *cells, uint64_t address)
{
    size_t at = position_of(cells, address);
    return at < cells->count && cells->items[at].address == address / 8 * 8 ? &cells->items[at]
                                                                            : NULL;
}

struct cell *claim_cell(footprint *cells, uint64_t address)
{
    struct cell *cell = find_cell(cells, address);
    if (cell)
        return cell;
    size_t at = position_of(cells, address);
    LIST_RESERVE(*cells, cells->count + 1);
    cell = &cells->items[at];
    memmove(cell + 1, cell, (cells->count++ - at) * sizeof *cell);
    *cell = (struct cell){.address = address / 8 * 8};
    return cell;
}

footprint copy_footprint(const footprint *cells)
{
    footprint copy = {0};
    LIST_RESERVE(copy, cells->count + 1);
    for (size_t i = 0; i < cells->count; i++)
        APPEND(copy) = cells->items[i];
    return copy;
}

bool is_vacant(const footprint *cells, uint64_t address, uint64_t size)
{
    for (; size--; address++) {
        const struct cell *cell = find_cell(cells, address);
        if (cell && (cell->data | cell->code) >> address % 8 & 1)
            return false;
    }
    return true;
}

void reserve_data(footprint *cells, uint64_t address, uint64_t size)
{
    for (uint64_t end = address + size, count; address < end; address += count) {
        count = 8 - address % 8 < end - address ? 8 - address % 8 : end - address;
        claim_cell(cells, address)->data |= ((1U << count) - 1) << address % 8;
    }
}

static struct cell *put_byte(footprint *cells, uint64_t address, uint8_t byte)
{
    struct cell *cell = claim_cell(cells, address);
    unsigned shift = address % 8 * 8;
    cell->value = (cell->value & ~(UINT64_C(0xff) << shift)) | (uint64_t)byte << shift;
    return cell;
}

void place_data(footprint *cells, uint64_t address, unsigned size, uint64_t value)
{
    for (; size--; address++, value >>= 8)
        put_byte(cells, address, value)->data |= 1U << address % 8;
}

void place_code(footprint *cells, uint64_t address, struct instruction code)
{
    for (; code.length--; address++, code.word >>= 8) {
        if (is_vacant(cells, address, 1))
            put_byte(cells, address, code.word);
        claim_cell(cells, address)->code |= 1U << address % 8;
    }
}
