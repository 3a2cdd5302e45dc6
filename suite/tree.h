/* Builds a document's nodes from what a parser finds, and keeps them within the limits. */
#ifndef SUITE_TREE_H
#define SUITE_TREE_H

#include <string.h>

#include "suite/document.h"

struct open_collection {
    struct node node;
    size_t first; /* of its children, among the pending ones */
    uint64_t weight;
    bool is_streamed, has_merge_key;
};

struct tree {
    const struct streamed_list *streamed;
    struct arena *arena;
    struct input_error *error;
    struct node root; /* null until it is whole */
    struct open_collection open[LIMIT_NESTING + 1];
    unsigned depth;            /* how many are open */
    LIST(struct node) pending; /* their children */
    struct arena mark;         /* to which the arena goes back after a streamed item */
    bool keeps_item;           /* something may refer to the streamed item in hand */
};

/* All of these return false with the error set. A node comes with its place and kind. */

bool tree_open(struct tree *tree, struct node collection);

/* Gives the innermost open collection, which tree_add must take next. */
bool tree_close(struct tree *tree, struct node *collection);

/* Gives a scalar a copy of the text. */
bool tree_text(struct tree *tree, struct node *scalar, const char *text, size_t length);

/* `where` is where it is used, which for an alias is not where it stands. */
bool tree_add(struct tree *tree, const struct node *node, const struct node *where);

static inline bool is_plain_word(const struct node *node, const char *word)
{
    return node->kind == NODE_SCALAR && !node->quoted && node->text[0] == word[0] &&
           !strcmp(node->text, word);
}

/* yaml_reader.c and json_reader.c. `bytes` ends with a NUL. */
bool read_yaml(const char *bytes, size_t size, struct tree *tree);
bool is_json(const char *bytes, size_t size);
bool read_json(const char *bytes, size_t size, struct tree *tree);

#endif
