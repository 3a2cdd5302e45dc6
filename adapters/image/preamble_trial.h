/* Tests the instructions that images are made of, before any case depends on them. */
#ifndef ADAPTERS_IMAGE_PREAMBLE_TRIAL_H
#define ADAPTERS_IMAGE_PREAMBLE_TRIAL_H

#include "adapters/image/batch.h"

/* The texts are allocated, and NULL if nothing is wrong. */
struct preamble_findings {
    char *broken;     /* why no case can be run */
    char *no_traps;   /* why no trapping case can */
    char *no_sharing; /* why each image can hold one leg only */
    char *log;        /* of the command, when the preamble was found broken */
    double startup;   /* seconds that the least of programs took */
};

void test_preamble(struct image_runner *runner, const struct process_limits *limits,
                   struct preamble_findings *findings);

void findings_free(struct preamble_findings *findings);

#endif
