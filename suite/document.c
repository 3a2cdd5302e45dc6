#include "suite/document.h"

#include <errno.h>
#include <search.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "support/file.h"
#include "support/text.h"

enum { TEXT_BYTES_PER_NODE = 32 };

struct anchor {
    const char *name;
    struct node node;
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *bytes;
    const struct streamed_list *streamed;
    struct arena *arena;
    struct input_error *error;
    LIST(struct node) pending; /* the children of the collections that are open */
    void *anchors;
    size_t anchor_count;
};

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

void finish_scalar(struct node *node, const char *text, size_t length)
{
    node->text = text;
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

static struct node node_at(yaml_mark_t mark)
{
    return (struct node){.line = mark.line + 1, .column = mark.column + 1};
}

static void step_over(char byte, struct node *where)
{
    where->line += byte == '\n';
    where->column = byte == '\n' ? 1 : where->column + 1;
}

/* Where `text` stands in the line of the parser's problem or in the one before, or line 0. */
static struct node find_near_problem(const struct reader *reader, const char *text)
{
    size_t last = reader->parser.problem_mark.line + 1;
    struct node where = {.line = 1, .column = 1};
    for (const char *at = reader->bytes; *at && where.line <= last; step_over(*at++, &where))
        if (where.line + 1 >= last && !strncmp(at, text, strlen(text)))
            return where;
    return (struct node){0};
}

static bool reject_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    const char *problem = allocated((void *)parser->problem);
    struct node where = node_at(parser->problem_mark);
    if (parser->error == YAML_READER_ERROR) {
        where = (struct node){.line = 1, .column = 1};
        for (size_t at = 0; at < parser->problem_offset; at++)
            step_over(reader->bytes[at], &where);
        return REJECT(reader->error, &where, "%s; save the file as UTF-8 text", problem);
    }
    /* These come with text that is pasted from a web page. */
    struct node space = find_near_problem(reader, "\u00a0"),
                fence = find_near_problem(reader, "```");
    if (space.line)
        return REJECT(reader->error, &space, "this is a no-break space; type a plain one");
    if (fence.line)
        return REJECT(reader->error, &fence, "remove this Markdown fence");
    if (strstr(problem, "cannot start any token"))
        return REJECT(
            reader->error, &where,
            "%s: indent with spaces, not tabs, and quote text that starts with @, ` or %%",
            problem);
    if (strstr(problem, "mapping values are not allowed"))
        return REJECT(reader->error, &where,
                      "%s: check the indentation, and quote text that holds ': '", problem);
    if (parser->context)
        return REJECT(reader->error, &where, "%s %s that starts on line %zu", problem,
                      parser->context, parser->context_mark.line + 1);
    return REJECT(reader->error, &where, "%s", problem);
}

static bool next_event(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || reject_syntax(reader);
}

static int compare_anchors(const void *a, const void *b)
{
    return strcmp(((const struct anchor *)a)->name, ((const struct anchor *)b)->name);
}

static bool define_anchor(struct reader *reader, const char *name, const struct node *node)
{
    if (++reader->anchor_count > LIMIT_ANCHORS)
        return REJECT(reader->error, node, "more than the limit of %d anchors", LIMIT_ANCHORS);
    struct anchor *anchor =
        arena_copy(reader->arena, &(struct anchor){name, *node}, sizeof *anchor);
    *(struct anchor **)allocated(tsearch(anchor, &reader->anchors, compare_anchors)) = anchor;
    return true;
}

static bool read_alias(struct reader *reader, struct node *node)
{
    struct anchor key = {.name = (const char *)reader->event.data.alias.anchor};
    struct anchor **found = tfind(&key, &reader->anchors, compare_anchors);
    if (!found)
        return REJECT(reader->error, node, "*%.80s names no anchor that ends before it", key.name);
    *node = (*found)->node;
    return true;
}

static bool spells_null(const char *text, size_t length)
{
    return !length || (length == 1 && *text == '~') ||
           (length == 4 && (*text | 0x20) == 'n' && !strcasecmp(text, "null"));
}

/* Text after `|` or `>`, whose last line ending nobody means. */
static bool is_block_scalar(const yaml_event_t *event)
{
    return event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE ||
           event->data.scalar.style == YAML_FOLDED_SCALAR_STYLE;
}

static bool read_scalar(struct reader *reader, struct node *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    size_t length = reader->event.data.scalar.length;
    if (length > LIMIT_SCALAR_BYTES)
        return REJECT(reader->error, node, "text longer than the limit of %d bytes",
                      LIMIT_SCALAR_BYTES);
    node->quoted = reader->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    if (node->quoted && strlen(text) != length)
        return REJECT(reader->error, node, "text may not hold a NUL character");
    node->kind = !node->quoted && spells_null(text, length) ? NODE_NULL : NODE_SCALAR;
    char *kept = arena_copy(reader->arena, text, length + 1);
    while (is_block_scalar(&reader->event) && length && kept[length - 1] == '\n')
        kept[--length] = '\0';
    finish_scalar(node, kept, length);
    return true;
}

static bool read_node(struct reader *reader, unsigned depth, struct node *node);

static bool stream_items(struct reader *reader, struct node *list)
{
    *list = node_at(reader->event.start_mark);
    list->kind = NODE_LIST;
    while (next_event(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        struct arena mark = *reader->arena;
        size_t anchors_before = reader->anchor_count;
        struct node item;
        if (!read_node(reader, 2, &item))
            return false;
        reader->streamed->take(reader->streamed->context, &item);
        list->count++;
        if (reader->anchor_count == anchors_before)
            arena_rewind(reader->arena, mark);
    }
    return false;
}

static bool at_streamed_list(const struct reader *reader, unsigned depth, const struct node *parent)
{
    if (depth || !reader->streamed || parent->kind != NODE_MAPPING ||
        reader->pending.count % 2 == 0)
        return false;
    const struct node *key = &reader->pending.items[reader->pending.count - 1];
    return reader->event.type == YAML_SEQUENCE_START_EVENT && key->kind == NODE_SCALAR &&
           !strcmp(key->text, reader->streamed->key);
}

static bool read_collection(struct reader *reader, unsigned depth, struct node *node)
{
    size_t first = reader->pending.count;
    uint64_t weight = 1;
    while (next_event(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT) {
            size_t count = reader->pending.count - first;
            finish_collection(node,
                              arena_copy(reader->arena,
                                         count ? reader->pending.items + first : NULL,
                                         count * sizeof *node),
                              count);
            reader->pending.count = first;
            return true;
        }
        struct node child;
        if (!(at_streamed_list(reader, depth, node) ? stream_items(reader, &child)
                                                    : read_node(reader, depth + 1, &child)))
            return false;
        if ((weight += child.weight) > LIMIT_NODES)
            return REJECT(reader->error, node,
                          "more than the limit of %d nodes, with aliases expanded", LIMIT_NODES);
        APPEND(reader->pending) = child;
    }
    return false;
}

static bool read_node(struct reader *reader, unsigned depth, struct node *node)
{
    const yaml_event_t *event = &reader->event;
    const struct node where = *node = node_at(event->start_mark);
    const yaml_char_t *anchor = NULL, *tag = NULL;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
        node->kind = NODE_LIST;
    } else if (event->type == YAML_MAPPING_START_EVENT) {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
        node->kind = NODE_MAPPING;
    } else if (!read_alias(reader, node)) {
        return false;
    }
    if (depth + node->height > LIMIT_NESTING)
        return REJECT(reader->error, &where, "nested deeper than the limit of %d levels",
                      LIMIT_NESTING);
    if (event->type == YAML_ALIAS_EVENT)
        return true;
    if (tag && strcmp((const char *)tag, YAML_STR_TAG) != 0)
        return REJECT(reader->error, node, "the tag %.80s has no meaning here", tag);
    const char *name = anchor ? arena_text(reader->arena, (const char *)anchor) : NULL;
    return (node->kind ? read_collection(reader, depth, node) : read_scalar(reader, node)) &&
           (!name || define_anchor(reader, name, node));
}

/* A stray `---` opens an empty document, which is harmless. */
static bool read_stream(struct reader *reader, struct node *root)
{
    *root = (struct node){.line = 1, .column = 1};
    while (next_event(reader)) {
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return root->kind != NODE_NULL || REJECT(reader->error, root, "the file is empty");
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!next_event(reader))
            break;
        if (reader->event.type == YAML_SCALAR_EVENT && !reader->event.data.scalar.length)
            continue;
        struct node where = node_at(reader->event.start_mark);
        if (root->kind != NODE_NULL)
            return REJECT(reader->error, &where, "a second document; a file holds one");
        if (!read_node(reader, 0, root))
            break;
    }
    return false;
}

/* JSON spells a character past U+FFFF as two escapes, which YAML refuses. Returns the new size. */
static size_t join_surrogates(char *bytes, size_t size)
{
    size_t blank = strspn(bytes, " \t\r\n\xef\xbb\xbf");
    if (blank >= size || bytes[blank] != '{' || !memchr(bytes, '\\', size))
        return size;
    char *out = bytes;
    for (const char *in = bytes, *end = bytes + size; in < end;) {
        char pair[13] = "";
        unsigned high, low;
        int length = 0;
        if (*in == '\\' && end - in >= 12)
            sscanf(memcpy(pair, in, 12), "\\u%4x\\u%4x%n", &high, &low, &length);
        if (length == 12 && high >> 10 == 0x36 && low >> 10 == 0x37) {
            out += sprintf(out, "\\U%08x", 0x10000 + ((high & 0x3ff) << 10 | (low & 0x3ff)));
            in += length;
            continue;
        }
        if (*in == '\\' && end - in >= 2)
            *out++ = *in++;
        *out++ = *in++;
    }
    return out - bytes;
}

static void keep_anchor(void *anchor)
{
    (void)anchor;
}

bool parse_document(char *bytes, size_t size, const struct streamed_list *streamed,
                    struct arena *arena, struct node *root, struct input_error *error)
{
    struct reader reader = {.bytes = bytes, .streamed = streamed, .arena = arena, .error = error};
    allocated(yaml_parser_initialize(&reader.parser) ? &reader : NULL);
    yaml_parser_set_input_string(&reader.parser, (unsigned char *)bytes,
                                 join_surrogates(bytes, size));
    bool read = read_stream(&reader, root);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    tdestroy(reader.anchors, keep_anchor);
    free(reader.pending.items);
    return read;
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
