/* An instruction word with its form, and its operands by field name. */
#ifndef REFERENCE_DECODED_H
#define REFERENCE_DECODED_H

#include "isa/form.h"
#include "model/machine.h"

struct decoded {
    const struct form *form;
    uint64_t word;
};

/* Carries an instruction out. Returns false once the step has failed. */
typedef bool executor(struct machine *m, const struct decoded *d);

static inline bool has_field(const struct decoded *d, enum field_name name)
{
    return form_field(d->form, name);
}

/* Sign-extended if the field is signed; 0 if the form has no such field. */
static inline uint64_t field(const struct decoded *d, enum field_name name)
{
    return form_value(d->form, d->word, name);
}

/* The form must have one. */
static inline uint64_t immediate(const struct decoded *d)
{
    return field_value(form_immediate(d->form), d->word);
}

/* The value of the register or queue entry that a field selects. */
static inline uint64_t source(const struct machine *m, const struct decoded *d,
                              enum field_name name)
{
    return read_register(m, field(d, name));
}

/* Writes RegDst. A compressed form without one pushes to T. */
static inline void write_result(struct machine *m, const struct decoded *d, uint64_t value)
{
    write_register(m, has_field(d, FIELD_RegDst) ? field(d, FIELD_RegDst) : PUSH_T, value);
}

/* In this order, so that the second wins if both name one register. */
static inline void write_results(struct machine *m, const struct decoded *d, uint64_t first,
                                 uint64_t second)
{
    write_register(m, field(d, FIELD_RegDst0), first);
    write_register(m, field(d, FIELD_RegDst1), second);
}

#endif
