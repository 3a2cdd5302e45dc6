/* Compares a core's records of one instruction with the model's step. */
#ifndef MODEL_COMPARE_FIELDS_H
#define MODEL_COMPARE_FIELDS_H

#include "isa/form.h"
#include "model/pto.h"

#define FIELD_BIT(name) (UINT32_C(1) << PTO_FIELD_##name)

enum { EVERY_FIELD = (1 << PTO_FIELD_COUNT) - 1 };

struct field_difference {
    enum pto_field field;
    uint64_t expected, observed, unknown;
};

/* A zeroed one has compared nothing. */
struct comparison {
    uint32_t shown_writes, shown_accesses; /* a bit to each of the step's */
    uint32_t compared;
    uint32_t unchecked; /* the step has a value, and a record does not give it */
    bool differs;
    struct field_difference difference; /* the first */
};

/* A step may have a record for each of its parts; `last` marks the final one. */
void compare_fields(struct comparison *comparison, const struct pto_record *step,
                    const struct pto_retired *record, bool last);

/* How many of the step's writes and accesses no record gave. */
unsigned unshown_effects(const struct comparison *comparison, const struct pto_record *step);

/* NULL for a word of no form. */
static inline const struct form *form_of(const struct pto_record *step)
{
    return step->form == PTO_NO_FORM ? NULL : &forms[step->form];
}

static inline bool gives(const struct pto_retired *record, enum pto_field field)
{
    return record->has >> field & 1;
}

/* Whether the record has the flag, and it is set. */
static inline bool raises(const struct pto_retired *record, enum pto_field flag)
{
    return gives(record, flag) && record->value[flag];
}

static inline bool is_at(const struct pto_retired *record, uint64_t address)
{
    return gives(record, PTO_FIELD_PC) && record->value[PTO_FIELD_PC] == address;
}

#endif
