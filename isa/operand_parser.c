/* Matches text against a syntax string, backing up at alternatives. Each parse_ function that
 * returns a pointer gives the text that follows, or NULL after recording why not. */
#include "isa/operand_parser.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "isa/data_type.h"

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

static int base_of(const char *digits)
{
    return after_word(digits, "0x") ? 16 : after_word(digits, "0b") ? 2 : 10;
}

/* Sixteen hex digits are in two's complement, as LLVM prints a target that lies behind. */
static const char *parse_number(struct parser *parser, const char *text, const char *what,
                                int64_t *number)
{
    const char *digits = text + (*text == '-' || *text == '+');
    if (!is_digit(*digits))
        return expected(parser, text, what);
    int base = base_of(digits);
    digits += base == 10 ? 0 : 2;
    const char *end = digits;
    int64_t size = 0;
    uint64_t bits = 0;
    for (; hex_digit(*end) >= 0 && hex_digit(*end) < base; end++) {
        size = size < too_large ? size * base + hex_digit(*end) : size;
        bits = bits * base + hex_digit(*end);
    }
    if (end == digits || is_word_letter(*end)) {
        parser_fail(parser, text, end, "malformed number");
        return NULL;
    }
    if (base == 10 && *digits == '0' && end > digits + 1) {
        parser_fail(parser, text, end, "a decimal number has no leading zero");
        return NULL;
    }
    if (base == 16 && end - digits == 16 && -bits < (uint64_t)too_large)
        size = (int64_t)bits;
    *number = *text == '-' ? -size : size;
    return end;
}

/* The number is written from `text` to `end`. */
static const char *place_value(struct parser *parser, const char *text, const char *end,
                               int64_t number, const struct field *field,
                               const struct operand_kind *kind, uint64_t *word)
{
    unsigned scale = parser->format_1 && kind->unscaled_in_format_1 ? 0 : kind->scale_log2;
    int64_t span = INT64_C(1) << (field_width(field) + scale);
    int64_t step = INT64_C(1) << (field->pieces[0].value_lsb + scale);
    int64_t lowest = (field->is_signed || kind->either_sign ? -span / 2 : 0) + kind->bias;
    int64_t highest = (field->is_signed ? span / 2 : span) - step + kind->bias;
    if (number < lowest || number > highest) {
        parser_fail(parser, text, end, "out of range: %s takes %" PRId64 "..%" PRId64 "%s",
                    field_name_text(field->name), lowest, highest,
                    kind->is_shifted ? ", times a power of two" : "");
        return NULL;
    }
    if ((number - kind->bias) & (step - 1)) {
        parser_fail(parser, text, end, "not a multiple of %" PRId64 "%s", step,
                    kind->unscaled_in_format_1 ? "; offsets are in bytes" : "");
        return NULL;
    }
    *word = field_insert(field, *word, (uint64_t)(number - kind->bias) >> scale);
    return end;
}

static const char *parse_value(struct parser *parser, const char *text, const struct field *field,
                               const struct operand_kind *kind, uint64_t *word)
{
    int64_t number = 0;
    const char *end = parse_number(parser, text, kind->what, &number);
    if (end && kind->is_shifted && number > -too_large && number < too_large) {
        unsigned shift = shift_of(number);
        *word = field_insert(form_field(parser->form, FIELD_shamt), *word, shift);
        number /= INT64_C(1) << shift;
    }
    return end ? place_value(parser, text, end, number, field, kind, word) : NULL;
}

/* NULL, and no failure, if the text starts with no name of the kind. */
static const char *after_name(const char *text, const struct operand_kind *kind, unsigned *code)
{
    if (kind->code) {
        const char *end = text;
        while (is_word_letter(*end))
            end++;
        int found = is_digit(*text) ? -1 : kind->code(text, end - text);
        *code = found;
        return found < 0 ? NULL : end;
    }
    for (*code = 0; *code < kind->code_count; ++*code) {
        const char *name = operand_code_name(kind, *code);
        const char *end = kind->runs_on ? after_word(text, name) : after_whole_word(text, name);
        if (!end && kind->aliases)
            end = after_whole_word(text, kind->aliases[*code]);
        if (end)
            return end;
    }
    return NULL;
}

static const char *parse_field(struct parser *parser, const char *text, const struct field *field,
                               const struct operand_kind *kind, uint64_t *word)
{
    if (kind->is_implied || (kind->is_modifier && *text != '.')) {
        *word = field_insert(field, *word, kind->is_implied ? 1 : kind->absent);
        return text;
    }
    text += kind->is_modifier;
    unsigned code;
    const char *end = after_name(text, kind, &code);
    if (end && kind->code)
        return place_value(parser, text, end, code, field, kind, word);
    if (end) {
        *word = field_insert(field, *word, code);
        return end;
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
    if (*text == '}' || *text == '@' || is_line_end(text))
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

/* The fields of B.DATR. One may be written KEY=NAME, and one that is left out has its `usual`. */
static const struct data_attribute {
    const char *key, *kind;
    enum field_name field;
    uint8_t usual;
} data_attributes[] = {
    {"layout=", NULL, FIELD_Layout, 0},
    {"dtype=", NULL, FIELD_DataType, TYPE_NONE},
    {"pad=", NULL, FIELD_PadValueOrByteId, 3},
    {"", "cmode", FIELD_CMode, 0},
    {"", "rmode", FIELD_RMode, 0},
    {"", "sat", FIELD_Sat, 0},
    {"", "canonicalize", FIELD_Canonicalize, 0},
};

enum { DATA_ATTRIBUTES = sizeof data_attributes / sizeof *data_attributes };

/* A layout may have a suffix that changes nothing. */
static const char *after_data_attribute(const char *text, const struct data_attribute *attribute,
                                        unsigned *code)
{
    const char *name = after_word(text, attribute->key), *id = attribute->kind;
    const char *end = after_name(
        name ? name : text,
        id ? operand_kind_by_id(id, strlen(id)) : usual_operand_kind(attribute->field), code);
    if (!end || attribute->field != FIELD_Layout)
        return end;
    const char *normal = after_whole_word(end, ".normal"), *canon = after_whole_word(end, ".canon");
    return normal ? normal : canon ? canon : end;
}

static const char *parse_data_attribute(struct parser *parser, const char *text, unsigned *seen,
                                        uint64_t *word)
{
    for (unsigned index = 0, code; index < DATA_ATTRIBUTES; index++) {
        const char *end = after_data_attribute(text, &data_attributes[index], &code);
        if (!end)
            continue;
        if (*seen >> index & 1) {
            parser_fail(parser, text, end, "repeated attribute");
            return NULL;
        }
        *seen |= 1U << index;
        *word = field_insert(form_field(parser->form, data_attributes[index].field), *word, code);
        return skip_blanks(end);
    }
    return expected(parser, text, "an attribute");
}

static const char *parse_data_attributes(struct parser *parser, const char *text, uint64_t *word)
{
    for (const struct data_attribute *each = data_attributes;
         each < data_attributes + DATA_ATTRIBUTES; each++)
        *word = field_insert(form_field(parser->form, each->field), *word, each->usual);
    if (is_line_end(text))
        return text;
    unsigned seen = 0;
    while ((text = parse_data_attribute(parser, text, &seen, word)) && *text == ',')
        text = skip_blanks(text + 1);
    return text;
}

static const char *parse_operand(struct parser *parser, const char *text,
                                 const struct operand *operand, uint64_t *word)
{
    if (operand->flags == suffix_flags)
        return parse_suffix_flags(parser, text, word);
    if (operand->flags == attribute_flags)
        return parse_attributes(parser, text, word);
    if (!operand->field)
        return parse_data_attributes(parser, text, word);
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
    if (!is_line_end(text)) {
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
    for (; *syntax != ')'; syntax = alternative_end(syntax + 1)) {
        bool marked = syntax[1] == '?' || syntax[1] == '!' || syntax[1] == '^';
        if (syntax[1] != (parser->format_1 ? '^' : '!') &&
            parse_operands(parser, syntax + 1 + marked, text, word))
            return true;
    }
    return false;
}
