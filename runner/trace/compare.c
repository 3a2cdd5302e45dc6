#include "runner/trace/compare.h"

#include "suite/fields.h"
#include "suite/profile.h"

static bool is_flag(enum trace_field field)
{
    return field == TRACE_TRAP_VALID || field == TRACE_ACCESS_VALID ||
           field == TRACE_ACCESS_STORE || field == TRACE_WRITE_VALID;
}

/* True for a field that the record lacks. */
static bool agrees_in(const struct trace_record *record, enum trace_field field, uint64_t expected,
                      uint64_t mask)
{
    uint64_t value = is_flag(field) ? record->value[field] != 0 : record->value[field];
    return !record->has[field] || !(((value ^ expected) | record->unknown[field]) & mask);
}

static bool agrees(const struct trace_record *record, enum trace_field field, uint64_t expected)
{
    return agrees_in(record, field, expected, UINT64_MAX);
}

static void expect_in(struct comparison *comparison, const struct trace_record *record,
                      enum trace_field field, uint64_t expected, uint64_t mask)
{
    if (comparison->differs)
        return;
    (record->has[field] ? comparison->compared : comparison->unchecked)[field] = true;
    comparison->differs = !agrees_in(record, field, expected, mask);
    comparison->difference = (struct trace_difference){field, expected, record->value[field] & mask,
                                                       record->unknown[field] & mask};
}

static void expect(struct comparison *comparison, const struct trace_record *record,
                   enum trace_field field, uint64_t expected)
{
    expect_in(comparison, record, field, expected, UINT64_MAX);
}

/* A word of no form has no length, so only its first halfword is sure to have been fetched. */
static void compare_fetch(struct comparison *comparison, const struct trace_record *record)
{
    const struct commit *commit = &comparison->step->commit;
    uint64_t mask = low_bits(comparison->step->form ? 8 * commit->instruction.length : 16);
    expect(comparison, record, TRACE_PC, commit->tpc);
    if (comparison->step->form)
        expect(comparison, record, TRACE_LENGTH, commit->instruction.length);
    expect_in(comparison, record, TRACE_WORD, commit->instruction.word & mask, mask);
}

static void compare_trap(struct comparison *comparison, const struct trace_record *record)
{
    const struct model_step *step = comparison->step;
    expect(comparison, record, TRACE_TRAP_VALID, step->trapped);
    if (step->trapped) {
        expect(comparison, record, TRACE_TRAP_NUMBER, step->commit.reply.value);
        expect(comparison, record, TRACE_TRAP_ARGUMENT, step->trap_argument);
    }
}

static unsigned access_likeness(const struct trace_record *record, const struct step_access *access)
{
    return 2 * agrees(record, TRACE_ACCESS_ADDRESS, access->address) +
           agrees(record, TRACE_ACCESS_STORE, access->store);
}

static void compare_shown_access(struct comparison *comparison, const struct trace_record *record)
{
    const struct model_step *step = comparison->step;
    const struct step_access *access = step->accesses;
    for (unsigned i = 1; i < step->access_count; i++)
        if (access_likeness(record, &step->accesses[i]) >= access_likeness(record, access))
            access = &step->accesses[i];
    comparison->shown_accesses |= 1U << (access - step->accesses);

    /* A core may call a compare-and-swap a store even when it stores nothing. */
    bool idle_swap = mnemonic_has(step->form, "CAS") && step->access_count == 1 &&
                     trace_flag(record, TRACE_ACCESS_STORE);
    expect(comparison, record, TRACE_ACCESS_VALID, true);
    if (!idle_swap)
        expect(comparison, record, TRACE_ACCESS_STORE, access->store);
    expect(comparison, record, TRACE_ACCESS_ADDRESS, access->address);
    expect(comparison, record, TRACE_ACCESS_SIZE, access->size);
    if (!idle_swap)
        expect_in(comparison, record, access->store ? TRACE_STORED : TRACE_LOADED, access->data,
                  low_bits(8 * access->size));
}

/* These may reach memory in ways that the model does not list. */
static bool may_show_any_access(const struct comparison *comparison)
{
    static const char *const mnemonics[] = {"MCOPY", "MSET", "DMA", "PRF", "SC.", "DC.", "IC."};
    const struct model_step *step = comparison->step;
    if (step->trapped || (comparison->in_tile_block && ends_block(step->form)))
        return true;
    for (size_t i = 0; !step->access_count && i < COUNT_OF(mnemonics); i++)
        if (mnemonic_has(step->form, mnemonics[i]))
            return true;
    return false;
}

static void compare_access(struct comparison *comparison, const struct trace_record *record,
                           bool last)
{
    bool expected = comparison->step->access_count;
    bool shown =
        trace_flag(record, TRACE_ACCESS_VALID) || (!record->has[TRACE_ACCESS_VALID] && expected);
    if (may_show_any_access(comparison))
        comparison->unchecked[TRACE_ACCESS_VALID] |= shown;
    else if (shown && expected)
        compare_shown_access(comparison, record);
    else if (shown || (last && !comparison->shown_accesses))
        expect(comparison, record, TRACE_ACCESS_VALID, expected);
}

enum { NAMES_DESTINATION = 1, NAMES_DISCARD = 2 };

static unsigned named_destinations(const struct model_step *step)
{
    static const enum field_name names[] = {FIELD_RegDst, FIELD_RegDst0, FIELD_RegDst1};
    unsigned named = 0;
    for (size_t i = 0; step->form && i < COUNT_OF(names); i++) {
        const struct field *field = form_field(step->form, names[i]);
        if (field)
            named |= discards_result(field_bits(field, step->commit.instruction.word))
                         ? NAMES_DISCARD
                         : NAMES_DESTINATION;
    }
    return named;
}

static unsigned write_likeness(const struct trace_record *record, const struct step_write *write)
{
    return 2 * agrees(record, TRACE_WRITE_REGISTER, write->selector) +
           agrees(record, TRACE_WRITE_VALUE, write->value);
}

static void compare_shown_write(struct comparison *comparison, const struct trace_record *record)
{
    const struct model_step *step = comparison->step;
    const struct step_write *write = step->writes;
    for (unsigned i = 1; i < step->write_count; i++)
        if (write_likeness(record, &step->writes[i]) > write_likeness(record, write))
            write = &step->writes[i];
    comparison->shown_writes |= 1U << (write - step->writes);
    expect(comparison, record, TRACE_WRITE_VALID, true);
    expect(comparison, record, TRACE_WRITE_REGISTER, write->selector);
    expect(comparison, record, TRACE_WRITE_VALUE, write->value);
}

static void compare_write(struct comparison *comparison, const struct trace_record *record,
                          bool last)
{
    const struct model_step *step = comparison->step;
    unsigned named = named_destinations(step);
    bool expected = step->write_count;
    bool shown =
        trace_flag(record, TRACE_WRITE_VALID) || (!record->has[TRACE_WRITE_VALID] && expected);
    bool to_nowhere = record->has[TRACE_WRITE_REGISTER]
                          ? !record->unknown[TRACE_WRITE_REGISTER] &&
                                discards_result(record->value[TRACE_WRITE_REGISTER])
                          : !expected && named & NAMES_DISCARD;
    if (record->from_decoder && (!named || step->trapped))
        comparison->unchecked[TRACE_WRITE_VALID] |= expected;
    else if ((!shown || to_nowhere) && expected && named & NAMES_DISCARD)
        comparison->unchecked[TRACE_WRITE_VALID] = true; /* it gave the discarded one of a pair */
    else if (shown && expected)
        compare_shown_write(comparison, record);
    else if (shown ? !to_nowhere : last && !comparison->shown_writes)
        expect(comparison, record, TRACE_WRITE_VALID, expected);
}

/* Where a dialect gives something else in place of the next address, the next pc checks it. */
static void compare_next_pc(struct comparison *comparison, const struct trace_record *record)
{
    const struct model_step *step = comparison->step;
    const struct commit *commit = &step->commit;
    bool falls_through = agrees(record, TRACE_NEXT_PC, commit->tpc + commit->instruction.length);
    bool stands_in = step->trapped ? falls_through || agrees(record, TRACE_NEXT_PC, commit->tpc)
                                   : falls_through && record->from_decoder;
    if (stands_in && !agrees(record, TRACE_NEXT_PC, commit->next_tpc))
        comparison->unchecked[TRACE_NEXT_PC] = true;
    else
        expect(comparison, record, TRACE_NEXT_PC, commit->next_tpc);
}

void compare_record(struct comparison *comparison, const struct trace_record *record, bool last)
{
    compare_fetch(comparison, record);
    if (last || trace_flag(record, TRACE_TRAP_VALID))
        compare_trap(comparison, record);
    compare_access(comparison, record, last);
    compare_write(comparison, record, last);
    if (last)
        compare_next_pc(comparison, record);
}

unsigned unshown_effects(const struct comparison *comparison)
{
    return comparison->step->write_count - __builtin_popcount(comparison->shown_writes) +
           comparison->step->access_count - __builtin_popcount(comparison->shown_accesses);
}
