#include "isa/assembler.h"
#include "isa/syntax.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Text so far, and the word that assembling it would give. */
struct draft {
    const struct form *form;
    uint64_t wanted, said;
    size_t length;
    char text[DISASSEMBLY_SIZE];
};

static void put_letter(struct draft *draft, char letter)
{
    if (draft->length + 1 < sizeof draft->text)
        draft->text[draft->length++] = letter;
}

static void put(struct draft *draft, const char *text)
{
    while (*text)
        put_letter(draft, *text++);
}

static void put_number(struct draft *draft, int64_t number, bool in_hex)
{
    char digits[24];
    if (in_hex)
        snprintf(digits, sizeof digits, "0x%" PRIx64, (uint64_t)number);
    else
        snprintf(digits, sizeof digits, "%" PRId64, number);
    put(draft, digits);
}

static void put_flags(struct draft *draft, const struct flag *flags)
{
    const char *separator = flags == suffix_flags ? "." : "";
    for (const struct flag *flag = flags; flag->word; flag++) {
        uint64_t bits = flag_bits(flag, draft->form);
        if (!bits || (draft->wanted & ~draft->said & bits) != bits)
            continue;
        put(draft, separator);
        put(draft, flag->word);
        separator = flags == suffix_flags ? "" : ", ";
        draft->said |= bits;
    }
}

/* False if assembling the number would give another shamt. */
static bool put_shifted(struct draft *draft, uint64_t value)
{
    const struct field *field = form_field(draft->form, FIELD_shamt);
    uint64_t shift = field_bits(field, draft->wanted);
    put_number(draft, (int64_t)(value << shift), false);
    draft->said = field_insert(field, draft->said, shift);
    return shift_of((int64_t)(value << shift)) == shift;
}

/* False if the kind has no way to write the value. */
static bool put_field(struct draft *draft, const struct field *field,
                      const struct operand_kind *kind)
{
    uint64_t value = field_value(field, draft->wanted);
    const char *name = operand_code_name(kind, value);
    draft->said = field_insert(field, draft->said, value);
    if (kind->is_implied)
        return value == 1;
    if (kind->is_modifier && value == kind->absent)
        return true;
    if (kind->is_modifier)
        put_letter(draft, '.');
    if (name)
        put(draft, name);
    else if (kind->is_shifted)
        return put_shifted(draft, value);
    else
        put_number(draft, (int64_t)((value << kind->scale_log2) + kind->bias), kind->is_bits);
    return name || !kind->names_only;
}

static int bits_unsaid(const struct draft *draft)
{
    return __builtin_popcountll(draft->wanted ^ draft->said);
}

static bool put_syntax(struct draft *draft, const char *syntax);

/* Puts the alternative that says the most, with the rest of the syntax. */
static bool put_group(struct draft *draft, const char *group)
{
    const struct draft start = *draft;
    bool found = false;
    for (; *group != ')' && !(found && !bits_unsaid(draft)); group = alternative_end(group + 1)) {
        struct draft attempt = start;
        if (group[1] != '?' && group[1] != '!' &&
            put_syntax(&attempt, group + 1 + (group[1] == '^')) &&
            (!found || bits_unsaid(&attempt) < bits_unsaid(draft))) {
            *draft = attempt;
            found = true;
        }
    }
    return found;
}

static bool put_syntax(struct draft *draft, const char *syntax)
{
    while (*syntax && *syntax != '(') {
        if (*syntax == '|' || *syntax == ')') {
            syntax = after_group(syntax);
        } else if (*syntax == '%') {
            struct operand operand;
            syntax = read_operand(syntax, draft->form, &operand);
            if (operand.flags)
                put_flags(draft, operand.flags);
            else if (!put_field(draft, operand.field, operand.kind))
                return false;
        } else {
            put_letter(draft, *syntax++);
        }
    }
    return !*syntax || put_group(draft, syntax);
}

static void put_unsaid_fields(struct draft *draft)
{
    for (unsigned index = 0; index < draft->form->field_count; index++) {
        const struct field *field = form_field_at(draft->form, index);
        if (!field_bits(field, draft->wanted ^ draft->said))
            continue;
        put(draft, " @");
        put(draft, field_name_text(field->name));
        put_letter(draft, '=');
        put_number(draft, (int64_t)field_value(field, draft->wanted), false);
    }
    uint64_t ignored = draft->wanted & form_ignored_bits(draft->form);
    if (ignored) {
        put(draft, " @ignored=");
        put_number(draft, (int64_t)ignored, true);
    }
}

static bool put_spelling(struct spelling spelling, uint64_t word, char text[DISASSEMBLY_SIZE])
{
    const struct form *form = spelling.form;
    if ((word & form->mask) != spelling.match)
        return false;
    struct draft draft = {.form = form, .wanted = word, .said = spelling.match};
    bool in_capitals = form->family == FAMILY_CMD;
    for (const char *letter = spelling.mnemonic; *letter; letter++)
        put_letter(&draft, in_capitals ? *letter : lower_case(*letter));
    if (!syntax_has_suffix(spelling.syntax))
        put_letter(&draft, ' ');
    if (!put_syntax(&draft, spelling.syntax))
        return false;
    draft.length -= draft.text[draft.length - 1] == ' ';
    if (bits_unsaid(&draft))
        put_unsaid_fields(&draft);
    memcpy(text, draft.text, draft.length);
    text[draft.length] = '\0';
    return true;
}

void disassemble(struct instruction instruction, char text[DISASSEMBLY_SIZE])
{
    if (instruction.length < sizeof instruction.word)
        instruction.word &= (UINT64_C(1) << 8 * instruction.length) - 1;
    const struct form *form = decode(instruction);
    for (unsigned index = FORM_COUNT; form && index < SPELLING_COUNT; index++)
        if (spelling_at(index).form == form &&
            put_spelling(spelling_at(index), instruction.word, text))
            return;
    if (!form || !put_spelling(spelling_at(form->id), instruction.word, text))
        snprintf(text, DISASSEMBLY_SIZE, "0x%0*" PRIx64, 2 * (int)instruction.length,
                 instruction.word);
}
