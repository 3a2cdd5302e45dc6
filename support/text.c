#include "support/text.h"

#include <locale.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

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

/* The length of the character at `bytes`, or 0 if a terminal or an XML file should not see it. */
static size_t printable_length(const char *bytes, size_t length)
{
    static _Thread_local locale_t utf8;
    unsigned char first = bytes[0];
    if (first < 0x80)
        return (first >= ' ' && first != 0x7f) || first == '\n';
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    locale_t before = uselocale(utf8);
    wchar_t character;
    size_t taken = mbrtowc(&character, bytes, length, &(mbstate_t){0});
    uselocale(before);
    if (taken > 4 || character < 0xa0 || character > 0x10ffff || (character | 1) == 0xffff)
        return 0;
    return taken;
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
    static const char mark[3] = "\xef\xbb\xbf";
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
