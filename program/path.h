/* A case stepped on the model, to learn where it goes and what it touches. */
#ifndef PROGRAM_PATH_H
#define PROGRAM_PATH_H

#include "model/pto.h"
#include "program/board.h"

struct path_step {
    const struct action *exec;
    uint64_t tpc;
    uint64_t next_tpc;
    uint64_t block_target, next_block_target; /* before the step, and after it */
    uint64_t handler;       /* of a trap after the step; 0 if the case has set none */
    size_t range_end;       /* the ranges up to here are this step's or earlier ones' */
    uint8_t trap_number;    /* the model's */
    bool sets_handler;      /* it wrote an EVBASE */
    bool went_to_handler;   /* it trapped, and to a handler that the case has set */
    bool in_system_block;   /* before the step */
    bool leaves_tile_block; /* open, after the step */
};

/* Core state that is read after some of the steps. */
struct observation {
    size_t step_count;
    enum state state;
    uint64_t index, on_model;
    const struct action *check; /* NULL around a trapping step, which must leave the value alone */
    bool is_baseline;           /* it is read before such a step */
};

/* Those of one leg. */
struct observations {
    const struct observation *items;
    size_t count;
};

struct range {
    uint64_t address, size;
};

struct path {
    const struct test_case *test;
    struct readings readings; /* a whole set under which the model traps where the case does */
    uint64_t start;
    LIST(struct path_step) steps;
    LIST(struct range) ranges;             /* of memory that was read or written */
    LIST(struct observation) observations; /* in the order of their steps */
};

/* Returns why no program can do what the case asks, or NULL. Free the path either way. */
const char *follow_case(const struct test_case *test, const struct board *board,
                        struct pto_machine *model, struct path *path);

void path_free(struct path *path);

static inline struct instruction instruction_of(const struct path_step *step)
{
    return (struct instruction){step->exec->value, step->exec->index};
}

static inline bool is_trap(const struct path_step *step)
{
    return step->exec->fault != FAULT_NONE;
}

static inline bool is_core_state(enum state state)
{
    return state_table[state].flags & STATE_CORE;
}

#endif
