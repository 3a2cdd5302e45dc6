#include "runner/cause/hazard.h"

#include <stdlib.h>

#include "isa/system_register.h"
#include "runner/select/walk.h"

/* The other instruction stands between the two texts. The handicap is high for what a program has
 * by the way, and a pipeline seldom minds. */
static const struct {
    const char *before, *after;
    double handicap;
} relations[RELATION_COUNT] = {
    [READS_OPERAND] = {" with an operand from ", "", 0},
    [READS_LEFT] = {" with its left operand from ", "", 0.01},
    [READS_RIGHT] = {" with its right operand from ", "", 0.01},
    [READS_THIRD] = {" with its third operand from ", "", 0.01},
    [READS_BASE] = {" with its base address from ", "", 0.01},
    [READS_INDEX] = {" with its index from ", "", 0.01},
    [READS_DATA] = {" with the data to store from ", "", 0.01},
    [READS_LEFT_OR_BASE] = {" with its left operand or base address from ", "", 0.015},
    [READS_RIGHT_OR_INDEX] = {" with its right operand or index from ", "", 0.015},
    [READS_THIRD_OR_DATA] = {" with its third operand or the data to store from ", "", 0.015},
    [READS_RA] = {" with ra from ", "", -0.005},
    [READS_SP] = {" with sp from ", "", -0.005},
    [READS_LATER_OF_TWO] = {" with an operand that has two writers in flight, the later ", "", 0},
    [READS_TWO_RESULTS] = {" with two operands in flight, the later from ", "", 0.02},
    [READS_ZERO] = {" that reads zero after a write to it by ", "", 0},
    [READS_CONDITION] = {" with its block's condition from ", "", -0.005},
    [READS_TARGET] = {" with its block's target from ", "", -0.005},
    [READS_SYSTEM_REGISTER] = {" with a system register from ", "", -0.005},
    [READS_HANDLER] = {" that traps, with EVBASE from ", "", -0.005},
    [READS_RESERVATION] = {" with its reservation from ", "", 0},
    [READS_MEMORY] = {" that reads a doubleword written by ", "", 0},
    [READS_PAST] = {" with an operand that is forwarded past ", "", 0.05},
    [READS_NEAR_REGISTER] = {" that reads another register than the one written by ", "", 0.03},
    [READS_OTHER_QUEUE] = {" that reads one queue after a push to the other by ", "", 0.03},
    [OVERWRITES_RESULT] = {" that overwrites the result of ", "", 0.03},
    [OVERWRITES_SOURCE] = {" that overwrites an operand of ", "", 0.05},
    [OVERWRITES_MEMORY] = {" that writes to a doubleword written by ", "", 0.02},
    [FOLLOWS] = {" that follows ", "", 0.05},
    [WAITS_FOR_UNIT] = {" that finds the multi-cycle unit busy with ", "", 0},
    [FOLLOWS_IN_RESERVATION] = {" with ", " between it and its LR", 0},
    [FOLLOWS_IN_MEMORY] = {" whose access follows that of ", "", 0.03},
    [PRECEDES_BRANCH] = {" that is in flight when ", " branches", 0.08},
    [PRECEDES_TRAP] = {" that is in flight when ", " traps", 0.05},
    [FOLLOWS_BRANCH] = {" that runs after ", " branches", 0.15},
    [FOLLOWS_TRAP] = {" that runs after ", " traps", 0.15},
    [SKIPPED_BY_BRANCH] = {" that must not run, behind ", " that branches", 0.02},
    [SKIPPED_BY_TRAP] = {" that must not run, behind ", " that traps", 0.02},
    [SKIPPED] = {" that must not run, behind ", " that branches or traps", 0.025},
    [TRAPS_TO_HANDLER] = {" that traps to a handler", NULL, 0.1},
    [ENDS_BRANCHING_BLOCK] = {" that must not run, as it ends a block that branches", NULL, 0},
    [CHANGES_TARGET] = {" that branches to another target than the last time", NULL, 0},
    [CHANGES_DIRECTION] = {" that does not branch the way that it did the last time", NULL, 0},
    [CROSSES_BOUNDARY] = {" that lies across a boundary", NULL, 0},
    [BRANCHES_FAR] = {" that branches to a far address", NULL, 0},
    [RUNS_STORED_CODE] = {" that the program wrote before it ran", NULL, 0},
    [FILLS_STORE_BUFFER] = {" that ends a burst of five stores or more", NULL, 0},
    [TAKES_OTHER_RESULT] = {" that takes for an operand the unrelated result of ", "", 0.06},
    [MISSES_STORE] = {" that misses the bytes written by ", "", 0},
    [TAKES_OTHER_BYTES] = {" that takes outdated or unrelated bytes from ", "", 0.02},
    [LOSES_RESULT] = {" whose result is lost", NULL, 0},
    [IS_DROPPED] = {" that is dropped", NULL, 0.02},
    [IS_REPEATED] = {" that takes effect twice", NULL, 0.02},
    [PUSHES_TWICE] = {" that adds two entries to its queue", NULL, 0.1},
};

static const char *const qualifiers[] = {[QUALIFIER_NONE] = "",
                                         [THROUGH_GPR] = ", through a GPR",
                                         [THROUGH_T] = ", through T",
                                         [THROUGH_U] = ", through U",
                                         [TO_GPR] = ", if it writes a GPR",
                                         [TO_QUEUE] = ", if it pushes to a queue",
                                         [OF_SAME_BYTES] = ", in the same bytes",
                                         [OF_FEWER_BYTES] = ", in some of the same bytes",
                                         [OF_MORE_BYTES] = ", in those bytes and others",
                                         [OF_OTHER_BYTES] = ", in other bytes",
                                         [OF_LINE] = " of 32 bytes",
                                         [OF_PAGE] = " of 4 KiB",
                                         [PAST_64_KIB] = ", 64 KiB away or more",
                                         [PAST_MIB] = ", 1 MiB away or more"};

static unsigned distance_of(struct trait trait)
{
    return trait.value & 0xff;
}

static enum qualifier qualifier_of(struct trait trait)
{
    return trait.value >> 8;
}

unsigned subject_of_form(const struct form *form)
{
    return form ? mnemonic_part(form) : NO_INSTRUCTION;
}

enum relation role_of(const struct form *form, enum field_name field)
{
    bool is_left = field == FIELD_SrcL, is_right = field == FIELD_SrcR;
    if (form->family == FAMILY_CMD)
        return READS_OPERAND;
    if (!form_is(form, FORM_ACCESSES_MEMORY))
        return is_left ? READS_LEFT : is_right ? READS_RIGHT : READS_THIRD;
    bool only_stores = !form_is(form, FORM_LOADS);
    if (only_stores && !form_is(form, FORM_READS_T1) &&
        !(form_field(form, FIELD_SrcD) && form_field(form, FIELD_SrcL)))
        return is_right ? READS_BASE : READS_DATA;
    return is_left ? READS_BASE : is_right && form->family == FAMILY_AGU ? READS_INDEX : READS_DATA;
}

void add_operand_hazards(trait_list *found, unsigned subject, enum relation role, unsigned selector,
                         unsigned producer, unsigned distance)
{
    enum qualifier through = selector < GPR_COUNT     ? THROUGH_GPR
                             : selector < NEWEST_OF_U ? THROUGH_T
                                                      : THROUGH_U;
    APPEND(*found) = hazard(subject, READS_OPERAND, producer, distance, through);
    if (role != READS_OPERAND)
        APPEND(*found) = hazard(subject, role, producer, distance, through);
    /* Pipelines often give an address the ports of the arithmetic. */
    if (role >= READS_LEFT && role <= READS_DATA)
        APPEND(*found) =
            hazard(subject, READS_LEFT_OR_BASE + (role - READS_LEFT) % (READS_BASE - READS_LEFT),
                   producer, distance, through);
}

enum qualifier destination_of(const struct form *form, uint64_t word)
{
    uint8_t selectors[2];
    if (!form || form->family == FAMILY_CMD || !form_destinations(form, word, selectors))
        return QUALIFIER_NONE;
    return selectors[0] >= PUSH_TO_U                  ? TO_QUEUE
           : selectors[0] && selectors[0] < GPR_COUNT ? TO_GPR
                                                      : QUALIFIER_NONE;
}

void add_skipped_hazards(trait_list *found, struct instruction word, enum relation skipped,
                         unsigned transfer, unsigned slot)
{
    const struct form *form = decode(word);
    enum qualifier to = destination_of(form, word.word);
    APPEND(*found) = hazard(subject_of_form(form), skipped, transfer, slot, to);
    APPEND(*found) = hazard(subject_of_form(form), SKIPPED, transfer, slot, to);
}

size_t wider_hazards(struct trait fact, struct trait wider[MOST_WIDER_HAZARDS])
{
    size_t count = 0;
    const uint16_t *group = groups_of(fact.other);
    for (unsigned other = fact.other;; other = *group++) {
        for (unsigned distance = distance_of(fact);; distance = 0) {
            wider[count++] = hazard(fact.subject, fact.which, other, distance, qualifier_of(fact));
            if (qualifier_of(fact))
                wider[count++] = hazard(fact.subject, fact.which, other, distance, QUALIFIER_NONE);
            if (!distance)
                break;
        }
        if (!*group)
            return count;
    }
}

static char *qualifier_text(unsigned qualifier)
{
    if (qualifier >= OF_SYSTEM_REGISTER)
        return format(", namely %s", system_registers[qualifier - OF_SYSTEM_REGISTER].name);
    return qualifier >= OF_BIT ? format(", if their numbers differ in bit %u", qualifier - OF_BIT)
                               : copy_text(qualifiers[qualifier]);
}

char *hazard_text(struct trait trait)
{
    const char *after = relations[trait.which].after;
    const char *other = !after                       ? ""
                        : trait.other == ANY_SUBJECT ? "an instruction"
                                                     : subject_name(trait.other);
    char *distance = distance_of(trait) ? format(" at distance %u", distance_of(trait))
                                        : copy_text(trait.which < FOLLOWS ? " shortly before" : "");
    char *qualifier = qualifier_text(qualifier_of(trait));
    char *text = format("%s%s%s%s%s", relations[trait.which].before, other, after ? after : "",
                        distance, qualifier);
    free(distance);
    free(qualifier);
    return text;
}

/* A pipeline seldom tells these apart, and programs use them for their own books. */
static bool is_simple_arithmetic(unsigned subject)
{
    return subject < FIRST_OPERATION && forms[subject].family == FAMILY_ALU && !is_slow(subject) &&
           basic_operation_of(subject) != BASIC_OWN;
}

/* Of groups that fit equally, the narrowest says most; later ones are the narrower. */
static double handicap_of_end(unsigned subject)
{
    if (is_simple_arithmetic(subject))
        return 0.2;
    if (subject == FORM_ACRE) /* no other of its family is like it */
        return 0;
    return subject < ANY_SUBJECT      ? 0.01
           : subject == ANY_SUBJECT   ? 0.009
           : is_timing_group(subject) ? 0.008 - 0.0001 * (subject - FIRST_GROUP)
                                      : 0.03;
}

double hazard_handicap(struct trait trait)
{
    /* Nearly every result is used soon, and a bypass serves one distance. */
    bool is_any_use =
        trait.which <= READS_SP && trait.subject == ANY_SUBJECT && !is_slow(trait.other);
    return relations[trait.which].handicap + handicap_of_end(trait.subject) +
           handicap_of_end(trait.other) + (is_any_use ? 0.1 : 0.002) * !distance_of(trait) +
           0.005 * (qualifier_of(trait) != QUALIFIER_NONE);
}

unsigned hazard_detail_count(struct trait trait)
{
    return (trait.subject != ANY_SUBJECT) + (trait.subject < ANY_SUBJECT) +
           (trait.other != ANY_SUBJECT) + (trait.other < ANY_SUBJECT) + (distance_of(trait) != 0) +
           (qualifier_of(trait) != QUALIFIER_NONE);
}
