/* Strings. Each returned one belongs to the caller. */
#ifndef SUPPORT_TEXT_H
#define SUPPORT_TEXT_H

#include <stdbool.h>
#include <stdio.h>

#include "support/memory.h"

typedef LIST(const char *) text_list;

__attribute__((format(printf, 1, 2), returns_nonnull)) char *format(const char *pattern, ...);

/* NULL for NULL. */
char *copy_text(const char *text);

/* Either may be NULL. */
bool same_text(const char *one, const char *other);

/* Moves allocated text, which may be NULL, into an arena. */
const char *arena_adopt(struct arena *arena, char *text);

bool is_utf8(const char *bytes, size_t length);

/* Valid UTF-8 with no control characters but newlines: other bytes become \xNN. */
__attribute__((returns_nonnull)) char *printable(const char *bytes, size_t length);

/* Prints text on one line, so that it cannot steer a terminal. */
void print_line_safely(FILE *stream, const char *text);

/* How many of the first bytes of UTF-8 text are a byte order mark. */
size_t skip_byte_order_mark(const char *bytes, size_t size);

/* One word to a POSIX shell. */
__attribute__((returns_nonnull)) char *shell_word(const char *text);

/* Prints "pto-avs: MESSAGE" on standard error. Returns false, for `return complain(...)`. */
__attribute__((format(printf, 1, 2))) bool complain(const char *pattern, ...);

#endif
