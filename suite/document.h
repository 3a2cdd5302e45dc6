/* A YAML or JSON file as a tree of nodes that know where they stand. */
#ifndef SUITE_DOCUMENT_H
#define SUITE_DOCUMENT_H

#include <stdbool.h>
#include <stdint.h>

#include "support/memory.h"

enum {
    LIMIT_FILE_BYTES = 256 << 20,
    LIMIT_SCALAR_BYTES = 64 << 10,
    LIMIT_LINES_BYTES = 4 << 20, /* of a scalar with several lines */
    LIMIT_NESTING = 32,
    LIMIT_ANCHORS = 10000,
    LIMIT_NODES = 1000000 /* in one item of the streamed list, or in the rest of the file */
};

enum node_kind { NODE_NULL, NODE_SCALAR, NODE_LIST, NODE_MAPPING };

struct node {
    union {
        const char *text;
        const struct node *children; /* of a mapping: key, value, key, value... */
    };
    uint32_t count; /* children, or bytes of text */
    uint32_t line, column;
    uint32_t weight; /* the nodes in it, with aliases expanded; long text counts as several */
    uint8_t kind;
    uint8_t height;
    bool quoted;
    bool is_literal;    /* text after |, whose lines are those of the file */
    bool has_dollar;    /* somewhere in it */
    bool from_variable; /* a sweep put it here */
};

/* The first thing wrong with a file. Line 0 means the file as a whole. */
struct input_error {
    uint32_t line, column;
    char message[4096]; /* with room for the names of all readings */
};

/* Records the error, unless there is one already. */
__attribute__((format(printf, 3, 4))) void
note_error(struct input_error *error, const struct node *where, const char *pattern, ...);
#define REJECT(...) (note_error(__VA_ARGS__), false)

/* Prints "file:line:column: cause". */
void print_input_error(const char *path, const struct input_error *error);

/* The items of one top-level list go to a callback and are then dropped, to keep memory flat.
 * The list is left with its count and no children. */
struct streamed_list {
    const char *key;
    void (*take)(void *context, const struct node *item);
    void *context;
};

/* The bytes of a file, or NULL with the error set. */
char *read_input(const char *path, size_t *size, struct input_error *error);

/* `streamed` may be NULL. The nodes live in the arena. `bytes` ends with a NUL. */
bool parse_document(const char *bytes, size_t size, const struct streamed_list *streamed,
                    struct arena *arena, struct node *root, struct input_error *error);

bool read_document(const char *path, const struct streamed_list *streamed, struct arena *arena,
                   struct node *root, struct input_error *error);

/* For text past the limit of one line: it may be a program. */
bool fits_as_lines(const struct node *where, const char *text, size_t length,
                   struct input_error *error);

/* These fill in what a node derives from its text, of which it gets a copy, or its children. */
void finish_scalar(struct node *node, const char *text, size_t length, struct arena *arena);
void finish_collection(struct node *node, const struct node *children, size_t count);

#endif
