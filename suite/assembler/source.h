/* Assembles a whole program: labels, data and directives. docs/assembly.md has the language. */
#ifndef SUITE_ASSEMBLER_SOURCE_H
#define SUITE_ASSEMBLER_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "support/memory.h"

enum { LIMIT_PROGRAM_BYTES = 64 << 20, MOST_SOURCE_ERRORS = 20 };

struct source_segment {
    uint64_t address;
    size_t size;
    const uint8_t *bytes;
};

struct source_symbol {
    const char *name;
    uint64_t value, size;
    bool is_address;
};

/* Of an instruction. */
struct source_line {
    uint64_t address;
    uint32_t line;
};

struct source_error {
    uint32_t line, column; /* from 1 */
    const char *message;
};

/* All of it lives in the arena that assemble_source was given. */
struct assembly {
    uint64_t ram_base;
    uint64_t entry;                        /* _start, or else where the code begins */
    uint64_t end;                          /* _end, or else where the code's first piece ends */
    const struct source_segment *segments; /* by address; none is empty */
    const struct source_symbol *symbols;   /* by name */
    const struct source_line *lines;       /* by address */
    const struct source_error *errors;
    size_t segment_count, symbol_count, line_count, error_count;
};

/* The code starts at `origin`, unless it says otherwise. False if there are errors. */
bool assemble_source(const char *text, uint64_t origin, uint64_t ram_base, struct arena *arena,
                     struct assembly *assembly);

/* NULL if there is none. */
const struct source_symbol *symbol_named(const struct assembly *assembly, const char *name,
                                         size_t length);

/* The line of the instruction that starts at this address, or 0. */
uint32_t line_of_address(const struct assembly *assembly, uint64_t address);

/* The last label at or before an address of the program, or NULL. */
const struct source_symbol *label_before(const struct assembly *assembly, uint64_t address);

#endif
