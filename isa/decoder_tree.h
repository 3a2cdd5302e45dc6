/* The decoder's tree over runs of opcode bits. isa/compiler grows it when the project is built. */
#ifndef ISA_DECODER_TREE_H
#define ISA_DECODER_TREE_H

#include "isa/form.h"

enum { MAJOR_OPCODE_MASK = 0x7f, LONGEST_INSTRUCTION = 8 };

struct encoding {
    uint64_t mask, match;
    enum form_id id;
};

/* A word goes on to the node children + (word >> shift & mask). A leaf has no mask and is its own
 * child, so that a walk may take more steps than it needs. Node 0 is the empty leaf, and the roots
 * are at the lengths. */
struct decoder_node {
    uint16_t children;
    uint8_t shift, mask;
    uint16_t first, count; /* a leaf's candidate encodings, the narrowest first */
};

extern const struct encoding decoder_encodings[]; /* 0 matches no word */
extern const struct decoder_node decoder_nodes[];

static inline unsigned branch_of(const struct decoder_node *node, uint64_t word)
{
    return word >> node->shift & node->mask;
}

#endif
