#include "support/text.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static char *format_list(const char *pattern, va_list arguments)
{
    char *text;
    return allocated(vasprintf(&text, pattern, arguments) < 0 ? NULL : text);
}

char *format(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *text = format_list(pattern, arguments);
    va_end(arguments);
    return text;
}

char *copy_text(const char *text)
{
    return text ? allocated(strdup(text)) : NULL;
}

bool same_text(const char *one, const char *other)
{
    return one && other ? !strcmp(one, other) : one == other;
}

const char *arena_adopt(struct arena *arena, char *text)
{
    const char *kept = text ? arena_text(arena, text) : NULL;
    free(text);
    return kept;
}

/* The length of the UTF-8 character at `bytes`, or 0. Old hosts have no UTF-8 locale to ask. */
static size_t decode_utf8(const char *bytes, size_t length, uint32_t *character)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = (unsigned char)bytes[0];
    if (*character < 0x80)
        return 1;
    size_t taken = __builtin_clz(~(*character << 24));
    if (taken < 2 || taken > 4 || taken > length)
        return 0;
    *character &= 0x7f >> taken;
    for (size_t i = 1; i < taken; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[i] & 0x3f);
    }
    bool is_surrogate = *character >> 11 == 0xd800 >> 11;
    return *character < least[taken] || *character > 0x10ffff || is_surrogate ? 0 : taken;
}

bool is_utf8(const char *bytes, size_t length)
{
    uint32_t character;
    for (size_t at = 0, taken; at < length; at += taken)
        if (!(taken = decode_utf8(bytes + at, length - at, &character)))
            return false;
    return true;
}

/* The same, but 0 if a terminal or an XML file should not see the character. */
static size_t printable_length(const char *bytes, size_t length)
{
    uint32_t character;
    size_t taken = decode_utf8(bytes, length, &character);
    bool is_control = character < ' ' ? character != '\n' : character >= 0x7f && character < 0xa0;
    return is_control || (character | 1) == 0xffff ? 0 : taken;
}

char *printable(const char *bytes, size_t length)
{
    char *text = allocate(4 * length + 1, 1);
    char *end = text;
    for (size_t at = 0; at < length;) {
        size_t taken = printable_length(bytes + at, length - at);
        if (taken)
            end = mempcpy(end, bytes + at, taken);
        else
            end += sprintf(end, "\\x%02x", (unsigned char)bytes[at]);
        at += taken ? taken : 1;
    }
    return allocated(realloc(text, end - text + 1));
}

void print_line_safely(FILE *stream, const char *text)
{
    char *safe = printable(text, strlen(text));
    char *rest = safe;
    fputs(strsep(&rest, "\n"), stream);
    while (rest)
        fprintf(stream, "\\n%s", strsep(&rest, "\n"));
    free(safe);
}

size_t skip_byte_order_mark(const char *bytes, size_t size)
{
    static const char mark[] = {'\xef', '\xbb', '\xbf'};
    return size >= sizeof mark && !memcmp(bytes, mark, sizeof mark) ? sizeof mark : 0;
}

char *shell_word(const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,";
    if (*text && !text[strspn(text, plain)])
        return format("%s", text);
    char *word = allocate(4 * strlen(text) + 3, 1);
    char *end = stpcpy(word, "'");
    for (; *text; text++)
        end = *text == '\'' ? stpcpy(end, "'\\''") : mempcpy(end, text, 1);
    *end = '\'';
    return word;
}

bool complain(const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    char *message = format_list(pattern, arguments);
    va_end(arguments);
    char *safe = printable(message, strlen(message));
    fprintf(stderr, "pto-avs: %s\n", safe);
    free(safe);
    free(message);
    return false;
}
