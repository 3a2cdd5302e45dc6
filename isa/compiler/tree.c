#include "isa/compiler/compiler.h"
#include "isa/decoder_tree.h"

#include <assert.h>
#include <inttypes.h>
#include <stdio.h>

enum {
    MAX_RUN = 8 /* of bits that one node branches on */,
    MAX_ENCODINGS = 2048,
    MAX_NODES = 8192
};

struct tree {
    struct encoding encodings[MAX_ENCODINGS];
    struct decoder_node nodes[MAX_NODES];
    unsigned encoding_count, node_count;
};

/* A stable sort of a run of encodings, by their branches at a node and then narrowest first. */
static void sort(struct encoding *list, unsigned count, const struct decoder_node *node)
{
    for (unsigned sorted = 1; sorted < count; sorted++) {
        struct encoding next = list[sorted];
        unsigned at = sorted;
        for (; at; at--) {
            int order = (int)branch_of(node, list[at - 1].match) - (int)branch_of(node, next.match);
            if (!order)
                order = __builtin_popcountll(next.mask) - __builtin_popcountll(list[at - 1].mask);
            if (order <= 0)
                break;
            list[at] = list[at - 1];
        }
        list[at] = next;
    }
}

static void grow(struct tree *tree, struct decoder_node *node, unsigned first, unsigned count);

static void grow_children(struct tree *tree, struct decoder_node *node, unsigned first,
                          unsigned count)
{
    node->children = tree->node_count;
    tree->node_count += node->mask + 1;
    assert(tree->node_count <= MAX_NODES);
    sort(tree->encodings + first, count, node);
    for (unsigned start = first, end = first; start < first + count; start = end) {
        unsigned branch = branch_of(node, tree->encodings[start].match);
        while (end < first + count && branch_of(node, tree->encodings[end].match) == branch)
            end++;
        grow(tree, &tree->nodes[node->children + branch], start, end - start);
    }
}

/* Branches on the lowest run of bits that every candidate fixes and that tells some apart. */
static void grow(struct tree *tree, struct decoder_node *node, unsigned first, unsigned count)
{
    uint64_t fixed = UINT64_MAX, differing = 0;
    for (unsigned index = first; index < first + count; index++) {
        fixed &= tree->encodings[index].mask;
        differing |= tree->encodings[index].match ^ tree->encodings[first].match;
    }
    differing &= fixed;
    if (!differing) {
        *node =
            (struct decoder_node){.children = node - tree->nodes, .first = first, .count = count};
        return;
    }
    node->shift = __builtin_ctzll(differing);
    for (unsigned bit = 0; bit < MAX_RUN && fixed >> node->shift >> bit & 1; bit++)
        if (differing >> node->shift >> bit & 1)
            node->mask = (2 << bit) - 1;
    grow_children(tree, node, first, count);
}

/* Lists the encoding once for each major opcode that it matches. */
static void list_encoding(struct tree *tree, const struct diagram *diagram, uint64_t opcode)
{
    uint64_t free_bits = opcode & ~diagram->mask, choice = 0;
    do {
        assert(tree->encoding_count < MAX_ENCODINGS);
        tree->encodings[tree->encoding_count++] =
            (struct encoding){diagram->mask | opcode, diagram->match | choice, diagram->id};
        choice = (choice - free_bits) & free_bits;
    } while (choice);
}

/* A root branches on the major opcode, which in a 48-bit word follows a 16-bit prefix. */
static void grow_root(struct tree *tree, unsigned length, const struct diagram *diagrams,
                      unsigned count)
{
    struct decoder_node *root = &tree->nodes[length];
    *root = (struct decoder_node){.shift = length == 6 ? 16 : 0, .mask = MAJOR_OPCODE_MASK};
    unsigned first = tree->encoding_count;
    for (unsigned i = 0; i < count; i++)
        if (diagrams[i].length == length)
            list_encoding(tree, &diagrams[i], (uint64_t)root->mask << root->shift);
    grow_children(tree, root, first, tree->encoding_count - first);
}

void print_decoder_tree(const struct diagram *diagrams, unsigned count)
{
    static struct tree tree;
    tree.encodings[tree.encoding_count++].match = 1;
    tree.node_count = LONGEST_INSTRUCTION + 1;
    for (unsigned length = 2; length <= LONGEST_INSTRUCTION; length += 2)
        grow_root(&tree, length, diagrams, count);
    puts("const struct encoding decoder_encodings[] = {");
    for (const struct encoding *e = tree.encodings; e < tree.encodings + tree.encoding_count; e++)
        printf("{0x%" PRIx64 ", 0x%" PRIx64 ", %u},\n", e->mask, e->match, e->id);
    puts("};\nconst struct decoder_node decoder_nodes[] = {");
    for (const struct decoder_node *n = tree.nodes; n < tree.nodes + tree.node_count; n++)
        printf("{%u, %u, %u, %u, %u},\n", n->children, n->shift, n->mask, n->first, n->count);
    puts("};");
}
