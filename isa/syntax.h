/* What the assembler and the disassembler share: the syntax strings of forms.def.
 *
 *   %Field        an operand in that field, of the kind that the field usually has
 *   %Field:kind   the same, of a kind named in operand_kind.c
 *   %selector     Mode and Function of BSTART.TEPL, as one field
 *   %bit_field    imms and imml, as one field
 *   %flags        the form's one-bit fields, as a suffix of the mnemonic
 *   %attributes   the same, as the list of B.CATR
 *   %data         the fields of B.DATR by their names, in any order; never printed
 *   (a|b)         either; the disassembler prints the first that says the whole word
 *   (?a|!b|^c)    a is read and never printed, b only in vector format 1, and c everywhere else
 *
 * Anything else stands for itself. A field that the text does not give is 0. */
#ifndef ISA_SYNTAX_H
#define ISA_SYNTAX_H

#include "isa/form.h"

#include <stddef.h>

/* One way to write a form. */
struct spelling {
    const char *mnemonic;
    const char *syntax;
    const struct form *form;
    uint64_t match;
};

/* The forms' own spellings come first, at their IDs. */
enum { ALIAS_COUNT = 3, SPELLING_COUNT = FORM_COUNT + VARIANT_COUNT + ALIAS_COUNT };

struct spelling spelling_at(unsigned index);

/* Whether the syntax begins with a suffix of the mnemonic, not with an operand. */
bool syntax_has_suffix(const char *syntax);

/* From inside an alternative to the '|' or ')' that ends it. */
const char *alternative_end(const char *syntax);

/* From inside an alternative to what follows its group. */
const char *after_group(const char *syntax);

struct operand_kind {
    const char *id;
    const char *what;                   /* for errors: "expected WHAT" */
    const char *(*name)(unsigned code); /* NULL, or returns NULL, where names has the answer */
    int (*code)(const char *name, size_t length); /* in place of a search; -1 for no name */
    const char *const *names;                     /* by code, code_count of them */
    const char *const *aliases;                   /* the same; accepted and never printed */
    unsigned code_count;
    bool names_only;
    bool runs_on;     /* the next operand follows the name at once, as in fd2fs */
    bool is_modifier; /* written after a dot, or left out for the code `absent` */
    uint8_t absent;
    uint8_t scale_log2, bias; /* the number written is (value << scale_log2) + bias */
    bool unscaled_in_format_1;
    bool is_implied; /* nothing is written, and the value is 1 */
    bool is_shifted; /* the number written is value << shamt, and takes the greatest shamt */
    bool is_bits;    /* printed in hex */
    bool either_sign;
};

/* NULL for a code with no name. */
const char *operand_code_name(const struct operand_kind *kind, uint64_t code);

const struct operand_kind *usual_operand_kind(enum field_name field);
const struct operand_kind *operand_kind_by_id(const char *id, size_t length);

/* A word that sets one-bit fields. The list ends with a NULL word. */
struct flag {
    const char *word;
    enum field_name first, second;
};

extern const struct flag suffix_flags[], attribute_flags[];

/* The bits that the flag sets: none if the form lacks it. */
uint64_t flag_bits(const struct flag *flag, const struct form *form);

struct operand {
    const struct flag *flags;  /* one of the two lists, or NULL for a field of a kind */
    const struct field *field; /* NULL for %data too */
    const struct operand_kind *kind;
};

/* The shamt that LLVM gives an immediate of SETC. */
static inline unsigned shift_of(int64_t number)
{
    return number ? __builtin_ctzll(number | INT64_C(1) << 31) : 0;
}

/* Reads the operand at a '%', and returns what follows it. */
const char *read_operand(const char *syntax, const struct form *form, struct operand *operand);

/* Unlike those of ctype.h, these do not depend on the locale. */
static inline char lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
}

static inline bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
}

static inline bool is_word_letter(char letter)
{
    return (lower_case(letter) >= 'a' && lower_case(letter) <= 'z') || is_digit(letter) ||
           letter == '_';
}

#endif
