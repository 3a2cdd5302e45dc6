/* The instruction forms, their fields and the decoder. Everything here is thread-safe. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include <stdbool.h>
#include <stdint.h>

struct instruction {
    uint64_t word;
    unsigned length; /* in bytes: 2, 4, 6 or 8 */
};

/* FORM_ADD, FORM_HL_LDI_PO, FORM_BSTART_STD_COND, FORM_B_IOT_SRC_DST and so on. */
enum form_id {
#define FORM(id, ...) FORM_##id,
#include "isa/forms.def"
    FORM_COUNT
};

/* Spelt as in the specification: FIELD_RegDst, FIELD_simm12, FIELD_L_UL. */
enum field_name {
#define NAME(id, text) FIELD_##id,
#include "isa/fields.def"
    FIELD_NAME_COUNT
};

enum form_family {
    FAMILY_CMD, /* every command form; the others are scalar */
    FAMILY_ALU,
    FAMILY_AGU,
    FAMILY_BRU,
    FAMILY_AMO,
    FAMILY_FSU,
    FAMILY_SYS
};

enum { FORM_MAX_FIELDS = 9, FIELD_MAX_PIECES = 3, MNEMONIC_SIZE = 28 };

struct field {
    enum field_name name;
    bool is_signed; /* as the catalog has it: imm, imm20 and imm32 are plain bits */
    struct field_piece {
        uint8_t word_lsb, width, value_lsb;
    } pieces[FIELD_MAX_PIECES]; /* unused ones have no width */
    uint64_t assigned;          /* bit N: the value N is assigned. 0: every value is */
};

struct form {
    uint64_t mask, match;
    enum form_id id;
    enum form_family family;
    uint8_t length;
    uint8_t field_count;
    uint8_t fields[FORM_MAX_FIELDS]; /* read them with form_field_at */
    char mnemonic[MNEMONIC_SIZE];    /* upper case; several forms may share one */
};

/* A further encoding of a form, under the form's mask. */
struct form_variant {
    uint64_t match;
    enum form_id id;
    char mnemonic[MNEMONIC_SIZE];
};

enum {
    VARIANT_COUNT = 0
#define FORM(...)
#define VARIANT(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#include "isa/forms.def"
};

extern const struct form forms[FORM_COUNT];
extern const struct form_variant form_variants[VARIANT_COUNT];

/* NULL if the word is no form. A word with a reserved field value does decode, because the
 * specification looks at some other faults first: see form_fields_assigned. */
const struct form *decode(struct instruction instruction);

/* The length of the instruction whose first four bytes, little-endian, are these. BSTART.CALL is
 * also two 16-bit instructions, and wins (erratum 12). */
unsigned instruction_length(uint32_t first_bytes);

/* False if a field holds a reserved value. */
bool form_fields_assigned(const struct form *form, uint64_t word);

/* The index is below form->field_count. */
const struct field *form_field_at(const struct form *form, unsigned index);

/* NULL if the form has no such field. */
const struct field *form_field(const struct form *form, enum field_name name);

/* The form's first simm*, uimm*, imm, imm4, imm5, imm8, imm20 or imm32 field, or NULL. */
const struct field *form_immediate(const struct form *form);

/* The field's value, sign-extended if it is signed; 0 if the form has no such field. */
uint64_t form_value(const struct form *form, uint64_t word, enum field_name name);

/* The bits that are neither in the mask nor in a field. Only two B.IOT forms have any. */
uint64_t form_ignored_bits(const struct form *form);

const char *field_name_text(enum field_name name);

/* The width of the value, with any low bits that are not encoded (FENTRY's uimm has three). */
unsigned field_width(const struct field *field);

/* The field's value as plain bits. */
uint64_t field_bits(const struct field *field, uint64_t word);

/* The same, sign-extended if the field is signed. */
uint64_t field_value(const struct field *field, uint64_t word);

/* The word with the value in the field. Bits of the value that have no place are dropped. */
uint64_t field_insert(const struct field *field, uint64_t word, uint64_t value);

/* The form with every field zero. */
static inline struct instruction plain_instruction(enum form_id id)
{
    return (struct instruction){forms[id].match, forms[id].length};
}

/* The form must have the field. */
static inline struct instruction with_field(struct instruction instruction, enum form_id id,
                                            enum field_name name, uint64_t value)
{
    instruction.word = field_insert(form_field(&forms[id], name), instruction.word, value);
    return instruction;
}

static inline bool field_assigns(const struct field *field, uint64_t bits)
{
    return !field->assigned || (bits < 64 && field->assigned >> bits & 1);
}

#endif
