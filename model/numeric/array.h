/* Arithmetic on many elements at once. Every result and flag is that of element.h, on any host and
 * whatever the caller's floating-point environment, which is left as it was. */
#ifndef MODEL_NUMERIC_ARRAY_H
#define MODEL_NUMERIC_ARRAY_H

#include <stddef.h>

#include "model/numeric/element.h"

/* A view of elements in the host's byte order. A four-bit element takes a byte. */
struct array {
    enum data_type type;
    unsigned bytes;      /* of an element */
    size_t down, across; /* the elements to the next row and to the next column; 0 repeats */
    void *elements;
};

static inline struct array array_of(enum data_type type, void *elements, size_t down, size_t across)
{
    return (struct array){type, (data_type_bits(type) + 7) / 8, down, across, elements};
}

static inline void *array_at(const struct array *array, size_t row, size_t column)
{
    return (char *)array->elements + (row * array->down + column * array->across) * array->bytes;
}

/* The view that starts at this element. */
static inline struct array array_from(struct array array, size_t row, size_t column)
{
    array.elements = array_at(&array, row, column);
    return array;
}

static inline struct array array_transposed(struct array array)
{
    return (struct array){array.type, array.bytes, array.across, array.down, array.elements};
}

static inline uint64_t element_load(const void *element, unsigned bytes)
{
    switch (bytes) {
    case 1:
        return *(const uint8_t *)element;
    case 2:
        return *(const uint16_t *)element;
    case 4:
        return *(const uint32_t *)element;
    default:
        return *(const uint64_t *)element;
    }
}

static inline void element_store(void *element, unsigned bytes, uint64_t value)
{
    switch (bytes) {
    case 1:
        *(uint8_t *)element = value;
        break;
    case 2:
        *(uint16_t *)element = value;
        break;
    case 4:
        *(uint32_t *)element = value;
        break;
    default:
        *(uint64_t *)element = value;
    }
}

static inline uint64_t array_get(const struct array *array, size_t row, size_t column)
{
    return element_load(array_at(array, row, column), array->bytes);
}

/* Room for one element of any type. */
union element {
    uint8_t byte;
    uint16_t half;
    uint32_t word;
    uint64_t double_word;
};

/* The view whose every element is the low bytes of the value, which it keeps in `room`. */
static inline struct array array_repeating(enum data_type type, union element *room, uint64_t value)
{
    struct array array = array_of(type, room, 0, 0);
    element_store(room, array.bytes, value);
    return array;
}

/* The result's columns are adjacent. It may be the first operand, and overlaps nothing else. */
struct array_map {
    enum element_operation operation;
    int parameter;
    size_t rows, columns;
    struct array result, operands[MOST_OPERANDS];
};

void array_map(struct numeric_context *numeric, const struct array_map *map);

/* Reduces each column from the top, by OP_ADD from 0, OP_MULTIPLY from 1, OP_MAXIMUM or
 * OP_MINIMUM. `totals` is one row, and may have wider elements. */
void array_reduce(struct numeric_context *numeric, enum element_operation operation,
                  struct array source, size_t rows, size_t columns, struct array totals);

enum { SCALE_BLOCK = 32 }; /* the terms that share an MX scale */

struct array_factor {
    struct array values;
    struct array scales; /* E8M0; without elements if there are none */
};

/* M by N sums of K terms. */
struct product {
    unsigned m, n, k;
    enum data_type type; /* FP32, S32 or U32 */
    uint32_t *sums;      /* row by row */
};

enum { FLAGS_UNKNOWN = ALL_FLAGS + 1 };

/* Sets the sums to `start`, or to 0 if that has no elements, and adds the terms in order of K, to
 * nearest. The flags may be FLAGS_UNKNOWN. False if the host has no memory. */
bool array_multiply(const struct product *product, struct array start,
                    const struct array_factor *left, const struct array_factor *right,
                    unsigned *flags);

/* The same sums of FP32, a term at a time. Returns their flags. */
unsigned array_multiply_exactly(const struct product *product, struct array start,
                                const struct array_factor *left, const struct array_factor *right);

#endif
