/* Reads the text after a mnemonic. Inside the assembler only. */
#ifndef ISA_OPERAND_PARSER_H
#define ISA_OPERAND_PARSER_H

#include "isa/assembler.h"
#include "isa/syntax.h"

struct parser {
    const char *line;
    bool format_1;
    struct assembly_error *error; /* NULL while failures need no message */
    const char *reach;            /* how far the best failure so far got, or NULL */
    const struct form *form;
    uint64_t word; /* the result */
};

/* Records the failure unless another got as far. Always returns false. */
__attribute__((format(printf, 4, 5))) bool parser_fail(struct parser *parser, const char *at,
                                                       const char *reach, const char *format, ...);

/* Reads the operands, any @FIELD=VALUE, and the end of the line. */
bool parse_operands(struct parser *parser, const char *syntax, const char *text, uint64_t word);

static inline const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

static inline bool is_line_end(const char *text)
{
    return !*text || *text == '#' || (text[0] == '/' && text[1] == '/');
}

/* What follows the word at the start of the text, in either letter case, or NULL. */
static inline const char *after_word(const char *text, const char *word)
{
    for (; *word; word++, text++)
        if (lower_case(*word) != lower_case(*text))
            return NULL;
    return text;
}

/* -1 for any other letter. */
static inline int hex_digit(char letter)
{
    letter = lower_case(letter);
    if (is_digit(letter))
        return letter - '0';
    return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

#endif
