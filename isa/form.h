/* The instruction forms, their fields and the decoder. Everything here is thread-safe. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include <stdbool.h>
#include <stdint.h>

#include "isa/basic_operation.h"

struct instruction {
    uint64_t word;
    unsigned length; /* in bytes: 2, 4, 6 or 8 */
};

/* Whether the length is one of those, and the word fits it. */
static inline bool is_instruction(struct instruction instruction)
{
    unsigned length = instruction.length;
    return length == 8 ||
           (length && length < 8 && length % 2 == 0 && !(instruction.word >> 8 * length));
}

/* FORM_ADD, FORM_HL_LDI_PO, FORM_BSTART_STD_COND, FORM_B_IOT_SRC_DST and so on. */
enum form_id {
#define FORM(id, ...) FORM_##id,
#include "isa/forms.def"
    FORM_COUNT
};

/* Spelt as in the specification: FIELD_RegDst, FIELD_simm12, FIELD_L_UL. */
enum field_name {
#define NAME(id, ...) FIELD_##id,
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

/* The column of forms.def that says what a form does. */
enum form_property {
    FORM_STARTS_BLOCK = 1 << 0, /* and so commits the open one: every BSTART, and B.HINT TRACE */
    FORM_STARTS_TILE_BLOCK = 1 << 1,
    FORM_STOPS_BLOCK = 1 << 2,
    FORM_IN_HEADER = 1 << 3,
    FORM_SETS_DIMENSION = 1 << 4,
    FORM_BINDS_SCALARS = 1 << 5,
    FORM_BINDS_TILES = 1 << 6,
    FORM_BINDS_SHARED = 1 << 7,
    FORM_JUMPS = 1 << 8, /* by itself, and not by committing a block */
    FORM_SETS_CONDITION = 1 << 9,
    FORM_SETS_TARGET = 1 << 10,
    FORM_SETS_RETURN = 1 << 11,
    FORM_LOADS = 1 << 12,
    FORM_STORES = 1 << 13,
    FORM_PC_RELATIVE = 1 << 14, /* of an access */
    FORM_PREFETCHES = 1 << 15,
    FORM_RESERVES = 1 << 16,
    FORM_NEEDS_RESERVATION = 1 << 17,
    FORM_COMPARES_AND_SWAPS = 1 << 18,
    FORM_MOVES_FRAME = 1 << 19,
    FORM_MOVES_BYTES = 1 << 20, /* MCOPY, MSET and DMA */
    FORM_USES_GENERAL_QUEUE = 1 << 21,
    FORM_NEEDS_SYS = 1 << 22, /* its place is in a SYS block */
    FORM_READS_SSR = 1 << 23,
    FORM_WRITES_SSR = 1 << 24,
    FORM_MAINTAINS = 1 << 25, /* a cache or a TLB */
    FORM_READS_T1 = 1 << 26,  /* with no field that says so */
    FORM_CONVERTS_TO_FLOAT = 1 << 27,
    FORM_CONVERTS_TO_INTEGER = 1 << 28,
    FORM_FUSES = 1 << 29,                 /* a floating-point product and a sum */
    FORM_MULTIPLIES_OR_DIVIDES = 1 << 30, /* integers */
    FORM_COMPILED_IN_STD = 1ULL << 31,    /* though it needs SYS (erratum 40) */
    FORM_ON_WORDS = 1ULL << 32,           /* an integer form of 32 bits */
    FORM_PRE_INDEXED = 1ULL << 33,
    FORM_POST_INDEXED = 1ULL << 34,
    FORM_MOVES_PAIR = 1ULL << 35,
    FORM_COMPARES = 1ULL << 36, /* two integers, into a register */

    FORM_COMMITS_BLOCK = FORM_STARTS_BLOCK | FORM_STOPS_BLOCK,
    FORM_BINDS = FORM_BINDS_SCALARS | FORM_BINDS_TILES | FORM_BINDS_SHARED,
    FORM_ACCESSES_MEMORY = FORM_LOADS | FORM_STORES,
    FORM_ACCESSES_SSR = FORM_READS_SSR | FORM_WRITES_SSR
};

/* A source or a destination holds a register selector. As the catalog has it, imm, imm20 and imm32
 * are plain bits. */
enum field_role {
    FIELD_IS_OTHER,
    FIELD_IS_SOURCE,
    FIELD_IS_DESTINATION,
    FIELD_IS_IMMEDIATE,
    FIELD_IS_SIGNED_IMMEDIATE
};

enum { FORM_MAX_SOURCES = 4, FORM_MAX_FIELDS = 9, FIELD_MAX_PIECES = 3, MNEMONIC_SIZE = 28 };

struct field {
    enum field_name name;
    uint8_t role; /* enum field_role */
    bool is_signed;
    struct field_piece {
        uint8_t word_lsb, width, value_lsb;
    } pieces[FIELD_MAX_PIECES]; /* unused ones have no width */
    uint64_t assigned;          /* bit N: the value N is assigned. 0: every value is */
};

struct form {
    uint64_t mask, match;
    enum form_id id;
    enum form_family family;
    uint64_t properties; /* enum form_property */
    uint8_t basic_operation;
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
extern const struct field field_placements[];

/* Whether the form, which may be NULL, has any of these properties. */
static inline bool form_is(const struct form *form, uint64_t properties)
{
    return form && form->properties & properties;
}

/* NULL if the word is no form. A word with a reserved field value does decode, because the
 * specification looks at some other faults first: see form_fields_assigned. */
const struct form *decode(struct instruction instruction);

/* The length of the instruction whose first four bytes, little-endian, are these. BSTART.CALL is
 * also two 16-bit instructions, and wins (erratum 12). */
unsigned instruction_length(uint32_t first_bytes);

/* The same under the other reading. */
unsigned length_by_first_halfword(uint16_t halfword);

/* Lists the selectors of the registers and queue entries that the word names as its sources, T#1
 * among them where it is implied, and returns their number. */
unsigned form_sources(const struct form *form, uint64_t word, uint8_t selectors[FORM_MAX_SOURCES]);

/* The address that a word of a form with FORM_ACCESSES_SSR names. */
unsigned form_system_register(const struct form *form, uint64_t word);

/* FRET.RA, and the starts of RET blocks. */
bool form_reads_return_address(const struct form *form, uint64_t word);

/* False if a field holds a reserved value. */
bool form_fields_assigned(const struct form *form, uint64_t word);

/* The index is below form->field_count. */
static inline const struct field *form_field_at(const struct form *form, unsigned index)
{
    return &field_placements[form->fields[index]];
}

/* NULL if the form has no such field. */
const struct field *form_field(const struct form *form, enum field_name name);

/* The form's first immediate field, or NULL. */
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
