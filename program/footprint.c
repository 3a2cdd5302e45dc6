#include "program/footprint.h"

#include <string.h>

static size_t position_of(const footprint *cells, uint64_t address)
{
    size_t low = 0, high = cells->count;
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

bool place_code(footprint *cells, uint64_t address, struct instruction code)
{
    for (unsigned i = 0; i < code.length; i++) {
        const struct cell *cell = find_cell(cells, address + i);
        unsigned byte = (address + i) % 8;
        if (cell && (cell->data >> byte & 1 ||
                     (cell->code >> byte & 1 &&
                      (uint8_t)(cell->value >> 8 * byte) != (uint8_t)(code.word >> 8 * i))))
            return false;
    }
    for (; code.length--; address++, code.word >>= 8)
        put_byte(cells, address, code.word)->code |= 1U << address % 8;
    return true;
}
