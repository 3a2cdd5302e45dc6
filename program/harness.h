/* The code around the cases of an image: preambles, the handler, epilogues and the finish. */
#ifndef PROGRAM_HARNESS_H
#define PROGRAM_HARNESS_H

#include "program/code.h"
#include "program/leg.h"

enum { ROOM_FOR_LEGS = HARNESS_BYTES - RESULT_OFFSET - 1024 };

/* Legs that run one after another from one reset. */
struct image {
    struct leg *const *legs;
    size_t leg_count;
    uint64_t seal;       /* the first leg's; each later one's is one more */
    bool expects_likely; /* the self-check wants each leg to fail that is likely to */

    struct program program;
    uint64_t *departures; /* for each leg, the address of the jump into its case */
};

/* Where the harness is entered by that arrival of the leg. */
uint64_t arrival_address(const struct board *board, const struct leg_end *end,
                         enum arrival arrival);

/* What must be the first instruction after the case; of length 0 if any may be. */
struct instruction first_instruction(enum block_exit exit);

/* The most that the leg adds to the harness. */
size_t leg_bytes(const struct leg *leg, const struct board *board);

/* Fills in the second part. */
void build_image(struct image *image, const struct board *board);
void image_free(struct image *image);

/* The most instructions that a correct core runs in it. */
uint64_t image_instructions(const struct image *image);

/* Empty code for the board. */
struct code code_at(const struct board *board, uint64_t origin, uint64_t pool_end);

/* A program with the board's addresses, and a result region that no seal fits. */
void begin_program(struct program *program, const struct board *board, size_t slots);

/* Adds the data page and the cells. */
void load_cells(struct program *program, const struct board *board, const footprint *cells);

/* Puts a block's start and a jump at the entry point, among the cells. Uses A0. */
void place_entry(footprint *cells, const struct board *board, uint64_t to);

#endif
