/* Runs programs on the reference model, and turns what it did into a case. A program runs with RAM
 * in several places at once, which tells the addresses among its results from the constants. */
#ifndef RUNNER_FUZZ_ORACLE_H
#define RUNNER_FUZZ_ORACLE_H

#include "isa/errata.h"
#include "runner/fuzz/step_context.h"
#include "suite/profile.h"

enum { MOST_RAMS = 3 };

/* What an action leaves out. */
struct annotation {
    struct value value;
    bool is_routine; /* a check that something did not change */
};

/* The line of an action is its position, counted from 1. */
struct fuzz_case {
    struct test_case test;
    const struct annotation *annotations; /* one for each action */
};

struct oracle {
    const struct profile *profile;
    struct readings readings; /* the model's */
    uint64_t undeclared;      /* errata on which no program may depend */
    unsigned ram_count;
    uint64_t rams[MOST_RAMS]; /* the first is the context's, and the last the target's */
    struct pto_machine *models[MOST_RAMS], *rival; /* the last takes other readings */

    struct fuzz_program program; /* with the steps taken so far */
    struct step_context context;
    bool trapped;
    uint64_t errata;  /* on which the steps so far depended */
    uint64_t effects; /* a hash of all that they showed */
    LIST(struct action) actions;
    LIST(struct annotation) annotations;
    bool watched[PLACE_COUNT];
};

/* The programs may rely on the readings that are declared. The caller closes it. */
struct oracle *oracle_open(const struct profile *profile, struct readings whole,
                           struct readings declared);
void oracle_close(struct oracle *oracle);

/* Starts again from the program's state, and takes its steps up to the first trap. False if one is
 * excluded or out of scope. The program may be the oracle's own. */
bool oracle_run(struct oracle *oracle, const struct fuzz_program *program);

/* One more step. After false, the oracle must be run or rewound. */
bool oracle_step(struct oracle *oracle, struct instruction instruction);

/* Goes back to where the program had so many steps. */
void oracle_rewind(struct oracle *oracle, unsigned step_count);

/* Ends the program. The case lives in the arena. */
struct fuzz_case *oracle_case(struct oracle *oracle, struct arena *arena);

/* The place that a set or a check of a GPR or of memory names. */
unsigned place_of_action(const struct action *action, uint64_t ram);

#endif
