/* Parses each line of a file with YAJL and does nothing with it: the least that `trace` must do. */
#include <stdio.h>
#include <stdlib.h>
#include <yajl/yajl_parse.h>

static int on_text(void *count, const unsigned char *text, size_t length)
{
    (void)text, (void)length;
    return ++*(size_t *)count != 0;
}

static int on_number(void *count, const char *text, size_t length)
{
    return on_text(count, (const unsigned char *)text, length);
}

int main(int count, char **arguments)
{
    static const yajl_callbacks callbacks = {
        .yajl_number = on_number, .yajl_string = on_text, .yajl_map_key = on_text};
    FILE *stream = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (!stream)
        return 2;
    size_t tokens = 0, room = 0;
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &tokens);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    yajl_config(parser, yajl_dont_validate_strings, 1);
    char *line = NULL;
    yajl_status status = yajl_status_ok;
    for (ssize_t length; !status && (length = getline(&line, &room, stream)) > 0;)
        status = yajl_parse(parser, (const unsigned char *)line, length);
    free(line);
    yajl_free(parser);
    fclose(stream);
    return status || !tokens;
}
