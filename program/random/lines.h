/* A program as lines of assembly, one statement to a line. */
#ifndef PROGRAM_RANDOM_LINES_H
#define PROGRAM_RANDOM_LINES_H

#include <stdint.h>
#include <stdio.h>

#include "suite/assembler/source.h"

enum line_kind { LINE_INSTRUCTION, LINE_LABEL, LINE_DIRECTIVE, LINE_ORIGIN };

struct line {
    enum line_kind kind;
    uint32_t offset;  /* of an origin, in RAM */
    const char *text; /* a label's has no colon, and an origin has none */
};

typedef LIST(struct line) line_list;

void add_lines(line_list *lines, const struct line *more, size_t count);

void print_lines(FILE *stream, const char *indent, const line_list *lines);

/* Line N of the assembly is lines->items[N - 1]. */
bool assemble_lines(const line_list *lines, uint64_t ram, struct arena *arena,
                    struct assembly *assembly);

/* The label must be there. */
uint64_t label_address(const struct assembly *assembly, const char *name);

#endif
