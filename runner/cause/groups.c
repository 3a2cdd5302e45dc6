/* Sets of instructions that are likely to share hardware, and so a bug. */
#include <string.h>

#include "runner/cause/hazard.h"

enum { SCALAR = 0x7e, TILE = 0x780, MOST_OPERATIONS = 4, MOST_PARTS = 8 };
#define IN(feature) (1 << FEATURE_##feature)
#define OP(name) (FIRST_OPERATION + TILE_OP_##name)

/* A member is in one of the features. Where they are given, it has one of the properties, does
 * one of the operations, has the length, and is one of the parts. The families and engines come
 * first, in the order of enum feature. The members of each group before TILE_GROUP are likely to
 * go through a pipeline alike. */
static const struct group {
    const char *name;
    unsigned features;
    uint64_t properties; /* those of forms or of tile operations, as the features say */
    uint8_t operations[MOST_OPERATIONS];
    uint8_t length;
    uint16_t parts[MOST_PARTS];
    bool is_slow;
    bool works_together; /* one member shows what another did */
} groups[] = {
    {"a block command", IN(COMMANDS), .properties = 0},
    {"an integer instruction", IN(ALU), .properties = 0},
    {"a load or store", IN(AGU), .properties = 0},
    {"a comparison or branch", IN(BRU), .properties = 0},
    {"an atomic instruction", IN(AMO), .properties = 0},
    {"a floating-point instruction", IN(FSU), .properties = 0},
    {"a system instruction", IN(SYS), .properties = 0},
    {"a VEC operation", IN(VEC), .properties = 0},
    {"an SFU operation", IN(SFU), .properties = 0},
    {"a TLSU operation", IN(TLSU), .properties = 0},
    {"a matrix product", IN(CUBE), .properties = 0},
    {"a read of memory", SCALAR | IN(COMMANDS), .properties = FORM_LOADS},
    {"a load", IN(AGU), .properties = FORM_LOADS},
    {"a store", IN(AGU), .properties = FORM_STORES},
    {"a multiplication", IN(ALU), .operations = {BASIC_MUL, BASIC_MULU, BASIC_MADD},
     .is_slow = true},
    {"a division", IN(ALU), .operations = {BASIC_DIV, BASIC_DIVU, BASIC_REM, BASIC_REMU},
     .is_slow = true},
    {"a multiplication or division", IN(ALU), .properties = FORM_MULTIPLIES_OR_DIVIDES,
     .is_slow = true},
    {"a block start or stop", IN(COMMANDS), .properties = FORM_COMMITS_BLOCK},
    {"a block start", IN(COMMANDS), .properties = FORM_STARTS_BLOCK},
    {"a block stop", IN(COMMANDS), .properties = FORM_STOPS_BLOCK},
    {"a frame command", IN(COMMANDS), .properties = FORM_MOVES_FRAME},
    {"a SETC condition", IN(BRU), .properties = FORM_SETS_CONDITION},
    {"a jump", IN(BRU), .properties = FORM_JUMPS},
    {"a system register access", IN(SYS), .properties = FORM_ACCESSES_SSR, .works_together = true},
    {"a write of a block's target", IN(BRU), .properties = FORM_SETS_TARGET},
    {"a sign-extending load", IN(AGU), .operations = {BASIC_LB, BASIC_LH, BASIC_LW}},
    [TILE_GROUP - FIRST_GROUP] = {"a tile operation", TILE, .properties = 0},
    {"a VEC or SFU operation", IN(VEC) | IN(SFU), .properties = 0},
    {"a header command", IN(COMMANDS), .properties = FORM_IN_HEADER},
    {"the start of a tile block", IN(COMMANDS), .properties = FORM_STARTS_TILE_BLOCK},
    {"TLOAD or TSTORE", IN(TLSU), .parts = {OP(TLOAD), OP(TSTORE)}},
    {"a general queue command", IN(COMMANDS), .properties = FORM_USES_GENERAL_QUEUE,
     .works_together = true},
    {"a bulk copy or fill", SCALAR | IN(COMMANDS), .properties = FORM_MOVES_BYTES},
    {"a PC-relative access", IN(AGU), .properties = FORM_PC_RELATIVE},
    {"a prefetch", IN(AGU), .properties = FORM_PREFETCHES},
    {"LR or SC", IN(AMO), .properties = FORM_RESERVES | FORM_NEEDS_RESERVATION,
     .works_together = true},
    {"an LR", IN(AMO), .properties = FORM_RESERVES},
    {"an SC", IN(AMO), .properties = FORM_NEEDS_RESERVATION},
    {"a compare-and-swap", IN(AMO), .properties = FORM_COMPARES_AND_SWAPS},
    {"an atomic read-modify-write", IN(AMO), .operations = {BASIC_UPDATE}},
    {"a cache or TLB operation", IN(SYS), .properties = FORM_MAINTAINS},
    {"a conversion to floating point", IN(FSU), .properties = FORM_CONVERTS_TO_FLOAT},
    {"a conversion to an integer", IN(FSU), .properties = FORM_CONVERTS_TO_INTEGER},
    {"a fused multiply-add", IN(FSU), .properties = FORM_FUSES},
    {"a floating-point comparison", IN(FSU),
     .operations = {BASIC_FEQ, BASIC_FNE, BASIC_FLT, BASIC_FGE}},
    {"a shift", IN(ALU), .operations = {BASIC_SLL, BASIC_SRL, BASIC_SRA}},
    {"an addition", IN(ALU), .operations = {BASIC_ADD}},
    {"a subtraction", IN(ALU), .operations = {BASIC_SUB}},
    {"an AND", IN(ALU) | IN(BRU), .operations = {BASIC_AND}},
    {"an OR", IN(ALU) | IN(BRU), .operations = {BASIC_OR}},
    {"an XOR", IN(ALU), .operations = {BASIC_XOR}},
    {"a left shift", IN(ALU), .operations = {BASIC_SLL}},
    {"a logical right shift", IN(ALU), .operations = {BASIC_SRL}},
    {"an arithmetic right shift", IN(ALU), .operations = {BASIC_SRA}},
    {"a test for equality", IN(BRU), .operations = {BASIC_EQ}},
    {"a test for inequality", IN(BRU), .operations = {BASIC_NE}},
    {"a signed comparison", IN(BRU), .operations = {BASIC_LT, BASIC_GE}},
    {"an unsigned comparison", IN(BRU), .operations = {BASIC_LTU, BASIC_GEU}},
    {"a load or store of a byte", IN(AGU), .operations = {BASIC_LB, BASIC_LBU, BASIC_SB}},
    {"a load or store of a halfword", IN(AGU), .operations = {BASIC_LH, BASIC_LHU, BASIC_SH}},
    {"a load or store of a word", IN(AGU), .operations = {BASIC_LW, BASIC_LWU, BASIC_SW}},
    {"a load or store of a doubleword", IN(AGU), .operations = {BASIC_LD, BASIC_SD}},
    {"a bit-field instruction", IN(ALU), .operations = {BASIC_BIT_FIELD}},
    {"a 32-bit (W) instruction", IN(ALU), .properties = FORM_ON_WORDS},
    {"a CMP", IN(BRU), .properties = FORM_COMPARES},
    {"a pre-indexed access", IN(AGU), .properties = FORM_PRE_INDEXED},
    {"a post-indexed access", IN(AGU), .properties = FORM_POST_INDEXED},
    {"an access to a pair", IN(AGU), .properties = FORM_MOVES_PAIR},
    {"a compressed instruction", SCALAR, .length = 2},
    {"a 48-bit instruction", SCALAR, .length = 6},
    {"a row or column reduction", TILE, .properties = TILE_REDUCES},
    {"a row or column expansion", TILE, .properties = TILE_EXPANDS},
    {"a tile-scalar operation", IN(VEC) | IN(SFU), .properties = TILE_TAKES_SCALAR},
    {"a TPART operation", TILE, .properties = TILE_PARTIAL},
    {"a tile minimum or maximum", TILE, .operations = {BASIC_MIN, BASIC_MAX}},
    {"a tile division", TILE, .operations = {BASIC_DIV, BASIC_REM}},
    {"a gather or scatter", TILE, .operations = {BASIC_GATHER, BASIC_SCATTER}},
    {"a tile conversion", TILE, .parts = {OP(TCVT), OP(TQUANT), OP(TDEQUANT)}},
    {"a sort", TILE, .operations = {BASIC_SORT}},
    {"TEXP or TLOG", TILE, .operations = {BASIC_EXP, BASIC_LOG, BASIC_EXPDIF}},
    {"a division or reciprocal", TILE | IN(FSU),
     .parts = {FORM_FDIV, FORM_FRECIP, OP(TDIV), OP(TDIVS), OP(TRECIP), OP(TRSQRT),
               OP(TROWEXPANDDIV), OP(TCOLEXPANDDIV)}},
    {"a square root", TILE | IN(FSU), .parts = {FORM_FSQRT, OP(TSQRT), OP(TRSQRT)}},
    {"a write to memory", SCALAR | IN(COMMANDS), .properties = FORM_STORES},
    {"an MX product", IN(CUBE), .properties = TILE_SCALED},
    {"a product with a bias", IN(CUBE), .properties = TILE_BIASED},
    {"an accumulating product", IN(CUBE), .properties = TILE_ACCUMULATES},
};

_Static_assert(FIRST_GROUP + COUNT_OF(groups) <= SUBJECT_LIMIT, "each group is a subject");

static enum feature feature_of(unsigned part)
{
    return part < FIRST_OPERATION ? (enum feature)forms[part].family
                                  : FEATURE_VEC + tile_operations[part - FIRST_OPERATION].engine;
}

static uint64_t properties_of(unsigned part)
{
    return part < FIRST_OPERATION ? forms[part].properties
                                  : tile_operations[part - FIRST_OPERATION].properties;
}

enum basic_operation basic_operation_of(unsigned subject)
{
    return subject < FIRST_OPERATION  ? forms[subject].basic_operation
           : subject < NO_INSTRUCTION ? tile_operations[subject - FIRST_OPERATION].basic_operation
                                      : BASIC_OWN;
}

static bool is_listed(unsigned part, const struct group *group)
{
    for (size_t i = 0; i < MOST_PARTS && group->parts[i]; i++)
        if (group->parts[i] == part)
            return true;
    return false;
}

static bool is_member(unsigned part, const struct group *group)
{
    enum basic_operation operation = basic_operation_of(part);
    return group->features >> feature_of(part) & 1 &&
           (!group->properties || properties_of(part) & group->properties) &&
           (!group->operations[0] ||
            (operation != BASIC_OWN && memchr(group->operations, operation, MOST_OPERATIONS))) &&
           (!group->length || forms[part].length == group->length) &&
           (!group->parts[0] || is_listed(part, group));
}

const uint16_t *groups_of(unsigned subject)
{
    static uint16_t known[ANY_SUBJECT + 1][MOST_GROUPS_OF_ONE + 1];
    uint16_t *found = known[subject];
    if (found[0] || subject == ANY_SUBJECT)
        return found;
    size_t count = 0;
    found[count++] = ANY_SUBJECT;
    for (size_t i = 0; subject != NO_INSTRUCTION && i < COUNT_OF(groups); i++)
        if (count < MOST_GROUPS_OF_ONE && is_member(subject, &groups[i]))
            found[count++] = FIRST_GROUP + i;
    return found;
}

/* Whether a fact about an instruction is one about a group that has it, too. */
static bool is_shared_with(struct trait fact, unsigned group)
{
    bool of_command = fact.subject < FIRST_OPERATION && forms[fact.subject].family == FAMILY_CMD;
    if (fact.detail == DETAIL_FIELD || fact.detail == DETAIL_FIELD_SET)
        return !of_command;
    /* Each operation's header is its commands' own fields over again. */
    if (fact.detail >= DETAIL_HEADER && fact.detail <= DETAIL_COMMAND)
        return group != ANY_SUBJECT;
    if (is_hazard(fact))
        return group == ANY_SUBJECT || is_timing_group(group);
    return fact.detail != DETAIL_FORM;
}

size_t implied_traits(struct trait fact, struct trait implied[MOST_IMPLIED])
{
    _Static_assert(MOST_IMPLIED >= (MOST_GROUPS_OF_ONE + 1) * MOST_WIDER_HAZARDS, "all fit");
    implied[0] = fact;
    size_t own = is_hazard(fact) ? wider_hazards(fact, implied) : 1, count = own;
    for (const uint16_t *group = groups_of(fact.subject); *group; group++)
        for (size_t i = 0; i < own && is_shared_with(fact, *group); i++) {
            implied[count] = implied[i];
            implied[count++].subject = *group;
        }
    return count;
}

bool implies(struct trait fact, struct trait trait)
{
    if (fact.detail != trait.detail || fact.which != trait.which)
        return false;
    struct trait implied[MOST_IMPLIED];
    for (size_t i = implied_traits(fact, implied); i--;)
        if (!memcmp(&implied[i], &trait, sizeof trait))
            return true;
    return false;
}

bool is_timing_group(unsigned group)
{
    return group >= FIRST_GROUP && group < TILE_GROUP;
}

bool is_slow(unsigned subject)
{
    if (subject >= FIRST_GROUP)
        return groups[subject - FIRST_GROUP].is_slow;
    return subject < FIRST_OPERATION && forms[subject].family == FAMILY_ALU &&
           form_is(&forms[subject], FORM_MULTIPLIES_OR_DIVIDES);
}

bool are_akin(unsigned one, unsigned other)
{
    if (one > other)
        return are_akin(other, one);
    if (one == other || one >= NO_INSTRUCTION)
        return one == other && one != ANY_SUBJECT;
    if (other > ANY_SUBJECT) {
        for (const uint16_t *group = groups_of(one); *group; group++)
            if (*group == other)
                return true;
        return false;
    }
    return basic_operation_of(one) != BASIC_OWN &&
           basic_operation_of(one) == basic_operation_of(other);
}

unsigned shared_group_of(unsigned one, unsigned other)
{
    for (const uint16_t *group = groups_of(one); *group; group++)
        if (*group >= FIRST_GROUP && groups[*group - FIRST_GROUP].works_together &&
            are_akin(other, *group))
            return *group;
    return ANY_SUBJECT;
}

unsigned home_group(unsigned subject)
{
    if (subject < NO_INSTRUCTION)
        return FIRST_GROUP + feature_of(subject);
    if (subject < FIRST_GROUP)
        return ANY_SUBJECT;
    unsigned features = groups[subject - FIRST_GROUP].features;
    return features & (features - 1) ? ANY_SUBJECT : FIRST_GROUP + __builtin_ctz(features);
}

const char *subject_name(unsigned subject)
{
    return subject < NO_INSTRUCTION    ? part_name(subject)
           : subject == NO_INSTRUCTION ? "a word that is no instruction"
           : subject == ANY_SUBJECT    ? "any instruction"
                                       : groups[subject - FIRST_GROUP].name;
}
