/* The assembler's expressions, with the operators and precedence of GNU as. */
#ifndef SUITE_ASSEMBLER_EXPRESSION_H
#define SUITE_ASSEMBLER_EXPRESSION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct value {
    uint64_t number;
    int addresses;   /* added, less those subtracted: 1 for an address, 0 for a plain number */
    bool is_forward; /* it rests on a symbol that is defined further down */
};

struct evaluation {
    /* Gives the value of a symbol, of `.` or of a reference such as 1b. False if there is none. */
    bool (*look_up)(void *context, const char *name, size_t length, struct value *value);

    /* May be NULL. Applies an operator such as %hi, and returns NULL or what is wrong. */
    const char *(*relocate)(void *context, const char *name, size_t length, struct value *value);
    void *context;

    const char *at; /* moves past what is read */
    char problem[128];
    unsigned depth;
};

/* False with the problem set. */
bool evaluate(struct evaluation *evaluation, struct value *value);

/* The length of the name or number at the start of the text. */
size_t word_length(const char *text);

static inline const char *after_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Reads one character of a string, or an escape, and moves past it. -1 for an unknown escape. */
int take_character(const char **cursor);

#endif
