/* Where things lie in the memory of the machine that runs images, and how images are made. */
#ifndef PROGRAM_BOARD_H
#define PROGRAM_BOARD_H

#include "suite/profile.h"

enum {
    RAM_BYTES = 1 << 20,
    DATA_PAGE_BYTES = 0x1000, /* at the base of RAM; every image loads all of it */
    SPARE_START = 0x1100,     /* for a case that leaves TPC open */
    ENTRY_BYTES = 64,
    HARNESS_BYTES = 0x30000, /* all the code and data that are not the cases' own */
    RESULT_OFFSET = 0x200    /* into the harness */
};

struct image_style {
    bool self_check;
    bool small_preamble;
    uint64_t most_legs;
};

struct board {
    uint64_t ram_base, entry, finisher, harness;
    bool has_entry; /* if not, the machine starts where an ELF says */
    struct image_style style;
};

/* Complains if the profile leaves no room for images. */
bool lay_out_board(struct board *board, const struct profile *profile, struct image_style style);

bool in_ram(const struct board *board, uint64_t address);

/* Whether a case may use these bytes. */
bool is_free_for_cases(const struct board *board, uint64_t address, uint64_t size);

static inline uint64_t result_address(const struct board *board)
{
    return board->harness + RESULT_OFFSET;
}

#endif
