/* What the parts of the assembler share. It passes over the statements until no address moves. */
#ifndef SUITE_ASSEMBLER_PASS_H
#define SUITE_ASSEMBLER_PASS_H

#include "isa/form.h"
#include "suite/assembler/expression.h"
#include "suite/assembler/source.h"

enum { ABSOLUTE = -1 };

struct definition {
    int piece; /* from whose start a label's value counts, or ABSOLUTE */
    struct value value;
};

/* A local label, or a name that .set changes, has several definitions. */
struct symbol {
    const char *name;
    size_t length;
    LIST(struct definition) definitions; /* as the latest pass to reach each one left it */
    size_t defined;                      /* how many this pass has reached */
    uint64_t size;
};

enum statement_kind { LABEL, ASSIGNMENT, DIRECTIVE, INSTRUCTION };

struct statement {
    enum statement_kind kind;
    const char *text;       /* of an assignment, its expression */
    const char *line_start; /* for columns */
    uint32_t line;
    struct symbol *symbol; /* that it defines */

    /* What the first pass to meet it found. */
    const struct directive *directive;
    struct statement *end_of_repeat;
    struct instruction instruction; /* if it needs no symbol */
    bool was_tried;
};

/* Bytes at consecutive addresses. */
struct piece {
    uint64_t address, alignment;
    bool floats; /* it begins a section other than the code, and goes after the one before */
    LIST(uint8_t) bytes;
    const struct statement *first;
};

struct section {
    const char *name;
    size_t length;
    int first_piece, piece;
};

struct far_address {
    uint64_t target, distance;
};

struct pass {
    struct arena *arena;
    uint64_t origin, ram_base;
    char *text; /* a copy, cut into the statements */
    LIST(struct statement) statements;
    void *symbols_by_name;
    LIST(struct symbol *) symbols;
    LIST(struct piece) pieces; /* they keep their addresses from pass to pass */

    /* Each pass begins these anew. */
    size_t piece_count, byte_count, work;
    LIST(struct section) sections;
    size_t section;
    LIST(struct source_line) lines;
    LIST(struct far_address) far_addresses; /* of each %tpcrel_hi so far */
    LIST(struct source_error) errors;
    struct statement *statement;
    unsigned repeat_depth;
    bool has_moved; /* so that what this pass made is not final */
};

/* statements.c */
void split_statements(struct pass *pass, const char *text);

/* symbols.c */
struct symbol *declare_symbol(struct pass *pass, const char *name, size_t length);
struct symbol *find_symbol(const struct pass *pass, const char *name, size_t length);
void define_symbol(struct pass *pass, struct symbol *symbol, struct definition definition);
struct value value_of(const struct pass *pass, struct definition definition);
struct evaluation evaluation_at(struct pass *pass, const char *text);

/* Reads an expression and moves past it, or notes the error. */
bool take_value(struct pass *pass, const char **cursor, struct value *value);

/* directives.c */
void run_directive(struct pass *pass);
void run_assignment(struct pass *pass);

/* `names` has blanks between them. */
bool is_directive(const struct statement *statement, const char *names);

/* instructions.c */
void run_instruction(struct pass *pass);

/* source.c. `at` is in the statement in hand. Returns false. */
__attribute__((format(printf, 3, 4))) bool source_error(struct pass *pass, const char *at,
                                                        const char *pattern, ...);
void run_statements(struct pass *pass, struct statement *first, const struct statement *end);

/* Begins a piece, in the section in hand. */
void open_piece(struct pass *pass, uint64_t address, bool floats);

/* Adds `count` copies of the value's low bytes. */
void emit_bytes(struct pass *pass, uint64_t value, unsigned size, uint64_t count);

static inline struct piece *piece_in_hand(const struct pass *pass)
{
    return &pass->pieces.items[pass->sections.items[pass->section].piece];
}

static inline uint64_t address_in_hand(const struct pass *pass)
{
    return piece_in_hand(pass)->address + piece_in_hand(pass)->bytes.count;
}

#endif
