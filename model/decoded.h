/* An instruction word with its form and its routine, and its operands by field name. */
#ifndef MODEL_DECODED_H
#define MODEL_DECODED_H

#include "model/machine.h"

/* Carries an instruction out. Returns false once the step has failed. */
typedef bool routine(struct machine *m, const struct decoded *d);

/* Every form has one, so the link fails if none is defined: ROUTINE(ADD, binary(m, d, ADD, 64)). */
#define FORM(id, ...) routine execute_##id;
#include "isa/forms.def"

#define ROUTINE(id, call)                                                                          \
    bool execute_##id(struct machine *m, const struct decoded *d)                                  \
    {                                                                                              \
        (void)m, (void)d;                                                                          \
        return call;                                                                               \
    }

/* The fields that are taken out of the word once, since most routines want them. */
enum operand {
    OPERAND_LEFT,
    OPERAND_RIGHT,
    OPERAND_DATA,
    OPERAND_RESULT,
    OPERAND_SHIFT,
    OPERAND_MODIFIER,
    OPERAND_BRANCH_TYPE,
    OPERAND_COUNT
};

/* In `needs`, and never in queue_valid: the word has more to be checked than its queue entries. */
enum { NEEDS_ADMISSION = 0x100 };

struct decoded {
    uint64_t tpc;
    routine *run;
    const struct form *form; /* NULL for a word of no form */
    uint64_t word, immediate;
    uint32_t epoch;    /* in the cache of fetch.h */
    uint16_t id;       /* of the form, or PTO_NO_FORM */
    uint16_t needs;    /* the queue entries that it reads, as queue_valid has them */
    bool is_ambiguous; /* its fetch depended on erratum 12 */
    uint8_t length;
    bool is_scalar;
    uint8_t present; /* a bit to each operand */
    uint8_t operands[OPERAND_COUNT];
};

void decode_word(const struct release *release, struct instruction instruction, struct decoded *d);

/* The checks before a routine runs, in the specification's order. They can fail only if the block
 * is closing, or `needs` has a bit that queue_valid has not. */
bool admit(struct machine *m, const struct decoded *d);

/* OPERAND_COUNT for any other field. */
ALWAYS_INLINE enum operand operand_of(enum field_name name)
{
    switch (name) {
    case FIELD_SrcL:
        return OPERAND_LEFT;
    case FIELD_SrcR:
        return OPERAND_RIGHT;
    case FIELD_SrcD:
        return OPERAND_DATA;
    case FIELD_RegDst:
        return OPERAND_RESULT;
    case FIELD_shamt:
        return OPERAND_SHIFT;
    case FIELD_SrcRType:
        return OPERAND_MODIFIER;
    case FIELD_BrType:
        return OPERAND_BRANCH_TYPE;
    default:
        return OPERAND_COUNT;
    }
}

ALWAYS_INLINE bool has_field(const struct decoded *d, enum field_name name)
{
    enum operand operand = operand_of(name);
    return operand < OPERAND_COUNT ? d->present >> operand & 1 : form_field(d->form, name) != NULL;
}

/* Sign-extended if the field is signed. It is 0 if the form has no such field, but that a
 * compressed form has T#1 for SrcL, if it reads that, and a push to T for RegDst. */
ALWAYS_INLINE uint64_t field(const struct decoded *d, enum field_name name)
{
    enum operand operand = operand_of(name);
    return operand < OPERAND_COUNT ? d->operands[operand] : form_value(d->form, d->word, name);
}

/* The form's first, or 0. */
static inline uint64_t immediate(const struct decoded *d)
{
    return d->immediate;
}

/* The value of the register or queue entry that a field selects. */
ALWAYS_INLINE uint64_t source(const struct machine *m, const struct decoded *d,
                              enum field_name name)
{
    return read_register(m, field(d, name));
}

/* These two return true, for a routine to end with. */

ALWAYS_INLINE bool write_result(struct machine *m, const struct decoded *d, uint64_t value)
{
    write_register(m, field(d, FIELD_RegDst), value);
    return true;
}

/* In this order, so that the second wins if both name one register. */
bool write_results(struct machine *m, const struct decoded *d, uint64_t first, uint64_t second);

#endif
