/* The machine that runs images: where things lie in its memory, and what it is known to do. */
#ifndef PROGRAM_BOARD_H
#define PROGRAM_BOARD_H

#include "suite/profile.h"

enum {
    DATA_PAGE_BYTES = 0x1000, /* at the base of RAM; every image loads all of it */
    SPARE_START = 0x1100,     /* for a case that leaves TPC open */
    ENTRY_BYTES = 64,
    HARNESS_BYTES = 0x30000, /* all the code and data that are not the cases' own */
    RESULT_OFFSET = 0x200    /* into the harness */
};

struct image_style {
    bool self_check;
    bool small_preamble;
    bool has_trace; /* every run gives a commit trace */
    uint64_t most_legs;
};

struct board {
    uint64_t ram_base, ram_size, entry, finisher, harness;
    bool has_entry; /* if not, the machine starts where an ELF says */
    struct platform platform;
    struct image_style style;

    /* The profile gives these, and a target's self-test then corrects them. */
    struct readings known;  /* the core takes these; of the other errata, any allowed reading */
    struct readings likely; /* a whole set, by which the model lays out a case's path */
    bool pc_relative;       /* memory is reached by HL.LD.PCR and HL.SD.PCR, not LDI and SDI */
    unsigned spacing;       /* 0, or the harness's instructions lie at multiples of so many bytes */
    bool can_retarget;      /* the core has SETC.TGT */
    bool can_renew;         /* and an ACRE of ring 1 that empties the queues again */
    bool has_tiles;         /* and B.IOT */
    enum data_type
        filler_type; /* TYPE_NONE unless cases may find tiles in the hands that they use */
};

/* Complains if the profile leaves no room for images. */
bool lay_out_board(struct board *board, const struct profile *profile, struct readings likely,
                   struct image_style style);

/* Notes that the core takes these readings, whatever was thought before. */
void learn_readings(struct board *board, struct readings readings);

/* Notes that the core may take any side of the erratum. */
void forget_reading(struct board *board, enum erratum erratum);

bool in_ram(const struct board *board, uint64_t address);

/* Whether a case may use these bytes. */
bool is_free_for_cases(const struct board *board, uint64_t address, uint64_t size);

static inline bool in_harness(const struct board *board, uint64_t address)
{
    return address - board->harness < HARNESS_BYTES;
}

static inline bool is_known_to_take(const struct board *board, enum reading reading)
{
    return readings_have(board->known, reading);
}

static inline uint64_t result_address(const struct board *board)
{
    return board->harness + RESULT_OFFSET;
}

/* By at most this factor, spacing makes code longer. */
static inline size_t stretch(const struct board *board)
{
    return 1 + board->spacing / (board->pc_relative ? 2 : 4);
}

/* Whether LUI and ADDI can make every address of RAM. */
static inline bool has_low_ram(const struct board *board)
{
    return board->ram_base <= INT32_MAX && board->ram_size <= INT32_MAX - board->ram_base;
}

#endif
