#include "isa/syntax.h"

#include <string.h>

static const char *const syntaxes[FORM_COUNT] = {
#define FORM(id, mnemonic, family, basic, properties, syntax, diagram) (syntax),
#include "isa/forms.def"
};

static const char *const field_ids[FIELD_NAME_COUNT] = {
#define NAME(id, ...) #id,
#include "isa/fields.def"
};

/* Where the catalog writes a form under another mnemonic than its own. */
static const struct alias {
    const char *mnemonic, *syntax;
    enum form_id id;
} aliases[ALIAS_COUNT] = {
    {"BSTART.VEC", "%selector:vec, %DataType", FORM_BSTART_TEPL},
    {"BSTART.SFU", "%selector:sfu, %DataType", FORM_BSTART_TEPL},
    {"C.BREAK", "(?%imm5)", FORM_C_EBREAK},
};

struct spelling spelling_at(unsigned index)
{
    if (index < FORM_COUNT)
        return (struct spelling){forms[index].mnemonic, syntaxes[index], &forms[index],
                                 forms[index].match};
    if (index < FORM_COUNT + VARIANT_COUNT) {
        const struct form_variant *variant = &form_variants[index - FORM_COUNT];
        return (struct spelling){variant->mnemonic, syntaxes[variant->id], &forms[variant->id],
                                 variant->match};
    }
    const struct alias *alias = &aliases[index - FORM_COUNT - VARIANT_COUNT];
    return (struct spelling){alias->mnemonic, alias->syntax, &forms[alias->id],
                             forms[alias->id].match};
}

bool syntax_has_suffix(const char *syntax)
{
    return *syntax == '.' || !strncmp(syntax, "%flags", strlen("%flags"));
}

const char *alternative_end(const char *syntax)
{
    for (unsigned depth = 0; depth || (*syntax != '|' && *syntax != ')'); syntax++)
        depth += (*syntax == '(') - (*syntax == ')');
    return syntax;
}

const char *after_group(const char *syntax)
{
    while (*(syntax = alternative_end(syntax)) == '|')
        syntax++;
    return syntax + 1;
}

uint64_t flag_bits(const struct flag *flag, const struct form *form)
{
    const struct field *first = form_field(form, flag->first);
    if (!first)
        return 0;
    return field_insert(first, 0, 1) | field_insert(form_field(form, flag->second), 0, 1);
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_word_letter(text[length]))
        length++;
    return length;
}

static bool is_id(const char *id, const char *text, size_t length)
{
    return *id == *text && !strncmp(id, text, length) && !id[length];
}

/* A syntax string names only fields of its form. */
static const struct field *field_by_id(const struct form *form, const char *id, size_t length)
{
    unsigned index = 0;
    while (index + 1 < form->field_count &&
           !is_id(field_ids[form_field_at(form, index)->name], id, length))
        index++;
    return form_field_at(form, index);
}

const char *read_operand(const char *syntax, const struct form *form, struct operand *operand)
{
    static const struct field selector = {.name = FIELD_Function, .pieces = {{20, 7, 0}}};
    static const struct field bit_field = {.name = FIELD_imml, .pieces = {{20, 12, 0}}};
    size_t length = word_length(++syntax);
    *operand = (struct operand){0};
    if (is_id("flags", syntax, length) || is_id("attributes", syntax, length)) {
        operand->flags = *syntax == 'f' ? suffix_flags : attribute_flags;
        return syntax + length;
    }
    if (is_id("data", syntax, length))
        return syntax + length;
    if (is_id("selector", syntax, length))
        operand->field = &selector;
    if (is_id("bit_field", syntax, length))
        operand->field = &bit_field;
    if (!operand->field)
        operand->field = field_by_id(form, syntax, length);
    syntax += length;
    if (*syntax != ':') {
        operand->kind = usual_operand_kind(operand->field->name);
        return syntax;
    }
    length = word_length(++syntax);
    operand->kind = operand_kind_by_id(syntax, length);
    return syntax + length;
}
