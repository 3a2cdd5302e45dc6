#include "model/compare/drain.h"

#include "isa/bits.h"

void start_drain(struct drain *drain, const struct candidate *candidate)
{
    const struct pto_record *step = candidate->step;
    drain->finish_pc = step->tpc;
    if (step->access_count)
        drain->finish = step->accesses[step->access_count - 1];
}

static bool lacks_or_has(const struct pto_retired *record, enum pto_field field, uint64_t value,
                         uint64_t mask)
{
    return !gives(record, field) || !((record->value[field] ^ value) & mask);
}

/* Some testbenches hold the last record while the core is halted. */
static bool repeats_finish(const struct drain *drain, const struct pto_retired *record)
{
    const struct pto_access *finish = &drain->finish;
    return is_at(record, drain->finish_pc) &&
           lacks_or_has(record, PTO_FIELD_ACCESS_ADDRESS, finish->address, UINT64_MAX) &&
           lacks_or_has(record, PTO_FIELD_STORED, finish->data, low_bits(8 * finish->size));
}

static bool shows(const struct pto_retired *record, enum pto_field flag, enum pto_field detail)
{
    return gives(record, flag) ? record->value[flag] : raises(record, detail);
}

static bool is_idle(const struct pto_retired *record)
{
    return !shows(record, PTO_FIELD_WRITE_VALID, PTO_FIELD_WRITE_VALUE) &&
           !shows(record, PTO_FIELD_ACCESS_VALID, PTO_FIELD_ACCESS_ADDRESS);
}

/* What tells a record's instruction from others, even if it has no pc. */
static uint64_t place_of(const struct pto_retired *record)
{
    static const enum pto_field fields[] = {PTO_FIELD_PC, PTO_FIELD_NEXT_PC, PTO_FIELD_WORD};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (gives(record, fields[i]))
            return record->value[fields[i]];
    return 0;
}

static bool is_spinning(const struct drain *drain, uint64_t place)
{
    for (unsigned i = 0; i < LONGEST_DRAIN; i++)
        if (drain->places[i] == place)
            return true;
    return false;
}

static bool follows_model(struct candidates *all, const struct pto_retired *record)
{
    struct candidate *candidate = all->items[0];
    candidate->fate = FATE_AGREES;
    end_parts(candidate, record);
    if (candidate->fate == FATE_AGREES)
        take_record(all, candidate, record);
    return candidate->fate == FATE_AGREES || candidate->fate == FATE_ENDED;
}

static bool stores(const struct pto_record *step)
{
    return step->range_count ||
           (step->access_count && step->accesses[step->access_count - 1].store);
}

bool drains(struct drain *drain, struct candidates *all, const struct pto_retired *record)
{
    uint64_t place = place_of(record);
    bool is_late = drain->records >= LONGEST_DRAIN;
    if (!is_late)
        drain->places[drain->records] = place;
    drain->records++;
    if (is_late && !is_spinning(drain, place))
        return false;
    drain->has_left_model = drain->has_left_model || !follows_model(all, record);
    if (drain->has_left_model)
        return is_idle(record) || repeats_finish(drain, record);
    const struct pto_record *step = all->items[0]->step;
    return step->finished ? step->finish == (uint32_t)drain->finish.data
                          : !is_late || !stores(step);
}
