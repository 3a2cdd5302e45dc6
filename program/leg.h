/* A program cannot stop between two instructions to be looked at. So a case becomes legs: each runs
 * it from its start to one place where something is checked, and records what it finds there. */
#ifndef PROGRAM_LEG_H
#define PROGRAM_LEG_H

#include "program/board.h"
#include "program/footprint.h"
#include "runner/image/simulator.h"
#include "suite/plan.h"

/* The ways from a case back to the harness. Each but the handler is a jump placed in its path. */
enum arrival {
    ARRIVAL_END,    /* where the last step leads; for a trap, the case's own handler */
    ARRIVAL_NEXT,   /* the address after the last step, which it should not have reached */
    ARRIVAL_TARGET, /* likewise, the target of the block that was open */
    ARRIVAL_HANDLER,
    ARRIVAL_COUNT
};

/* A leg's part of the result region, in words of 64 bits. The seals are stored last. */
enum slot {
    SLOT_SEAL,
    SLOT_ARRIVAL,
    SLOT_TRAP_SEAL, /* covers the next five, which only a SYS block can read */
    SLOT_CORE_STATE,
    SLOT_TRAP_NUMBER, /* of ring 0, then of ring 1 */
    SLOT_TRAP_ARGUMENT = SLOT_TRAP_NUMBER + 2,
    FIXED_SLOTS = SLOT_TRAP_ARGUMENT + 2 /* the watched GPRs and memory follow */
};

enum { TRAP_NUMBER_MASK = 0x3f, RING_MASK = 0xf };

/* A request that the leg answers. */
struct readback {
    size_t request;
    uint64_t on_model;
    bool distorted; /* the small preamble's narrow registers change it */
};

/* The self-check holds if (slot & mask) - low <= span, unsigned. */
struct condition {
    uint32_t slot;
    bool or_next; /* it is enough that the next one holds */
    uint64_t mask, low, span;
};

struct leg {
    struct exchange *exchange;
    size_t first_step, step_count; /* it answers for the steps from the first on */
    size_t last_request;           /* its last step, or the reset */

    uint64_t gpr[GPR_COUNT], start;
    footprint memory;
    uint64_t last_tpc;
    uint64_t landing[ARRIVAL_COUNT]; /* TPC, for each arrival */
    enum arrival arrival;            /* the right one */
    bool traps;
    unsigned ring; /* at its end */

    bool has_handler; /* not if the case would notice it */
    bool after_acrc;  /* only a block's start or stop can follow */
    bool in_tile_block;
    bool may_derail;  /* a conforming core need not get from here to a SYS block */
    bool stops_short; /* nor is it made to try */
    bool needs_reset, ends_image;
    bool needs_empty_queues, fills_queues;

    LIST(struct readback) readings;
    uint32_t gpr_slot[GPR_COUNT]; /* 0 if it is not watched */
    uint32_t slot_count;
    LIST(struct condition) conditions;
};

typedef LIST(struct leg) leg_list;

/* Appends the legs of a planned exchange. If the case cannot be an image, appends none and returns
 * the reason. The model lays out the path; it supplies no expectation. */
const char *plan_legs(struct exchange *exchange, const struct board *board, struct simulator *model,
                      leg_list *legs);

/* Frees the legs from that one on. */
void drop_legs(leg_list *legs, size_t first);

static inline const struct request *request_of(const struct leg *leg, const struct readback *reading)
{
    return &leg->exchange->requests.items[reading->request];
}

static inline const struct action *action_of(const struct leg *leg, size_t request)
{
    return &leg->exchange->test->actions[leg->exchange->requests.items[request].action];
}

#endif
