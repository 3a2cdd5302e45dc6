/* An adapter with a fetch, so that it runs programs. */
#ifndef RUNNER_IMAGE_SIMULATOR_H
#define RUNNER_IMAGE_SIMULATOR_H

#include <stdio.h>

#include "adapters/pto_adapter.h"
#include "isa/form.h"
#include "isa/state.h"
#include "runner/image/program.h"

struct simulator {
    const struct pto_adapter *adapter;
    void *instance;
};

/* One step. */
struct commit {
    uint64_t tpc, next_tpc;
    struct instruction instruction;
    struct pto_reply reply; /* its text lasts until the next call */
};

void simulator_open(struct simulator *simulator, const struct pto_adapter *adapter);
void simulator_close(struct simulator *simulator);

/* Resets, fills memory and sets TPC. False if the adapter has no room. */
bool simulator_load(struct simulator *simulator, const struct program *program);

/* 0 if the adapter does not say. */
uint64_t simulator_get(const struct simulator *simulator, enum state state, uint64_t index);
bool simulator_set(struct simulator *simulator, enum state state, uint64_t index, uint64_t value);

/* Whether the open block would go to its target, were it committed now. */
bool block_would_branch(const struct simulator *simulator);

struct instruction simulator_fetch(const struct simulator *simulator, uint64_t address);

/* Executes what is at TPC. */
void simulator_step(struct simulator *simulator, struct commit *commit);

/* Whether the last step stored a pass or a failure to the finisher. */
bool simulator_finished(const struct simulator *simulator, uint64_t finisher, uint32_t *finish);

enum ending {
    ENDING_FINISHED,
    ENDING_OUT_OF_STEPS,
    ENDING_STUCK,  /* a trap handler traps at its first instruction, for ever */
    ENDING_REFUSED /* the last commit's reply says why */
};

struct simulation {
    uint64_t finisher, step_limit;
    FILE *trace; /* may be NULL */

    enum ending ending;
    uint64_t steps;
    uint32_t finish; /* what was stored to the finisher */
    struct commit last;
};

/* Steps a loaded program to its end, and fills in the second part. */
void simulator_run(struct simulator *simulator, struct simulation *simulation);

void simulator_read(const struct simulator *simulator, uint64_t address, size_t size,
                    uint8_t *bytes);

#endif
