/* What every program for a board has: its result region, its data page and its entry point. */
#ifndef PROGRAM_LOADING_H
#define PROGRAM_LOADING_H

#include "program/board.h"
#include "program/code.h"

/* Empty code for the board. */
struct code code_at(const struct board *board, uint64_t origin, uint64_t pool_end);

/* A program with the board's addresses, and a result region that no seal fits. */
void begin_program(struct program *program, const struct board *board, size_t slots);

/* Adds the data page and the cells. */
void load_cells(struct program *program, const struct board *board, const footprint *cells);

/* Puts a block's start and a jump at the entry point, among the cells. Uses A0. */
void place_entry(footprint *cells, const struct board *board, uint64_t to);

#endif
