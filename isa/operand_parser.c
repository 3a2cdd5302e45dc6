/* Matches text against a syntax string, backing up at alternatives. Each parse_ function that
 * returns a pointer gives the text that follows, or NULL after recording why not. */
#include "isa/operand_parser.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Above the range of every operand, so that longer numbers can stop growing here. */
static const int64_t too_large = INT64_C(1) << 48;

bool parser_fail(struct parser *parser, const char *at, const char *reach, const char *format, ...)
{
    if (!parser->error || (parser->reach && reach <= parser->reach))
        return false;
    parser->reach = reach;
    parser->error->column = at - parser->line;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(parser->error->message, sizeof parser->error->message, format, arguments);
    va_end(arguments);
    return false;
}

/* Alternatives that fail at one place share a message. */
static const char *expected(struct parser *parser, const char *at, const char *what)
{
    if (!parser->error || at != parser->reach) {
        parser_fail(parser, at, at, "expected %s", what);
        return NULL;
    }
    char *message = parser->error->message;
    size_t length = strlen(message);
    if (after_word(message, "expected ") && !strstr(message, what))
        snprintf(message + length, sizeof parser->error->message - length, " or %s", what);
    return NULL;
}

static const char *after_whole_word(const char *text, const char *word)
{
    const char *end = word ? after_word(text, word) : NULL;
    return end && !is_word_letter(*end) && *end != '#' ? end : NULL;
}

static const char *parse_number(struct parser *parser, const char *text, const char *what,
                                int64_t *number)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!is_digit(*digits))
        return expected(parser, text, what);
    int base = after_word(digits, "0x") ? 16 : 10;
    digits += base == 16 ? 2 : 0;
    const char *end = digits;
    int64_t size = 0;
    for (; hex_digit(*end) >= 0 && hex_digit(*end) < base; end++)
        size = size < too_large ? size * base + hex_digit(*end) : size;
    if (end == digits || is_word_letter(*end)) {
        parser_fail(parser, text, end, "malformed number");
        return NULL;
    }
    if (base == 10 && *digits == '0' && end > digits + 1) {
        parser_fail(parser, text, end, "a decimal number has no leading zero");
        return NULL;
    }
    *number = *text == '-' ? -size : size;
    return end;
}

static const char *parse_value(struct parser *parser, const char *text, const struct field *field,
                               const struct operand_kind *kind, uint64_t *word)
{
    int64_t number = 0;
    const char *end = parse_number(parser, text, kind->what, &number);
    if (!end)
        return NULL;
    int64_t span = INT64_C(1) << (field_width(field) + kind->scale_log2);
    int64_t step = INT64_C(1) << (field->pieces[0].value_lsb + kind->scale_log2);
    int64_t lowest = (field->is_signed || kind->either_sign ? -span / 2 : 0) + kind->bias;
    int64_t highest = (field->is_signed ? span / 2 : span) - step + kind->bias;
    if (number < lowest || number > highest) {
        parser_fail(parser, text, end, "out of range: %s takes %" PRId64 "..%" PRId64,
                    field_name_text(field->name), lowest, highest);
        return NULL;
    }
    if ((number - kind->bias) & (step - 1)) {
        parser_fail(parser, text, end, "not a multiple of %" PRId64, step);
        return NULL;
    }
    *word = field_insert(field, *word, (uint64_t)(number - kind->bias) >> kind->scale_log2);
    return end;
}

static const char *parse_field(struct parser *parser, const char *text, const struct field *field,
                               const struct operand_kind *kind, uint64_t *word)
{
    if (kind->is_modifier && *text != '.') {
        *word = field_insert(field, *word, kind->absent);
        return text;
    }
    text += kind->is_modifier;
    for (unsigned code = 0; code < kind->code_count; code++) {
        const char *name = operand_code_name(kind, code);
        const char *end = kind->runs_on ? after_word(text, name) : after_whole_word(text, name);
        if (!end && kind->aliases)
            end = after_whole_word(text, kind->aliases[code]);
        if (end) {
            *word = field_insert(field, *word, code);
            return end;
        }
    }
    if (kind->names_only)
        return expected(parser, text, kind->what);
    return parse_value(parser, text, field, kind, word);
}

static const char *parse_suffix_flags(struct parser *parser, const char *text, uint64_t *word)
{
    if (*text != '.')
        return text;
    const char *end = ++text;
    for (const struct flag *flag = suffix_flags; flag->word; flag++)
        if (after_word(end, flag->word) && flag_bits(flag, parser->form)) {
            end += strlen(flag->word);
            *word |= flag_bits(flag, parser->form);
        }
    if (end == text || is_word_letter(*end))
        return expected(parser, text, "flags that this instruction has, in the catalog's order");
    return end;
}

static const char *parse_attributes(struct parser *parser, const char *text, uint64_t *word)
{
    if (*text == '}')
        return text;
    for (;; text = skip_blanks(text + 1)) {
        const struct flag *flag = attribute_flags;
        while (flag->word && !after_whole_word(text, flag->word))
            flag++;
        if (!flag->word)
            return expected(parser, text, "trap, atomic, aq, rl, aqrl, far or dr");
        if (*word & flag_bits(flag, parser->form)) {
            parser_fail(parser, text, text, "repeated attribute");
            return NULL;
        }
        *word |= flag_bits(flag, parser->form);
        text = skip_blanks(text + strlen(flag->word));
        if (*text != ',')
            return text;
    }
}

static const char *parse_operand(struct parser *parser, const char *text,
                                 const struct operand *operand, uint64_t *word)
{
    if (operand->flags == suffix_flags)
        return parse_suffix_flags(parser, text, word);
    if (operand->flags == attribute_flags)
        return parse_attributes(parser, text, word);
    return parse_field(parser, text, operand->field, operand->kind, word);
}

/* Reads what follows an '@'. */
static const char *parse_override(struct parser *parser, const char *text, uint64_t *word)
{
    static const struct operand_kind plain = {.what = "a number"};
    const struct form *form = parser->form;
    for (unsigned index = 0; index < form->field_count; index++) {
        const struct field *field = form_field_at(form, index);
        const char *end = after_word(text, field_name_text(field->name));
        if (end && *end == '=')
            return parse_value(parser, end + 1, field, &plain, word);
    }
    const char *digits = after_word(text, "ignored=");
    if (!digits)
        return expected(parser, text, "FIELD=VALUE, for a field of this form");
    int64_t bits = 0;
    const char *end = parse_number(parser, digits, plain.what, &bits);
    if (!end)
        return NULL;
    uint64_t ignored = form_ignored_bits(form);
    if ((uint64_t)bits & ~ignored) {
        parser_fail(parser, digits, end, "this form ignores only the bits 0x%" PRIx64, ignored);
        return NULL;
    }
    *word = (*word & ~ignored) | bits;
    return end;
}

static bool parse_end(struct parser *parser, const char *text, uint64_t word)
{
    while (*(text = skip_blanks(text)) == '@')
        if (!(text = parse_override(parser, text + 1, &word)))
            return false;
    if (*text) {
        expected(parser, text, "the end of the instruction");
        return false;
    }
    const struct form *decoded = decode((struct instruction){word, parser->form->length});
    if (decoded != parser->form)
        return parser_fail(parser, skip_blanks(parser->line), text,
                           "these operands make the word another form: %s", decoded->mnemonic);
    parser->word = word;
    return true;
}

/* The length of what must be written with no blank inside. */
static size_t token_length(const char *syntax)
{
    if ((syntax[0] == '-' && syntax[1] == '>') || (syntax[0] == '<' && syntax[1] == '<'))
        return 2;
    size_t length = 0;
    while (is_word_letter(syntax[length]) || syntax[length] == '#')
        length++;
    return length ? length : 1;
}

static const char *parse_token(struct parser *parser, const char *text, const char *token,
                               size_t length)
{
    for (size_t index = 0; index < length; index++)
        if (lower_case(text[index]) != lower_case(token[index])) {
            char quoted[16] = "";
            if (parser->error)
                snprintf(quoted, sizeof quoted, "'%.*s'", (int)length, token);
            return expected(parser, text, quoted);
        }
    return text + length;
}

bool parse_operands(struct parser *parser, const char *syntax, const char *text, uint64_t word)
{
    while (text && *syntax && *syntax != '(') {
        if (*syntax == '|' || *syntax == ')') {
            syntax = after_group(syntax);
        } else if (*syntax == ' ') {
            syntax++;
        } else if (*syntax == '%') {
            struct operand operand;
            syntax = read_operand(syntax, parser->form, &operand);
            text = parse_operand(parser, skip_blanks(text), &operand, &word);
        } else {
            size_t length = token_length(syntax);
            text = parse_token(parser, skip_blanks(text), syntax, length);
            syntax += length;
        }
    }
    if (!text)
        return false;
    if (!*syntax)
        return parse_end(parser, text, word);
    for (; *syntax != ')'; syntax = alternative_end(syntax + 1))
        if (parse_operands(parser, syntax + 1, text, word))
            return true;
    return false;
}
