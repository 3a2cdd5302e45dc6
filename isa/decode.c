#include "isa/decoder_tree.h"

#include <stddef.h>

static const struct decoder_node *child_for(const struct decoder_node *node, uint64_t word)
{
    return &decoder_nodes[node->children + branch_of(node, word)];
}

static bool matches(const struct encoding *encoding, uint64_t word)
{
    return (word & encoding->mask) == encoding->match;
}

__attribute__((noinline)) static const struct form *walk_to_leaf(const struct decoder_node *node,
                                                                 uint64_t word)
{
    while (node->mask)
        node = child_for(node, word);
    for (unsigned index = node->first; index < node->first + node->count; index++)
        if (matches(&decoder_encodings[index], word))
            return &forms[decoder_encodings[index].id];
    return NULL;
}

const struct form *decode(struct instruction instruction)
{
    if (instruction.length > LONGEST_INSTRUCTION)
        return NULL;
    /* Three steps reach nearly every leaf, and leave the processor no branch to mispredict. */
    uint64_t word = instruction.word;
    const struct decoder_node *node = child_for(&decoder_nodes[instruction.length], word);
    node = child_for(child_for(node, word), word);
    const struct encoding *first = &decoder_encodings[node->first];
    return matches(first, word) ? &forms[first->id] : walk_to_leaf(node, word);
}

unsigned length_by_first_halfword(uint16_t halfword)
{
    unsigned prefix = (halfword & 0xe) == 0xe ? 4 : 0;
    return prefix + (halfword & 1 ? 4 : 2);
}

unsigned instruction_length(uint32_t first_bytes)
{
    const struct form *call = &forms[FORM_BSTART_CALL];
    return (first_bytes & call->mask) == call->match ? call->length
                                                     : length_by_first_halfword(first_bytes);
}
