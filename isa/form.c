#include "isa/form.h"

#include <stddef.h>

#include "isa/bits.h"
#include "isa/state.h"

static const char names[FIELD_NAME_COUNT][20] = {
#define NAME(id, text, role) text,
#include "isa/fields.def"
};

unsigned form_sources(const struct form *form, uint64_t word, uint8_t selectors[FORM_MAX_SOURCES])
{
    unsigned count = 0;
    for (unsigned index = 0; index < form->field_count; index++)
        if (form_field_at(form, index)->role == FIELD_IS_SOURCE)
            selectors[count++] = field_bits(form_field_at(form, index), word);
    if (form_is(form, FORM_READS_T1))
        selectors[count++] = NEWEST_OF_T;
    return count;
}

bool form_fields_assigned(const struct form *form, uint64_t word)
{
    for (unsigned index = 0; index < form->field_count; index++) {
        const struct field *field = form_field_at(form, index);
        if (field->assigned && !field_assigns(field, field_bits(field, word)))
            return false;
    }
    return true;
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
    for (unsigned index = 0; index < form->field_count; index++)
        if (form_field_at(form, index)->role >= FIELD_IS_IMMEDIATE)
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

/* A form has one of the two fields, and the other reads as zero. */
unsigned form_system_register(const struct form *form, uint64_t word)
{
    return form_value(form, word, FIELD_SSR_ID) | form_value(form, word, FIELD_SSRID);
}

bool form_reads_return_address(const struct form *form, uint64_t word)
{
    enum { BRANCH_TYPE_RET = 7 };
    return form->id == FORM_FRET_RA || form->id == FORM_BSTART_STD_RET ||
           form->id == FORM_BSTART_FP_RET ||
           form_value(form, word, FIELD_BrType) == BRANCH_TYPE_RET;
}
