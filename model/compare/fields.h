/* Compares a core's records of one instruction with the model's step. */
#ifndef MODEL_COMPARE_FIELDS_H
#define MODEL_COMPARE_FIELDS_H

#include "isa/bits.h"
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

/* The bits in which the field is not that value, or is unknown. */
static inline uint64_t wrong_bits(const struct pto_retired *record, enum pto_field field,
                                  uint64_t expected)
{
    return (record->value[field] ^ expected) | record->unknown[field];
}

/* A short cut for the usual case: a whole record that is just what a step with one write and one
 * access at most did. Gives the fields that compare_fields would compare, or 0 if it must be asked.
 */
static inline uint32_t plain_agreement(const struct pto_record *step,
                                       const struct pto_retired *record)
{
    if (record->has != EVERY_FIELD || record->from_decoder || step->trap.fault ||
        (step->write_count | step->access_count) > 1)
        return 0;
    uint32_t fields = FIELD_BIT(PC) | FIELD_BIT(LENGTH) | FIELD_BIT(WORD) | FIELD_BIT(NEXT_PC) |
                      FIELD_BIT(TRAP_VALID) | FIELD_BIT(ACCESS_VALID) | FIELD_BIT(WRITE_VALID);
    uint64_t wrong = wrong_bits(record, PTO_FIELD_PC, step->tpc) |
                     wrong_bits(record, PTO_FIELD_LENGTH, step->length) |
                     (wrong_bits(record, PTO_FIELD_WORD, step->word) & low_bits(8 * step->length)) |
                     wrong_bits(record, PTO_FIELD_NEXT_PC, step->next_tpc) |
                     wrong_bits(record, PTO_FIELD_TRAP_VALID, false) |
                     wrong_bits(record, PTO_FIELD_ACCESS_VALID, step->access_count) |
                     wrong_bits(record, PTO_FIELD_WRITE_VALID, step->write_count);
    if (step->write_count) {
        fields |= FIELD_BIT(WRITE_REGISTER) | FIELD_BIT(WRITE_VALUE);
        wrong |= wrong_bits(record, PTO_FIELD_WRITE_REGISTER, step->writes[0].selector) |
                 wrong_bits(record, PTO_FIELD_WRITE_VALUE, step->writes[0].value);
    }
    if (step->access_count) {
        const struct pto_access *access = step->accesses;
        enum pto_field data = access->store ? PTO_FIELD_STORED : PTO_FIELD_LOADED;
        fields |= FIELD_BIT(ACCESS_STORE) | FIELD_BIT(ACCESS_ADDRESS) | FIELD_BIT(ACCESS_SIZE) |
                  UINT32_C(1) << data;
        wrong |= wrong_bits(record, PTO_FIELD_ACCESS_STORE, access->store) |
                 wrong_bits(record, PTO_FIELD_ACCESS_ADDRESS, access->address) |
                 wrong_bits(record, PTO_FIELD_ACCESS_SIZE, access->size) |
                 (wrong_bits(record, data, access->data) & low_bits(8 * access->size));
    }
    return wrong ? 0 : fields;
}

#endif
