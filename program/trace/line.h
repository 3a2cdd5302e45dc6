/* The members of one line of a trace, by what they mean. */
#ifndef PROGRAM_TRACE_LINE_H
#define PROGRAM_TRACE_LINE_H

#include <yajl/yajl_parse.h>

#include "program/trace/dialect.h"

enum { TRACE_PROBLEM_SIZE = 256, NAME_SLOTS = 512, WORD_SIZE = 16, MOST_UNREAD = 24 };

/* A name at the top of a line, or within one of its objects. */
struct known_name {
    const char *key; /* the last part of `spelling`; NULL in a free slot */
    struct key_ends {
        uint64_t head, tail; /* they hold all of a key of up to 16 bytes */
        size_t length;
    } ends;
    const struct known_name *parent;
    const char *spelling;
    unsigned member; /* MEMBER_COUNT for an object that holds others */
    unsigned rank;   /* among the member's spellings */
};

struct line_parser {
    /* The latest line. Each set has a bit to a member. */
    uint32_t has, bad;
    uint64_t value[MEMBER_COUNT], unknown[MEMBER_COUNT];
    const struct known_name *source[MEMBER_COUNT];
    char type[WORD_SIZE], event[WORD_SIZE];
    LIST(uint64_t) elements;
    char problem[TRACE_PROBLEM_SIZE];

    bool saw_nested;     /* in any line */
    bool lists_unread;   /* the caller sets it for as long as `unread` is to grow */
    LIST(char *) unread; /* names of members that mean nothing */

    yajl_handle json;
    unsigned depth, objects;
    const struct known_name *parent, *name; /* of the value to come */
    bool in_elements;
    struct known_name names[NAME_SLOTS];
};

/* The dialect's text must outlast the parser, which must not move. */
void line_parser_open(struct line_parser *parser, const struct dialect *dialect);
void line_parser_close(struct line_parser *parser);

/* The text ends with its newline. False, with the problem set, unless it is blank or one JSON
 * object; the parser is then of no more use. */
bool parse_line(struct line_parser *parser, const char *text, size_t length);

#endif
