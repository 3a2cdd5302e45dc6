#include "program/trace/line.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

enum { SAFE_DIGITS = 19 }; /* so many always fit in 64 bits */

/* ---- Names ---- */

static inline struct key_ends ends_of(const char *key, size_t length)
{
    struct key_ends ends = {.length = length};
    if (length >= sizeof(uint64_t)) {
        memcpy(&ends.head, key, sizeof ends.head);
        memcpy(&ends.tail, key + length - sizeof ends.tail, sizeof ends.tail);
    } else if (length >= sizeof(uint32_t)) {
        uint32_t head, tail;
        memcpy(&head, key, sizeof head);
        memcpy(&tail, key + length - sizeof tail, sizeof tail);
        ends.head = (uint64_t)tail << 32 | head;
    } else {
        while (length-- > 0)
            ends.head = ends.head << 8 | (unsigned char)key[length];
    }
    return ends;
}

/* That of the key, or the free one where it belongs. */
static inline struct known_name *
slot_of(struct line_parser *parser, const struct known_name *parent, const char *key, size_t length)
{
    struct key_ends ends = ends_of(key, length);
    for (size_t slot = (ends.head + 3 * ends.tail) * 0x9e3779b97f4a7c15 >> 55;; slot++) {
        struct known_name *name = &parser->names[slot % NAME_SLOTS];
        if (!name->key || (name->ends.head == ends.head && name->ends.tail == ends.tail &&
                           name->ends.length == length && name->parent == parent &&
                           (length <= 2 * sizeof ends.head || !memcmp(name->key, key, length))))
            return name;
    }
}

static void add_name(struct line_parser *parser, const char *spelling, unsigned member,
                     unsigned rank)
{
    const char *dot = strchr(spelling, '.'), *key = dot ? dot + 1 : spelling;
    struct known_name *parent = dot ? slot_of(parser, NULL, spelling, dot - spelling) : NULL;
    if (parent && !parent->key)
        *parent = (struct known_name){
            spelling, ends_of(spelling, dot - spelling), NULL, spelling, MEMBER_COUNT, 0};
    struct known_name *name = slot_of(parser, parent, key, strlen(key));
    if (!name->key)
        *name = (struct known_name){key, ends_of(key, strlen(key)), parent, spelling, member, rank};
}

/* The user's names go first, and so win over any that is built in. */
static void add_names(struct line_parser *parser, const struct dialect *dialect)
{
    for (unsigned member = 0; member < MAPPED_MEMBERS; member++)
        if (dialect->names[member])
            add_name(parser, dialect->names[member], member, 0);
    for (unsigned member = 0; member < MEMBER_COUNT; member++) {
        bool is_mapped = member < MAPPED_MEMBERS && dialect->names[member];
        for (unsigned rank = 0; !is_mapped && member_spellings[member][rank]; rank++)
            add_name(parser, member_spellings[member][rank], member, rank);
    }
}

static void note_unread(struct line_parser *parser, const char *key, size_t length)
{
    char *name = printable(key, length);
    bool is_new = parser->unread.count < MOST_UNREAD;
    for (size_t i = 0; i < parser->unread.count; i++)
        is_new &= !same_text(parser->unread.items[i], name);
    if (is_new)
        APPEND(parser->unread) = name;
    else
        free(name);
}

/* ---- Numbers ---- */

static bool parse_hex(const char *digits, size_t length, uint64_t *value, uint64_t *unknown)
{
    for (size_t i = 0; i < length; i++) {
        int letter = tolower((unsigned char)digits[i]);
        bool known = isxdigit(letter);
        if ((!known && letter != 'x' && letter != 'z') || (*value | *unknown) >> 60)
            return false;
        *value = *value << 4 | (!known ? 0 : isdigit(letter) ? letter - '0' : letter - 'a' + 10);
        *unknown = *unknown << 4 | (known ? 0 : 0xf);
    }
    return length;
}

/* A leading zero is refused, since it is most likely hex that lacks its 0x. */
static inline bool parse_digits(const char *digits, size_t length, uint64_t *value)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        unsigned digit = digits[i] - '0';
        if (digit > 9 || (i >= SAFE_DIGITS && sum > (UINT64_MAX - digit) / 10))
            return false;
        sum = 10 * sum + digit;
    }
    *value = sum;
    return length == 1 || (length && *digits != '0');
}

static inline bool parse_decimal(const char *text, size_t length, uint64_t *value)
{
    if (!length || *text != '-')
        return parse_digits(text, length, value);
    bool fits = parse_digits(text + 1, length - 1, value) && *value <= UINT64_C(1) << 63;
    *value = -*value;
    return fits;
}

/* ---- The parser's callbacks. Each returns 0 to stop it ---- */

static int refuse(struct line_parser *parser, const char *pattern, const char *detail)
{
    snprintf(parser->problem, sizeof parser->problem, "%s%s", pattern, detail);
    return 0;
}

static int take_other(struct line_parser *parser, bool valid, uint64_t value)
{
    if (parser->in_elements) {
        APPEND(parser->elements) = value;
        parser->bad |= (uint32_t)!valid << MEMBER_ELEMENTS;
    }
    return parser->depth || refuse(parser, "a line must be one JSON object", "");
}

__attribute__((always_inline)) static inline int take(struct line_parser *parser, bool valid,
                                                      uint64_t value, uint64_t unknown)
{
    const struct known_name *name = parser->name;
    parser->name = NULL;
    if (!name || name->member == MEMBER_COUNT)
        return take_other(parser, valid && !unknown, value);
    unsigned member = name->member;
    uint32_t bit = UINT32_C(1) << member;
    if (parser->has & bit) {
        if (parser->source[member] == name && member < PTO_FIELD_COUNT)
            return refuse(parser, "duplicate member: ", name->spelling);
        if (parser->source[member]->rank < name->rank)
            return 1;
        parser->bad &= ~bit;
    }
    parser->has |= bit;
    if (!valid)
        parser->bad |= bit;
    parser->source[member] = name;
    parser->value[member] = value;
    parser->unknown[member] = unknown;
    return 1;
}

static int on_null(void *context)
{
    struct line_parser *parser = context;
    parser->name = NULL;
    return take_other(parser, false, 0);
}

static int on_boolean(void *parser, int value)
{
    return take(parser, true, value != 0, 0);
}

static int on_number(void *parser, const char *text, size_t length)
{
    uint64_t value = *text - '0';
    bool valid = length == 1 || parse_decimal(text, length, &value);
    return take(parser, valid, value, 0);
}

static int on_string(void *context, const unsigned char *bytes, size_t length)
{
    struct line_parser *parser = context;
    const char *text = (const char *)bytes;
    if (!parser->name && !parser->in_elements)
        return take_other(parser, false, 0);
    unsigned member = parser->name ? parser->name->member : MEMBER_ELEMENTS;
    if (member == MEMBER_TYPE || member == MEMBER_EVENT) {
        char *word = member == MEMBER_TYPE ? parser->type : parser->event;
        *(char *)mempcpy(word, text, length < WORD_SIZE ? length : 0) = '\0';
        return take(parser, true, 0, 0);
    }
    uint64_t value = 0, unknown = 0;
    bool valid = length >= 2 && text[0] == '0' && tolower(bytes[1]) == 'x'
                     ? parse_hex(text + 2, length - 2, &value, &unknown)
                     : parse_decimal(text, length, &value);
    return take(parser, valid, value, unknown);
}

static int on_key(void *context, const unsigned char *key, size_t length)
{
    struct line_parser *parser = context;
    if (parser->depth != (parser->parent ? 2 : 1))
        return 1;
    const struct known_name *name = slot_of(parser, parser->parent, (const char *)key, length);
    parser->name = name->key ? name : NULL;
    if (!name->key && parser->lists_unread && !parser->parent)
        note_unread(parser, (const char *)key, length);
    return 1;
}

static int on_object(void *context)
{
    struct line_parser *parser = context;
    const struct known_name *name = parser->name;
    if (!parser->depth++)
        return !parser->objects++ || refuse(parser, "a line must be one JSON object", "");
    if (!name || name->member != MEMBER_COUNT)
        return take(parser, false, 0, 0);
    parser->parent = name;
    parser->name = NULL;
    parser->saw_nested = true;
    return 1;
}

static int on_list(void *context)
{
    struct line_parser *parser = context;
    bool of_elements = parser->name && parser->name->member == MEMBER_ELEMENTS;
    int goes_on = take(parser, of_elements, true, 0);
    parser->in_elements |= of_elements;
    parser->depth++;
    return goes_on;
}

static int on_end(void *context)
{
    struct line_parser *parser = context;
    if (--parser->depth == 1) {
        parser->parent = NULL;
        parser->in_elements = false;
    }
    return 1;
}

/* ---- Lines ---- */

void line_parser_open(struct line_parser *parser, const struct dialect *dialect)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_list,
                                             .yajl_end_array = on_end};
    *parser = (struct line_parser){.json = allocated(yajl_alloc(&callbacks, NULL, parser))};
    yajl_config(parser->json, yajl_allow_multiple_values, 1);
    yajl_config(parser->json, yajl_dont_validate_strings, 1);
    add_names(parser, dialect);
}

void line_parser_close(struct line_parser *parser)
{
    yajl_free(parser->json);
    for (size_t i = 0; i < parser->unread.count; i++)
        free(parser->unread.items[i]);
    free(parser->unread.items);
    free(parser->elements.items);
}

bool parse_line(struct line_parser *parser, const char *text, size_t length)
{
    parser->has = parser->bad = parser->objects = 0;
    parser->elements.count = 0;
    parser->type[0] = parser->event[0] = '\0';
    yajl_status status = yajl_parse(parser->json, (const unsigned char *)text, length);
    if (status == yajl_status_error) {
        unsigned char *error = allocated(yajl_get_error(parser->json, 0, NULL, 0));
        error[strcspn((char *)error, "\n")] = '\0';
        refuse(parser, "a line must be one JSON object: ", (char *)error);
        yajl_free_error(parser->json, error);
    } else if (status == yajl_status_ok && parser->depth) {
        return refuse(parser, "a line must be one JSON object: ", "this one is not closed");
    }
    return status == yajl_status_ok;
}
