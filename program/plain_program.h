/* A few instructions with no harness, for a core that has not yet shown that it can run one. */
#ifndef PROGRAM_PLAIN_PROGRAM_H
#define PROGRAM_PLAIN_PROGRAM_H

#include "program/board.h"
#include "program/code.h"

/* At most. */
uint64_t plain_program_instructions(const struct board *board);

/* Of two words: one holds 0x5555, and the next 0x3333. */
uint64_t plain_program_data(const struct board *board);

/* Its result region is one word. */
struct code begin_plain_program(struct program *program, const struct board *board);

/* Stores A1 to the finisher, and frees the code. */
void end_plain_program(struct program *program, struct code *code, const struct board *board);

#endif
