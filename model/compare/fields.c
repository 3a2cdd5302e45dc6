#include "model/compare/fields.h"

#include "isa/bits.h"
#include "isa/state.h"

static const uint32_t flag_fields = FIELD_BIT(TRAP_VALID) | FIELD_BIT(ACCESS_VALID) |
                                    FIELD_BIT(ACCESS_STORE) | FIELD_BIT(WRITE_VALID);

struct pair {
    struct comparison *comparison;
    const struct pto_record *step;
    const struct form *form;
    const struct pto_retired *record;
    bool last;
};

const char *pto_field_name(unsigned field)
{
    static const char *const names[PTO_FIELD_COUNT] = {
        "pc",        "len",          "insn",     "trap_valid", "trap_cause", "traparg0",
        "mem_valid", "mem_is_store", "mem_addr", "mem_size",   "mem_wdata",  "mem_rdata",
        "wb_valid",  "wb_rd",        "wb_data",  "next_pc"};
    return field < PTO_FIELD_COUNT ? names[field] : NULL;
}

/* True for a field that the record lacks. */
static inline bool agrees_in(const struct pto_retired *record, enum pto_field field,
                             uint64_t expected, uint64_t mask)
{
    uint64_t value = flag_fields >> field & 1 ? record->value[field] != 0 : record->value[field];
    return !(((value ^ expected) | record->unknown[field]) & mask) || !gives(record, field);
}

static inline bool agrees(const struct pto_retired *record, enum pto_field field, uint64_t expected)
{
    return agrees_in(record, field, expected, UINT64_MAX);
}

__attribute__((noinline)) static void note_difference(const struct pair *pair, enum pto_field field,
                                                      uint64_t expected, uint64_t mask)
{
    if (!pair->comparison->differs)
        pair->comparison->difference =
            (struct field_difference){field, expected, pair->record->value[field] & mask,
                                      pair->record->unknown[field] & mask};
    pair->comparison->differs = true;
}

/* Returns the field as a set, for the caller to gather. */
static inline uint32_t expect_in(const struct pair *pair, enum pto_field field, uint64_t expected,
                                 uint64_t mask)
{
    if (!agrees_in(pair->record, field, expected, mask))
        note_difference(pair, field, expected, mask);
    return UINT32_C(1) << field;
}

static inline uint32_t expect(const struct pair *pair, enum pto_field field, uint64_t expected)
{
    return expect_in(pair, field, expected, UINT64_MAX);
}

/* Returns the empty set. */
static uint32_t leave_unchecked(const struct pair *pair, enum pto_field field, bool has_value)
{
    if (has_value)
        pair->comparison->unchecked |= UINT32_C(1) << field;
    return 0;
}

/* A word of no form has no length, so only its first halfword is sure to have been fetched. */
static uint32_t compare_fetch(const struct pair *pair)
{
    const struct pto_record *step = pair->step;
    uint64_t mask = low_bits(pair->form ? 8 * step->length : 16);
    uint32_t fields = expect(pair, PTO_FIELD_PC, step->tpc);
    if (pair->form)
        fields |= expect(pair, PTO_FIELD_LENGTH, step->length);
    return fields | expect_in(pair, PTO_FIELD_WORD, step->word & mask, mask);
}

static uint32_t compare_trap(const struct pair *pair)
{
    const struct pto_trap *trap = &pair->step->trap;
    uint32_t fields = expect(pair, PTO_FIELD_TRAP_VALID, trap->fault != 0);
    if (trap->fault) {
        fields |= expect(pair, PTO_FIELD_TRAP_NUMBER, trap->number);
        fields |= expect(pair, PTO_FIELD_TRAP_ARGUMENT, trap->argument);
    }
    return fields;
}

static unsigned access_likeness(const struct pto_retired *record, const struct pto_access *access)
{
    return 2 * agrees(record, PTO_FIELD_ACCESS_ADDRESS, access->address) +
           agrees(record, PTO_FIELD_ACCESS_STORE, access->store);
}

static uint32_t compare_shown_access(const struct pair *pair)
{
    const struct pto_record *step = pair->step;
    const struct pto_access *access = step->accesses;
    for (unsigned i = 1; i < step->access_count; i++)
        if (access_likeness(pair->record, &step->accesses[i]) >=
            access_likeness(pair->record, access))
            access = &step->accesses[i];
    pair->comparison->shown_accesses |= 1U << (access - step->accesses);

    /* A core may call a compare-and-swap a store even when it stores nothing. */
    bool idle_swap = form_is(pair->form, FORM_COMPARES_AND_SWAPS) && step->access_count == 1 &&
                     raises(pair->record, PTO_FIELD_ACCESS_STORE);
    uint32_t fields = expect(pair, PTO_FIELD_ACCESS_VALID, true);
    if (!idle_swap)
        fields |= expect(pair, PTO_FIELD_ACCESS_STORE, access->store);
    fields |= expect(pair, PTO_FIELD_ACCESS_ADDRESS, access->address);
    fields |= expect(pair, PTO_FIELD_ACCESS_SIZE, access->size);
    if (!idle_swap)
        fields |= expect_in(pair, access->store ? PTO_FIELD_STORED : PTO_FIELD_LOADED, access->data,
                            low_bits(8 * access->size));
    return fields;
}

/* These may reach memory in ways that the model does not list. */
static bool may_show_any_access(const struct pair *pair)
{
    const struct pto_record *step = pair->step;
    return step->trap.fault || step->block_events & PTO_BLOCK_TILE_WORK ||
           (!step->access_count &&
            form_is(pair->form,
                    FORM_MOVES_BYTES | FORM_PREFETCHES | FORM_NEEDS_RESERVATION | FORM_MAINTAINS));
}

static uint32_t compare_access(const struct pair *pair)
{
    bool expected = pair->step->access_count;
    bool shown = gives(pair->record, PTO_FIELD_ACCESS_VALID)
                     ? pair->record->value[PTO_FIELD_ACCESS_VALID]
                     : expected;
    if (may_show_any_access(pair))
        return leave_unchecked(pair, PTO_FIELD_ACCESS_VALID, shown);
    if (shown && expected)
        return compare_shown_access(pair);
    if (shown || (pair->last && !pair->comparison->shown_accesses))
        return expect(pair, PTO_FIELD_ACCESS_VALID, expected);
    return 0;
}

enum { NAMES_DESTINATION = 1, NAMES_DISCARD = 2 };

static bool discards(uint64_t selector)
{
    return selector == 0 || (selector >= GPR_COUNT && selector < PTO_PUSH_U);
}

static unsigned named_destinations(const struct pair *pair)
{
    unsigned named = 0;
    for (unsigned i = 0; pair->form && i < pair->form->field_count; i++) {
        const struct field *field = form_field_at(pair->form, i);
        if (field->role == FIELD_IS_DESTINATION)
            named |=
                discards(field_bits(field, pair->step->word)) ? NAMES_DISCARD : NAMES_DESTINATION;
    }
    return named;
}

static unsigned write_likeness(const struct pto_retired *record, const struct pto_write *write)
{
    return 2 * agrees(record, PTO_FIELD_WRITE_REGISTER, write->selector) +
           agrees(record, PTO_FIELD_WRITE_VALUE, write->value);
}

static uint32_t compare_shown_write(const struct pair *pair)
{
    const struct pto_record *step = pair->step;
    const struct pto_write *write = step->writes;
    for (unsigned i = 1; i < step->write_count; i++)
        if (write_likeness(pair->record, &step->writes[i]) > write_likeness(pair->record, write))
            write = &step->writes[i];
    pair->comparison->shown_writes |= 1U << (write - step->writes);
    uint32_t fields = expect(pair, PTO_FIELD_WRITE_VALID, true);
    fields |= expect(pair, PTO_FIELD_WRITE_REGISTER, write->selector);
    return fields | expect(pair, PTO_FIELD_WRITE_VALUE, write->value);
}

static bool writes_to_nowhere(const struct pair *pair)
{
    const struct pto_retired *record = pair->record;
    if (!gives(record, PTO_FIELD_WRITE_REGISTER))
        return !pair->step->write_count && named_destinations(pair) & NAMES_DISCARD;
    return !record->unknown[PTO_FIELD_WRITE_REGISTER] &&
           discards(record->value[PTO_FIELD_WRITE_REGISTER]);
}

static uint32_t compare_write(const struct pair *pair)
{
    const struct pto_retired *record = pair->record;
    bool expected = pair->step->write_count;
    bool shown =
        gives(record, PTO_FIELD_WRITE_VALID) ? record->value[PTO_FIELD_WRITE_VALID] : expected;
    bool to_nowhere = shown && writes_to_nowhere(pair);
    if (record->from_decoder && (!named_destinations(pair) || pair->step->trap.fault))
        return leave_unchecked(pair, PTO_FIELD_WRITE_VALID, expected);
    /* It gave the discarded one of a pair. */
    if ((!shown || to_nowhere) && expected && named_destinations(pair) & NAMES_DISCARD)
        return leave_unchecked(pair, PTO_FIELD_WRITE_VALID, true);
    if (shown && expected)
        return compare_shown_write(pair);
    if (shown ? !to_nowhere : pair->last && !pair->comparison->shown_writes)
        return expect(pair, PTO_FIELD_WRITE_VALID, expected);
    return 0;
}

/* Where a dialect gives something else in place of the next address, the next pc checks it. */
static uint32_t compare_next_pc(const struct pair *pair)
{
    const struct pto_record *step = pair->step;
    const struct pto_retired *record = pair->record;
    if (agrees(record, PTO_FIELD_NEXT_PC, step->next_tpc))
        return FIELD_BIT(NEXT_PC);
    bool falls_through = agrees(record, PTO_FIELD_NEXT_PC, step->tpc + step->length);
    bool stands_in = step->trap.fault
                         ? falls_through || agrees(record, PTO_FIELD_NEXT_PC, step->tpc)
                         : falls_through && record->from_decoder;
    return stands_in ? leave_unchecked(pair, PTO_FIELD_NEXT_PC, true)
                     : expect(pair, PTO_FIELD_NEXT_PC, step->next_tpc);
}

void compare_fields(struct comparison *comparison, const struct pto_record *step,
                    const struct pto_retired *record, bool last)
{
    const struct pair pair = {comparison, step, form_of(step), record, last};
    uint32_t fields = compare_fetch(&pair);
    if (last || raises(record, PTO_FIELD_TRAP_VALID))
        fields |= compare_trap(&pair);
    fields |= compare_access(&pair);
    fields |= compare_write(&pair);
    if (last)
        fields |= compare_next_pc(&pair);
    comparison->compared |= fields & record->has;
    comparison->unchecked |= fields & ~record->has;
}

static unsigned unshown(unsigned count, uint32_t shown)
{
    for (; shown; shown &= shown - 1)
        count--;
    return count;
}

unsigned unshown_effects(const struct comparison *comparison, const struct pto_record *step)
{
    return unshown(step->write_count, comparison->shown_writes) +
           unshown(step->access_count, comparison->shown_accesses);
}
