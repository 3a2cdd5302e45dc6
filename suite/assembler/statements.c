/* Cuts the text into labels, directives and instructions, and declares the symbols. */
#include <ctype.h>
#include <string.h>

#include "suite/assembler/pass.h"
#include "support/text.h"

static bool ends_line(char letter)
{
    return letter == '\n' || letter == '\r' || !letter;
}

static char *after_quoted(char *at)
{
    char quote = *at++;
    while (!ends_line(*at) && *at != quote)
        at += *at == '\\' && !ends_line(at[1]) ? 2 : 1;
    return at + (*at == quote);
}

/* The # of t#1 is none. */
static bool starts_comment(const char *text, const char *at)
{
    if (*at == '#')
        return at == text || !isalpha((unsigned char)at[-1]) || !isdigit((unsigned char)at[1]);
    return at[0] == '/' && at[1] == '/';
}

/* Comments become blanks, so that columns hold. */
static void blank_comments(char *text)
{
    for (char *at = text; *(at += strcspn(at, "\"'#/"));) {
        const char *close = at[0] == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        const char *end = close                      ? close + 2
                          : starts_comment(text, at) ? at + strcspn(at, "\r\n")
                                                     : at;
        if (end == at)
            at = *at == '"' || *at == '\'' ? after_quoted(at) : at + 1;
        for (; at < end; at++)
            if (!ends_line(*at))
                *at = ' ';
    }
}

/* So that an instruction above it knows the name for a symbol. */
static void declare_if_set(struct pass *pass, const struct statement *statement)
{
    const char *name = after_blanks(statement->text + word_length(statement->text));
    if (is_directive(statement, ".set .equ") && word_length(name))
        declare_symbol(pass, name, word_length(name));
}

static void add_statements(struct pass *pass, const char *text, struct statement statement)
{
    while (*(text = after_blanks(text))) {
        size_t length = word_length(text);
        const char *mark = after_blanks(text + length);
        statement.kind = length && *mark == ':'   ? LABEL
                         : length && *mark == '=' ? ASSIGNMENT
                         : *text == '.'           ? DIRECTIVE
                                                  : INSTRUCTION;
        statement.symbol = statement.kind <= ASSIGNMENT ? declare_symbol(pass, text, length) : NULL;
        statement.text = statement.kind == ASSIGNMENT ? mark + 1 : text;
        APPEND(pass->statements) = statement;
        declare_if_set(pass, &statement);
        if (statement.kind != LABEL)
            return;
        text = mark + 1;
    }
}

void split_statements(struct pass *pass, const char *text)
{
    char *at = pass->text = copy_text(text + skip_byte_order_mark(text, strlen(text)));
    blank_comments(at);
    struct statement place = {.line = 1, .line_start = at};
    for (char ending = '\n'; ending; at++) {
        char *start = at;
        while (*(at += strcspn(at, "\"';\r\n")) == '"' || *at == '\'')
            at = after_quoted(at);
        ending = *at;
        *at = '\0';
        add_statements(pass, start, place);
        at += ending == '\r' && at[1] == '\n';
        if (ending != ';')
            place = (struct statement){.line = place.line + 1, .line_start = at + 1};
    }
}
