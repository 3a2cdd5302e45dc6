#include "runner/trace/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const char byte_order_mark[] = "\xef\xbb\xbf";

void trace_open(struct trace_reader *reader, FILE *stream)
{
    *reader = (struct trace_reader){.stream = stream};
    LIST_RESERVE(reader->text, 1);
}

static void refuse(struct trace_reader *reader, const char *problem)
{
    snprintf(reader->problem, sizeof reader->problem, "%s", problem);
    reader->state = TRACE_MALFORMED;
}

static void parse_line(struct trace_reader *reader, bool whole)
{
    const char *text = reader->text.items;
    size_t length = reader->text.count;
    size_t skip = sizeof byte_order_mark - 1;
    if (reader->line > 1 || length < skip || memcmp(text, byte_order_mark, skip) != 0)
        skip = 0;
    switch (parse_trace_record(text + skip, length - skip, &reader->ahead, reader->problem)) {
    case RECORD_INSTRUCTION:
        reader->ahead.line = reader->line;
        reader->has_ahead = true;
        break;
    case RECORD_OTHER:
        reader->other_lines++;
        break;
    case RECORD_MALFORMED:
        reader->state = whole ? TRACE_MALFORMED : TRACE_CUT_SHORT;
    }
}

static void read_line(struct trace_reader *reader)
{
    int byte;
    reader->text.count = 0;
    while ((byte = getc_unlocked(reader->stream)) != EOF && byte != '\n' &&
           reader->text.count < LONGEST_TRACE_LINE)
        APPEND(reader->text) = (char)byte;
    reader->line++;
    if (ferror(reader->stream))
        refuse(reader, strerror(errno));
    else if (byte != EOF && byte != '\n')
        refuse(reader, "the line is longer than 1 MiB");
    else if (byte == EOF && !reader->text.count)
        reader->state = TRACE_ENDED;
    else
        parse_line(reader, byte == '\n');
}

const struct trace_record *trace_peek(struct trace_reader *reader)
{
    while (!reader->has_ahead && reader->state == TRACE_READING)
        read_line(reader);
    return reader->has_ahead ? &reader->ahead : NULL;
}

bool trace_next(struct trace_reader *reader, struct trace_record *record)
{
    if (!trace_peek(reader))
        return false;
    *record = reader->ahead;
    reader->has_ahead = false;
    return true;
}

void trace_close(struct trace_reader *reader)
{
    fclose(reader->stream);
    free(reader->text.items);
}
