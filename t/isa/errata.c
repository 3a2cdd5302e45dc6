/* The register's own rules, and choosing readings by name. */
#include <string.h>

#include "isa/errata.h"
#include "t/lib/tap.h"

static char problem[READINGS_PROBLEM_SIZE];

static bool is_whole(struct readings set)
{
    return errata_of(set) == UINT64_MAX >> (64 - ERRATUM_COUNT) && !readings_conflict(set, set);
}

static bool same(struct readings one, struct readings other)
{
    return memcmp(&one, &other, sizeof one) == 0;
}

static struct readings parsed(const char *names)
{
    struct readings whole = {0};
    readings_parse(names, default_readings(), &whole, problem);
    return whole;
}

static void test_register(void)
{
    bool numbered = true, default_first = true, named = true, reachable = true;
    for (enum erratum each = 0; each < ERRATUM_COUNT; each++) {
        struct erratum_info erratum = erratum_info(each);
        struct reading_info first = reading_info(erratum.first);
        numbered &= erratum.number == each + 1U;
        default_first &= first.is_default && first.allowed && first.erratum == each;
    }
    for (enum reading each = 0; each < READING_COUNT; each++) {
        const char *name = reading_info(each).name;
        named &= reading_by_name(name, strlen(name)) == (int)each;
        reachable &= is_whole(parsed(name)) && readings_have(parsed(name), each);
    }
    tap_ok(numbered, "errata are numbered in order");
    tap_ok(default_first, "each erratum starts with its default, which a certificate allows");
    tap_ok(named, "each reading has a name of its own");
    tap_ok(reachable, "each reading is in the whole set that its name gives");
    tap_ok(is_whole(default_readings()) && is_whole(asl_readings()), "both named sets are whole");
    tap_ok(erratum_is_open(ERRATUM_HANDLER_BLOCK) && !erratum_is_open(ERRATUM_NEXT_START),
           "a ruling closes an erratum");
}

static void test_choosing(void)
{
    tap_ok(same(parsed(""), default_readings()) && same(parsed("ASL"), asl_readings()),
           "sets are chosen by name");
    struct readings mixed = parsed("start-takes-branch, asl");
    tap_ok(readings_have(mixed, READING_START_TAKES_BRANCH) &&
               readings_have(mixed, READING_FRAMES_USE_R2) && is_whole(mixed),
           "a named reading wins over the set, in any order");
    tap_ok(readings_have(parsed("absolute-tile-sources"), READING_FULL_HAND_TRAPS),
           "a default gives way to a named reading that excludes it");
}

static void test_refusal(const char *names, const char *cause)
{
    struct readings whole;
    tap_ok(!readings_parse(names, default_readings(), &whole, problem) && strstr(problem, cause) &&
               strstr(problem, reading_info(READING_COUNT - 1).name),
           "'%s' is refused, with every valid name", names);
}

int main(void)
{
    test_register();
    test_choosing();
    test_refusal("frames-use-r3", "unknown reading 'frames-use-r3'");
    test_refusal("frames-use-r1,frames-use-r2", "cannot hold together");
    test_refusal("absolute-tile-sources full-hand-frees-oldest", "cannot hold together");
    test_refusal("asl,default", "cannot hold together");
    return tap_done();
}
