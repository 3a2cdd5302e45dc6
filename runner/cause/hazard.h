/* The traits that relate a step to another one, or to its place in the run. */
#ifndef RUNNER_CAUSE_HAZARD_H
#define RUNNER_CAUSE_HAZARD_H

#include "runner/cause/trait.h"

/* The `which` of DETAIL_HAZARD. */
enum relation {
    /* The subject reads what the other wrote. */
    READS_OPERAND,
    READS_LEFT,
    READS_RIGHT,
    READS_THIRD,
    READS_BASE,
    READS_INDEX,
    READS_DATA,
    READS_LEFT_OR_BASE,
    READS_RIGHT_OR_INDEX,
    READS_THIRD_OR_DATA,
    READS_RA,
    READS_SP,
    READS_LATER_OF_TWO,
    READS_TWO_RESULTS,
    READS_ZERO,
    READS_CONDITION,
    READS_TARGET,
    READS_SYSTEM_REGISTER,
    READS_HANDLER,
    READS_RESERVATION,
    READS_MEMORY,

    READS_PAST, /* the other stands between the subject and its operand's producer */
    READS_NEAR_REGISTER,
    READS_OTHER_QUEUE,
    OVERWRITES_RESULT,
    OVERWRITES_SOURCE,
    OVERWRITES_MEMORY,
    FOLLOWS, /* a multiplication or division */
    WAITS_FOR_UNIT,
    FOLLOWS_IN_RESERVATION,
    FOLLOWS_IN_MEMORY,
    PRECEDES_BRANCH,
    PRECEDES_TRAP,
    FOLLOWS_BRANCH,
    FOLLOWS_TRAP,
    SKIPPED_BY_BRANCH,
    SKIPPED_BY_TRAP,
    SKIPPED,

    /* These have no other instruction. */
    TRAPS_TO_HANDLER,
    ENDS_BRANCHING_BLOCK,
    CHANGES_TARGET,
    CHANGES_DIRECTION,
    CROSSES_BOUNDARY,
    BRANCHES_FAR,
    RUNS_STORED_CODE,
    FILLS_STORE_BUFFER,

    /* No case has these of itself. They are what a core did wrong: see missteps.h. */
    TAKES_OTHER_RESULT,
    MISSES_STORE,
    TAKES_OTHER_BYTES,
    LOSES_RESULT,
    IS_DROPPED,
    IS_REPEATED,
    PUSHES_TWICE,
    RELATION_COUNT
};

enum qualifier {
    QUALIFIER_NONE,
    THROUGH_GPR,
    THROUGH_T,
    THROUGH_U,
    TO_GPR,
    TO_QUEUE,
    OF_SAME_BYTES,
    OF_FEWER_BYTES,
    OF_MORE_BYTES,
    OF_OTHER_BYTES,
    OF_LINE,
    OF_PAGE,
    PAST_64_KIB,
    PAST_MIB,
    OF_BIT,                         /* plus the bit of a register's number */
    OF_SYSTEM_REGISTER = OF_BIT + 5 /* plus its place in system_registers */
};

enum { FARTHEST_HAZARD = 15, MOST_WIDER_HAZARDS = 48 };

/* A distance is in steps, and 0 is any. */
static inline struct trait hazard(unsigned subject, enum relation relation, unsigned other,
                                  unsigned distance, enum qualifier qualifier)
{
    return (struct trait){subject, DETAIL_HAZARD, relation, other, qualifier << 8 | distance};
}

/* NO_INSTRUCTION for NULL. */
unsigned subject_of_form(const struct form *form);

/* The relation in which a source field stands to its producer. */
enum relation role_of(const struct form *form, enum field_name field);

void add_operand_hazards(trait_list *found, unsigned subject, enum relation role, unsigned selector,
                         unsigned producer, unsigned distance);

/* TO_GPR, TO_QUEUE or none. The form may be NULL. */
enum qualifier destination_of(const struct form *form, uint64_t word);

/* Of a word that lies so many slots behind one that goes elsewhere. */
void add_skipped_hazards(trait_list *found, struct instruction word, enum relation skipped,
                         unsigned transfer, unsigned slot);

/* The hazard itself, and what it implies of the same subject. Returns their number. */
size_t wider_hazards(struct trait fact, struct trait wider[MOST_WIDER_HAZARDS]);

/* As detail_text and trait_handicap. */
char *hazard_text(struct trait trait);
double hazard_handicap(struct trait trait);

/* A group at either end, a distance and a qualifier count once, and a mnemonic twice. */
unsigned hazard_detail_count(struct trait trait);

#endif
