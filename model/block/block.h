/* The command instructions, and the life of a block: start, header, body, commit. */
#ifndef REFERENCE_BLOCK_BLOCK_H
#define REFERENCE_BLOCK_BLOCK_H

#include "model/decoded.h"

/* Checks what all commands share, and then calls one of those below. */
executor execute_command;

/* lifecycle.c */
executor start_block, start_trace_block, stop_block;

/* header.c */
executor latch_control, latch_data, latch_fixed_point, latch_dimension, latch_hint, bind_scalars,
    bind_tiles, bind_shared;

/* frame.c, copy.c and general_queue.c. These commands pay no attention to blocks. */
executor move_frame, copy_memory, fill_memory, manage_queue, push_queue, pop_queue;

/* Ends the active block: runs its tile operation, and moves TPC to its target, or else to the
 * continuation. After any fault but the post-commit trap, the block is still active. */
bool commit_block(struct machine *m, uint64_t continuation);

/* Only STD and FP blocks have a target that code can read or set. */
static inline bool block_has_target(const struct block *block)
{
    return block->active && block->kind <= BLOCK_FLOATING;
}

#endif
