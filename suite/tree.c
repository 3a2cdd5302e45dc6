#include "suite/tree.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static bool fits_nesting(struct tree *tree, unsigned height, const struct node *where)
{
    return tree->depth + height <= LIMIT_NESTING ||
           REJECT(tree->error, where, "nested deeper than the limit of %d levels", LIMIT_NESTING);
}

static bool at_streamed_key(const struct tree *tree)
{
    if (tree->depth != 1 || !tree->streamed || tree->open[0].node.kind != NODE_MAPPING ||
        tree->pending.count % 2 == 0)
        return false;
    const struct node *key = &tree->pending.items[tree->pending.count - 1];
    return key->kind == NODE_SCALAR && !strcmp(key->text, tree->streamed->key);
}

bool tree_open(struct tree *tree, struct node collection)
{
    if (!fits_nesting(tree, 0, &collection))
        return false;
    bool is_streamed = collection.kind == NODE_LIST && at_streamed_key(tree);
    if (is_streamed)
        tree->mark = *tree->arena;
    tree->open[tree->depth++] = (struct open_collection){
        .node = collection, .first = tree->pending.count, .weight = 1, .is_streamed = is_streamed};
    return true;
}

struct merger {
    LIST(struct node) children;
    void *keys; /* those that a merged mapping may no longer give */
};

static int compare_keys(const void *one, const void *other)
{
    return strcmp(one, other);
}

static void keep_key(void *key)
{
    (void)key;
}

static void note_keys(struct merger *merger, const struct node *children, size_t count)
{
    for (size_t i = 0; i < count; i += 2)
        if (children[i].kind == NODE_SCALAR)
            allocated(tsearch(children[i].text, &merger->keys, compare_keys));
}

static void take_pair(struct merger *merger, const struct node *key)
{
    APPEND(merger->children) = key[0];
    APPEND(merger->children) = key[1];
}

static bool take_merged(struct tree *tree, struct merger *merger, const struct node *merge_key)
{
    const struct node *value = merge_key + 1;
    const struct node *source = value->kind == NODE_LIST ? value->children : value;
    for (size_t left = value->kind == NODE_LIST ? value->count : 1; left; left--, source++) {
        if (source->kind != NODE_MAPPING)
            return REJECT(tree->error, merge_key, "<< takes a mapping, or a list of them");
        for (const struct node *key = source->children; key < source->children + source->count;
             key += 2)
            if (key->kind != NODE_SCALAR || !tfind(key->text, &merger->keys, compare_keys))
                take_pair(merger, key);
        note_keys(merger, source->children, source->count);
    }
    return true;
}

/* Merged keys stand where the << does. The mapping's own keys win, and then the earlier source. */
static bool merge_keys(struct tree *tree, size_t first)
{
    struct merger merger = {0};
    note_keys(&merger, tree->pending.items + first, tree->pending.count - first);
    bool sound = true, merged = false;
    for (size_t i = first; sound && i < tree->pending.count; i += 2) {
        const struct node *key = &tree->pending.items[i];
        if (!is_plain_word(key, "<<")) {
            take_pair(&merger, key);
            continue;
        }
        sound = merged ? REJECT(tree->error, key, "repeated key '<<'; give one of them a list")
                       : take_merged(tree, &merger, key);
        merged = true;
    }
    tree->pending.count = first;
    for (size_t i = 0; i < merger.children.count; i++)
        APPEND(tree->pending) = merger.children.items[i];
    tdestroy(merger.keys, keep_key);
    free(merger.children.items);
    return sound;
}

bool tree_close(struct tree *tree, struct node *collection)
{
    const struct open_collection *open = &tree->open[--tree->depth];
    *collection = open->node;
    if (open->is_streamed)
        return true;
    if (open->has_merge_key && !merge_keys(tree, open->first))
        return false;
    size_t count = tree->pending.count - open->first;
    const struct node *children = count ? tree->pending.items + open->first : NULL;
    finish_collection(collection, arena_copy(tree->arena, children, count * sizeof *children),
                      count);
    tree->pending.count = open->first;
    return true;
}

bool tree_text(struct tree *tree, struct node *scalar, const char *text, size_t length)
{
    if (length > LIMIT_SCALAR_BYTES && !fits_as_lines(scalar, text, length, tree->error))
        return false;
    if (scalar->quoted && memchr(text, '\0', length))
        return REJECT(tree->error, scalar, "text may not hold a NUL character");
    finish_scalar(scalar, text, length, tree->arena);
    return true;
}

static void stream_item(struct tree *tree, struct node *list, const struct node *item)
{
    tree->streamed->take(tree->streamed->context, item);
    list->count++;
    if (tree->keeps_item)
        tree->mark = *tree->arena;
    else
        arena_rewind(tree->arena, tree->mark);
    tree->keeps_item = false;
}

bool tree_add(struct tree *tree, const struct node *node, const struct node *where)
{
    if (!tree->depth) {
        tree->root = *node;
        return true;
    }
    if (!fits_nesting(tree, node->height, where))
        return false;
    struct open_collection *parent = &tree->open[tree->depth - 1];
    if (parent->is_streamed) {
        stream_item(tree, &parent->node, node);
        return true;
    }
    if ((parent->weight += node->weight) > LIMIT_NODES)
        return REJECT(tree->error, &parent->node,
                      "more than the limit of %d nodes, with aliases expanded", LIMIT_NODES);
    parent->has_merge_key |= parent->node.kind == NODE_MAPPING && is_plain_word(node, "<<");
    APPEND(tree->pending) = *node;
    return true;
}
