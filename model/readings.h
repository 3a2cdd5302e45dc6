/* The side of each erratum that a machine takes. */
#ifndef MODEL_READINGS_H
#define MODEL_READINGS_H

#include "model/machine.h"

/* Counts errata and readings together, so that a reading's place here, less its own number, tells
 * the compiler how many errata have begun. */
enum {
#define ERRATUM(name, ...) PLACE_OF_ERRATUM_##name,
#define READING(name, ...) PLACE_OF_READING_##name,
#define EXCLUDES(...)
#include "isa/errata.def"
};

/* Whether the machine takes that reading. The record then names the erratum, so ask only where
 * the answer matters. */
ALWAYS_INLINE bool reading(struct machine *m, enum reading asked)
{
    static const uint8_t errata[READING_COUNT] = {
#define ERRATUM(...)
#define READING(name, ...) (int)PLACE_OF_READING_##name - (int)READING_##name - 1,
#define EXCLUDES(...)
#include "isa/errata.def"
    };
    m->record.errata |= erratum_bit(errata[asked]);
    return readings_have(m->readings, asked);
}

static inline struct readings machine_readings(const struct pto_machine *machine)
{
    return machine->state.readings;
}

/* Takes a whole set. */
void machine_set_readings(struct pto_machine *machine, struct readings whole);

#endif
