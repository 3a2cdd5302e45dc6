/* Any bytes end in a stated way, and a record means the same when it is printed and parsed again.
 */
#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "runner/trace/reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void print_and_parse(const struct trace_record *first)
{
    char line[1024] = "{", problem[TRACE_PROBLEM_SIZE];
    size_t length = 1;
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++) {
        assert(!(first->value[field] & first->unknown[field]));
        if (first->has[field])
            length += snprintf(line + length, sizeof line - length, "\"%s\":%" PRIu64 ",",
                               trace_field_name(field), first->value[field]);
    }
    length += snprintf(line + length, sizeof line - length, "\"valid\":1}");
    struct trace_record second;
    assert(parse_trace_record(line, length, &second, problem) != RECORD_MALFORMED);
    for (unsigned field = 0; field < TRACE_FIELD_COUNT; field++)
        assert(first->has[field] == second.has[field] &&
               (!first->has[field] || first->value[field] == second.value[field]));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trace_reader reader;
    struct trace_record record;
    trace_open(&reader, fmemopen((void *)data, size, "r"));
    for (uint64_t line = 0; trace_next(&reader, &record); line = record.line) {
        assert(record.line > line);
        print_and_parse(&record);
    }
    assert(reader.state == TRACE_ENDED || strlen(reader.problem) > 0);
    trace_close(&reader);
    return 0;
}
