/* The sequences of instructions that pipelines get wrong, as bins that a run reaches or does not.
 * docs/coverage.md describes each group. */
#ifndef RUNNER_COVERAGE_HAZARDS_H
#define RUNNER_COVERAGE_HAZARDS_H

#include <stddef.h>

#include "isa/state.h"
#include "isa/tile_operation.h"
#include "model/pto.h"

enum hazard_group {
    HAZARD_RESULT,
    HAZARD_OPERAND,
    HAZARD_BLOCK_STATE,
    HAZARD_WRITERS,
    HAZARD_ACCESS_PAIR,
    HAZARD_FORWARDING,
    HAZARD_MEMORY,
    HAZARD_BLOCK_PAIR,
    HAZARD_TRAP,
    HAZARD_FETCH,
    HAZARD_ENDURANCE,
    HAZARD_SCALE,
    HAZARD_TILE_CHAIN,
    HAZARD_GROUP_COUNT
};

enum { HAZARD_AXES = 3, MOST_HAZARD_BINS = 512, HAZARD_NAME_SIZE = 96, HAZARD_WINDOW = 4 };

/* A bin is one value on each axis. */
struct hazard_group_info {
    const char *key, *title;
    const char *const *axes[HAZARD_AXES]; /* each ends in NULL; an unused one is NULL */
};

extern const struct hazard_group_info hazard_groups[HAZARD_GROUP_COUNT];

struct hazards {
    size_t counts[HAZARD_GROUP_COUNT][MOST_HAZARD_BINS];
};

/* As in "load/alu/1". False past the group's last bin; the name is empty for one that no program
 * can reach. */
bool hazard_name(enum hazard_group group, unsigned bin, char name[HAZARD_NAME_SIZE]);

/* ---- hazard_bins.c has the names of these, in order ---- */

enum unit {
    UNIT_ALU,
    UNIT_MULDIV,
    UNIT_LOAD,
    UNIT_ATOMIC,
    UNIT_FLOAT,
    UNIT_BRANCH,
    UNIT_SYSTEM,
    UNIT_COMMAND,
    UNIT_STORE, /* it may write a base register */
    UNIT_COUNT
};

enum { THROUGH_GPR, THROUGH_T, THROUGH_U };
enum { STATE_OF_CONDITION, STATE_OF_TARGET, STATE_OF_RETURN };
enum { WRITERS_TWO, WRITERS_OVER_SLOW, WRITERS_ZERO, WRITERS_ACROSS_BRANCH };
enum { STORE_THEN_LOAD, STORE_THEN_STORE, LOAD_THEN_STORE };
enum { OVERLAP_SAME, OVERLAP_INSIDE, OVERLAP_AROUND, OVERLAP_WORD, OVERLAP_LINE, OVERLAP_ALIAS };
enum { MEMORY_SC_STORES, MEMORY_SC_FAILS, MEMORY_SC_AFTER_STORE, MEMORY_WRITTEN_CODE };
enum { ENDED_BY_STOP, ENDED_BY_START, ENDED_BY_FRAME, ENDED_BY_JUMP };
enum { GOES_ON, GOES_FORWARD, GOES_BACK };
enum { NEXT_START, NEXT_TILE_START, NEXT_FRAME, NEXT_OTHER };
enum { ACROSS_WORD, ACROSS_LINE, ACROSS_PAGE };
enum {
    MANY_IN_A_BLOCK,
    MANY_STEPS,
    MANY_BLOCKS,
    MANY_PUSHES,
    MANY_TRAPS,
    MANY_TILES,
    MANY_IN_A_HAND
};
enum { SPAN_OF_DATA, SPAN_OF_CODE };

enum unit unit_of(const struct form *form);

void count_hazard(struct hazards *hazards, enum hazard_group group, unsigned first, unsigned second,
                  unsigned third);

/* ---- hazards.c ---- */

enum { WRITTEN_WORDS = 4096, HANDS = 4, QUEUE_ENTRIES = 4 };

/* Steps count from 1, so 0 is never. */
struct producer {
    uint64_t step, before; /* `before` wrote the same register */
    enum unit unit, unit_before;
};

/* What a run has done so far. A zeroed one is at its start. */
struct run_history {
    uint64_t step, last_branch;
    struct producer gprs[GPR_COUNT], queues[2][QUEUE_ENTRIES];
    uint64_t block_state[STATE_OF_TARGET + 1];
    struct recent_access {
        uint64_t step;
        struct pto_access access;
    } accesses[HAZARD_WINDOW]; /* of step N at N modulo the size */
    uint64_t reserved, last_store, written[WRITTEN_WORDS];

    const struct form *previous;
    int ending, direction; /* of the block or jump that the previous step ended, plus 1; or 0 */
    uint64_t in_block, many[MANY_IN_A_HAND], hand_writes[HANDS];
    uint64_t lowest[2], highest[2];
    bool has_span[2];

    const struct tile_operation *operation, *last_operation;
    unsigned hands_read, hands_written, last_hands_written;
    uint64_t last_tile_end, tile_start;
};

/* `next_tpc` is where the run really went. */
void count_hazards(struct hazards *hazards, struct run_history *run, const struct pto_record *step);

/* Counts what a whole run reached. */
void end_hazards(struct hazards *hazards, const struct run_history *run);

#endif
