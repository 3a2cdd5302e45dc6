#include "isa/errata.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

_Static_assert(ERRATUM_COUNT <= 64, "a set of errata is one word");
_Static_assert(READING_COUNT <= 8 * sizeof(struct readings), "a set of readings is too small");

enum { BY_OPERATION = 1 };
enum { DEFAULT = 1, ASL = 2, ALLOWED = 4, LIMIT = 8 };

#define AREA_BLOCKS "Blocks and traps"
#define AREA_TILES "Tiles"
#define AREA_NUMBERS "Numbers"

/* The rows' order ties readings to errata. Each enum counts rows of one kind, and at a row of the
 * other kind notes the count and steps back. */
enum {
#define ERRATUM(name, ...) FIRST_OF_##name, BACK_FROM_##name = FIRST_OF_##name - 1,
#define READING(name, ...) COUNTED_READING_##name,
#define EXCLUDES(...)
#include "isa/errata.def"
};
enum {
#define ERRATUM(name, ...) COUNTED_ERRATUM_##name,
#define READING(name, ...) ERRATA_UP_TO_##name, ERRATUM_OF_##name = ERRATA_UP_TO_##name - 1,
#define EXCLUDES(...)
#include "isa/errata.def"
};

static const struct {
    unsigned number, traits, first;
    const char *area, *finding, *evidence;
} errata[] = {
#define ERRATUM(name, number, area, traits, finding, evidence)                                     \
    {number, traits, FIRST_OF_##name, AREA_##area, finding, evidence},
#define READING(...)
#define EXCLUDES(...)
#include "isa/errata.def"
    {.first = READING_COUNT}};

static const struct {
    const char *name, *meaning;
    unsigned standing, erratum;
} readings[] = {
#define ERRATUM(...)
#define READING(id, name, standing, meaning) {name, meaning, standing, ERRATUM_OF_##id},
#define EXCLUDES(...)
#include "isa/errata.def"
};

static const enum reading exclusions[][2] = {
#define ERRATUM(...)
#define READING(...)
#define EXCLUDES(one, other) {READING_##one, READING_##other},
#include "isa/errata.def"
};

struct erratum_info erratum_info(enum erratum erratum)
{
    return (struct erratum_info){.number = errata[erratum].number,
                                 .area = errata[erratum].area,
                                 .by_operation = errata[erratum].traits & BY_OPERATION,
                                 .finding = errata[erratum].finding,
                                 .evidence = errata[erratum].evidence,
                                 .first = errata[erratum].first,
                                 .end = errata[erratum + 1].first};
}

static enum erratum erratum_of(enum reading reading)
{
    return readings[reading].erratum;
}

struct reading_info reading_info(enum reading reading)
{
    return (struct reading_info){.name = readings[reading].name,
                                 .meaning = readings[reading].meaning,
                                 .erratum = erratum_of(reading),
                                 .is_default = readings[reading].standing & DEFAULT,
                                 .in_asl_set = readings[reading].standing & ASL,
                                 .allowed = readings[reading].standing & ALLOWED,
                                 .is_limit = readings[reading].standing & LIMIT};
}

bool erratum_is_open(enum erratum erratum)
{
    unsigned allowed = 0;
    for (unsigned reading = errata[erratum].first; reading < errata[erratum + 1].first; reading++)
        allowed += (readings[reading].standing & ALLOWED) != 0;
    return allowed > 1;
}

static bool is_named(const char *known, const char *name, size_t length)
{
    return strlen(known) == length && strncasecmp(known, name, length) == 0;
}

int reading_by_name(const char *name, size_t length)
{
    for (int reading = 0; reading < READING_COUNT; reading++)
        if (is_named(readings[reading].name, name, length))
            return reading;
    return -1;
}

static struct readings readings_that_are(unsigned standing)
{
    struct readings set = {0};
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (readings[reading].standing & standing)
            set = readings_plus(set, reading);
    return set;
}

struct readings default_readings(void)
{
    return readings_that_are(DEFAULT);
}

struct readings asl_readings(void)
{
    return readings_that_are(ASL);
}

uint64_t errata_of(struct readings set)
{
    uint64_t found = 0;
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading))
            found |= erratum_bit(erratum_of(reading));
    return found;
}

/* The first reading of the set that excludes this one, or -1. */
static int opponent(struct readings set, enum reading reading)
{
    enum erratum erratum = erratum_of(reading);
    for (enum reading other = errata[erratum].first; other < errata[erratum + 1].first; other++)
        if (other != reading && readings_have(set, other))
            return other;
    for (size_t i = 0; i < sizeof exclusions / sizeof *exclusions; i++)
        for (int side = 0; side < 2; side++)
            if (exclusions[i][side] == reading && readings_have(set, exclusions[i][!side]))
                return exclusions[i][!side];
    return -1;
}

bool readings_conflict(struct readings one, struct readings other)
{
    for (unsigned word = 0; word < sizeof one.bits / sizeof *one.bits; word++)
        for (uint64_t left = one.bits[word]; left; left &= left - 1)
            if (opponent(other, 64 * word + __builtin_ctzll(left)) >= 0)
                return true;
    return false;
}

struct readings readings_with(struct readings base, struct readings named)
{
    struct readings whole = named;
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(base, reading) && opponent(named, reading) < 0)
            whole = readings_plus(whole, reading);
    uint64_t decided = errata_of(whole);
    for (unsigned reading = 0; reading < READING_COUNT; reading++)
        if (!(decided & erratum_bit(erratum_of(reading))) && opponent(whole, reading) < 0)
            whole = readings_plus(whole, reading);
    return whole;
}

static bool fail_with_names(char problem[READINGS_PROBLEM_SIZE])
{
    const char *before = ". Name at most one of each: ";
    for (unsigned reading = 0; reading < READING_COUNT; reading++) {
        size_t used = strlen(problem);
        snprintf(problem + used, READINGS_PROBLEM_SIZE - used, "%s%s", before,
                 readings[reading].name);
        before = errata[erratum_of(reading) + 1].first == reading + 1 ? ", " : " or ";
    }
    return false;
}

bool readings_add_name(struct readings *set, const char *name, size_t length,
                       char problem[READINGS_PROBLEM_SIZE])
{
    int reading = reading_by_name(name, length);
    if (reading < 0) {
        snprintf(problem, READINGS_PROBLEM_SIZE, "unknown reading '%.*s'",
                 length < 80 ? (int)length : 80, name);
        return fail_with_names(problem);
    }
    int other = opponent(*set, reading);
    if (other >= 0) {
        snprintf(problem, READINGS_PROBLEM_SIZE, "the readings %s and %s cannot hold together",
                 readings[other].name, readings[reading].name);
        return fail_with_names(problem);
    }
    *set = readings_plus(*set, reading);
    return true;
}

bool readings_named(const char *names, struct readings *set, char problem[READINGS_PROBLEM_SIZE])
{
    static const char separators[] = ", \t";
    struct readings named = {0};
    unsigned sets = 0;
    for (size_t length; *(names += strspn(names, separators)); names += length) {
        length = strcspn(names, separators);
        if (is_named("default", names, length))
            sets |= DEFAULT;
        else if (is_named("asl", names, length))
            sets |= ASL;
        else if (!readings_add_name(&named, names, length, problem))
            return false;
    }
    if (sets == (DEFAULT | ASL)) {
        snprintf(problem, READINGS_PROBLEM_SIZE, "the sets default and asl cannot hold together");
        return fail_with_names(problem);
    }
    *set = sets ? readings_with(readings_that_are(sets), named) : named;
    return true;
}

bool readings_parse(const char *names, struct readings base, struct readings *whole,
                    char problem[READINGS_PROBLEM_SIZE])
{
    struct readings named;
    if (!readings_named(names, &named, problem))
        return false;
    *whole = readings_with(base, named);
    return true;
}
