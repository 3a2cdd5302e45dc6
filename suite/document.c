#include "suite/document.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "suite/tree.h"
#include "support/file.h"
#include "support/text.h"

enum { TEXT_BYTES_PER_NODE = 32 };

void note_error(struct input_error *error, const struct node *where, const char *pattern, ...)
{
    if (error->message[0])
        return;
    error->line = where ? where->line : 0;
    error->column = where ? where->column : 0;
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(error->message, sizeof error->message, pattern, arguments);
    va_end(arguments);
}

void print_input_error(const char *path, const struct input_error *error)
{
    print_line_safely(stderr, path);
    if (error->line)
        fprintf(stderr, ":%u:%u", error->line, error->column);
    fputs(": ", stderr);
    print_line_safely(stderr, error->message);
    fputc('\n', stderr);
}

bool fits_as_lines(const struct node *where, const char *text, size_t length,
                   struct input_error *error)
{
    size_t limit = memchr(text, '\n', length) ? LIMIT_LINES_BYTES : LIMIT_SCALAR_BYTES;
    return length <= limit ||
           REJECT(error, where, "text longer than the limit of %zu bytes", limit);
}

void finish_scalar(struct node *node, const char *text, size_t length, struct arena *arena)
{
    char *kept = arena_take(arena, length + 1);
    kept[length] = '\0';
    node->text = memcpy(kept, text, length);
    node->count = length;
    node->weight = 1 + length / TEXT_BYTES_PER_NODE;
    node->has_dollar = memchr(text, '$', length);
}

void finish_collection(struct node *node, const struct node *children, size_t count)
{
    uint64_t weight = 1;
    node->height = 1;
    node->has_dollar = false;
    for (size_t i = 0; i < count; i++) {
        weight += children[i].weight;
        node->has_dollar |= children[i].has_dollar;
        if (children[i].height >= node->height)
            node->height = children[i].height + 1;
    }
    node->children = children;
    node->count = count;
    node->weight = weight < UINT32_MAX ? weight : UINT32_MAX;
}

static bool has_key(const struct node *key, const char *name)
{
    return key->kind == NODE_SCALAR && !strcmp(key->text, name);
}

/* Drops the key that editors add. A list that came by an alias or a merge is streamed late. */
static void finish_root(struct node *root, const struct streamed_list *streamed,
                        struct arena *arena)
{
    struct node *kept = arena_take(arena, root->count * sizeof *kept);
    size_t count = 0;
    for (const struct node *key = root->children; key < root->children + root->count; key += 2) {
        if (has_key(key, "$schema"))
            continue;
        kept[count++] = key[0];
        kept[count++] = key[1];
        if (streamed && has_key(key, streamed->key) && key[1].kind == NODE_LIST && key[1].children)
            for (size_t i = 0; i < key[1].count; i++)
                streamed->take(streamed->context, &key[1].children[i]);
    }
    finish_collection(root, kept, count);
}

bool parse_document(const char *bytes, size_t size, const struct streamed_list *streamed,
                    struct arena *arena, struct node *root, struct input_error *error)
{
    struct tree tree = {
        .streamed = streamed, .arena = arena, .error = error, .root = {.line = 1, .column = 1}};
    /* YAML in braces looks like JSON until it is read, and streamed items cannot be taken back. */
    bool read = (is_json(bytes, size) ? read_json : read_yaml)(bytes, size, &tree);
    free(tree.pending.items);
    *root = tree.root;
    if (read && root->kind == NODE_MAPPING)
        finish_root(root, streamed, arena);
    return read && (root->kind != NODE_NULL || REJECT(error, root, "the file is empty"));
}

char *read_input(const char *path, size_t *size, struct input_error *error)
{
    char *bytes = read_file(path, LIMIT_FILE_BYTES, size);
    if (!bytes && errno == EFBIG)
        note_error(error, &(struct node){.line = 1, .column = 1},
                   "the file is larger than the limit of %d MiB", LIMIT_FILE_BYTES >> 20);
    else if (!bytes)
        note_error(error, NULL, "%m");
    return bytes;
}

bool read_document(const char *path, const struct streamed_list *streamed, struct arena *arena,
                   struct node *root, struct input_error *error)
{
    size_t size;
    char *bytes = read_input(path, &size, error);
    bool read = bytes && parse_document(bytes, size, streamed, arena, root, error);
    free(bytes);
    return read;
}
