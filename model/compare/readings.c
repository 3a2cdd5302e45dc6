/* Which readings a core takes is found by trying each one, from the step that first depends on it.
 */
#include <stdlib.h>

#include "model/compare/candidate.h"
#include "model/readings.h"

static struct candidate *with_machine(struct candidate *candidate, struct pto_machine *machine)
{
    if (!candidate) {
        pto_destroy(machine);
        return NULL;
    }
    if (!history_open(&candidate->history, machine)) {
        free_candidate(candidate);
        return NULL;
    }
    candidate->step = pto_last_record(machine);
    return candidate;
}

struct candidate *new_candidate(struct pto_machine *machine, const struct rules *rules)
{
    struct candidate *candidate = with_machine(calloc(1, sizeof *candidate), machine);
    if (candidate)
        candidate->rules = rules;
    return candidate;
}

void free_candidate(struct candidate *candidate)
{
    history_close(&candidate->history);
    free(candidate);
}

struct candidate *retake_step(struct candidates *all, struct candidate *candidate,
                              struct readings readings)
{
    if (all->count == sizeof all->items / sizeof(void *))
        return NULL;
    struct pto_machine *machine = history_before_step(&candidate->history);
    if (machine)
        machine_set_readings(machine, readings);
    struct candidate *copy = malloc(sizeof *copy);
    if (copy)
        *copy = *candidate;
    copy = with_machine(copy, machine);
    if (copy)
        all->items[all->count++] = copy;
    return copy;
}

static struct readings *sides_taken(struct candidate *candidate, enum erratum erratum,
                                    unsigned operation)
{
    return erratum_info(erratum).by_operation && operation < TILE_OP_COUNT
               ? &candidate->taken_by_operation[operation]
               : &candidate->taken;
}

static struct readings only(enum reading reading)
{
    return readings_plus((struct readings){0}, reading);
}

static struct readings with_reading(const struct candidate *candidate, enum reading reading)
{
    return readings_with(machine_readings(candidate->history.now), only(reading));
}

/* A reading that is ruled out gets half the room, since it only makes a failure clearer. */
static void try_reading(struct candidates *all, struct candidate *candidate, enum reading reading)
{
    struct reading_info info = reading_info(reading);
    if (readings_conflict(only(reading), candidate->rules->required_readings) ||
        readings_conflict(only(reading), candidate->taken) ||
        (!info.allowed && (candidate != all->items[0] || all->count >= MOST_CANDIDATES / 2)))
        return;
    struct candidate *rival = all->count < MOST_CANDIDATES
                                  ? retake_step(all, candidate, with_reading(candidate, reading))
                                  : NULL;
    if (!rival) {
        candidate->unfollowed |= info.allowed ? erratum_bit(info.erratum) : 0;
        return;
    }
    struct readings *taken = sides_taken(rival, info.erratum, candidate->step->tile_operation);
    *taken = readings_plus(*taken, reading);
    rival->is_ruled_out = !info.allowed;
    rival->ruled_reading = reading;
}

/* -1 if the set has none. */
static int reading_in(struct readings set, const struct erratum_info *erratum)
{
    for (enum reading reading = erratum->first; reading < erratum->end; reading++)
        if (readings_have(set, reading))
            return reading;
    return -1;
}

/* The machine has one reading at a time, where the core may have one for each operation. */
static void return_to(struct candidates *all, struct candidate *candidate, enum reading reading)
{
    if (retake_step(all, candidate, with_reading(candidate, reading)))
        candidate->fate = FATE_REPLACED;
    else
        candidate->unfollowed |= erratum_bit(reading_info(reading).erratum);
}

static void branch_on(struct candidates *all, struct candidate *candidate, enum erratum erratum)
{
    struct erratum_info info = erratum_info(erratum);
    struct readings *taken = sides_taken(candidate, erratum, candidate->step->tile_operation);
    int current = reading_in(machine_readings(candidate->history.now), &info);
    int before = reading_in(*taken, &info);
    if (before >= 0) {
        if (before != current)
            return_to(all, candidate, before);
        return;
    }
    for (enum reading reading = info.first; reading < info.end; reading++)
        if ((int)reading != current)
            try_reading(all, candidate, reading);
    *taken = readings_plus(*taken, current);
    if (!info.by_operation)
        candidate->settled |= erratum_bit(erratum);
}

void branch_on_errata(struct candidates *all, struct candidate *candidate)
{
    uint64_t errata = candidate->step->errata & ~candidate->settled;
    for (; errata && candidate->fate == FATE_AGREES; errata &= errata - 1)
        branch_on(all, candidate, __builtin_ctzll(errata));
}

static bool agrees_under(struct candidate *candidate, enum reading reading)
{
    struct pto_machine *machine = history_before_step(&candidate->history);
    struct comparison comparison = {0};
    const struct pto_record *step;
    if (machine)
        machine_set_readings(machine, with_reading(candidate, reading));
    bool has_stepped = machine && pto_step(machine, &step) == PTO_SUCCESS;
    if (has_stepped)
        compare_fields(&comparison, step, &candidate->part, !candidate->awaits_parts);
    pto_destroy(machine);
    return has_stepped && !comparison.differs;
}

int reading_that_explains(struct candidate *candidate)
{
    for (enum reading reading = 0; candidate->comparison.differs && reading < READING_COUNT;
         reading++)
        if (candidate->step->errata & erratum_bit(reading_info(reading).erratum) &&
            !readings_have(machine_readings(candidate->history.now), reading) &&
            agrees_under(candidate, reading))
            return reading;
    return -1;
}

/* An erratum is left out if the candidate took different sides for different operations. */
static struct readings all_sides(const struct candidate *candidate)
{
    struct readings sides = candidate->taken, kept = {0};
    for (size_t i = 0; i < TILE_OP_COUNT; i++)
        for (size_t word = 0; word < sizeof sides.bits / sizeof *sides.bits; word++)
            sides.bits[word] |= candidate->taken_by_operation[i].bits[word];
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(sides, reading) && !readings_conflict(only(reading), sides) &&
            !(candidate->unfollowed & erratum_bit(reading_info(reading).erratum)))
            kept = readings_plus(kept, reading);
    return kept;
}

struct readings readings_seen(const struct candidates *all)
{
    struct readings common = all_sides(all->items[0]), seen = {0};
    for (unsigned i = 1; i < all->count; i++) {
        struct readings sides = all->items[i]->is_ruled_out ? common : all_sides(all->items[i]);
        for (size_t word = 0; word < sizeof sides.bits / sizeof *sides.bits; word++)
            common.bits[word] &= sides.bits[word];
    }
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(common, reading) && erratum_is_open(reading_info(reading).erratum) &&
            !readings_have(all->items[0]->rules->required_readings, reading))
            seen = readings_plus(seen, reading);
    return seen;
}
