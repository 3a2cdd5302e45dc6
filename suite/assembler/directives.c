/* The directives. Each function gets the text after the name, and its row's size. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "isa/bits.h"
#include "suite/assembler/pass.h"

enum { LARGEST_ALIGNMENT_LOG2 = 26, DEEPEST_REPEAT = 16 };

static bool take_comma(const char **cursor)
{
    *cursor = after_blanks(*cursor);
    bool found = **cursor == ',';
    *cursor += found;
    return found;
}

static void expect_end(struct pass *pass, const char *at)
{
    if (*(at = after_blanks(at)))
        source_error(pass, at, "expected the end of the line");
}

/* What decides the layout may not wait for the layout. */
static bool take_count(struct pass *pass, const char **cursor, uint64_t highest, uint64_t *count)
{
    const char *start = after_blanks(*cursor);
    struct value value;
    if (!take_value(pass, cursor, &value))
        return false;
    *count = value.number;
    if (value.is_forward)
        return source_error(pass, start, "this value must be defined further up");
    return *count <= highest || source_error(pass, start, "out of range: it must be from 0 to %llu",
                                             (unsigned long long)highest);
}

/* 0 after an error, which leaves the layout as it should be. */
static uint64_t take_datum(struct pass *pass, const char **cursor, unsigned size)
{
    const char *start = after_blanks(*cursor);
    struct value value;
    if (!take_value(pass, cursor, &value)) {
        *cursor += strcspn(*cursor, ",");
        return 0;
    }
    if (value.number > low_bits(8 * size) && ~value.number > low_bits(8 * size - 1))
        source_error(pass, start, "out of range: it does not fit in %u bits", 8 * size);
    return value.number;
}

static void integers(struct pass *pass, const char *at, unsigned size)
{
    do
        emit_bytes(pass, take_datum(pass, &at, size), size, 1);
    while (take_comma(&at));
    expect_end(pass, at);
}

static void floats(struct pass *pass, const char *at, unsigned size)
{
    do {
        char *end;
        union {
            float narrow;
            double wide;
            uint32_t narrow_bits;
            uint64_t wide_bits;
        } number;
        if (size == sizeof(float))
            number.narrow = strtof(at, &end);
        else
            number.wide = strtod(at, &end);
        if (end == at)
            source_error(pass, after_blanks(at), "expected a float");
        emit_bytes(pass, size == sizeof(float) ? number.narrow_bits : number.wide_bits, size, 1);
        at = end;
    } while (take_comma(&at));
    expect_end(pass, at);
}

static bool take_string(struct pass *pass, const char **cursor)
{
    const char *at = after_blanks(*cursor);
    if (*at != '"')
        return source_error(pass, at, "expected a string");
    for (at++; *at != '"';) {
        int character = *at ? take_character(&at) : -1;
        if (character < 0)
            return source_error(pass, at, *at ? "unknown escape" : "the string does not end");
        emit_bytes(pass, character, 1, 1);
    }
    *cursor = at + 1;
    return true;
}

static void strings(struct pass *pass, const char *at, unsigned closing_zeros)
{
    do {
        if (!take_string(pass, &at))
            return;
        emit_bytes(pass, 0, 1, closing_zeros);
    } while (take_comma(&at));
    expect_end(pass, at);
}

/* .zero COUNT[, BYTE] and .fill COUNT[, SIZE[, VALUE]] */
static void fill(struct pass *pass, const char *at, unsigned takes_size)
{
    uint64_t count, size = 1;
    if (!take_count(pass, &at, LIMIT_PROGRAM_BYTES, &count) ||
        (takes_size && take_comma(&at) && !take_count(pass, &at, sizeof size, &size)))
        return;
    if (size)
        emit_bytes(pass, take_comma(&at) ? take_datum(pass, &at, size) : 0, size, count);
    expect_end(pass, at);
}

static void align(struct pass *pass, const char *at, unsigned takes_exponent)
{
    uint64_t bytes, largest = takes_exponent ? LARGEST_ALIGNMENT_LOG2 : 1 << LARGEST_ALIGNMENT_LOG2;
    if (!take_count(pass, &at, largest, &bytes))
        return;
    bytes = takes_exponent ? UINT64_C(1) << bytes : bytes;
    if (__builtin_popcountll(bytes) != 1) {
        source_error(pass, pass->statement->text, "an alignment is a power of two, in bytes");
        return;
    }
    struct piece *piece = piece_in_hand(pass);
    piece->alignment = bytes > piece->alignment ? bytes : piece->alignment;
    emit_bytes(pass, take_comma(&at) ? take_datum(pass, &at, 1) : 0, 1,
               -address_in_hand(pass) % bytes);
    expect_end(pass, at);
}

/* An address begins a piece there. A plain number counts from the start of the section. */
static void origin(struct pass *pass, const char *at, unsigned unused)
{
    (void)unused;
    const char *start = after_blanks(at);
    struct value value;
    if (!take_value(pass, &at, &value))
        return;
    if (!value.addresses)
        value.number += pass->pieces.items[pass->sections.items[pass->section].first_piece].address;
    if (value.is_forward)
        source_error(pass, start, "this value must be defined further up");
    else
        open_piece(pass, value.number, false);
    expect_end(pass, at);
}

static void enter_section(struct pass *pass, const char *name, size_t length)
{
    for (pass->section = 0; pass->section < pass->sections.count; pass->section++) {
        const struct section *section = &pass->sections.items[pass->section];
        if (section->length == length && !strncmp(section->name, name, length))
            return;
    }
    APPEND(pass->sections) = (struct section){name, length, (int)pass->piece_count, 0};
    open_piece(pass, 0, true);
}

/* .text.main is a part of .text. Flags change nothing, as all memory is alike. */
static void section(struct pass *pass, const char *at, unsigned is_named_after)
{
    const char *name = is_named_after ? at + strspn(at, " \t\"") : pass->statement->text;
    size_t length = word_length(name), stem = length ? 1 + strcspn(name + 1, ".") : 0;
    if (length)
        enter_section(pass, name, stem < length ? stem : length);
    else
        source_error(pass, name, "expected the name of a section");
}

static void assign(struct pass *pass, struct symbol *symbol, const char *at)
{
    struct value value;
    if (symbol->length == 1 && *symbol->name == '.')
        source_error(pass, pass->statement->text, "use .org to move the address");
    else if (symbol->defined && symbol->definitions.items[0].piece != ABSOLUTE)
        source_error(pass, pass->statement->text, "'%.*s' is a label already", (int)symbol->length,
                     symbol->name);
    else if (take_value(pass, &at, &value)) {
        define_symbol(pass, symbol, (struct definition){ABSOLUTE, value});
        expect_end(pass, at);
    }
}

void run_assignment(struct pass *pass)
{
    assign(pass, pass->statement->symbol, pass->statement->text);
}

/* .set NAME, VALUE and .size NAME, BYTES */
static void describe_symbol(struct pass *pass, const char *at, unsigned gives_size)
{
    const char *name = after_blanks(at);
    struct symbol *symbol = find_symbol(pass, name, word_length(name));
    struct value size;
    at = name + word_length(name);
    if (!symbol || !take_comma(&at))
        source_error(pass, name, "expected a symbol and a comma");
    else if (!gives_size)
        assign(pass, symbol, at);
    else if (take_value(pass, &at, &size))
        symbol->size = size.number;
}

static struct statement *end_of_repeat(const struct pass *pass)
{
    const struct statement *end = pass->statements.items + pass->statements.count;
    int open = 0;
    for (struct statement *at = pass->statement; at < end; at++)
        if (!(open += is_directive(at, ".rept") - is_directive(at, ".endr")))
            return at;
    return NULL;
}

static void repeat(struct pass *pass, const char *at, unsigned closes)
{
    struct statement *start = pass->statement, *end = start->end_of_repeat;
    if (!end && !closes)
        end = start->end_of_repeat = end_of_repeat(pass);
    uint64_t count;
    if (!end || pass->repeat_depth == DEEPEST_REPEAT) {
        source_error(pass, start->text, ".rept and .endr go in pairs, at most %d deep",
                     DEEPEST_REPEAT);
        return;
    }
    if (take_count(pass, &at, LIMIT_PROGRAM_BYTES, &count)) {
        expect_end(pass, at);
        pass->repeat_depth++;
        for (; count && pass->work && start + 1 < end; count--)
            run_statements(pass, start + 1, end);
        pass->repeat_depth--;
    }
    pass->statement = end;
}

static void ignore(struct pass *pass, const char *at, unsigned unused)
{
    (void)pass, (void)at, (void)unused;
}

static const struct directive {
    const char *names;
    void (*run)(struct pass *pass, const char *at, unsigned size);
    unsigned size;
} directives[] = {
    {".byte", integers, 1},
    {".half .short .2byte", integers, 2},
    {".word .long .int .4byte", integers, 4},
    {".dword .quad .8byte", integers, 8},
    {".float .single", floats, sizeof(float)},
    {".double", floats, sizeof(double)},
    {".ascii", strings, 0},
    {".asciz .string", strings, 1},
    {".zero .space .skip", fill, false},
    {".fill", fill, true},
    {".balign .align", align, false},
    {".p2align", align, true},
    {".org", origin, 0},
    {".text .data .rodata .bss", section, false},
    {".section", section, true},
    {".set .equ", describe_symbol, false},
    {".size", describe_symbol, true},
    {".rept", repeat, false},
    {".endr", repeat, true},
    {".globl .global .local .weak .hidden .type .file .ident .loc .addrsig .addrsig_sym", ignore,
     0},
};

bool is_directive(const struct statement *statement, const char *names)
{
    if (statement->kind != DIRECTIVE)
        return false;
    size_t length = word_length(statement->text);
    for (; *names; names = after_blanks(names + word_length(names)))
        if (word_length(names) == length && !strncasecmp(names, statement->text, length))
            return true;
    return false;
}

static const struct directive *find_directive(const struct statement *statement)
{
    for (size_t i = 0; i < COUNT_OF(directives); i++)
        if (is_directive(statement, directives[i].names))
            return &directives[i];
    return NULL;
}

void run_directive(struct pass *pass)
{
    struct statement *statement = pass->statement;
    const char *text = statement->text;
    if (!statement->directive)
        statement->directive = find_directive(statement);
    if (statement->directive)
        statement->directive->run(pass, text + word_length(text), statement->directive->size);
    else if (strncmp(text, ".cfi_", strlen(".cfi_")) != 0)
        source_error(pass, text, "unknown directive '%.*s'", (int)word_length(text), text);
}
