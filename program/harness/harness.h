/* The code around the cases of an image: preambles, the handler, epilogues and the finish. */
#ifndef PROGRAM_HARNESS_HARNESS_H
#define PROGRAM_HARNESS_HARNESS_H

#include "program/leg.h"
#include "program/program.h"

/* Legs that run one after another from one reset. */
struct image {
    struct leg *const *legs;
    size_t leg_count;
    uint64_t seal;       /* the first leg's; each later one's is one more */
    bool expects_likely; /* the self-check wants each leg to fail that is likely to */

    struct program program;
    uint64_t *departures; /* for each leg, the address of the jump into its case */
};

/* The bytes of the harness that legs may take. */
size_t room_for_legs(const struct board *board);

/* The most that the leg adds to the harness. */
size_t leg_bytes(const struct leg *leg, const struct board *board);

/* Fills in the second part. */
void build_image(struct image *image, const struct board *board);
void image_free(struct image *image);

/* The most instructions that a correct core runs in it. */
uint64_t image_instructions(const struct image *image, const struct board *board);

#endif
