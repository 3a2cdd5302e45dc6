/* The errata of errata.def, and sets of their readings. */
#ifndef ISA_ERRATA_H
#define ISA_ERRATA_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum erratum {
#define ERRATUM(name, ...) ERRATUM_##name,
#define READING(...)
#define EXCLUDES(...)
#include "isa/errata.def"
    ERRATUM_COUNT
};

/* Those of one erratum are consecutive. */
enum reading {
#define ERRATUM(...)
#define READING(name, ...) READING_##name,
#define EXCLUDES(...)
#include "isa/errata.def"
    READING_COUNT
};

struct erratum_info {
    unsigned number;
    const char *area;
    bool by_operation; /* a core may take one side for one operation, and the other for another */
    const char *finding, *evidence;
    enum reading first, end;
};

struct reading_info {
    const char *name, *meaning;
    enum erratum erratum;
    bool is_default;
    bool in_asl_set; /* the set that `asl` names */
    bool allowed;    /* by a certificate */
    bool is_limit;   /* it traps when room runs out, and changes nothing before that */
};

struct erratum_info erratum_info(enum erratum erratum);
struct reading_info reading_info(enum reading reading);

/* Whether a certificate allows more than one of its readings. */
bool erratum_is_open(enum erratum erratum);

/* In either letter case. Returns -1 for an unknown name. */
int reading_by_name(const char *name, size_t length);

/* A set of errata is a uint64_t of these. */
static inline uint64_t erratum_bit(enum erratum erratum)
{
    return UINT64_C(1) << erratum;
}

/* Any set of readings; all zero is the empty one. A machine takes a whole set, which has one
 * reading of each erratum. A profile or an outcome names a part of one. */
struct readings {
    uint64_t bits[2];
};

static inline bool readings_have(struct readings set, enum reading reading)
{
    return set.bits[reading / 64] >> reading % 64 & 1;
}

static inline struct readings readings_plus(struct readings set, enum reading reading)
{
    set.bits[reading / 64] |= UINT64_C(1) << reading % 64;
    return set;
}

struct readings default_readings(void);
struct readings asl_readings(void);

/* The errata of which the set has a reading. */
uint64_t errata_of(struct readings set);

/* Whether one core cannot take both sets: they have different sides of an erratum, or readings that
 * exclude each other. */
bool readings_conflict(struct readings one, struct readings other);

/* The whole set that has `named`, and is otherwise as near as it can be to the whole set `base`. */
struct readings readings_with(struct readings base, struct readings named);

enum { READINGS_PROBLEM_SIZE = 4096 };

/* Adds a reading to a set. Fails if the name is unknown or cannot hold with the set, and then
 * `problem` gets a message with the valid names. */
bool readings_add_name(struct readings *set, const char *name, size_t length,
                       char problem[READINGS_PROBLEM_SIZE]);

/* Makes a whole set from names parted by commas or spaces. `default` or `asl` among them stands
 * for all the errata that the others leave; without either, `base` does. Fails likewise. */
bool readings_parse(const char *names, struct readings base, struct readings *whole,
                    char problem[READINGS_PROBLEM_SIZE]);

/* Only what the names themselves stand for, which is a whole set with `default` or `asl`. */
bool readings_named(const char *names, struct readings *set, char problem[READINGS_PROBLEM_SIZE]);

#endif
