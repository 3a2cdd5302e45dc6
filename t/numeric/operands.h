/* Operands that are likely to go wrong. Every one is a valid encoding. */
#ifndef T_NUMERIC_OPERANDS_H
#define T_NUMERIC_OPERANDS_H

#include "t/lib/tap.h"
#include "t/numeric/oracle.h"

enum { EDGE_FRACTIONS = 6, EDGE_FIELDS = 10, EDGES = 2 * EDGE_FRACTIONS * EDGE_FIELDS };

static uint64_t encoding(const struct layout *layout, uint64_t index)
{
    return (index & UINT64_MAX >> (64 - layout->bits)) << layout->padding;
}

/* An integer is cut at the place of a fraction too, which gives values around its limits. */
static int low_field_bits(const struct layout *layout)
{
    return data_type_is_float(layout->type) ? layout->fraction_bits : layout->bits - 4;
}

static uint64_t compose(const struct layout *layout, bool negative, uint64_t field,
                        uint64_t fraction)
{
    int low = low_field_bits(layout);
    uint64_t body = field << low | (fraction & ((UINT64_C(1) << low) - 1));
    return encoding(layout, body ^ (uint64_t)negative << (layout->bits - 1));
}

/* Each sign, times the least, middle and greatest exponents, times the extreme fractions. */
static uint64_t edge_operand(const struct layout *layout, unsigned index)
{
    uint64_t bias = layout->bias, half = UINT64_C(1) << low_field_bits(layout) >> 1;
    uint64_t precision = layout->fraction_bits;
    const uint64_t fractions[EDGE_FRACTIONS] = {0, 1, half, half + 1, -2, -1};
    const uint64_t fields[EDGE_FIELDS] = {
        0,    1,        2,        bias - precision - 1, bias - precision, bias - 1,
        bias, bias + 1, 2 * bias, 2 * bias + 1};
    return compose(layout, index & 1, fields[index / 2 % EDGE_FIELDS],
                   fractions[index / 2 / EDGE_FIELDS]);
}

/* Plain random bits, or long runs of ones and zeros, which make ties and carries. */
static uint64_t random_pattern(uint64_t *seed)
{
    uint64_t choice = next_random(seed);
    if (choice & 1)
        return next_random(seed) << (choice & 2 ? choice >> 8 & 63 : 0);
    return (UINT64_MAX >> (choice >> 8 & 63)) ^ (UINT64_MAX >> (choice >> 16 & 63)) ^
           (UINT64_MAX >> (choice >> 24 & 63));
}

/* Often near 1, where the ranges of all types meet, or near the ends of the range of FP32. */
static uint64_t random_operand(const struct layout *layout, uint64_t *seed)
{
    uint64_t choice = next_random(seed), pattern = random_pattern(seed);
    if (!data_type_is_float(layout->type))
        return encoding(layout, choice & 1 ? pattern : pattern >> (choice >> 8 & 63));
    static const unsigned spreads[] = {2, 12, 70, 160, 1024};
    unsigned spread = spreads[(choice >> 1) % 5];
    return compose(layout, choice & 1, layout->bias - spread + (choice >> 16) % (2 * spread + 1),
                   pattern);
}

#endif
