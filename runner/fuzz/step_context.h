/* One step of the model, and what came before it, as far as the exclusions need to know. */
#ifndef RUNNER_FUZZ_STEP_CONTEXT_H
#define RUNNER_FUZZ_STEP_CONTEXT_H

#include "isa/fault.h"
#include "isa/tile_operation.h"
#include "model/compare/shown_state.h"
#include "runner/fuzz/program.h"

struct step_context {
    struct pto_machine *model; /* its RAM is far from 0, so no constant passes for a pointer */
    uint64_t ram, target_ram;
    bool of_tiles;

    /* What earlier steps left. */
    const struct tile_operation *operation; /* of the open block; NULL unless it is a tile block */
    uint64_t pointer;                       /* the first source of its B.IOR */
    struct instruction previous;
    bool stepped[(CODE_END - CODE_START) / 2];
    bool has_made_queue;

    /* The latest step. */
    const struct pto_record *step;
    const struct form *form; /* NULL for a word of no form */
};

/* Call it after a step, if the program goes on. */
void context_after(struct step_context *now);

static inline uint64_t model_state(const struct step_context *now, enum state state, uint64_t index)
{
    return state_of(now->model, state, index);
}

#endif
