/* Tests the harness on a core before any case depends on it, and learns what images may rely on. */
#ifndef ADAPTERS_IMAGE_SELF_TEST_H
#define ADAPTERS_IMAGE_SELF_TEST_H

#include "adapters/image/batch.h"

/* The texts are allocated, and NULL if nothing is wrong. */
struct self_test_findings {
    char *broken;   /* why no case can be run */
    char *no_traps; /* why no trapping case can */
    char *failure;  /* why every case fails */
    char *hazard;   /* why the run cannot pass, though its cases may */
    char *log;      /* of the command, when the preamble was found broken */
    double startup; /* seconds that the least of programs took */
};

/* The board is the launcher's, and is corrected to suit the core. */
void run_self_test(struct launcher *launcher, struct board *board, double startup_limit,
                   struct self_test_findings *findings);

void findings_free(struct self_test_findings *findings);

#endif
