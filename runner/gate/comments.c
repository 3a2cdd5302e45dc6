#include "runner/gate/comments.h"

#include <string.h>
#include <yaml.h>

#include "support/text.h"

/* Follows the scanner, whose marks count characters and not bytes. */
struct cursor {
    const char *at;
    size_t index;
    uint32_t line_of_token; /* that ended on the line of `at`, or 0 */
    comment_list comments;
    struct arena *arena;
};

static void advance(struct cursor *cursor)
{
    do
        cursor->at++;
    while ((*cursor->at & 0xc0) == 0x80);
    cursor->index++;
}

/* Between tokens there are only blanks and comments. */
static void cross_gap(struct cursor *cursor, size_t end, uint32_t next_line)
{
    while (*cursor->at && cursor->index < end) {
        if (*cursor->at == '\n')
            cursor->line_of_token = 0;
        if (*cursor->at != '#') {
            advance(cursor);
            continue;
        }
        int length = (int)strcspn(cursor->at, "\r\n");
        APPEND(cursor->comments) =
            (struct comment){arena_adopt(cursor->arena, format("%.*s", length, cursor->at)),
                             cursor->line_of_token ? cursor->line_of_token : next_line};
        for (const char *stop = cursor->at + length; cursor->at < stop;)
            advance(cursor);
    }
}

static void cross_token(struct cursor *cursor, const yaml_token_t *token)
{
    uint32_t line = token->start_mark.line + 1;
    cross_gap(cursor, token->start_mark.index, line);
    bool is_block = token->type == YAML_SCALAR_TOKEN && (*cursor->at == '|' || *cursor->at == '>');
    cursor->line_of_token = line;
    while (is_block && *cursor->at && *cursor->at != '\n')
        cross_gap(cursor, cursor->index + 1, line);
    while (*cursor->at && cursor->index < token->end_mark.index)
        advance(cursor);
    cursor->line_of_token = is_block ? 0 : token->end_mark.line + 1;
}

comment_list find_comments(const char *bytes, size_t size, struct arena *arena)
{
    size_t start = skip_byte_order_mark(bytes, size);
    struct cursor cursor = {.at = bytes + start, .arena = arena};
    yaml_parser_t parser;
    allocated(yaml_parser_initialize(&parser) ? &parser : NULL);
    yaml_parser_set_input_string(&parser, (const yaml_char_t *)cursor.at, size - start);
    yaml_token_t token;
    while (yaml_parser_scan(&parser, &token) && token.type != YAML_STREAM_END_TOKEN) {
        if (token.end_mark.index > token.start_mark.index)
            cross_token(&cursor, &token);
        yaml_token_delete(&token);
    }
    if (!parser.error)
        cross_gap(&cursor, SIZE_MAX, UINT32_MAX);
    yaml_parser_delete(&parser);
    return cursor.comments;
}
