/* Searches of a tile's valid region, quick enough to make on every commit. */
#include <string.h>

#include "model/tile/storage.h"

/* A loop for each width, so that the compiler can work on many elements at once. */
#define SEARCH(element)                                                                            \
    for (unsigned row = 0; row < tile->shape.valid_rows; row++) {                                  \
        const element *line = tile_element(tile, row, 0);                                          \
        element found = 0;                                                                         \
        for (size_t column = 0, count = tile->shape.valid_columns; column < count; column++)       \
            found |= (element)((line[column] & (element)mask) - (element)least) <=                 \
                     (element)(greatest - least);                                                  \
        if (found)                                                                                 \
            return true;                                                                           \
    }                                                                                              \
    return false

bool tile_holds(const struct tile *tile, uint64_t mask, uint64_t least, uint64_t greatest)
{
    switch (tile->element_bytes) {
    case 1:
        SEARCH(uint8_t);
    case 2:
        SEARCH(uint16_t);
    case 4:
        SEARCH(uint32_t);
    default:
        SEARCH(uint64_t);
    }
}

static bool holds_class_slowly(const struct tile *tile, enum float_class kind)
{
    bool seen[256] = {false};
    FOR_VALID (row, column, tile)
        seen[tile_get(tile, row, column)] = true;
    for (unsigned bits = 0; bits < 256; bits++)
        if (seen[bits] && float_decode(tile->shape.type, bits).kind == kind)
            return true;
    return false;
}

bool tile_holds_class(const struct tile *tile, enum float_class kind)
{
    enum data_type type = tile->shape.type;
    if (!data_type_is_float(type))
        return false;
    if (type == TYPE_HIF8 || type == TYPE_E8M0) /* which do not sort by their encodings */
        return holds_class_slowly(tile, kind);
    const struct float_format *format = float_format(type);
    uint64_t mask = (float_sign_mask(type) - 1) & ~(uint64_t)float_reserved_bits(type);
    uint64_t largest = format->largest_rank, infinite = largest + format->has_infinity;
    uint64_t least = kind == FLOAT_FINITE ? 1 : kind == FLOAT_INFINITE ? largest + 1 : infinite + 1;
    uint64_t greatest = kind == FLOAT_FINITE     ? largest
                        : kind == FLOAT_INFINITE ? infinite
                                                 : mask >> format->padding_bits;
    return least <= greatest &&
           tile_holds(tile, mask, least << format->padding_bits, greatest << format->padding_bits);
}

bool tile_all_defined(const struct tile *tile, unsigned top, unsigned left, unsigned rows,
                      unsigned columns)
{
    for (unsigned row = 0; row < rows; row++)
        if (memchr(tile->defined + tile_place(tile, top + row, left), false, columns))
            return false;
    return true;
}
