/* A leg's program run on the model, under every set of readings that the core may take. */
#ifndef PROGRAM_DRY_RUN_H
#define PROGRAM_DRY_RUN_H

#include "program/harness/harness.h"
#include "program/path.h"

/* The worse a flaw, the higher its bit. */
enum dry_run_flaw {
    FLAW_STAYS_IN_BLOCK = 1 << 0,
    FLAW_TRAP_UNSEEN = 1 << 1,
    FLAW_NEVER_ENDS = 1 << 2,
    FLAW_STRAYS = 1 << 3,    /* it stores or branches outside the RAM that is the cases' */
    FLAW_MISLEADS = 1 << 4,  /* it shows another end, or another trap, than the case has there */
    FLAW_UNFAITHFUL = 1 << 5 /* under the path's own readings, it does not do what the case does */
};

struct dry_runs {
    unsigned flaws;
    uint64_t instructions; /* of the longest */
    struct sharing sharing;
    struct restorations restorations;
    slots_list slots; /* of each run that came to its end; the first took the path's readings */
    slots_list right_slots; /* those of them with allowed readings that fit the outcome */
    uint64_t *likely_slots; /* under the board's likely readings; NULL if that run gave none */
};

void run_dry(struct dry_runs *runs, struct leg *leg, const struct path *path,
             struct observations observations, const struct board *board,
             struct pto_machine *model);

void dry_runs_free(struct dry_runs *runs);

/* Whether the model, in this image, gives that leg slots which it would give it alone. */
bool model_agrees(const struct image *image, size_t index, const struct board *board);

#endif
