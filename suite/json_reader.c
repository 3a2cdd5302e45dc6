/* JSON, through YAJL. It streams, and gives a number as its text, so none loses a bit. */
#include <yajl/yajl_parse.h>

#include "suite/tree.h"
#include "support/text.h"

struct json_reader {
    yajl_handle parser;
    struct tree *tree;
    const char *bytes;
    size_t passed;     /* the bytes up to the end of the last token */
    struct node place; /* of the next of them */
};

static void pass_to(struct json_reader *reader, size_t end)
{
    for (; reader->passed < end; reader->passed++) {
        const char *at = reader->bytes + reader->passed;
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            reader->place = (struct node){.line = reader->place.line + 1, .column = 1};
        else
            reader->place.column += (*at & 0xc0) != 0x80;
    }
}

/* YAJL says where a token ends, and only separators come before it. */
static struct node token(struct json_reader *reader, enum node_kind kind)
{
    pass_to(reader, reader->passed + strspn(reader->bytes + reader->passed, " \t\r\n,:"));
    struct node node = reader->place;
    node.kind = kind;
    pass_to(reader, yajl_get_bytes_consumed(reader->parser));
    return node;
}

static int add_scalar(struct json_reader *reader, struct node node, const char *text, size_t length)
{
    return tree_text(reader->tree, &node, text, length) && tree_add(reader->tree, &node, &node);
}

static int on_null(void *reader)
{
    return add_scalar(reader, token(reader, NODE_NULL), "null", strlen("null"));
}

static int on_number(void *reader, const char *text, size_t length)
{
    return add_scalar(reader, token(reader, NODE_SCALAR), text, length);
}

static int on_boolean(void *reader, int value)
{
    const char *text = value ? "true" : "false";
    return add_scalar(reader, token(reader, NODE_SCALAR), text, strlen(text));
}

static int on_string(void *context, const unsigned char *text, size_t length)
{
    struct json_reader *reader = context;
    struct node node = token(reader, NODE_SCALAR);
    node.quoted = true;
    if (!is_utf8((const char *)text, length)) /* YAJL lets half a surrogate pair through */
        return REJECT(reader->tree->error, &node, "this text is not valid Unicode");
    return add_scalar(reader, node, (const char *)text, length);
}

static int on_object(void *reader)
{
    return tree_open(((struct json_reader *)reader)->tree, token(reader, NODE_MAPPING));
}

static int on_array(void *reader)
{
    return tree_open(((struct json_reader *)reader)->tree, token(reader, NODE_LIST));
}

static int on_end(void *context)
{
    struct json_reader *reader = context;
    struct node node = token(reader, NODE_NULL);
    return tree_close(reader->tree, &node) && tree_add(reader->tree, &node, &node);
}

static bool parse(struct json_reader *reader, size_t size, const yajl_callbacks *callbacks)
{
    size_t mark = skip_byte_order_mark(reader->bytes, size);
    reader->bytes += mark;
    if (reader->bytes[strspn(reader->bytes, " \t\r\n")] != '{')
        return false;
    reader->parser = allocated(yajl_alloc(callbacks, NULL, reader));
    bool parsed = yajl_parse(reader->parser, (const unsigned char *)reader->bytes, size - mark) ==
                      yajl_status_ok &&
                  yajl_complete_parse(reader->parser) == yajl_status_ok;
    yajl_free(reader->parser);
    return parsed;
}

bool is_json(const char *bytes, size_t size)
{
    return parse(&(struct json_reader){.bytes = bytes}, size, NULL);
}

bool read_json(const char *bytes, size_t size, struct tree *tree)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_boolean = on_boolean,
                                             .yajl_number = on_number,
                                             .yajl_string = on_string,
                                             .yajl_start_map = on_object,
                                             .yajl_map_key = on_string,
                                             .yajl_end_map = on_end,
                                             .yajl_start_array = on_array,
                                             .yajl_end_array = on_end};
    struct json_reader reader = {.tree = tree, .bytes = bytes, .place = {.line = 1, .column = 1}};
    return parse(&reader, size, &callbacks);
}
