#include <inttypes.h>
#include <string.h>

#include "suite/fields.h"

enum term { TERM_READ, TERM_MISSING, TERM_LEADING_ZERO, TERM_TOO_LARGE };

/* Above 15 for what is no digit. */
static unsigned digit_value(char character)
{
    static const uint8_t one_more[256] = {
        ['0'] = 1, 2,  3,  4,  5,  6,          7,  8,  9,  10, ['A'] = 11,
        12,        13, 14, 15, 16, ['a'] = 11, 12, 13, 14, 15, 16};
    return one_more[(unsigned char)character] - 1U;
}

/* An _ may stand before any digit but a number's first. */
static enum term read_term(const char **cursor, uint64_t *value)
{
    const char *at = *cursor;
    int prefix = at[0] == '0' ? at[1] | 0x20 : 0;
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : prefix == 'o' ? 8 : 10;
    if (base != 10)
        at += 2 + (at[2] == '_');
    else if (at[0] == '0' && digit_value(at[1 + (at[1] == '_')]) < 10)
        return TERM_LEADING_ZERO;
    if (digit_value(*at) >= base)
        return TERM_MISSING;
    uint64_t sum = 0;
    for (;; at++) {
        unsigned digit = digit_value(*at);
        if (digit >= base && (*at != '_' || digit_value(at[1]) >= base))
            break;
        if (digit < base &&
            (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum)))
            return TERM_TOO_LARGE;
    }
    *value = sum;
    *cursor = at;
    return TERM_READ;
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ')
        at++;
    return at;
}

static enum term read_sum(const char *at, __int128 *sum, bool *in_ram)
{
    at = skip_blanks(at);
    *in_ram = (*at | 0x20) == 'r' && !strncasecmp(at, "ram", 3);
    *sum = 0;
    if (*in_ram)
        at = skip_blanks(at + 3);
    for (bool first = !*in_ram; first || *at; first = false) {
        if (!first && *at != '+' && *at != '-')
            return TERM_MISSING;
        bool negative = false;
        /* Two signs, since a sweep may put a negative value after `ram+`. */
        for (int signs = first; signs < 2 && (*at == '+' || *at == '-'); signs++) {
            negative ^= *at == '-';
            at = skip_blanks(at + 1);
        }
        uint64_t value;
        enum term term = read_term(&at, &value);
        if (term != TERM_READ)
            return term;
        *sum += negative ? -(__int128)value : value;
        at = skip_blanks(at);
    }
    return TERM_READ;
}

bool is_lone_integer(const struct node *node, unsigned bits, uint64_t *value)
{
    const char *end = node->text;
    return node->kind == NODE_SCALAR && read_term(&end, value) == TERM_READ && !*end &&
           *value <= low_bits(bits);
}

bool is_number(const char *text)
{
    __int128 sum;
    bool in_ram;
    return read_sum(text, &sum, &in_ram) != TERM_MISSING;
}

bool parse_number(const struct node *node, const char *text, unsigned bits, uint64_t ram_base,
                  struct number *number, struct input_error *error)
{
    if (node->kind != NODE_SCALAR)
        return REJECT(error, node,
                      node->kind == NODE_NULL ? "a number is missing"
                                              : "a single number belongs here");
    __int128 sum;
    enum term term = read_sum(text, &sum, &number->in_ram);
    if (term == TERM_MISSING)
        return REJECT(error, node, "'%.80s' is not a decimal, 0x or 0b integer", text);
    if (term == TERM_LEADING_ZERO)
        return REJECT(error, node,
                      "'%.80s' has a leading zero, which some read as octal; drop it or write 0x",
                      text);
    if (number->in_ram && sum <= UINT64_MAX && sum >= INT64_MIN)
        sum = (int64_t)(ram_base + (uint64_t)sum);
    if (term == TERM_TOO_LARGE || sum > low_bits(bits) || sum < -((__int128)1 << (bits - 1)))
        return REJECT(error, node, "'%.80s' is out of range: it does not fit in %u bits", text,
                      bits);
    number->value = (uint64_t)sum & low_bits(bits);
    return true;
}

bool read_count(const struct node *node, uint64_t lowest, uint64_t highest, uint64_t *count,
                struct input_error *error)
{
    struct number number;
    if (!parse_number(node, node->text, 64, 0, &number, error))
        return false;
    if (number.in_ram || node->text[0] == '-' || number.value < lowest || number.value > highest)
        return REJECT(error, node,
                      "'%.80s' is out of range: it must be from %" PRIu64 " to %" PRIu64,
                      node->text, lowest, highest);
    *count = number.value;
    return true;
}

bool parse_raw_word(const char *text, struct instruction *instruction)
{
    const char *end = text;
    if (text[0] != '0' || (text[1] | 0x20) != 'x' ||
        read_term(&end, &instruction->word) != TERM_READ)
        return false;
    size_t digits = 0;
    for (const char *at = text + 2; at < end; at++)
        digits += *at != '_';
    instruction->length = digits / 2;
    return !*end && digits % 4 == 0 && digits <= 16;
}
