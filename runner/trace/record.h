/* One line of a commit trace, whatever its dialect. docs/traces.md lists the spellings. */
#ifndef RUNNER_TRACE_RECORD_H
#define RUNNER_TRACE_RECORD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum trace_field {
    TRACE_PC,
    TRACE_LENGTH, /* in bytes */
    TRACE_WORD,
    TRACE_TRAP_VALID,
    TRACE_TRAP_NUMBER,
    TRACE_TRAP_ARGUMENT,
    TRACE_ACCESS_VALID,
    TRACE_ACCESS_STORE,
    TRACE_ACCESS_ADDRESS,
    TRACE_ACCESS_SIZE,
    TRACE_STORED,
    TRACE_LOADED,
    TRACE_WRITE_VALID,
    TRACE_WRITE_REGISTER,
    TRACE_WRITE_VALUE,
    TRACE_NEXT_PC,
    TRACE_FIELD_COUNT
};

struct trace_record {
    uint64_t line; /* from 1 */
    bool has[TRACE_FIELD_COUNT];
    uint64_t value[TRACE_FIELD_COUNT];
    uint64_t unknown[TRACE_FIELD_COUNT]; /* bits that are x or z; zero in the value */

    /* The dst0_* dialect reports what the decoder saw: only a destination that the word names,
     * and a next_pc that ignores branches. */
    bool from_decoder;
};

enum record_kind { RECORD_INSTRUCTION, RECORD_OTHER, RECORD_MALFORMED };

enum { TRACE_PROBLEM_SIZE = 256 };

/* Blank lines, headers and empty commit slots are RECORD_OTHER. */
enum record_kind parse_trace_record(const char *text, size_t length, struct trace_record *record,
                                    char problem[TRACE_PROBLEM_SIZE]);

/* The usual spelling, such as "wb_data". */
const char *trace_field_name(enum trace_field field);

/* Takes any spelling. Returns -1 for an unknown one. */
int trace_field_by_name(const char *name);

/* Whether the record has the flag, and it is set. */
static inline bool trace_flag(const struct trace_record *record, enum trace_field flag)
{
    return record->has[flag] && record->value[flag];
}

#endif
