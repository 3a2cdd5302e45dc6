#include "isa/float_format.h"

#include <math.h>
#include <string.h>

static const struct float_format formats[] = {
    [TYPE_FP64] = {63, 52, 0, -1022, 0x7fefffffffffffff, true, 0x7ff8000000000000},
    [TYPE_FP32] = {31, 23, 0, -126, 0x7f7fffff, true, 0x7fc00000},
    [TYPE_TF32] = {31, 10, 13, -126, 0x3fbff, true, 0x7fc00000},
    [TYPE_HF32] = {31, 11, 12, -126, 0x7f7ff, true, 0x7fc00000},
    [TYPE_FP16] = {15, 10, 0, -14, 0x7bff, true, 0x7e00},
    [TYPE_BF16] = {15, 7, 0, -126, 0x7f7f, true, 0x7fc0},
    [TYPE_HIF8] = {7, 1, 0, -15, 0x7e, true, 0x80},
    [TYPE_E4M3] = {7, 3, 0, -6, 0x7e, false, 0x7f},
    [TYPE_E5M2] = {7, 2, 0, -14, 0x7b, true, 0x7e},
    [TYPE_E3M2] = {5, 2, 0, -2, 0x1f, false, 0},
    [TYPE_E2M3] = {5, 3, 0, 0, 0x1f, false, 0},
    [TYPE_E2M1X2] = {3, 1, 0, 0, 7, false, 0},
    [TYPE_E1M2X2] = {3, 2, 0, 0, 7, false, 0},
    [TYPE_E8M0] = {8, 0, 0, -127, 0xfe, false, 0xff},
    [TYPE_HIF4X2] = {3, 2, 0, 0, 7, false, 0},
};

/* HiF8 alone does not sort by its encoding. */
static const uint8_t hif8_by_rank[128] = {
    0x00, 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07, 0x7e, 0x7f, 0x7c, 0x7d, 0x7a, 0x7b, 0x78, 0x79,
    0x76, 0x77, 0x74, 0x75, 0x72, 0x73, 0x70, 0x71, 0x5c, 0x5d, 0x5e, 0x5f, 0x58, 0x59, 0x5a, 0x5b,
    0x54, 0x55, 0x56, 0x57, 0x50, 0x51, 0x52, 0x53, 0x38, 0x39, 0x3a, 0x3b, 0x3c, 0x3d, 0x3e, 0x3f,
    0x30, 0x31, 0x32, 0x33, 0x34, 0x35, 0x36, 0x37, 0x18, 0x19, 0x1a, 0x1b, 0x1c, 0x1d, 0x1e, 0x1f,
    0x08, 0x09, 0x0a, 0x0b, 0x0c, 0x0d, 0x0e, 0x0f, 0x10, 0x11, 0x12, 0x13, 0x14, 0x15, 0x16, 0x17,
    0x20, 0x21, 0x22, 0x23, 0x24, 0x25, 0x26, 0x27, 0x28, 0x29, 0x2a, 0x2b, 0x2c, 0x2d, 0x2e, 0x2f,
    0x40, 0x41, 0x42, 0x43, 0x44, 0x45, 0x46, 0x47, 0x48, 0x49, 0x4a, 0x4b, 0x4c, 0x4d, 0x4e, 0x4f,
    0x60, 0x61, 0x62, 0x63, 0x64, 0x65, 0x66, 0x67, 0x68, 0x69, 0x6a, 0x6b, 0x6c, 0x6d, 0x6e, 0x6f};

/* HiF8 tapers: this many fraction bits from each exponent on. */
static const struct {
    int exponent;
    int fraction_bits;
} hif8_tapers[] = {{-22, 0}, {-15, 1}, {-7, 2}, {-3, 3}, {4, 2}, {8, 1}};

enum { HIF8_TAPERS = sizeof hif8_tapers / sizeof *hif8_tapers };

const struct float_format *float_format(enum data_type type)
{
    return &formats[type];
}

static struct float_binade hif8_binade(int exponent)
{
    if (exponent < hif8_tapers[0].exponent)
        exponent = hif8_tapers[0].exponent;
    uint64_t first_rank = 1;
    int taper = 0;
    for (; taper + 1 < HIF8_TAPERS && hif8_tapers[taper + 1].exponent <= exponent; taper++)
        first_rank += (hif8_tapers[taper + 1].exponent - hif8_tapers[taper].exponent)
                      << hif8_tapers[taper].fraction_bits;
    int fraction_bits = hif8_tapers[taper].fraction_bits;
    first_rank += (exponent - hif8_tapers[taper].exponent) << fraction_bits;
    return (struct float_binade){exponent - fraction_bits, first_rank - (1U << fraction_bits)};
}

struct float_binade float_binade(enum data_type type, int exponent)
{
    if (type == TYPE_HIF8)
        return hif8_binade(exponent);
    const struct float_format *format = &formats[type];
    int above = exponent > format->normal_exponent ? exponent - format->normal_exponent : 0;
    /* Every format has overflowed by here, and the base still fits. */
    uint64_t counted = above < 2048 ? above : 2048;
    return (struct float_binade){format->normal_exponent + above - (int)format->fraction_bits,
                                 counted << format->fraction_bits};
}

static struct float_binade binade_of_rank(enum data_type type, uint64_t rank)
{
    const struct float_format *format = &formats[type];
    if (type != TYPE_HIF8)
        return float_binade(type,
                            format->normal_exponent - 1 + (int)(rank >> format->fraction_bits));
    for (int exponent = hif8_tapers[0].exponent;; exponent++) {
        struct float_binade binade = hif8_binade(exponent);
        if (rank - binade.base < 2U << (exponent - binade.unit))
            return binade;
    }
}

static enum float_class class_of_rank(const struct float_format *format, uint64_t rank)
{
    if (rank <= format->largest_rank)
        return rank ? FLOAT_FINITE : FLOAT_ZERO;
    if (format->has_infinity && rank == format->largest_rank + 1)
        return FLOAT_INFINITE;
    return rank >> (format->fraction_bits - 1) & 1 ? FLOAT_QUIET_NAN : FLOAT_SIGNALING_NAN;
}

struct float_value float_decode(enum data_type type, uint64_t bits)
{
    const struct float_format *format = &formats[type];
    uint64_t sign = UINT64_C(1) << format->sign_bit;
    uint64_t rank = (bits & (sign - 1)) >> format->padding_bits;
    if ((type == TYPE_E8M0 || type == TYPE_HIF8) && (uint8_t)bits == format->canonical_nan)
        return (struct float_value){.kind = FLOAT_QUIET_NAN};
    if (type == TYPE_E8M0)
        return (struct float_value){FLOAT_FINITE, false, 1, format->normal_exponent + (int)rank,
                                    rank};
    if (type == TYPE_HIF8)
        rank = (const uint8_t *)memchr(hif8_by_rank, (int)rank, sizeof hif8_by_rank) - hif8_by_rank;
    struct float_binade binade = binade_of_rank(type, rank);
    return (struct float_value){class_of_rank(format, rank), bits & sign, rank - binade.base,
                                binade.unit, rank};
}

uint64_t float_encode(enum data_type type, bool negative, uint64_t rank)
{
    const struct float_format *format = &formats[type];
    uint64_t sign = (uint64_t)negative << format->sign_bit;
    if (type == TYPE_HIF8)
        return rank ? sign | hif8_by_rank[rank] : 0;
    return sign | rank << format->padding_bits;
}

uint32_t float_reserved_bits(enum data_type type)
{
    if (type == TYPE_E3M2 || type == TYPE_E2M3)
        return 0xc0;
    return data_type_is_float(type) ? (1U << formats[type].padding_bits) - 1 : 0;
}

bool float_encoding_valid(enum data_type type, uint64_t bits)
{
    return !(bits & float_reserved_bits(type));
}

double float_to_double(enum data_type type, uint64_t bits)
{
    struct float_value value = float_decode(type, bits);
    if (value.kind >= FLOAT_QUIET_NAN)
        return NAN;
    double magnitude =
        value.kind == FLOAT_INFINITE ? INFINITY : ldexp((double)value.significand, value.exponent);
    return value.negative ? -magnitude : magnitude;
}

static bool is_finite_encoding(enum data_type type, uint64_t bits)
{
    return !(bits >> (data_type_bits(type) - 1) >> 1) && float_encoding_valid(type, bits) &&
           float_decode(type, bits).kind <= FLOAT_FINITE;
}

bool float_steps_apart(enum data_type type, uint64_t a, uint64_t b, uint64_t *steps)
{
    if (!is_finite_encoding(type, a) || !is_finite_encoding(type, b))
        return false;
    struct float_value from = float_decode(type, a), to = float_decode(type, b);
    if (from.negative != to.negative)
        *steps = from.rank + to.rank;
    else
        *steps = from.rank > to.rank ? from.rank - to.rank : to.rank - from.rank;
    return true;
}
