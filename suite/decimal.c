/* Floats written in decimal. */
#include <ctype.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "isa/float_format.h"
#include "suite/fields.h"

enum { LONGEST_DECIMAL = 1100 }; /* the exact form of any FP64 fits */

static const char *after_sign(const char *text)
{
    return text + (*text == '-' || *text == '+');
}

static bool is_word(const char *text, const char *word)
{
    text += *text == '.'; /* YAML has .inf and .nan */
    return (*text | 0x20) == *word && !strcasecmp(text, word);
}

static bool is_infinity(const char *text)
{
    return is_word(text, "inf") || is_word(text, "infinity");
}

bool is_decimal_float(const struct node *node)
{
    if (node->kind != NODE_SCALAR)
        return false;
    const char *text = after_sign(node->text), *end = text;
    while (isdigit((unsigned char)*end) || (*end == '_' && end > text))
        end++;
    return (*end == '.' && (end > text || isdigit((unsigned char)end[1]))) ||
           (end > text && (*end | 0x20) == 'e') ||
           (end == text && (is_infinity(text) || is_word(text, "nan")));
}

static double parse_rounding(const char *digits, int direction, char **end)
{
    fesetround(direction);
    double value = strtod(digits, end);
    fesetround(FE_TONEAREST);
    return value;
}

static uint64_t code_of(enum data_type type, bool negative, uint64_t rank)
{
    return type == TYPE_E8M0 ? rank : float_encode(type, negative, rank);
}

static double value_of(enum data_type type, uint64_t rank)
{
    return float_to_double(type, code_of(type, false, rank));
}

/* Rounds once, to nearest and ties to even, the number that lies from `low` to `high`. */
static uint64_t nearest_rank(enum data_type type, double low, double high)
{
    uint64_t rank = 0, largest = float_format(type)->largest_rank;
    for (uint64_t stride = UINT64_C(1) << 62; stride; stride /= 2)
        if (rank + stride <= largest && value_of(type, rank + stride) <= low)
            rank += stride;
    double below = value_of(type, rank);
    double gap =
        rank < largest ? value_of(type, rank + 1) - below : below - value_of(type, rank - 1);
    double middle = below + gap / 2;
    return rank + (low > middle || (low == middle && (high > low || rank % 2)));
}

static bool read_magnitude(const struct node *node, enum data_type type, uint64_t *rank,
                           struct input_error *error)
{
    char digits[LONGEST_DECIMAL + 1], *end = digits;
    const char *text = after_sign(node->text);
    for (; *text && strchr("0123456789._eE+-", *text) && end < digits + LONGEST_DECIMAL; text++)
        if (*text != '_')
            *end++ = *text;
    *end = '\0';
    double low = parse_rounding(digits, FE_DOWNWARD, &end),
           high = parse_rounding(digits, FE_UPWARD, &end), nearest = strtod(digits, NULL);
    if (*text || *end)
        return REJECT(error, node, "'%.80s' is not a decimal float", node->text);
    if (type == TYPE_FP64)
        memcpy(rank, &nearest, sizeof *rank);
    else
        *rank = nearest_rank(type, low, high);
    bool vanishes = type == TYPE_E8M0 ? low < value_of(type, 0) : high > 0 && !*rank;
    return (*rank <= float_format(type)->largest_rank && !vanishes) ||
           REJECT(error, node, "'%.80s' is out of the range of %s", node->text,
                  data_type_name(type));
}

bool read_decimal_float(const struct node *node, enum data_type type, uint64_t *bits,
                        struct input_error *error)
{
    if (!data_type_is_float(type))
        return REJECT(error, node,
                      "'%.80s' needs a floating-point type, as in {value: 1.5, type: FP32}; or "
                      "write its bits",
                      node->text);
    const struct float_format *format = float_format(type);
    const char *magnitude = after_sign(node->text);
    bool negative = node->text[0] == '-', is_nan = is_word(magnitude, "nan"),
         is_infinite = is_infinity(magnitude);
    if ((is_nan && (negative || !format->canonical_nan)) ||
        (is_infinite && !format->has_infinity) || (negative && type == TYPE_E8M0))
        return REJECT(error, node, "%s has no %.80s", data_type_name(type), node->text);
    uint64_t rank = format->largest_rank + 1;
    if (!is_nan && !is_infinite && !read_magnitude(node, type, &rank, error))
        return false;
    *bits = is_nan ? format->canonical_nan : code_of(type, negative, rank);
    return true;
}
