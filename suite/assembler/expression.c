#include "suite/assembler/expression.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 64, LOOSEST = 1, TIGHTEST = 3 };

__attribute__((format(printf, 2, 3))) static bool refuse(struct evaluation *self,
                                                         const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(self->problem, sizeof self->problem, pattern, arguments);
    va_end(arguments);
    return false;
}

size_t word_length(const char *text)
{
    const char *end = text;
    while (isalnum((unsigned char)*end) || *end == '_' || *end == '.' || *end == '$')
        end++;
    return end - text;
}

static int take_digits(const char **cursor, int base, size_t most)
{
    char digits[4] = "", *end;
    memcpy(digits, *cursor, strnlen(*cursor, most));
    int code = isxdigit((unsigned char)*digits) ? (int)strtol(digits, &end, base) : -1;
    *cursor += code < 0 ? 0 : end - digits;
    return code <= UINT8_MAX ? code : -1;
}

int take_character(const char **cursor)
{
    static const char letters[] = "bfnrt\\\"'", meanings[] = "\b\f\n\r\t\\\"'";
    unsigned char first = *(*cursor)++;
    if (first != '\\')
        return first;
    if (**cursor >= '0' && **cursor <= '7')
        return take_digits(cursor, 8, 3);
    if (**cursor == 'x') {
        ++*cursor;
        return take_digits(cursor, 16, 2);
    }
    const char *letter = **cursor ? strchr(letters, *(*cursor)++) : NULL;
    return letter ? meanings[letter - letters] : -1;
}

static bool read_literal(struct evaluation *self, size_t length, struct value *value)
{
    const char *text = self->at;
    int prefix = text[0] == '0' && length > 2 ? tolower((unsigned char)text[1]) : 0;
    int base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : 10;
    char *end;
    errno = 0;
    value->number = strtoull(text + (base == 2 ? 2 : 0), &end, base);
    if (end != text + length)
        return refuse(self, "'%.*s' is neither an integer nor a local label", (int)length, text);
    if (base == 10 && text[0] == '0' && length > 1)
        return refuse(self, "a decimal number has no leading zero");
    return !errno || refuse(self, "the number does not fit in 64 bits");
}

static bool read_word(struct evaluation *self, struct value *value)
{
    size_t length = word_length(self->at);
    if (!length)
        return refuse(self, "expected a number or a label");
    size_t digits = strspn(self->at, "0123456789");
    bool is_local = digits + 1 == length && strchr("bf", self->at[digits]);
    if (digits && !is_local) {
        if (!read_literal(self, length, value))
            return false;
    } else if (!self->look_up(self->context, self->at, length, value)) {
        return refuse(self, "'%.*s' is not defined", (int)length, self->at);
    }
    self->at += length;
    return true;
}

static bool take(struct evaluation *self, char mark)
{
    self->at = after_blanks(self->at);
    if (*self->at != mark)
        return refuse(self, "expected %c", mark);
    self->at++;
    return true;
}

static bool read_relocation(struct evaluation *self, struct value *value)
{
    const char *name = self->at;
    size_t length = word_length(name);
    self->at += length;
    if (!take(self, '(') || !evaluate(self, value) || !take(self, ')'))
        return false;
    const char *problem =
        self->relocate ? self->relocate(self->context, name, length, value) : "has no meaning here";
    return !problem || refuse(self, "%%%.*s %s", (int)length, name, problem);
}

static bool read_character(struct evaluation *self, struct value *value)
{
    int character = *self->at ? take_character(&self->at) : -1;
    value->number = character;
    return character < 0 ? refuse(self, "expected a character") : take(self, '\'');
}

static bool read_operand(struct evaluation *self, struct value *value);

static bool read_marked(struct evaluation *self, char mark, struct value *value)
{
    if (mark == '(')
        return evaluate(self, value) && take(self, ')');
    if (mark == '%')
        return read_relocation(self, value);
    if (mark == '\'')
        return read_character(self, value);
    if (!read_operand(self, value))
        return false;
    if (mark != '+') {
        value->number = ~value->number + (mark == '-');
        value->addresses = -value->addresses;
    }
    return true;
}

static bool read_operand(struct evaluation *self, struct value *value)
{
    *value = (struct value){0};
    self->at = after_blanks(self->at);
    if (!*self->at || !strchr("(%'+-~", *self->at))
        return read_word(self, value);
    if (self->depth == DEEPEST)
        return refuse(self, "nested deeper than the limit of %d levels", DEEPEST);
    self->depth++;
    bool read = read_marked(self, *self->at++, value);
    self->depth--;
    return read;
}

static int precedence(const char *text)
{
    switch (*text) {
    case '+':
    case '-':
        return LOOSEST;
    case '|':
    case '&':
    case '^':
        return LOOSEST + 1;
    case '<':
    case '>':
        return text[1] == text[0] ? TIGHTEST : 0;
    default:
        return *text == '*' || *text == '/' || *text == '%' ? TIGHTEST : 0;
    }
}

static uint64_t result_of(char sign, uint64_t left, uint64_t right)
{
    switch (sign) {
    case '+':
        return left + right;
    case '-':
        return left - right;
    case '*':
        return left * right;
    case '/':
        return right ? (uint64_t)((__int128)(int64_t)left / (int64_t)right) : 0;
    case '%':
        return right ? (uint64_t)((__int128)(int64_t)left % (int64_t)right) : 0;
    case '<':
        return right < 64 ? left << right : 0;
    case '>':
        return right < 64 ? left >> right : 0;
    default:
        return sign == '|' ? left | right : sign == '&' ? left & right : left ^ right;
    }
}

static bool read_level(struct evaluation *self, int level, struct value *value)
{
    if (level > TIGHTEST)
        return read_operand(self, value);
    if (!read_level(self, level + 1, value))
        return false;
    while (precedence(self->at = after_blanks(self->at)) == level) {
        char sign = *self->at;
        struct value right;
        self->at += sign == '<' || sign == '>' ? 2 : 1;
        if (!read_level(self, level + 1, &right))
            return false;
        if ((sign == '/' || sign == '%') && !right.number)
            return refuse(self, "division by zero");
        value->number = result_of(sign, value->number, right.number);
        value->addresses = sign == '+'   ? value->addresses + right.addresses
                           : sign == '-' ? value->addresses - right.addresses
                                         : 0;
        value->is_forward |= right.is_forward;
    }
    return true;
}

bool evaluate(struct evaluation *evaluation, struct value *value)
{
    return read_level(evaluation, LOOSEST, value);
}
