#include "program/random/rng.h"

#include "isa/float_format.h"
#include "suite/fields.h"

enum { E8M0_ONE = 127 };

/* SplitMix64. */
uint64_t random_bits(struct rng *rng)
{
    uint64_t bits = rng->state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

struct rng rng_for(uint64_t seed, uint64_t program)
{
    struct rng rng = {seed};
    rng.state = random_bits(&rng) + program;
    return (struct rng){random_bits(&rng)};
}

uint64_t random_integer(struct rng *rng, unsigned bits)
{
    uint64_t value = random_bits(rng), top = UINT64_C(1) << (bits - 1);
    switch (below(rng, 6)) {
    case 0:
        value = ONE_OF(rng, 0, top, top, UINT64_C(1) << bits / 2 >> 1) - value % 2;
        break;
    case 1:
        value = (UINT64_C(1) << below(rng, bits)) - value % 2;
        break;
    case 2:
        value = value % 80 - 8;
        break;
    case 3:
        value >>= below(rng, 64);
        break;
    default:
        break;
    }
    return value & low_bits(bits);
}

static uint64_t random_rank(struct rng *rng, enum data_type type, enum flavour flavour)
{
    const struct float_format *format = float_format(type);
    uint64_t binade = UINT64_C(1) << format->fraction_bits, largest = format->largest_rank;
    if (flavour == FLAVOUR_MIXED && one_in(rng, 3))
        return ONE_OF(rng, 1, binade - 1, binade, largest - 1, largest);
    if (flavour == FLAVOUR_MIXED && one_in(rng, 2))
        return below(rng, largest + 1);
    struct float_binade around_one = float_binade(type, 0);
    uint64_t one = around_one.base + (UINT64_C(1) << -around_one.unit);
    uint64_t rank = one - binade + below(rng, 8 * binade);
    /* Short fractions make exact results and ties. */
    if (one_in(rng, 2))
        rank &= ~low_bits(below(rng, format->fraction_bits + 1));
    return rank <= largest ? rank : rank % largest;
}

static uint64_t random_float(struct rng *rng, enum data_type type, enum flavour flavour)
{
    const struct float_format *format = float_format(type);
    bool negative = one_in(rng, 2);
    if (flavour == FLAVOUR_MODERATE || (flavour == FLAVOUR_MIXED && !one_in(rng, 6)))
        return float_encode(type, negative, random_rank(rng, type, flavour));
    uint64_t end = float_encode(type, negative, format->largest_rank + format->has_infinity);
    uint64_t zero = float_encode(type, negative, 0);
    if (!format->has_infinity)
        return ONE_OF(rng, zero, end, format->canonical_nan);
    uint64_t signaling = end | UINT64_C(1) << format->padding_bits;
    return ONE_OF(rng, zero, zero, end, end, format->canonical_nan, signaling);
}

uint64_t random_element(struct rng *rng, enum data_type type, enum flavour flavour)
{
    unsigned bits = data_type_bits(type);
    if (type == TYPE_E8M0)
        return flavour == FLAVOUR_MODERATE ? E8M0_ONE - 4 + below(rng, 9) : below(rng, 256);
    if (data_type_is_float(type))
        return random_float(rng, type, flavour);
    if (flavour == FLAVOUR_MODERATE)
        return (below(rng, 19) - 9) & low_bits(bits);
    uint64_t top = UINT64_C(1) << (bits - 1);
    return flavour == FLAVOUR_SPECIAL ? ONE_OF(rng, 0, 1, top - 1, top, low_bits(bits))
                                      : random_integer(rng, bits);
}

enum data_type random_type(struct rng *rng)
{
    enum data_type type = TYPE_NONE;
    while (!data_type_bits(type))
        type = below(rng, TYPE_CODES);
    return type;
}
