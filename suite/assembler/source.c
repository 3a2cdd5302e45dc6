/* The passes, and what the last one leaves. */
#include <ctype.h>
#include <inttypes.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "suite/assembler/pass.h"
#include "support/text.h"

enum { MOST_PASSES = 8, LIMIT_STATEMENTS = 4000000, SECTION_ALIGNMENT = 8 };

/* An image puts its way back where the code ends. */
enum { END_GAP = 8 };

bool source_error(struct pass *pass, const char *at, const char *pattern, ...)
{
    const struct statement *statement = pass->statement;
    size_t count = pass->errors.count;
    if (count == MOST_SOURCE_ERRORS ||
        (count && pass->errors.items[count - 1].line == statement->line))
        return false;
    char message[256];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(message, sizeof message, pattern, arguments);
    va_end(arguments);
    APPEND(pass->errors) =
        (struct source_error){statement->line, 1 + at - statement->line_start, copy_text(message)};
    return false;
}

void open_piece(struct pass *pass, uint64_t address, bool floats)
{
    if (pass->piece_count == pass->pieces.count)
        APPEND(pass->pieces) = (struct piece){0};
    struct piece *piece = &pass->pieces.items[pass->piece_count];
    pass->sections.items[pass->section].piece = (int)pass->piece_count++;
    pass->has_moved |= !floats && piece->address != address;
    piece->address = floats ? piece->address : address;
    piece->alignment = SECTION_ALIGNMENT;
    piece->floats = floats;
    piece->bytes.count = 0;
    piece->first = NULL;
}

void emit_bytes(struct pass *pass, uint64_t value, unsigned size, uint64_t count)
{
    struct piece *piece = piece_in_hand(pass);
    if (!count)
        return;
    if ((pass->byte_count += size * count) > LIMIT_PROGRAM_BYTES) {
        source_error(pass, pass->statement->text, "the program is larger than the limit of %d MiB",
                     LIMIT_PROGRAM_BYTES >> 20);
        pass->work = 0;
        return;
    }
    if (!piece->first)
        piece->first = pass->statement;
    if (pass->statement->kind == INSTRUCTION)
        APPEND(pass->lines) = (struct source_line){address_in_hand(pass), pass->statement->line};
    LIST_RESERVE(piece->bytes, piece->bytes.count + size * count);
    if (!value)
        memset(piece->bytes.items + piece->bytes.count, 0, size * count);
    for (size_t i = 0; value && i < size * count; i++)
        piece->bytes.items[piece->bytes.count + i] = value >> 8 * (count > 1 ? i % size : i);
    piece->bytes.count += size * count;
}

static void run_label(struct pass *pass)
{
    struct symbol *symbol = pass->statement->symbol;
    if (symbol->defined && !isdigit((unsigned char)*symbol->name))
        source_error(pass, pass->statement->text, "'%.*s' is defined already", (int)symbol->length,
                     symbol->name);
    else
        define_symbol(pass, symbol,
                      (struct definition){pass->sections.items[pass->section].piece,
                                          {piece_in_hand(pass)->bytes.count, 1, false}});
}

void run_statements(struct pass *pass, struct statement *first, const struct statement *end)
{
    static void (*const runners[])(struct pass *) = {run_label, run_assignment, run_directive,
                                                     run_instruction};
    for (pass->statement = first; pass->statement < end && pass->work; pass->statement++) {
        if (--pass->work)
            runners[pass->statement->kind](pass);
        else
            source_error(pass, pass->statement->text, "more than the limit of %d statements",
                         LIMIT_STATEMENTS);
    }
}

/* The code's first piece that has bytes, since a program may begin with .org. */
static const struct piece *first_code(const struct pass *pass)
{
    const struct piece *piece = pass->pieces.items;
    for (size_t i = 0; i < pass->piece_count; i++)
        if (!piece[i].floats && piece[i].bytes.count)
            return &piece[i];
    return piece;
}

static void place_sections(struct pass *pass)
{
    uint64_t next = first_code(pass)->address + first_code(pass)->bytes.count + END_GAP;
    for (struct piece *piece = pass->pieces.items; piece < pass->pieces.items + pass->piece_count;
         piece++) {
        if (!piece->floats)
            continue;
        next += -next % piece->alignment;
        pass->has_moved |= piece->address != next;
        piece->address = next;
        next += piece->bytes.count;
    }
}

static void forget_errors(struct pass *pass)
{
    while (pass->errors.count)
        free((char *)pass->errors.items[--pass->errors.count].message);
}

static void run_pass(struct pass *pass)
{
    forget_errors(pass);
    pass->piece_count = pass->byte_count = pass->section = 0;
    pass->sections.count = pass->lines.count = pass->far_addresses.count = 0;
    pass->work = LIMIT_STATEMENTS;
    for (size_t i = 0; i < pass->symbols.count; i++)
        pass->symbols.items[i]->defined = 0;
    APPEND(pass->sections) = (struct section){".text", strlen(".text"), 0, 0};
    open_piece(pass, pass->origin, false);
    pass->has_moved = false;
    if (pass->statements.count)
        run_statements(pass, pass->statements.items,
                       pass->statements.items + pass->statements.count);
    place_sections(pass);
}

static int by_address(const void *a, const void *b)
{
    uint64_t one = *(const uint64_t *)a, other = *(const uint64_t *)b; /* the first member */
    return (one > other) - (one < other);
}

static void keep_segments(struct pass *pass, struct assembly *assembly)
{
    struct source_segment *segments = arena_take(pass->arena, pass->piece_count * sizeof *segments);
    qsort(pass->pieces.items, pass->piece_count, sizeof *pass->pieces.items, by_address);
    size_t count = 0;
    for (const struct piece *piece = pass->pieces.items;
         piece < pass->pieces.items + pass->piece_count; piece++) {
        size_t size = piece->bytes.count;
        if (!size)
            continue;
        pass->statement = (struct statement *)piece->first;
        if (piece->address + size < size ||
            (count && piece->address - segments[count - 1].address < segments[count - 1].size))
            source_error(pass, piece->first->text, "this overlaps other bytes, at 0x%" PRIx64,
                         piece->address);
        segments[count++] = (struct source_segment){
            piece->address, size, arena_copy(pass->arena, piece->bytes.items, size)};
    }
    assembly->segments = segments;
    assembly->segment_count = count;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct source_symbol *)a)->name, ((const struct source_symbol *)b)->name);
}

static void keep_symbols(const struct pass *pass, struct assembly *assembly)
{
    struct source_symbol *symbols = arena_take(pass->arena, pass->symbols.count * sizeof *symbols);
    size_t count = 0;
    for (size_t i = 0; i < pass->symbols.count; i++) {
        const struct symbol *symbol = pass->symbols.items[i];
        if (!symbol->defined || isdigit((unsigned char)*symbol->name))
            continue;
        char *name = arena_copy(pass->arena, symbol->name, symbol->length + 1);
        name[symbol->length] = '\0';
        struct value value = value_of(pass, symbol->definitions.items[symbol->defined - 1]);
        symbols[count++] =
            (struct source_symbol){name, value.number, symbol->size, value.addresses == 1};
    }
    qsort(symbols, count, sizeof *symbols, by_name);
    assembly->symbols = symbols;
    assembly->symbol_count = count;
}

static uint64_t value_or(const struct assembly *assembly, const char *name, uint64_t otherwise)
{
    const struct source_symbol *symbol = symbol_named(assembly, name, strlen(name));
    return symbol ? symbol->value : otherwise;
}

static void keep_results(struct pass *pass, struct assembly *assembly)
{
    keep_symbols(pass, assembly);
    const struct piece *code = first_code(pass);
    assembly->entry = value_or(assembly, "_start", code->address);
    assembly->end = value_or(assembly, "_end", code->address + code->bytes.count);
    keep_segments(pass, assembly);
    struct source_line *lines =
        arena_copy(pass->arena, pass->lines.items, pass->lines.count * sizeof *lines);
    if (assembly->segment_count > 1)
        qsort(lines, pass->lines.count, sizeof *lines, by_address);
    assembly->lines = lines;
    assembly->line_count = pass->lines.count;
    struct source_error *errors =
        arena_copy(pass->arena, pass->errors.items, pass->errors.count * sizeof *errors);
    for (size_t i = 0; i < pass->errors.count; i++)
        errors[i].message = arena_text(pass->arena, errors[i].message);
    assembly->errors = errors;
    assembly->error_count = pass->errors.count;
}

static void free_symbol(void *symbol)
{
    free(((struct symbol *)symbol)->definitions.items);
    free(symbol);
}

static void pass_free(struct pass *pass)
{
    forget_errors(pass);
    tdestroy(pass->symbols_by_name, free_symbol);
    for (size_t i = 0; i < pass->pieces.count; i++)
        free(pass->pieces.items[i].bytes.items);
    void *blocks[] = {pass->text,
                      pass->statements.items,
                      pass->symbols.items,
                      pass->pieces.items,
                      pass->sections.items,
                      pass->lines.items,
                      pass->far_addresses.items,
                      pass->errors.items};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

bool assemble_source(const char *text, uint64_t origin, uint64_t ram_base, struct arena *arena,
                     struct assembly *assembly)
{
    struct pass pass = {.arena = arena, .origin = origin, .ram_base = ram_base};
    split_statements(&pass, text);
    int passes = 0;
    do
        run_pass(&pass);
    while (pass.has_moved && pass.work && ++passes < MOST_PASSES);
    if (passes == MOST_PASSES) {
        pass.statement = pass.statements.items;
        source_error(&pass, pass.statement->text, "the symbols' values depend on each other");
    }
    *assembly = (struct assembly){.ram_base = ram_base};
    keep_results(&pass, assembly);
    pass_free(&pass);
    return !assembly->error_count;
}
