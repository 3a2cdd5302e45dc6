#include <stdio.h>
#include <string.h>

#include "runner/coverage/hazards.h"

#define AXIS(...)                                                                                  \
    (const char *const[])                                                                          \
    {                                                                                              \
        __VA_ARGS__, NULL                                                                          \
    }

static const char *const units[] = {"alu",    "muldiv", "load",    "atomic", "float",
                                    "branch", "system", "command", "store",  NULL};
static const char *const distances[] = {"1", "2", "3", "4", NULL};
static const char *const sizes[] = {"1", "2", "4", "8", NULL};
static const char *const engines[] = {"vec", "sfu", "tlsu", "cube", NULL};

const struct hazard_group_info hazard_groups[HAZARD_GROUP_COUNT] = {
    [HAZARD_RESULT] = {"results", "producer, consumer and distance", {units, units, distances}},
    [HAZARD_OPERAND] = {"operands",
                        "consumer, operand and its source, within 4",
                        {units, AXIS("first", "second", "third"), AXIS("gpr", "t", "u")}},
    [HAZARD_BLOCK_STATE] = {"block_state",
                            "block state, and the distance to its use",
                            {AXIS("condition", "target", "ra"), distances}},
    [HAZARD_WRITERS] = {"writers",
                        "writers in flight, and the distance to the reader",
                        {AXIS("two", "over-a-slow-one", "to-zero", "across-a-branch"), distances}},
    [HAZARD_ACCESS_PAIR] = {"access_pairs",
                            "two accesses, their overlap and distance",
                            {AXIS("store-load", "store-store", "load-store"),
                             AXIS("same", "inside", "around", "same-word", "same-line", "alias"),
                             distances}},
    [HAZARD_FORWARDING] = {"forwarding", "sizes of a store and of a load from it", {sizes, sizes}},
    [HAZARD_MEMORY] = {"memory",
                       "reservations and written code",
                       {AXIS("sc-stores", "sc-fails", "sc-after-a-store", "written-code-runs")}},
    [HAZARD_BLOCK_PAIR] = {"block_pairs",
                           "how a block ends, where it goes and what comes next",
                           {AXIS("stop", "start", "frame", "jump"), AXIS("on", "forward", "back"),
                            AXIS("start", "tile-start", "frame", "other")}},
    [HAZARD_TRAP] = {"traps", "what ran just before a trap", {units}},
    [HAZARD_FETCH] = {"fetch",
                      "words across a boundary, by length",
                      {AXIS("8-bytes", "line", "page"), AXIS("4", "6", "8")}},
    [HAZARD_ENDURANCE] = {"endurance",
                          "more in one run than 4, 8 and 16 bits count",
                          {AXIS("steps-in-a-block", "steps", "blocks", "pushes", "traps", "tiles",
                                "tiles-in-a-hand"),
                           AXIS("16", "256", "65536")}},
    [HAZARD_SCALE] = {"scale",
                      "span of one run's addresses",
                      {AXIS("data", "code"), AXIS("4KiB", "64KiB", "1MiB")}},
    [HAZARD_TILE_CHAIN] = {"tile_chains",
                           "a tile block that reads the result of the one before",
                           {engines, engines, AXIS("at-once", "after-scalar-work")}},
};

static unsigned length_of(const char *const *axis)
{
    unsigned length = 0;
    while (axis && axis[length])
        length++;
    return length ? length : 1;
}

void count_hazard(struct hazards *hazards, enum hazard_group group, unsigned first, unsigned second,
                  unsigned third)
{
    const char *const *const *axes = hazard_groups[group].axes;
    hazards->counts[group][(first * length_of(axes[1]) + second) * length_of(axes[2]) + third]++;
}

enum unit unit_of(const struct form *form)
{
    static const enum unit units_by_family[] = {
        [FAMILY_CMD] = UNIT_COMMAND, [FAMILY_ALU] = UNIT_ALU,    [FAMILY_AGU] = UNIT_LOAD,
        [FAMILY_BRU] = UNIT_BRANCH,  [FAMILY_AMO] = UNIT_ATOMIC, [FAMILY_FSU] = UNIT_FLOAT,
        [FAMILY_SYS] = UNIT_SYSTEM};
    if (form->family == FAMILY_AGU && form_is(form, FORM_STORES))
        return UNIT_STORE;
    return form_is(form, FORM_MULTIPLIES_OR_DIVIDES) ? UNIT_MULDIV : units_by_family[form->family];
}

/* Whether a form of the unit can have that queue entry or GPR as that operand. */
static bool takes_operand(enum unit unit, unsigned operand, unsigned through)
{
    static const unsigned selectors[] = {1, NEWEST_OF_T, NEWEST_OF_U};
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++) {
        uint64_t word = form->match;
        uint8_t sources[FORM_MAX_SOURCES];
        for (unsigned i = 0; i < form->field_count; i++) {
            const struct field *field = form_field_at(form, i);
            if (field->role == FIELD_IS_SOURCE && field_assigns(field, selectors[through]))
                word = field_insert(field, word, selectors[through]);
        }
        if (unit_of(form) == unit && form_sources(form, word, sources) > operand &&
            sources[operand] == selectors[through])
            return true;
    }
    return false;
}

/* A start or frame command that goes on is itself what comes next. A branch stands between a writer
 * and a reader. */
static bool is_reachable(enum hazard_group group, const unsigned values[HAZARD_AXES])
{
    if (group == HAZARD_OPERAND)
        return takes_operand(values[0], values[1], values[2]);
    if (group == HAZARD_BLOCK_PAIR && values[1] == GOES_ON && values[0] == ENDED_BY_START)
        return values[2] <= NEXT_TILE_START;
    if (group == HAZARD_BLOCK_PAIR && values[1] == GOES_ON && values[0] == ENDED_BY_FRAME)
        return values[2] == NEXT_FRAME;
    return group != HAZARD_WRITERS || values[0] != WRITERS_ACROSS_BRANCH || values[1] > 0;
}

bool hazard_name(enum hazard_group group, unsigned bin, char name[HAZARD_NAME_SIZE])
{
    const char *const *const *axes = hazard_groups[group].axes;
    unsigned values[HAZARD_AXES];
    for (unsigned axis = HAZARD_AXES; axis-- > 0; bin /= length_of(axes[axis]))
        values[axis] = bin % length_of(axes[axis]);
    *name = '\0';
    if (bin || !is_reachable(group, values))
        return !bin;
    for (unsigned axis = 0; axis < HAZARD_AXES && axes[axis]; axis++)
        snprintf(name + strlen(name), HAZARD_NAME_SIZE - strlen(name), "%s%s", axis ? "/" : "",
                 axes[axis][values[axis]]);
    return true;
}
