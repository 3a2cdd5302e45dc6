/* A whole run of the fuzzer: the search for differences, and the findings made of them. */
#ifndef RUNNER_FUZZ_CAMPAIGN_H
#define RUNNER_FUZZ_CAMPAIGN_H

#include "runner/coverage/coverage.h"
#include "runner/fuzz/examiner.h"
#include "runner/fuzz/oracle.h"
#include "runner/fuzz/suspects.h"

/* A program on which the target failed or broke. */
struct difference {
    uint64_t number;
    enum status status;
    unsigned step_count; /* up to the one that decided, if that is known */
    struct suspects suspects;
};

struct campaign {
    uint64_t seed, count, most_findings;
    bool has_scalar, has_tile;
    const char *folder, *rerun_prefix;
    struct oracle *oracle;
    struct examiner examiner;

    /* What the search found. */
    uint64_t programs, legal_programs, statuses[STATUS_COUNT];
    uint64_t declined;         /* this kind of target can never run them, so they have no status */
    char *first_decline;       /* why */
    char *fault, *last_words;  /* of a target that ended in failure; NULL if none did */
    bool ran_all;              /* the search did not end early */
    char *obstacle;            /* why the first program without a verdict has none */
    struct coverage *coverage; /* of the programs that passed */
    LIST(struct difference) differences;
};

/* search.c */

/* Leaves that program of the seed in the oracle. False if it has none in the profile's scope. */
bool generate_program(struct campaign *campaign, uint64_t number);

/* False, after a complaint, if the target was refused. */
bool search(struct campaign *campaign);

/* findings.c */

/* Shrinks one difference for each likely cause, writes its vector and prints it. False, after a
 * complaint, if a file could not be written. */
bool report_findings(struct campaign *campaign);

#endif
