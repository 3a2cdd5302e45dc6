/* Follows a case's actions with no machine, and keeps what their text alone shows: the values that
 * were set, which step wrote each register, and the open tile block. No verdict uses it. */
#ifndef RUNNER_SELECT_WALK_H
#define RUNNER_SELECT_WALK_H

#include "isa/tile_operation.h"
#include "suite/suite.h"

enum { WALK_REGISTERS = 32, WALK_HEADER_WORDS = 12 };

/* A GPR or a queue entry, by its selector as a source. */
struct walked_register {
    const struct form *writer; /* NULL unless a step wrote it last */
    uint32_t written_at;       /* the number of that step */
    bool is_known;
    uint64_t value;
};

struct walked_block {
    const struct tile_operation *operation; /* NULL if no tile block is open */
    enum data_type type;
    uint64_t columns, rows, physical_columns; /* 0 if not given, or not known */
    bool has_address;
    uint64_t address, stride; /* by B.IOR */
    struct walked_word {
        const struct form *form;
        uint64_t word;
    } header[WALK_HEADER_WORDS]; /* from its start on */
    unsigned header_count;
};

struct case_walk {
    const struct action *action; /* at hand; the rest is as it was before it */
    const struct action *next, *end;
    const struct form *form; /* NULL unless the action steps an instruction */
    uint32_t step;           /* how many came before */
    struct walked_register registers[WALK_REGISTERS];
    struct walked_block block;
};

void begin_walk(struct case_walk *walk, const struct test_case *test);

/* Goes to the next action. False after the last. */
bool walk_on(struct case_walk *walk);

/* Whether the step at hand commits the open tile block, or traps in the attempt. */
static inline bool walk_commits(const struct case_walk *walk)
{
    return walk->block.operation && form_is(walk->form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME);
}

/* The selectors that the word writes, and their number. */
unsigned form_destinations(const struct form *form, uint64_t word, uint8_t selectors[2]);

#endif
