/* State that no preamble can put back, and so decides which legs can share an image. */
#ifndef PROGRAM_SHARING_H
#define PROGRAM_SHARING_H

#include "model/pto.h"
#include "program/board.h"

enum { HAND_COUNT = 4, SHARED_WORDS = 4, MOST_RESTORED_REGISTERS = 6 };

enum lasting_state {
    LASTING_QUEUE_T = 1 << 0,
    LASTING_QUEUE_U = 1 << 1,
    LASTING_RETURN_ADDRESS = 1 << 2,
    LASTING_RENEWABLE =
        7, /* those three: ACRE to a context that was saved at reset restores them */
    LASTING_RING_0_CONTEXT = 1 << 3,
    LASTING_RING_1_CONTEXT = 1 << 4,
    LASTING_GENERAL_QUEUES = 1 << 5,
    LASTING_FIRST_HAND = 1 << 6, /* and the next three */
    LASTING_HANDS = 0xf << 6,
    LASTING_ANYTHING = 1 << 10 /* every leg spoils it */
};

/* Results that blocks name. They need room even if the block then traps, or the trap is another. */
struct tile_room {
    uint32_t tiles[HAND_COUNT];
    uint64_t bytes, shared_bytes; /* of all; of the Shared ones */
};

/* What a tile may be like, as sets of bits. One could stand in for another only if they meet. */
struct tile_looks {
    uint8_t widths;       /* of its elements */
    uint16_t first_bytes; /* a hash of the lowest byte of its first element */
};

/* Of a hand. */
struct hand_use {
    struct tile_looks first, last; /* of the tiles made in it */
    bool may_be_unused;            /* under some reading, none is made */
    bool is_read;                  /* by a block that would go otherwise if the hand were empty */
};

/* Of one leg, under every set of readings that the core may take; or of the legs of an image. */
struct sharing {
    uint16_t needs, spoils; /* enum lasting_state: must be as after reset; is no longer */
    bool ends_image;
    bool renews; /* of an image: it keeps a context of ring 1 for LASTING_RENEWABLE */
    uint32_t tiles[HAND_COUNT];        /* how many are made in each hand */
    uint64_t tile_bytes, shared_bytes; /* of all; of the Shared ones */
    struct tile_room unmade;           /* of a leg: the results that it names and does not make */
    struct hand_use hands[HAND_COUNT];
    uint64_t shared_named[SHARED_WORDS], shared_made[SHARED_WORDS]; /* a bit to a Shared tile */
};

/* System registers that a leg writes, and that its epilogue gives their reset values again. */
struct restorations {
    unsigned count;
    unsigned addresses[MOST_RESTORED_REGISTERS];
    uint64_t values[MOST_RESTORED_REGISTERS];
};

/* Follows one run on the model. A zeroed one with its first three members is ready. */
struct sharing_watch {
    const struct board *board;
    struct pto_machine *model;
    struct restorations *restorations;
    struct sharing sharing;
    uint16_t saved_contexts;             /* those that a trap has filled */
    uint16_t hands_named, hands_missing; /* by the open header; the latter, past their last tile */
    uint64_t shared_named[SHARED_WORDS];
    struct tile_room bound; /* since a block last made tiles or trapped */
};

void watch_before_step(struct sharing_watch *watch, struct instruction instruction);
void watch_after_step(struct sharing_watch *watch, const struct pto_record *record);
void watch_end(struct sharing_watch *watch);

/* For another run of the same leg. */
void merge_sharing(struct sharing *into, const struct sharing *other);

/* Whether the leg, and the legs that run before it, need a filler tile between them in that hand.
 */
bool needs_filler(const struct sharing *earlier, const struct sharing *leg, unsigned hand);

/* Whether a filler takes room that the core will never give back. */
bool fillers_cost_room(const struct board *board);

bool needs_renewal(const struct sharing *earlier, const struct sharing *leg);

bool can_follow(const struct sharing *earlier, const struct sharing *leg,
                const struct board *board);

/* Adds a leg to those that run before it. */
void follow(struct sharing *earlier, const struct sharing *leg);

#endif
