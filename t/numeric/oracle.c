#include "t/numeric/oracle.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

const struct layout layouts[LAYOUTS] = {
    {TYPE_FP64, 64, 52, 1023, 0, true, DBL_MAX, 0x7ff8000000000000},
    {TYPE_FP32, 32, 23, 127, 0, true, FLT_MAX, 0x7fc00000},
    {TYPE_TF32, 19, 10, 127, 13, true, 0x1.ffcp127, 0x7fc00000},
    {TYPE_HF32, 20, 11, 127, 12, true, 0x1.ffep127, 0x7fc00000},
    {TYPE_FP16, 16, 10, 15, 0, true, 65504, 0x7e00},
    {TYPE_BF16, 16, 7, 127, 0, true, 0x1.fep127, 0x7fc0},
    {TYPE_HIF8, 8, 1, 16, 0, true, 32768, 0x80},
    {TYPE_E4M3, 8, 3, 7, 0, false, 448, 0x7f},
    {TYPE_E5M2, 8, 2, 15, 0, true, 57344, 0x7e},
    {TYPE_E3M2, 6, 2, 3, 0, false, 28, 0},
    {TYPE_E2M3, 6, 3, 1, 0, false, 7.5, 0},
    {TYPE_E2M1X2, 4, 1, 1, 0, false, 6, 0},
    {TYPE_E1M2X2, 4, 2, 1, 0, false, 1.75, 0},
    {TYPE_E8M0, 8, 0, 127, 0, false, 0x1p127, 0xff},
    {TYPE_HIF4X2, 4, 2, 1, 0, false, 1.75, 0},
    {.type = TYPE_S64, .bits = 64},
    {.type = TYPE_S32, .bits = 32},
    {.type = TYPE_S16, .bits = 16},
    {.type = TYPE_S8, .bits = 8},
    {.type = TYPE_S4X2, .bits = 4},
    {.type = TYPE_U64, .bits = 64},
    {.type = TYPE_U32, .bits = 32},
    {.type = TYPE_U16, .bits = 16},
    {.type = TYPE_U8, .bits = 8},
    {.type = TYPE_U4X2, .bits = 4},
};

const struct layout *layout_of(enum data_type type)
{
    const struct layout *layout = layouts;
    while (layout->type != type)
        layout++;
    return layout;
}

static uint64_t ones(unsigned count)
{
    return count >= 64 ? UINT64_MAX : (UINT64_C(1) << count) - 1;
}

static double hif8_magnitude(unsigned body)
{
    if (body < 8)
        return body ? ldexp(1, (int)body - 23) : 0;
    if (body == 0x6f)
        return INFINITY;
    int digits = body >= 0x60 ? 4 : body >= 0x40 ? 3 : body >= 0x20 ? 2 : body >= 0x10;
    int fraction_bits = digits < 3 ? 3 : 5 - digits;
    int exponent = 0;
    if (digits) {
        unsigned field = body >> fraction_bits & ones(digits), top = 1U << (digits - 1);
        exponent = field & top ? -(int)field : (int)(field | top);
    }
    return ldexp(1 + ldexp((double)(body & ones(fraction_bits)), -fraction_bits), exponent);
}

double oracle_value(const struct layout *layout, uint64_t bits)
{
    if (layout->nan && bits == layout->nan)
        return NAN;
    if (layout->type == TYPE_E8M0)
        return ldexp(1, (int)bits - layout->bias);
    bits >>= layout->padding;
    double sign = bits >> (layout->bits - 1) ? -1 : 1;
    uint64_t body = bits & ones(layout->bits - 1);
    if (layout->type == TYPE_HIF8)
        return sign * hif8_magnitude(body);
    int field = (int)(body >> layout->fraction_bits);
    double fraction = ldexp((double)(body & ones(layout->fraction_bits)), -layout->fraction_bits);
    double magnitude =
        field ? ldexp(1 + fraction, field - layout->bias) : ldexp(fraction, 1 - layout->bias);
    if (magnitude > layout->largest)
        return fraction ? NAN : sign * INFINITY;
    return sign * magnitude;
}

unsigned oracle_load(mpfr_t x, const struct layout *layout, uint64_t bits)
{
    if (!data_type_is_float(layout->type)) {
        bool negative = data_type_is_signed_integer(layout->type) && bits >> (layout->bits - 1);
        mpfr_set_ui(x, negative ? -bits & ones(layout->bits) : bits, MPFR_RNDN);
        mpfr_setsign(x, x, negative, MPFR_RNDN);
        return 0;
    }
    mpfr_set_d(x, oracle_value(layout, bits), MPFR_RNDN);
    bool signaling = mpfr_nan_p(x) && bits != layout->nan &&
                     !(bits >> (layout->padding + layout->fraction_bits - 1) & 1);
    return signaling ? FLAG_INVALID : 0;
}

void oracle_make_odd(mpfr_t x, int ternary)
{
    if (ternary && mpfr_min_prec(x) < mpfr_get_prec(x))
        (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(x);
}

static void round_integer(mpfr_t rounded, mpfr_t x, enum rounding rounding)
{
    switch (rounding) {
    case ROUND_NEAREST_EVEN:
        mpfr_roundeven(rounded, x);
        break;
    case ROUND_TOWARD_ZERO:
        mpfr_trunc(rounded, x);
        break;
    case ROUND_DOWN:
        mpfr_floor(rounded, x);
        break;
    case ROUND_UP:
        mpfr_ceil(rounded, x);
        break;
    case ROUND_NEAREST_AWAY:
        mpfr_round(rounded, x);
        break;
    case ROUND_NEAREST_UP:
        mpfr_add_d(rounded, x, 0.5, MPFR_RNDD);
        mpfr_floor(rounded, rounded);
        break;
    case ROUND_ODD:
        /* The odd one of floor and ceiling is floor(x / 2) + ceil(x / 2). */
        mpfr_div_2ui(rounded, x, 1, MPFR_RNDN);
        MPFR_DECL_INIT(ceiling, ORACLE_PRECISION);
        mpfr_ceil(ceiling, rounded);
        mpfr_floor(rounded, rounded);
        mpfr_add(rounded, rounded, ceiling, MPFR_RNDN);
    }
}

/* x as a multiple of 2^unit. With `flip`, it is the odd multiples that count as even. */
static void round_to_unit(mpfr_t rounded, mpfr_t x, long unit, bool flip, enum rounding rounding)
{
    MPFR_DECL_INIT(scaled, ORACLE_PRECISION + 8);
    int shift = flip ? mpfr_sgn(x) : 0;
    mpfr_mul_2si(scaled, x, -unit, MPFR_RNDN);
    mpfr_add_si(scaled, scaled, shift, MPFR_RNDN);
    round_integer(rounded, scaled, rounding);
    mpfr_sub_si(rounded, rounded, shift, MPFR_RNDN);
    mpfr_mul_2si(rounded, rounded, unit, MPFR_RNDN);
    mpfr_copysign(rounded, rounded, x, MPFR_RNDN);
}

static long unit_at(const struct layout *to, long exponent)
{
    if (to->type != TYPE_HIF8)
        return (exponent > 1 - to->bias ? exponent : 1 - to->bias) - to->fraction_bits;
    if (exponent < -15)
        return exponent < -22 ? -22 : exponent;
    return exponent - (labs(exponent) < 4 ? 3 : labs(exponent) < 8 ? 2 : 1);
}

static double beyond_range(const struct layout *to, bool negative, bool clamp)
{
    double magnitude = clamp || !to->nan ? to->largest : to->has_infinity ? INFINITY : NAN;
    return negative ? -magnitude : magnitude;
}

struct expectation oracle_round(const struct layout *to, mpfr_t x, struct numeric_context mode)
{
    bool negative = mpfr_signbit(x);
    if (mpfr_nan_p(x))
        return to->nan ? (struct expectation){.value = NAN}
                       : (struct expectation){.flags = FLAG_INVALID};
    if (mpfr_inf_p(x))
        return (struct expectation){.value = beyond_range(to, negative, mode.saturate)};
    if (mpfr_zero_p(x))
        return (struct expectation){.value = negative ? -0.0 : 0.0};

    MPFR_DECL_INIT(rounded, ORACLE_PRECISION);
    long exponent = mpfr_get_exp(x) - 1;
    bool even_denormal = to->type == TYPE_HIF8 && exponent >= -22 && exponent < -15 && exponent % 2;
    round_to_unit(rounded, x, unit_at(to, exponent), even_denormal, mode.rounding);
    struct expectation result = {.value = mpfr_get_d(rounded, MPFR_RNDA)};
    if (fabs(result.value) > to->largest) {
        bool inward = mode.rounding == ROUND_TOWARD_ZERO || mode.rounding == ROUND_ODD ||
                      mode.rounding == (negative ? ROUND_UP : ROUND_DOWN);
        result.value = beyond_range(to, negative, mode.saturate || inward);
        result.flags = FLAG_OVERFLOW | FLAG_INEXACT;
    } else if (!mpfr_equal_p(rounded, x)) {
        round_to_unit(rounded, x, exponent - to->fraction_bits, false, mode.rounding);
        bool tiny = mpfr_get_exp(rounded) - 1 < 1 - to->bias;
        result.flags = FLAG_INEXACT | (tiny ? FLAG_UNDERFLOW : 0);
    }
    return result;
}

static struct expectation to_e8m0(mpfr_t x, struct numeric_context mode)
{
    if (mpfr_nan_p(x) || mpfr_sgn(x) <= 0)
        return (struct expectation){NAN, 0, FLAG_INVALID};
    if (mpfr_cmp_d(x, 0x1p127) > 0)
        return (struct expectation){mode.saturate ? 0x1p127 : NAN, 0, FLAG_OVERFLOW | FLAG_INEXACT};
    if (mpfr_cmp_d(x, 0x1p-127) < 0)
        return (struct expectation){mode.saturate ? 0x1p-127 : NAN, 0,
                                    FLAG_UNDERFLOW | FLAG_INEXACT};
    MPFR_DECL_INIT(rounded, ORACLE_PRECISION);
    bool inexact = mpfr_log2(x, x, MPFR_RNDN);
    round_integer(rounded, x, mode.rounding);
    return (struct expectation){ldexp(1, (int)mpfr_get_si(rounded, MPFR_RNDN)), 0,
                                inexact ? FLAG_INEXACT : 0};
}

static uint64_t low_word(mpfr_t integer)
{
    MPFR_DECL_INIT(magnitude, ORACLE_PRECISION);
    mpfr_abs(magnitude, integer, MPFR_RNDN);
    uint64_t word = mpfr_get_ui(magnitude, MPFR_RNDN);
    return mpfr_signbit(integer) ? -word : word;
}

struct expectation oracle_wrap(const struct layout *to, mpfr_t x)
{
    MPFR_DECL_INIT(modulus, ORACLE_PRECISION);
    mpfr_set_ui_2exp(modulus, 1, to->bits, MPFR_RNDN);
    mpfr_trunc(x, x);
    mpfr_fmod(x, x, modulus, MPFR_RNDN);
    return (struct expectation){.bits = low_word(x) & ones(to->bits)};
}

static struct expectation to_integer(const struct layout *to, mpfr_t x, bool from_float,
                                     struct numeric_context mode)
{
    bool is_signed = data_type_is_signed_integer(to->type);
    uint64_t maximum = ones(to->bits - is_signed), minimum = is_signed ? maximum + 1 : 0;
    if (mpfr_nan_p(x) && mode.saturate)
        return (struct expectation){.flags = FLAG_INVALID};
    MPFR_DECL_INIT(rounded, ORACLE_PRECISION);
    round_integer(rounded, x, mode.rounding);
    bool fits = mpfr_number_p(x) && mpfr_cmp_ui(rounded, maximum) <= 0 &&
                mpfr_cmp_d(rounded, -(double)minimum) >= 0;
    if (fits || (!from_float && !mode.saturate))
        return (struct expectation){0, low_word(rounded) & ones(to->bits),
                                    mpfr_integer_p(x) ? 0 : FLAG_INEXACT};
    if (!mode.saturate)
        return (struct expectation){0, is_signed ? minimum : maximum, FLAG_INVALID};
    return (struct expectation){0, mpfr_signbit(x) ? minimum : maximum,
                                from_float ? FLAG_OVERFLOW | FLAG_INEXACT : 0};
}

struct expectation oracle_convert(const struct layout *to, const struct layout *from, uint64_t bits,
                                  struct numeric_context mode)
{
    MPFR_DECL_INIT(x, ORACLE_PRECISION);
    unsigned flags = oracle_load(x, from, bits);
    if (!data_type_is_float(to->type))
        return to_integer(to, x, data_type_is_float(from->type), mode);
    if (to->type == TYPE_E8M0)
        return to_e8m0(x, mode);
    struct expectation result = oracle_round(to, x, mode);
    if (mpfr_nan_p(x) && mode.saturate)
        result.value = 0;
    if (mpfr_inf_p(x) && !isinf(result.value))
        flags = FLAG_OVERFLOW | FLAG_INEXACT;
    result.flags |= flags;
    return result;
}

struct expectation oracle_quantize(const struct layout *to, uint64_t value, uint64_t scale,
                                   int zero_point, struct numeric_context mode)
{
    /* Enough to hold the largest product plus a zero point, or the least, exactly. */
    MPFR_DECL_INIT(x, 2 * ORACLE_PRECISION);
    MPFR_DECL_INIT(rounded, 2 * ORACLE_PRECISION);
    const struct layout *fp32 = layout_of(TYPE_FP32);
    oracle_load(x, fp32, value);
    mpfr_mul_d(x, x, oracle_value(fp32, scale), MPFR_RNDN);
    mpfr_add_si(x, x, zero_point, MPFR_RNDN);
    /* The integer part above 2^16 changes neither the rounding nor the low byte. */
    if (!mode.saturate)
        mpfr_fmod_ui(x, x, 1 << 16, MPFR_RNDN);
    round_integer(rounded, x, mode.rounding);
    struct expectation result = to_integer(to, rounded, false, mode);
    result.flags = mpfr_integer_p(x) ? 0 : FLAG_INEXACT;
    return result;
}

struct expectation oracle_dequantize(const struct layout *from, uint64_t value, uint64_t scale,
                                     int zero_point, struct numeric_context mode)
{
    MPFR_DECL_INIT(x, ORACLE_PRECISION);
    const struct layout *fp32 = layout_of(TYPE_FP32);
    oracle_load(x, from, value);
    mpfr_sub_si(x, x, zero_point, MPFR_RNDN);
    mpfr_mul_d(x, x, oracle_value(fp32, scale), MPFR_RNDN);
    return oracle_round(fp32, x, mode);
}

bool oracle_accepts(const struct layout *layout, struct expectation expected, uint64_t bits)
{
    if (!data_type_is_float(layout->type))
        return bits == expected.bits;
    if (isnan(expected.value))
        return bits == layout->nan;
    double value = oracle_value(layout, bits);
    return !(bits & ~(ones(layout->bits) << layout->padding)) && value == expected.value &&
           (layout->type == TYPE_HIF8 || !signbit(value) == !signbit(expected.value));
}
