/* Finds the mnemonic, and tries each of its spellings on the rest of the line. */
#include "isa/assembler.h"
#include "isa/operand_parser.h"

#include <pthread.h>
#include <string.h>

enum { SLOT_COUNT = 2048, MAX_QUOTED = 40 };

/* Open addressing: one more than a spelling's index, or 0. */
static uint16_t slots[SLOT_COUNT];

static unsigned hash(const char *mnemonic, size_t length)
{
    uint32_t mixed = 0;
    while (length--)
        mixed = (mixed + (uint8_t)lower_case(*mnemonic++)) * 0x9e3779b1;
    return (mixed >> 16) % SLOT_COUNT;
}

static void fill_slots(void)
{
    for (unsigned index = 0; index < SPELLING_COUNT; index++) {
        const char *mnemonic = spelling_at(index).mnemonic;
        unsigned slot = hash(mnemonic, strlen(mnemonic));
        while (slots[slot])
            slot = (slot + 1) % SLOT_COUNT;
        slots[slot] = index + 1;
    }
}

enum { MAX_SPELLINGS = 5 }; /* of one mnemonic */

static unsigned find_spellings(const char *mnemonic, const char *end, struct spelling *found)
{
    unsigned count = 0;
    for (unsigned slot = hash(mnemonic, end - mnemonic); slots[slot] && count < MAX_SPELLINGS;
         slot = (slot + 1) % SLOT_COUNT) {
        found[count] = spelling_at(slots[slot] - 1);
        count += after_word(mnemonic, found[count].mnemonic) == end;
    }
    return count;
}

static bool parse_raw_word(struct parser *parser, const char *text, struct instruction *instruction)
{
    const char *digits = text + strlen("0x"), *end = digits;
    uint64_t word = 0;
    for (; hex_digit(*end) >= 0; end++)
        word = word << 4 | hex_digit(*end);
    size_t count = end - digits;
    if (!count || count % 4 || count > 16 || !is_line_end(skip_blanks(end)))
        return parser_fail(parser, text, text, "a raw word has 4, 8, 12 or 16 hex digits");
    *instruction = (struct instruction){word, count / 2};
    return true;
}

static bool parse_line(struct parser *parser, struct instruction *instruction)
{
    const char *start = skip_blanks(parser->line), *word_end = start;
    if (after_word(start, "0x"))
        return parse_raw_word(parser, start, instruction);
    while (is_word_letter(*word_end) || *word_end == '.')
        word_end++;
    if (word_end == start)
        return parser_fail(parser, start, start, "expected an instruction");

    /* The longest mnemonic wins, and what is left of the word is a suffix. */
    struct spelling spellings[MAX_SPELLINGS];
    const char *end = word_end - start < 2 * MNEMONIC_SIZE ? word_end : NULL;
    unsigned count = 0;
    while (end && !(count = find_spellings(start, end, spellings)))
        end = memrchr(start, '.', end - start);
    if (!count || (end != word_end && !syntax_has_suffix(spellings[0].syntax)))
        return parser_fail(parser, start, start, "unknown mnemonic '%.*s'",
                           word_end - start < MAX_QUOTED ? (int)(word_end - start) : MAX_QUOTED,
                           start);

    bool fields_only = count == 1 && *skip_blanks(end) == '@';
    for (const struct spelling *spelling = spellings; spelling < spellings + count; spelling++) {
        parser->form = spelling->form;
        if (parse_operands(parser, fields_only ? "" : spelling->syntax, end, spelling->match)) {
            *instruction = (struct instruction){parser->word, parser->form->length};
            return true;
        }
    }
    return false;
}

static bool assemble_in(bool format_1, const char *text, struct instruction *instruction,
                        struct assembly_error *error)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_slots);
    /* Alternatives fail on good text too, so messages wait for a second pass. */
    return parse_line(&(struct parser){.line = text, .format_1 = format_1}, instruction) ||
           parse_line(&(struct parser){.line = text, .format_1 = format_1, .error = error},
                      instruction);
}

bool assemble(const char *text, struct instruction *instruction, struct assembly_error *error)
{
    return assemble_in(false, text, instruction, error);
}

bool assemble_format_1(const char *text, struct instruction *instruction,
                       struct assembly_error *error)
{
    return assemble_in(true, text, instruction, error);
}
