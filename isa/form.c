#include "isa/form.h"

#include <stddef.h>

#include "isa/bits.h"

#define UNSIGNED false
#define SIGNED true
#define ANY 0
#define ONLY(value) (UINT64_C(1) << (value))
#define RANGE(first, last) ((UINT64_C(2) << (last)) - ONLY(first))

enum placement {
    NO_FIELDS,
#define FIELD(id, ...) id,
#include "isa/fields.def"
    PLACEMENT_COUNT
};
_Static_assert(PLACEMENT_COUNT <= UINT8_MAX + 1, "a form holds its placements in bytes");

static const struct field fields[PLACEMENT_COUNT] = {
#define FIELD(id, name, signedness, assigned, ...)                                                 \
    [id] = {FIELD_##name, signedness, {__VA_ARGS__}, assigned},
#include "isa/fields.def"
};

static const char names[FIELD_NAME_COUNT][20] = {
#define NAME(id, text) text,
#include "isa/fields.def"
};

#define FIRST(first, ...) first
#define COUNT(...) (FIRST(__VA_ARGS__, 0) == NO_FIELDS ? 0 : sizeof((uint8_t[]){__VA_ARGS__}))

const struct form forms[FORM_COUNT] = {
#define FORM(id, mnemonic, family, length, mask, match, syntax, ...)                               \
    {mask, match, FORM_##id, FAMILY_##family, length, COUNT(__VA_ARGS__), {__VA_ARGS__}, mnemonic},
#include "isa/forms.def"
};

const struct form_variant form_variants[VARIANT_COUNT] = {
#define FORM(...)
#define VARIANT(id, mnemonic, match) {match, FORM_##id, mnemonic},
#include "isa/forms.def"
};

bool form_fields_assigned(const struct form *form, uint64_t word)
{
    for (unsigned index = 0; index < form->field_count; index++) {
        const struct field *field = form_field_at(form, index);
        if (field->assigned && !field_assigns(field, field_bits(field, word)))
            return false;
    }
    return true;
}

const struct field *form_field_at(const struct form *form, unsigned index)
{
    return &fields[form->fields[index]];
}

const struct field *form_field(const struct form *form, enum field_name name)
{
    for (unsigned index = 0; index < form->field_count; index++)
        if (form_field_at(form, index)->name == name)
            return form_field_at(form, index);
    return NULL;
}

const struct field *form_immediate(const struct form *form)
{
    static const bool is_immediate[FIELD_NAME_COUNT] = {
        [FIELD_imm] = true,    [FIELD_imm4] = true,   [FIELD_imm5] = true,   [FIELD_imm8] = true,
        [FIELD_imm20] = true,  [FIELD_imm32] = true,  [FIELD_simm] = true,   [FIELD_simm5] = true,
        [FIELD_simm12] = true, [FIELD_simm17] = true, [FIELD_simm22] = true, [FIELD_simm24] = true,
        [FIELD_simm25] = true, [FIELD_simm32] = true, [FIELD_uimm] = true,   [FIELD_uimm5] = true,
        [FIELD_uimm12] = true, [FIELD_uimm17] = true, [FIELD_uimm19] = true, [FIELD_uimm24] = true,
        [FIELD_uimm32] = true,
    };
    for (unsigned index = 0; index < form->field_count; index++)
        if (is_immediate[form_field_at(form, index)->name])
            return form_field_at(form, index);
    return NULL;
}

uint64_t form_value(const struct form *form, uint64_t word, enum field_name name)
{
    const struct field *field = form_field(form, name);
    return field ? field_value(field, word) : 0;
}

uint64_t form_ignored_bits(const struct form *form)
{
    uint64_t used = form->mask;
    for (unsigned index = 0; index < form->field_count; index++)
        used = field_insert(form_field_at(form, index), used, UINT64_MAX);
    return ~used & low_bits(8 * form->length);
}

const char *field_name_text(enum field_name name)
{
    return names[name];
}

static const struct field_piece *pieces_end(const struct field *field)
{
    return field->pieces + 1 + (field->pieces[1].width != 0) + (field->pieces[2].width != 0);
}

unsigned field_width(const struct field *field)
{
    const struct field_piece *last = pieces_end(field) - 1;
    return last->value_lsb + last->width;
}

uint64_t field_bits(const struct field *field, uint64_t word)
{
    uint64_t bits = 0;
    for (const struct field_piece *piece = field->pieces; piece < pieces_end(field); piece++)
        bits |= (word >> piece->word_lsb & low_bits(piece->width)) << piece->value_lsb;
    return bits;
}

uint64_t field_value(const struct field *field, uint64_t word)
{
    uint64_t sign = field->is_signed ? UINT64_C(1) << (field_width(field) - 1) : 0;
    return (field_bits(field, word) ^ sign) - sign;
}

uint64_t field_insert(const struct field *field, uint64_t word, uint64_t value)
{
    for (const struct field_piece *piece = field->pieces; piece < pieces_end(field); piece++) {
        uint64_t place = low_bits(piece->width) << piece->word_lsb;
        word = (word & ~place) | (value >> piece->value_lsb << piece->word_lsb & place);
    }
    return word;
}
