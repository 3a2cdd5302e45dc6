/* The code around the cases of an image: preambles, the handler, epilogues and the finish. */
#ifndef PROGRAM_HARNESS_H
#define PROGRAM_HARNESS_H

#include "program/code.h"
#include "program/leg.h"

enum { ROOM_FOR_LEGS = HARNESS_BYTES - RESULT_OFFSET - 64 };

enum { SYSREG_CORE_STATE = 0x20, SYSREG_EVBASE = 0xf01, SYSREG_TRAPNO, SYSREG_TRAPARG0 };
enum { TRAP_RING_COUNT = 2, QUEUE_ENTRIES = 4, QUEUE_FILLER = 0xbad };

static inline unsigned ring_register(unsigned ring, unsigned address)
{
    return ring << 12 | address;
}

/* Legs that run one after another from one reset. */
struct image {
    struct leg *const *legs;
    size_t leg_count;
    uint64_t seal; /* the first leg's; each later one's is one more */

    struct program program;
    uint64_t *departures; /* for each leg, the address of the jump into its case */
};

uint64_t arrival_address(const struct board *board, enum arrival arrival);

/* The most that the leg adds to the harness. */
size_t leg_bytes(const struct leg *leg);

/* Fills in the second part. */
void build_image(struct image *image, const struct board *board);
void image_free(struct image *image);

/* A program with the board's addresses, and a result region that no seal fits. */
void begin_program(struct program *program, const struct board *board, size_t slots);

/* Adds the data page and the cells. */
void load_cells(struct program *program, const struct board *board, const footprint *cells);

/* Puts a jump at the entry point, among the cells. Uses A0. */
void place_entry(footprint *cells, const struct board *board, uint64_t to);

#endif
