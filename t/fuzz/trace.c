/* Any bytes end in a stated way, and a record means the same when it is printed and parsed again.
 */
#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "program/trace/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void print_and_parse(const struct pto_retired *first)
{
    char line[1024] = "{";
    size_t length = 1;
    for (unsigned field = 0; field < PTO_FIELD_COUNT; field++) {
        assert(!(first->value[field] & first->unknown[field]));
        if (first->has >> field & 1)
            length += snprintf(line + length, sizeof line - length, "\"%s\":%" PRIu64 ",",
                               pto_field_name(field), first->value[field]);
    }
    length += snprintf(line + length, sizeof line - length, "\"valid\":1}");
    struct trace_reader *reader = trace_open(fmemopen(line, length, "r"), NULL);
    const struct pto_retired *second = trace_next_instruction(reader);
    assert(reader->state == TRACE_READING || reader->state == TRACE_ENDED);
    assert(!second || first->has == second->has);
    for (unsigned field = 0; second && field < PTO_FIELD_COUNT; field++)
        assert(!(first->has >> field & 1) || first->value[field] == second->value[field]);
    trace_close(reader);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace_reader *reader = trace_open(fmemopen((void *)data, size, "r"), NULL);
    uint64_t line = 0;
    for (const struct pto_retired *record; (record = trace_next_instruction(reader));) {
        assert(record->stamp > line);
        line = record->stamp;
        print_and_parse(record);
    }
    assert(reader->state == TRACE_ENDED || strlen(reader->parser.problem) > 0);
    trace_close(reader);
    return 0;
}
