#include "program/trace/reader.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "support/text.h"

#define BIT(member) (UINT32_C(1) << (member))

enum { CHUNK = 1 << 16, LINES_FOR_UNREAD_NAMES = 64, DECODED_REGISTER = 1 };

static const uint32_t fields = BIT(PTO_FIELD_COUNT) - 1;

static const struct {
    const char *name;
    uint32_t needs, takes;
} events[] = {
    [ENTRY_INTERRUPT] = {"interrupt", BIT(PTO_FIELD_PC) | BIT(MEMBER_ID), 0},
    [ENTRY_PLATFORM_TRAP] = {"platform_trap",
                             BIT(PTO_FIELD_PC) | BIT(PTO_FIELD_TRAP_NUMBER) |
                                 BIT(PTO_FIELD_TRAP_ARGUMENT),
                             0},
    [ENTRY_DEVICE] = {"device", BIT(MEMBER_ADDRESS) | BIT(MEMBER_SIZE) | BIT(MEMBER_DATA), 0},
    [ENTRY_MEMORY] = {"memory", BIT(MEMBER_ADDRESS) | BIT(MEMBER_SIZE) | BIT(MEMBER_DATA), 0},
    [ENTRY_CLOCKS] = {"clocks", BIT(MEMBER_TIME) | BIT(MEMBER_CYCLES), 0},
    [ENTRY_TILE] = {"tile", BIT(MEMBER_ELEMENTS), BIT(MEMBER_RESULT) | BIT(MEMBER_FIRST)},
};

struct trace_reader *trace_open(FILE *stream, const struct dialect *dialect)
{
    static const struct dialect any;
    struct trace_reader *reader = allocate(1, sizeof *reader);
    reader->stream = stream;
    reader->from_decoder = dialect && dialect->from_decoder;
    reader->buffer = allocated(malloc(LONGEST_TRACE_LINE + CHUNK + 1));
    line_parser_open(&reader->parser, dialect ? dialect : &any);
    return reader;
}

void trace_close(struct trace_reader *reader)
{
    fclose(reader->stream);
    line_parser_close(&reader->parser);
    free(reader->buffer);
    free(reader);
}

static enum trace_entry refuse(struct trace_reader *reader, const char *start, const char *rest)
{
    snprintf(reader->parser.problem, sizeof reader->parser.problem, "%s%s", start, rest);
    reader->state = TRACE_MALFORMED;
    return ENTRY_NONE;
}

static enum trace_entry refuse_value(struct trace_reader *reader, unsigned member)
{
    return refuse(reader, reader->parser.source[member]->spelling,
                  member == MEMBER_ELEMENTS
                      ? " is not a list of whole numbers of up to 64 bits"
                      : " is not a whole number of up to 64 bits, in decimal or as \"0x...\"");
}

/* Whether the line has the member, and it is a number other than this. */
static bool differs(const struct line_parser *line, enum member member, uint64_t usual)
{
    return line->has & ~line->bad & BIT(member) && line->value[member] != usual;
}

static bool is_bookkeeping(const struct line_parser *line)
{
    static const char *const types[] = {"start", "end", "header", "meta", "metadata"};
    for (size_t i = 0; *line->type && i < COUNT_OF(types); i++)
        if (strcasecmp(line->type, types[i]) == 0)
            return true;
    return differs(line, MEMBER_VALID, 1);
}

static enum trace_entry read_event(struct trace_reader *reader, enum trace_entry entry)
{
    struct line_parser *line = &reader->parser;
    for (unsigned member = 0; member < MEMBER_COUNT; member++) {
        if (!((events[entry].needs | events[entry].takes) & BIT(member)))
            continue;
        if (events[entry].needs & ~line->has & BIT(member))
            return refuse(reader, "the event lacks ", member_spellings[member][0]);
        if (!(line->has & BIT(member)))
            line->value[member] = 0;
        else if (line->bad & BIT(member) || line->unknown[member] ||
                 (member == MEMBER_ELEMENTS && !line->elements.count))
            return refuse_value(reader, member);
    }
    return entry;
}

static bool shows_decoder(const struct line_parser *line)
{
    const struct known_name *name = line->source[PTO_FIELD_WRITE_VALID];
    return line->has & BIT(PTO_FIELD_WRITE_VALID) && name->rank &&
           same_text(name->spelling, "dst0_valid");
}

static void convert_units(const struct line_parser *line, struct pto_retired *record)
{
    uint64_t *length = &record->value[PTO_FIELD_LENGTH];
    if (*length >= 16 && *length <= 64 && *length % 16 == 0)
        *length /= 8;
    /* QEMU puts a finer cause above the trap number. */
    record->value[PTO_FIELD_TRAP_NUMBER] &= 0xff;
    record->unknown[PTO_FIELD_TRAP_NUMBER] &= 0xff;
    if (record->from_decoder && record->value[PTO_FIELD_WRITE_VALID] &&
        differs(line, MEMBER_DECODED_KIND, DECODED_REGISTER))
        record->has &= ~(BIT(PTO_FIELD_WRITE_VALID) | BIT(PTO_FIELD_WRITE_REGISTER) |
                         BIT(PTO_FIELD_WRITE_VALUE));
}

static enum trace_entry read_instruction(struct trace_reader *reader)
{
    const struct line_parser *line = &reader->parser;
    struct pto_retired *record = &reader->record;
    if (line->bad & fields)
        return refuse_value(reader, __builtin_ctz(line->bad));
    record->stamp = reader->line;
    record->has = line->has & fields;
    record->has_order = line->has & ~line->bad & BIT(MEMBER_ORDER);
    record->order = line->value[MEMBER_ORDER];
    record->from_decoder = reader->from_decoder || shows_decoder(line);
    memcpy(record->value, line->value, sizeof record->value);
    memcpy(record->unknown, line->unknown, sizeof record->unknown);
    for (uint32_t absent = fields & ~line->has; absent; absent &= absent - 1)
        record->value[__builtin_ctz(absent)] = record->unknown[__builtin_ctz(absent)] = 0;
    convert_units(line, record);
    bool is_empty_slot = record->has & BIT(PTO_FIELD_LENGTH) && !record->value[PTO_FIELD_LENGTH] &&
                         !record->value[PTO_FIELD_PC] && !record->value[PTO_FIELD_WORD] &&
                         !record->value[PTO_FIELD_TRAP_VALID];
    return record->has && !is_empty_slot ? ENTRY_INSTRUCTION : ENTRY_NONE;
}

/* A line with a word is an instruction, whatever its producer means by `event`. */
static enum trace_entry read_entry(struct trace_reader *reader)
{
    const struct line_parser *line = &reader->parser;
    if (is_bookkeeping(line))
        return ENTRY_NONE;
    if (*line->event && !(line->has & BIT(PTO_FIELD_WORD)))
        for (enum trace_entry entry = ENTRY_INTERRUPT; entry < COUNT_OF(events); entry++)
            if (strcasecmp(line->event, events[entry].name) == 0)
                return read_event(reader, entry);
    return read_instruction(reader);
}

/* The newline that ends the next line; NULL at the end of the stream, or if it is too far off. */
static char *find_newline(struct trace_reader *reader)
{
    char *buffer = reader->buffer;
    char *newline = memchr(buffer + reader->start, '\n', reader->end - reader->start);
    if (newline)
        return newline;
    reader->end -= reader->start;
    memmove(buffer, buffer + reader->start, reader->end);
    reader->start = 0;
    for (size_t got = 1; !newline && got && reader->end <= LONGEST_TRACE_LINE; reader->end += got) {
        got = fread(buffer + reader->end, 1, CHUNK, reader->stream);
        newline = memchr(buffer + reader->end, '\n', got);
    }
    return newline;
}

static enum trace_entry read_line(struct trace_reader *reader)
{
    const char *newline = find_newline(reader);
    char *text = reader->buffer + reader->start;
    size_t length = newline ? (size_t)(newline - text) : reader->end - reader->start;
    reader->start += length + (newline != NULL);
    reader->line++;
    if (!newline && ferror(reader->stream))
        return refuse(reader, strerror(errno), "");
    if (length > LONGEST_TRACE_LINE)
        return refuse(reader, "the line is longer than 1 MiB", "");
    if (!newline && !length) {
        reader->state = TRACE_ENDED;
        return ENTRY_NONE;
    }
    text[length] = '\n';
    size_t skipped = reader->line == 1 ? skip_byte_order_mark(text, length) : 0;
    reader->parser.lists_unread = reader->line <= LINES_FOR_UNREAD_NAMES;
    if (parse_line(&reader->parser, text + skipped, length + 1 - skipped))
        return read_entry(reader);
    reader->state = newline ? TRACE_MALFORMED : TRACE_CUT_SHORT;
    return ENTRY_NONE;
}

enum trace_entry trace_next(struct trace_reader *reader)
{
    while (reader->state == TRACE_READING) {
        enum trace_entry entry = read_line(reader);
        if (entry)
            return entry;
        reader->other_lines += reader->state == TRACE_READING;
    }
    return ENTRY_NONE;
}

const struct pto_retired *trace_next_instruction(struct trace_reader *reader)
{
    for (enum trace_entry entry; (entry = trace_next(reader));)
        if (entry == ENTRY_INSTRUCTION)
            return &reader->record;
    return NULL;
}
