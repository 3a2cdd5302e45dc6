/* YAML, through libyaml. */
#include <search.h>
#include <stdlib.h>
#include <yaml.h>

#include "suite/tree.h"

struct anchor {
    const char *name;
    struct node node;
};

struct reader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *bytes;
    struct tree *tree;
    const char *open_anchors[LIMIT_NESTING + 1]; /* by depth; NULL for a collection with none */
    void *anchors;
    size_t anchor_count;
};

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
        return REJECT(reader->tree->error, &where, "%s; save the file as UTF-8 text", problem);
    }
    /* These come with text that is pasted from a web page. */
    struct node space = find_near_problem(reader, "\u00a0"),
                fence = find_near_problem(reader, "```");
    if (space.line)
        return REJECT(reader->tree->error, &space, "this is a no-break space; type a plain one");
    if (fence.line)
        return REJECT(reader->tree->error, &fence, "remove this Markdown fence");
    struct node comment = find_near_problem(reader, "// ");
    if (comment.line)
        return REJECT(reader->tree->error, &comment,
                      "JSON has no comments, and YAML's start with #");
    if (strstr(problem, "cannot start any token"))
        return REJECT(
            reader->tree->error, &where,
            "%s: indent with spaces, not tabs, and quote text that starts with @, ` or %%",
            problem);
    if (strstr(problem, "mapping values are not allowed"))
        return REJECT(reader->tree->error, &where,
                      "%s: check the indentation, and quote text that holds ': '", problem);
    if (parser->context)
        return REJECT(reader->tree->error, &where, "%s %s that starts on line %zu", problem,
                      parser->context, parser->context_mark.line + 1);
    return REJECT(reader->tree->error, &where, "%s", problem);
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
        return REJECT(reader->tree->error, node, "more than the limit of %d anchors",
                      LIMIT_ANCHORS);
    reader->tree->keeps_item = true;
    struct anchor *anchor =
        arena_copy(reader->tree->arena, &(struct anchor){name, *node}, sizeof *anchor);
    *(struct anchor **)allocated(tsearch(anchor, &reader->anchors, compare_anchors)) = anchor;
    return true;
}

static bool read_alias(struct reader *reader, const struct node *where)
{
    struct anchor key = {.name = (const char *)reader->event.data.alias.anchor};
    struct anchor **found = tfind(&key, &reader->anchors, compare_anchors);
    if (!found)
        return REJECT(reader->tree->error, where, "*%.80s names no anchor that ends before it",
                      key.name);
    return tree_add(reader->tree, &(*found)->node, where);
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

/* Every scalar is text until it is used, so the tags that say what it is change nothing. */
static bool accept_tag(struct reader *reader, const yaml_char_t *tag, const struct node *where)
{
    static const char *const harmless[] = {YAML_STR_TAG, YAML_INT_TAG, YAML_BOOL_TAG,
                                           YAML_SEQ_TAG, YAML_MAP_TAG, "tag:yaml.org,2002:merge"};
    for (size_t i = 0; tag && i < COUNT_OF(harmless); i++)
        if (!strcmp((const char *)tag, harmless[i]))
            return true;
    return !tag || REJECT(reader->tree->error, where, "the tag %.80s has no meaning here", tag);
}

static const char *keep_name(struct reader *reader, const yaml_char_t *anchor)
{
    return anchor ? arena_text(reader->tree->arena, (const char *)anchor) : NULL;
}

static bool add_node(struct reader *reader, const struct node *node, const char *anchor)
{
    return (!anchor || define_anchor(reader, anchor, node)) && tree_add(reader->tree, node, node);
}

static bool read_scalar(struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    struct node node = node_at(event->start_mark);
    const char *text = (const char *)event->data.scalar.value;
    size_t length = event->data.scalar.length;
    node.quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    node.is_literal = event->data.scalar.style == YAML_LITERAL_SCALAR_STYLE;
    node.kind = !node.quoted && spells_null(text, length) ? NODE_NULL : NODE_SCALAR;
    while (is_block_scalar(event) && length && text[length - 1] == '\n')
        length--;
    return accept_tag(reader, event->data.scalar.tag, &node) &&
           tree_text(reader->tree, &node, text, length) &&
           add_node(reader, &node, keep_name(reader, event->data.scalar.anchor));
}

static bool open_collection(struct reader *reader, enum node_kind kind, const yaml_char_t *anchor,
                            const yaml_char_t *tag)
{
    struct tree *tree = reader->tree;
    struct node node = node_at(reader->event.start_mark);
    node.kind = kind;
    if (!accept_tag(reader, tag, &node) || !tree_open(tree, node))
        return false;
    bool is_kept = !tree->open[tree->depth - 1].is_streamed;
    reader->open_anchors[tree->depth - 1] = is_kept ? keep_name(reader, anchor) : NULL;
    return true;
}

static bool read_event(struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    struct tree *tree = reader->tree;
    struct node node = node_at(event->start_mark);
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return read_scalar(reader);
    case YAML_ALIAS_EVENT:
        return read_alias(reader, &node);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(reader, NODE_LIST, event->data.sequence_start.anchor,
                               event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_collection(reader, NODE_MAPPING, event->data.mapping_start.anchor,
                               event->data.mapping_start.tag);
    default:
        return tree_close(tree, &node) &&
               add_node(reader, &node, reader->open_anchors[tree->depth]);
    }
}

/* A stray `---` opens an empty document, which is harmless. */
static bool read_stream(struct reader *reader)
{
    const yaml_event_t *event = &reader->event;
    struct tree *tree = reader->tree;
    while (next_event(reader)) {
        if (event->type == YAML_STREAM_END_EVENT)
            return true;
        if (event->type != YAML_DOCUMENT_START_EVENT)
            continue;
        if (!next_event(reader))
            break;
        if (event->type == YAML_SCALAR_EVENT && !event->data.scalar.length)
            continue;
        struct node where = node_at(event->start_mark);
        if (tree->root.kind != NODE_NULL)
            return REJECT(tree->error, &where, "a second document; a file holds one");
        bool read = read_event(reader);
        while (read && tree->depth)
            read = next_event(reader) && read_event(reader);
        if (!read)
            break;
    }
    return false;
}

static void keep_anchor(void *anchor)
{
    (void)anchor;
}

bool read_yaml(const char *bytes, size_t size, struct tree *tree)
{
    struct reader reader = {.bytes = bytes, .tree = tree};
    allocated(yaml_parser_initialize(&reader.parser) ? &reader : NULL);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)bytes, size);
    bool read = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    tdestroy(reader.anchors, keep_anchor);
    return read;
}
