/* The decoder: a tree over runs of opcode bits, grown from the form table on first use. */
#include "isa/form.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stddef.h>

enum {
    OPCODE_MASK = 0x7f,
    ROOT_SIZE = OPCODE_MASK + 1,
    MAX_RUN = 8, /* of bits that one node branches on */
    MAX_LENGTH = 8,
    MAX_ENCODINGS = 768,
    MAX_NODES = 2048
};

struct encoding {
    uint64_t mask, match;
    const struct form *form;
};

/* A word goes on to nodes[children + (word >> shift & mask)]. A leaf has no mask and is its own
 * child, so that a walk may take more steps than it needs. Node 0 is the empty leaf. */
struct node {
    uint16_t children;
    uint8_t shift, mask;
    uint16_t first, count; /* a leaf's candidates in encodings, the narrowest first */
};

/* A root branches on the major opcode, which in a 48-bit word follows a 16-bit prefix. */
static const struct node roots[MAX_LENGTH + 1] = {
    [2] = {.children = 1, .shift = 0, .mask = OPCODE_MASK},
    [4] = {.children = 1 + ROOT_SIZE, .shift = 0, .mask = OPCODE_MASK},
    [6] = {.children = 1 + 2 * ROOT_SIZE, .shift = 16, .mask = OPCODE_MASK},
    [8] = {.children = 1 + 3 * ROOT_SIZE, .shift = 0, .mask = OPCODE_MASK},
};

static struct encoding encodings[MAX_ENCODINGS]; /* 0 has no form */
static struct node nodes[MAX_NODES];
static unsigned node_count = 1 + 4 * ROOT_SIZE;
static atomic_bool grown;

static void make_leaf(struct node *node, unsigned first, unsigned count)
{
    struct encoding *list = encodings + first;
    for (unsigned sorted = 1; sorted < count; sorted++) {
        struct encoding next = list[sorted];
        unsigned at = sorted;
        for (; at && __builtin_popcountll(list[at - 1].mask) < __builtin_popcountll(next.mask);
             at--)
            list[at] = list[at - 1];
        list[at] = next;
    }
    *node = (struct node){.children = node - nodes, .first = first, .count = count};
}

static unsigned branch_of(const struct node *node, uint64_t word)
{
    return word >> node->shift & node->mask;
}

/* Groups the encodings by branch, in place. Branch N gets those from ends[N - 1] to ends[N]. */
static void group(const struct node *node, struct encoding *list, unsigned count, uint16_t *ends)
{
    uint16_t next[1 << MAX_RUN];
    for (unsigned index = 0; index < count; index++)
        ends[branch_of(node, list[index].match)]++;
    for (unsigned branch = 0, total = 0; branch <= node->mask; branch++) {
        next[branch] = total;
        ends[branch] = total += ends[branch];
    }
    for (unsigned branch = 0; branch <= node->mask; branch++)
        while (next[branch] < ends[branch]) {
            struct encoding moved = list[next[branch]];
            unsigned place = next[branch_of(node, moved.match)]++;
            if (branch_of(node, moved.match) != branch) {
                list[next[branch]] = list[place];
                list[place] = moved;
            }
        }
}

static void grow(struct node *node, unsigned first, unsigned count);

static void grow_children(const struct node *node, unsigned first, unsigned count)
{
    uint16_t ends[1 << MAX_RUN] = {0};
    group(node, encodings + first, count, ends);
    for (unsigned branch = 0, start = 0; branch <= node->mask; start = ends[branch++])
        if (ends[branch] > start)
            grow(&nodes[node->children + branch], first + start, ends[branch] - start);
}

/* Branches on the lowest run of bits that every candidate fixes and that tells some apart. */
static void grow(struct node *node, unsigned first, unsigned count)
{
    uint64_t fixed = UINT64_MAX, differing = 0;
    for (unsigned index = first; index < first + count; index++) {
        fixed &= encodings[index].mask;
        differing |= encodings[index].match ^ encodings[first].match;
    }
    differing &= fixed;
    if (!differing) {
        make_leaf(node, first, count);
        return;
    }
    node->shift = __builtin_ctzll(differing);
    for (unsigned bit = 0; bit < MAX_RUN && fixed >> node->shift >> bit & 1; bit++)
        if (differing >> node->shift >> bit & 1)
            node->mask = (2 << bit) - 1;
    node->children = node_count;
    node_count += node->mask + 1;
    assert(node_count <= MAX_NODES);
    grow_children(node, first, count);
}

/* Lists the encoding once for each major opcode that it matches, and returns the new count. */
static unsigned list_encoding(const struct form *form, uint64_t match, unsigned count)
{
    uint64_t opcode = (uint64_t)OPCODE_MASK << roots[form->length].shift;
    uint64_t free_bits = opcode & ~form->mask, choice = 0;
    do {
        assert(count < MAX_ENCODINGS);
        encodings[count++] = (struct encoding){form->mask | opcode, match | choice, form};
        choice = (choice - free_bits) & free_bits;
    } while (choice);
    return count;
}

static void grow_trees(void)
{
    unsigned count = 1;
    for (unsigned length = 2; length <= MAX_LENGTH; length += 2) {
        unsigned first = count;
        for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
            if (form->length == length)
                count = list_encoding(form, form->match, count);
        for (unsigned index = 0; index < VARIANT_COUNT; index++) {
            const struct form_variant *variant = &form_variants[index];
            if (forms[variant->id].length == length)
                count = list_encoding(&forms[variant->id], variant->match, count);
        }
        grow_children(&roots[length], first, count - first);
    }
    atomic_store_explicit(&grown, true, memory_order_release);
}

static const struct node *child_for(const struct node *node, uint64_t word)
{
    return &nodes[node->children + branch_of(node, word)];
}

__attribute__((noinline)) static const struct form *walk_whole_tree(struct instruction instruction)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, grow_trees);
    const struct node *node = &roots[instruction.length];
    while (node->mask)
        node = child_for(node, instruction.word);
    for (unsigned index = node->first; index < node->first + node->count; index++)
        if ((instruction.word & encodings[index].mask) == encodings[index].match)
            return encodings[index].form;
    return NULL;
}

const struct form *decode(struct instruction instruction)
{
    if (instruction.length > MAX_LENGTH)
        return NULL;
    if (atomic_load_explicit(&grown, memory_order_acquire)) {
        /* Three steps reach nearly every leaf, and leave the processor no branch to mispredict. */
        uint64_t word = instruction.word;
        const struct node *node = child_for(&roots[instruction.length], word);
        const struct encoding *first = &encodings[child_for(child_for(node, word), word)->first];
        if (first->form && (word & first->mask) == first->match)
            return first->form;
    }
    return walk_whole_tree(instruction);
}

unsigned instruction_length(uint32_t first_bytes)
{
    const struct form *call = &forms[FORM_BSTART_CALL];
    if ((first_bytes & call->mask) == call->match)
        return call->length;
    unsigned prefix = (first_bytes & 0xe) == 0xe ? 4 : 0;
    return prefix + (first_bytes & 1 ? 4 : 2);
}
