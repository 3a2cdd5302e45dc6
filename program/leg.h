/* A program cannot stop between two instructions to be looked at. So a case becomes legs: each runs
 * it from its start to one place where something is checked, and records what it finds there. */
#ifndef PROGRAM_LEG_H
#define PROGRAM_LEG_H

#include "program/footprint.h"
#include "program/sharing.h"

/* The ways from a case back to the harness. Each but the handler is a jump placed in its path. */
enum arrival {
    ARRIVAL_END, /* where the last step leads; for a trap, the case's own handler */
    ARRIVAL_HANDLER,
    ARRIVAL_NEXT,   /* the address after the last step, which it should not have reached */
    ARRIVAL_TARGET, /* likewise, the target of the block that was open */
    ARRIVAL_EXIT,   /* the target of a block that the last step opened or aimed */
    ARRIVAL_COUNT
};

/* How the harness gets from the block that a leg leaves open to a SYS block of its own. */
enum block_exit {
    EXIT_BY_COMMIT,
    EXIT_BY_TRAP,          /* whose handler starts with no block open */
    EXIT_BY_FIRST_START,   /* before all else: after ACRC, only a start or a stop may follow */
    EXIT_BY_NEW_TARGET,    /* SETC.TGT points the block at the harness */
    EXIT_BY_EMPTY_BINDING, /* which makes a tile block with no other do nothing */
    EXIT_NEVER,            /* the image finishes inside the block */
    EXIT_COUNT
};

/* A leg's part of the result region, in words of 64 bits. Each seal is stored after its values. */
enum slot {
    SLOT_SEAL,
    SLOT_ARRIVAL,
    SLOT_SYSTEM_SEAL,  /* covers the next six, which are stored in a SYS block */
    SLOT_EXIT_ARRIVAL, /* by which leaving the open block came back; ARRIVAL_COUNT if by none */
    SLOT_CORE_STATE,
    SLOT_TRAP_NUMBER, /* of ring 0, then of ring 1 */
    SLOT_TRAP_ARGUMENT = SLOT_TRAP_NUMBER + 2,
    FIXED_SLOTS = SLOT_TRAP_ARGUMENT + 2 /* the watched GPRs and memory follow */
};

typedef LIST(uint64_t *) slots_list; /* the slots of several runs of one leg */

enum { TRAP_NUMBER_MASK = 0x3f, RING_MASK = 0xf };

/* It holds if (slot & mask) - low <= span, unsigned. */
struct condition {
    uint32_t slot;
    bool or_next; /* it is enough that the next one holds */
    uint64_t mask, low, span;
};

/* What the preamble sets up. */
struct leg_start {
    uint64_t gpr[GPR_COUNT];
    uint64_t entry; /* the first step, or a chain of jumps to it */
    footprint memory;
    bool has_handler; /* not if the case would notice it */
};

struct leg_end {
    uint64_t landing[ARRIVAL_COUNT]; /* TPC, for each arrival */
    enum arrival arrival;            /* the right one */
    enum block_exit exit;
    struct restorations restorations;
};

/* Of the last step. */
struct leg_trap {
    enum fault fault;
    uint64_t tpc;
    size_t earlier; /* how many traps come before it */
    bool is_seen; /* the epilogue can read its number and argument on any core that may be there */
    bool needs_trace; /* to show that no step of the header before it trapped instead */
};

struct leg_results {
    uint32_t gpr_slot[GPR_COUNT]; /* 0 if it is not watched */
    uint32_t slot_count;
    LIST(struct condition) conditions; /* the case's checks */
    LIST(uint64_t) mismatches;         /* digests of slots that the model gives, and that fail */
    LIST(const struct action *) distorted; /* checks that the small preamble's registers change */
    bool likely_mismatch;                  /* the model gives one under the likely readings */
    bool may_not_end;                      /* under some allowed reading */
};

struct leg {
    const struct test_case *test;
    size_t step_count;
    size_t skipped_steps;  /* header commands after those, which it answers for and does not run */
    uint64_t instructions; /* that a correct core runs for it, the harness's included, at most */
    struct leg_start start;
    struct leg_end end;
    struct leg_trap trap;
    struct leg_results results;
    struct sharing sharing;
};

typedef LIST(struct leg) leg_list;

/* Appends the legs of a case, or of one outcome. If it cannot be an image, appends none and returns
 * the reason. The model lays out the path; it supplies no expectation. */
const char *plan_legs(const struct test_case *test, const struct board *board,
                      struct pto_machine *model, leg_list *legs);

/* Gives it an image to itself. */
void isolate_leg(struct leg *leg);

void leg_free(struct leg *leg);

/* Frees the legs from that one on. */
void drop_legs(leg_list *legs, size_t first);

static inline size_t steps_answered(const struct leg *leg)
{
    return leg->step_count + leg->skipped_steps;
}

static inline bool ends_in_trap(const struct leg *leg)
{
    return leg->trap.fault != FAULT_NONE;
}

#endif
