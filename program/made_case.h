/* Cases of the harness's own, which test it and ask a core what images may rely on. */
#ifndef PROGRAM_MADE_CASE_H
#define PROGRAM_MADE_CASE_H

#include "program/board.h"

/* A zeroed one is empty. */
struct made_case {
    LIST(struct action) actions;
    struct test_case test;
};

/* Steps an ADDI, and expects a register that it leaves alone with the bits of `error` flipped. */
void make_sum(struct made_case *made, const struct board *board, unsigned addend, uint64_t error);

/* Sets and expects every GPR and a few words, with values, addresses and code that differ by
 * number. */
void make_copy(struct made_case *made, const struct board *board, unsigned number);

/* One word that traps outside a block. */
void make_trap(struct made_case *made, enum form_id form, enum fault fault);

/* Finds the queue empty, which is NEWEST_OF_T or NEWEST_OF_U, after it has filled the other. */
void make_empty_read(struct made_case *made, unsigned newest);

/* Passes on a core that takes the reading, which is of HANDLER_BLOCK, or is RELATIVE_TILE_SOURCES,
 * FULL_HAND_FREES_OLDEST or TILE_FILE_HOLDS_ALL. The last three need a filler type. */
void make_probe(struct made_case *made, const struct board *board, enum reading reading);

void made_case_free(struct made_case *made);

#endif
