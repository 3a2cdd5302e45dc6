/* One step of the model, and what came before it, as far as the exclusions need to know. */
#ifndef RUNNER_FUZZ_SITUATION_H
#define RUNNER_FUZZ_SITUATION_H

#include "isa/data_type.h"
#include "isa/fault.h"
#include "isa/tile_operation.h"
#include "runner/fuzz/program.h"
#include "runner/image/simulator.h"

enum { CORE_STATE_ADDRESS = 0x20, ROUNDING_SHIFT = 37 };

/* The header of the open block. */
struct seen_header {
    const struct tile_operation *operation; /* NULL unless it is a tile block */
    enum data_type type;
    bool has_binding, has_result;
    unsigned tile_bindings;
    uint64_t attributes, post_process; /* the words of B.DATR and B.FPATR, or 0 */
    uint64_t pointer, stride;
    unsigned source_count, sources[HAND_COUNT];
    unsigned result; /* the first destination */
    unsigned shared; /* the last one bound */
    bool has_shared, reads_unwritten_shared, has_four_bit_shared;
};

struct situation {
    const struct simulator *model; /* its RAM is far from 0, so no constant passes for a pointer */
    uint64_t ram, target_ram;
    bool of_tiles;

    /* What earlier steps left. */
    struct seen_header header;
    struct instruction previous;
    uint64_t previous_left;
    bool stepped[(CODE_END - CODE_START) / 2];
    unsigned queues_made;
    bool has_reserved, has_open_flags, has_moved_frame;

    /* Before this step. */
    struct instruction instruction;
    const struct form *form; /* NULL for a word of no form */
    uint64_t tpc;            /* as an offset in RAM */
    uint64_t left, right, addend;
    bool block_would_branch, queue_t_was_empty, stack_pointers_agreed, return_addresses_agreed;

    enum fault fault;
};

/* Call these on either side of the model's step; the second only if the program goes on. */
void situation_before(struct situation *now, struct instruction instruction);
void situation_after(struct situation *now);

static inline uint64_t model_state(const struct situation *now, enum state state, uint64_t index)
{
    return simulator_get(now->model, state, index);
}

static inline uint64_t step_field(const struct situation *now, enum field_name name)
{
    return now->form ? form_value(now->form, now->instruction.word, name) : 0;
}

static inline bool step_is(const struct situation *now, enum form_id id)
{
    return now->form == &forms[id];
}

static inline enum data_type source_float_type(const struct situation *now)
{
    return step_field(now, FIELD_SrcType) ? TYPE_FP32 : TYPE_FP64;
}

#endif
