/* Sets of instructions that are likely to share hardware, and so a bug. */
#include <fnmatch.h>
#include <string.h>

#include "runner/cause/trait.h"

enum { SCALAR = 0x7e, TILE = 0x780 };
#define IN(feature) (1 << FEATURE_##feature)

/* A member is in one of the features, has one of the properties, and matches the pattern. The
 * families and engines come first, in the order of enum feature. */
static const struct group {
    const char *name;
    unsigned features, properties;
    const char *pattern;
} groups[] = {
    {"a block command", IN(COMMANDS), 0, NULL},
    {"an integer instruction", IN(ALU), 0, NULL},
    {"a load or store", IN(AGU), 0, NULL},
    {"a comparison or branch", IN(BRU), 0, NULL},
    {"an atomic instruction", IN(AMO), 0, NULL},
    {"a floating-point instruction", IN(FSU), 0, NULL},
    {"a system instruction", IN(SYS), 0, NULL},
    {"a VEC operation", IN(VEC), 0, NULL},
    {"an SFU operation", IN(SFU), 0, NULL},
    {"a TLSU operation", IN(TLSU), 0, NULL},
    {"a matrix product", IN(CUBE), 0, NULL},
    {"a load", IN(AGU) | IN(AMO), FORM_LOADS, NULL},
    {"a store", IN(AGU), FORM_STORES, NULL},
    {"a multiplication", IN(ALU), 0, "*@(MUL|MADD|MIADD|MISUB)*"},
    {"a division", IN(ALU), 0, "*@(DIV|REM)*"},
    {"a block start", IN(COMMANDS), FORM_STARTS_BLOCK, NULL},
    {"a block stop", IN(COMMANDS), FORM_STOPS_BLOCK, NULL},
    {"a frame command", IN(COMMANDS), FORM_MOVES_FRAME, NULL},
    {"a SETC condition", IN(BRU), FORM_SETS_CONDITION, NULL},
    {"a jump", IN(BRU), FORM_JUMPS, NULL},
    {"a system register access", IN(SYS), FORM_ACCESSES_SSR, NULL},
#define TIMING_GROUPS 21
    {"a tile operation", TILE, 0, NULL},
    {"a VEC or SFU operation", IN(VEC) | IN(SFU), 0, NULL},
    {"a header command", IN(COMMANDS), FORM_IN_HEADER, NULL},
    {"a general queue command", IN(COMMANDS), FORM_USES_GENERAL_QUEUE, NULL},
    {"a bulk copy or fill", SCALAR | IN(COMMANDS), FORM_MOVES_BYTES, NULL},
    {"a PC-relative access", IN(AGU), FORM_PC_RELATIVE, NULL},
    {"a prefetch", IN(AGU), FORM_PREFETCHES, NULL},
    {"LR or SC", IN(AMO), FORM_RESERVES | FORM_NEEDS_RESERVATION, NULL},
    {"a compare-and-swap", IN(AMO), FORM_COMPARES_AND_SWAPS, NULL},
    {"an atomic read-modify-write", IN(AMO), 0, "[LS][WD].*"},
    {"a cache or TLB operation", IN(SYS), FORM_MAINTAINS, NULL},
    {"a conversion to floating point", IN(FSU), FORM_CONVERTS_TO_FLOAT, NULL},
    {"a conversion to an integer", IN(FSU), FORM_CONVERTS_TO_INTEGER, NULL},
    {"a fused multiply-add", IN(FSU), FORM_FUSES, NULL},
    {"a floating-point comparison", IN(FSU), 0, "F@(EQ|NE|LT|GE)*"},
    {"a shift", IN(ALU), 0, "*S@(LL|RL|RA)*"},
    {"a bit-field instruction", IN(ALU), 0, "@(B*|C[LT]Z|REV|HL.BFI)"},
    {"a 32-bit (W) instruction", IN(ALU), 0, "*W"},
    {"a CMP", IN(BRU), 0, "*CMP.*"},
    {"a pre-indexed access", IN(AGU), 0, "*.?(U)PR"},
    {"a post-indexed access", IN(AGU), 0, "*.?(U)PO"},
    {"an access to a pair", IN(AGU), 0, "HL.[LS]*([A-Z])P?(.U)"},
    {"a compressed instruction", SCALAR, 0, "C.*"},
    {"a 48-bit instruction", SCALAR, 0, "HL.*"},
    {"a row or column reduction", TILE, 0, "T@(ROW|COL)@(SUM|MAX|MIN|PROD|ARG*)"},
    {"a row or column expansion", TILE, 0, "T@(ROW|COL)EXPAND*"},
    {"a tile-scalar operation", IN(VEC) | IN(SFU), 0, "T!(AB|TRAN)S"},
    {"a TPART operation", TILE, 0, "TPART*"},
    {"a tile minimum or maximum", TILE, 0, "T*M@(IN|AX)*"},
    {"a tile division", TILE, 0, "T*@(DIV|REM)*"},
    {"a gather or scatter", TILE, 0, "*@(GATHER|SCATTER)*"},
    {"a sort", TILE, 0, "*SORT"},
    {"TEXP or TLOG", TILE, 0, "@(TEXP|TLOG|*EXPDIF)"},
    {"an MX product", IN(CUBE), 0, "*_MX*"},
    {"a product with a bias", IN(CUBE), 0, "*_BIAS"},
    {"an accumulating product", IN(CUBE), 0, "*_ACC"},
};

_Static_assert(FIRST_GROUP + COUNT_OF(groups) <= SUBJECT_LIMIT, "each group is a subject");

static enum feature feature_of(unsigned part)
{
    return part < FIRST_OPERATION ? (enum feature)forms[part].family
                                  : FEATURE_VEC + tile_operations[part - FIRST_OPERATION].engine;
}

static bool is_member(unsigned part, const struct group *group)
{
    return group->features >> feature_of(part) & 1 &&
           (!group->properties || form_is(&forms[part], group->properties)) &&
           (!group->pattern || !fnmatch(group->pattern, part_name(part), FNM_EXTMATCH));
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

bool is_shared_with(struct trait fact, unsigned group)
{
    bool of_command = fact.subject < FIRST_OPERATION && forms[fact.subject].family == FAMILY_CMD;
    if (fact.detail == DETAIL_FIELD || fact.detail == DETAIL_FIELD_SET)
        return !of_command;
    /* Each operation's header is its commands' own fields over again. */
    if (fact.detail >= DETAIL_HEADER && fact.detail <= DETAIL_COMMAND)
        return group != ANY_SUBJECT;
    return fact.detail != DETAIL_FORM;
}

bool implies(struct trait fact, struct trait trait)
{
    if (fact.detail != trait.detail || fact.which != trait.which || fact.other != trait.other ||
        fact.value != trait.value)
        return false;
    for (const uint16_t *group = groups_of(fact.subject); *group; group++)
        if (*group == trait.subject)
            return is_shared_with(fact, *group);
    return fact.subject == trait.subject;
}

unsigned timing_group(unsigned subject)
{
    unsigned narrowest = ANY_SUBJECT;
    for (const uint16_t *group = groups_of(subject); *group; group++)
        if (*group < FIRST_GROUP + TIMING_GROUPS)
            narrowest = *group;
    return narrowest;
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
