/* The life of a block: start, header, body, commit. */
#ifndef MODEL_BLOCK_BLOCK_H
#define MODEL_BLOCK_BLOCK_H

#include "model/decoded.h"

/* Ends the active block: runs its tile operation, and moves TPC to its target, or else to the
 * continuation. After any fault but the post-commit trap, the block is still active. */
bool commit_block(struct machine *m, uint64_t continuation);

/* Only STD and FP blocks have a target that code can read or set. */
static inline bool block_has_target(const struct block *block)
{
    return block->active && block->kind <= BLOCK_FLOATING;
}

static inline bool block_awaits_condition(const struct block *block)
{
    return block->active && block->transfer == TRANSFER_CONDITIONAL && !block->condition_set;
}

#endif
