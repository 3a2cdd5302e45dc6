/* Runs assembled code on the model, and refuses whatever a correct core might do otherwise. */
#ifndef PROGRAM_RANDOM_MODEL_RUN_H
#define PROGRAM_RANDOM_MODEL_RUN_H

#include "model/pto.h"
#include "program/board.h"
#include "suite/assembler/source.h"

/* What is known of the core. */
struct core_scope {
    const struct profile *profile;
    struct board board;
    struct readings declared, whole; /* the second is the model's */
};

struct model_run {
    const struct core_scope *scope;
    const struct assembly *assembly;
    uint64_t end, most_steps;
    void (*observe)(void *context, const struct pto_record *step, uint32_t line); /* may be NULL */
    void *context;

    uint64_t steps, tiles;
    uint64_t errata;  /* on which a step depended */
    uint64_t effects; /* a hash of all that the steps showed */
};

/* False if the code does not lie in the RAM that cases may use. */
bool load_assembly(struct pto_machine *model, const struct assembly *assembly,
                   const struct board *board);

/* Steps from TPC to the end. False if a step is no instruction of the assembly, is out of the
 * profile's scope or RAM, shows an open value, or was rewritten with no FENCE.I since. */
bool run_on_model(struct model_run *run, struct pto_machine *model);

/* Those of the errata for which another allowed reading changes a finished run. `before` is the
 * machine as the run found it, with or without the assembly. */
uint64_t deciding_errata(const struct model_run *run, const struct pto_machine *before,
                         uint64_t errata);

struct pto_machine *copy_model(const struct pto_machine *model);

#endif
