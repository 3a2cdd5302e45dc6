/* What a case can have in it: a subject, such as ADD or the loads, with a detail, such as a field's
 * value. Causes are found by comparing the traits of failing cases with those of passing ones. */
#ifndef RUNNER_CAUSE_TRAIT_H
#define RUNNER_CAUSE_TRAIT_H

#include "reports/result.h"
#include "runner/select/parts.h"

/* A subject is the part of a mnemonic or an operation, one of these, or a group from FIRST_GROUP.
 */
enum {
    NO_INSTRUCTION = FIRST_TYPE,
    ANY_SUBJECT,
    FIRST_GROUP,
    TILE_GROUP = FIRST_GROUP + 26, /* every tile operation */
    SUBJECT_LIMIT = FIRST_GROUP + 100,
    MOST_GROUPS_OF_ONE = 11,
    MOST_IMPLIED = 576
};

enum detail {
    DETAIL_NONE,
    DETAIL_COMPLETES,
    DETAIL_TRAPS,
    DETAIL_FAULT,        /* which: the fault */
    DETAIL_FORM,         /* which and value: the form */
    DETAIL_FIELD,        /* which: the field; value */
    DETAIL_FIELD_SET,    /* which: the field, which is not 0 */
    DETAIL_HEADER,       /* which: a field of a command in its block; other: that form; value */
    DETAIL_HEADER_SET,   /* the same, for any value but 0 */
    DETAIL_COMMAND,      /* other: a form in its block */
    DETAIL_TYPE,         /* which: the data type */
    DETAIL_TYPE_CLASS,   /* which: enum type_class; value: for TYPES_OF_WIDTH */
    DETAIL_CIRCUMSTANCE, /* which: enum circumstance */
    DETAIL_OPERAND,  /* which: the field, or FIELD_NAME_COUNT for any; value: enum value_class */
    DETAIL_RESULT,   /* value: enum value_class */
    DETAIL_FLAG,     /* which: the floating-point flag; value: whether it is raised */
    DETAIL_ROUNDING, /* value: the mode in CORE_STATE */
    DETAIL_CHECK,    /* other: the state */
    DETAIL_PHRASE,   /* other and value: the number of a case's name, less its digits */
    DETAIL_HAZARD,   /* see hazard.h */
    DETAIL_VECTOR,   /* other and value: the place of its first case */
    DETAIL_NAMED,    /* other and value: the number of a word in a case's name */
    DETAIL_COUNT
};

enum type_class { TYPES_FLOAT, TYPES_SIGNED, TYPES_UNSIGNED, TYPES_INTEGER, TYPES_OF_WIDTH };

enum value_class {
    VALUE_ZERO,
    VALUE_NEGATIVE,
    VALUE_MOST_NEGATIVE,
    VALUE_MINUS_ONE,
    VALUE_BIT_31,
    VALUE_WIDE,
    VALUE_NEGATIVE_ZERO,
    VALUE_SUBNORMAL,
    VALUE_LARGEST,
    VALUE_INFINITE,
    VALUE_NAN,
    VALUE_SIGNALING_NAN,
    VALUE_CLASS_COUNT
};

enum circumstance {
    WITH_NEGATIVE_IMMEDIATE,
    WITH_EQUAL_OPERANDS,
    WITH_QUEUE_SOURCE,
    WITH_SOURCE_IN_T,
    WITH_SOURCE_IN_U,
    WITH_EMPTY_SOURCE,
    WITH_QUEUE_DESTINATION,
    WITH_NO_DESTINATION,
    WITH_ZERO_AS_DESTINATION,
    WITH_SOURCE_AS_DESTINATION,
    WITH_SPARE_COLUMNS,
    WITH_SEVERAL_ROWS,
    WITH_SEVERAL_COLUMNS,
    OUTSIDE_RING_0,
    TRAPS_OUTSIDE_RING_0
};

struct trait {
    uint16_t subject;
    uint8_t detail, which;
    uint16_t other, value;
};

typedef LIST(struct trait) trait_list;

static const struct trait no_trait = {.subject = ANY_SUBJECT};

/* Every case has it. Its rule is named after one of its failures. */
static const struct trait any_vector = {
    .subject = ANY_SUBJECT, .detail = DETAIL_VECTOR, .which = 1};

static inline bool is_any_vector(struct trait trait)
{
    return trait.detail == DETAIL_VECTOR && trait.which == any_vector.which;
}

/* Whether it says no more than that its subject is there, or completes. */
static inline bool is_plain(struct trait trait)
{
    return trait.detail <= DETAIL_COMPLETES;
}

static inline bool is_hazard(struct trait trait)
{
    return trait.detail == DETAIL_HAZARD;
}

/* Whether it comes from a case's vector or name, and not from its steps. */
static inline bool is_by_label(struct trait trait)
{
    return trait.detail >= DETAIL_VECTOR;
}

/* Whether only some of a group's members can have the detail. */
static inline bool picks_members(struct trait trait)
{
    return (trait.detail >= DETAIL_FIELD && trait.detail <= DETAIL_TYPE_CLASS) ||
           trait.detail == DETAIL_FLAG;
}

/* The groups that have the subject, ending with 0. ANY_SUBJECT is among them. */
const uint16_t *groups_of(unsigned subject);

/* The traits that a case with the fact has, itself among them. Returns their number. */
size_t implied_traits(struct trait fact, struct trait implied[MOST_IMPLIED]);

/* Whether a case that has the fact has the trait. */
bool implies(struct trait fact, struct trait trait);

/* Whether the members of the group are likely to go through a pipeline alike. */
bool is_timing_group(unsigned group);

/* Whether it multiplies or divides. */
bool is_slow(unsigned subject);

/* BASIC_OWN for a group, and for a word that is no instruction. */
enum basic_operation basic_operation_of(unsigned subject);

/* Whether they are one, do the same operation, or are a group and one of its members. */
bool are_akin(unsigned one, unsigned other);

/* A group in which the two instructions work together, or ANY_SUBJECT. */
unsigned shared_group_of(unsigned one, unsigned other);

/* Its family or engine. */
unsigned home_group(unsigned subject);

/* As in "ADD" or "a load". */
const char *subject_name(unsigned subject);

/* What follows the subject in a title, as in " with RMode = RTM"; empty for a plain one. It is not
 * for the details that come from names. The caller frees it. */
char *detail_text(struct trait trait);

/* Whether it is what a header says when it has nothing to say, as of a second type. */
bool is_usual_value(struct trait trait);

/* Whether it is a field that is the choice of whoever wrote the case, such as a size or a hand. */
bool is_incidental(struct trait trait);

/* Whether it starts or ends a block, or stands in a header. */
bool is_block_command(unsigned subject);

/* From 0 to 1: how much more than a plain instruction it must explain to be worth naming. */
double trait_handicap(struct trait trait);

#endif
