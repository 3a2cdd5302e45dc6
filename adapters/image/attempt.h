/* One image, run once by the user's command. */
#ifndef ADAPTERS_IMAGE_ATTEMPT_H
#define ADAPTERS_IMAGE_ATTEMPT_H

#include "adapters/image/evidence.h"
#include "adapters/image/launcher.h"
#include "program/harness/harness.h"

struct attempt {
    struct image image;
    struct evidence *evidence; /* by leg. Unless `problem` is NULL, it may not give a pass */
    char *problem;             /* what went wrong with the whole; NULL if nothing did */
    char *log;                 /* the command's last words, or how its trace differs */
    bool timed_out;
    bool trace_differs; /* that is the problem */
    bool check_failed;  /* the finisher got 0x3333, and the image has several legs */
};

/* A number that no old result holds. */
uint64_t fresh_seal(void);

/* The attempt refers to the array of legs. */
struct attempt attempt_image(struct launcher *launcher, struct leg *const *legs, size_t count);

/* Whether the leg did something that neither its case nor any reading of the model explains. */
bool leg_went_wrong(const struct attempt *attempt, size_t index);

/* Whether that is so of any leg, or something went wrong with the whole. */
bool went_wrong(const struct attempt *attempt);

void attempt_free(struct attempt *attempt);

#endif
