/* The pipe protocol's lines. docs/targets.md describes them. */
#ifndef ADAPTERS_PIPE_PROTOCOL_H
#define ADAPTERS_PIPE_PROTOCOL_H

#include "adapters/target.h"
#include "support/hex.h"

enum {
    PROTOCOL_VERSION = 1,
    LONGEST_REQUEST = 128,
    LONGEST_REPLY_HEAD = 64,
    LONGEST_LINE = 1 << 20
};

extern const char *const verb_names[VERB_COUNT];

/* These write no NUL, and return the end of what they wrote. */
char *put_request(char *out, uint64_t sequence, const struct request *request);
char *put_reply_head(char *out, uint64_t sequence, struct reply reply); /* up to its text */

/* Reads a field of hex digits, and x and z too unless `unknown` is NULL. Moves the cursor past it.
 */
bool take_hex(const char **cursor, uint64_t *value, uint64_t *unknown);

/* Reads a field that is one of `count` names. Returns its place, or -1. */
int take_name(const char **cursor, const char *const *names, int count);

const char *skip_field_gap(const char *at);

enum line_kind { LINE_LOG, LINE_REPLY, LINE_MALFORMED };

struct reply_line {
    size_t log_length; /* what comes before the reply */
    uint64_t sequence;
    struct reply reply;
    const char *text;
    bool has_prefix; /* the value was read as 0x and hex digits */
};

/* 0xc may be twelve, or three digits of which one is unknown. Only a target's hello, whose value is
 * known, can show that it means a prefix. */
#define UNCLEAR_PREFIX "a value with 0x, which its hello lacks; drop the 0x, or put it in both"

/* `line` has a NUL in place of its line ending, and may hold others. */
enum line_kind parse_reply_line(const char *line, size_t length, struct reply_line *parsed);

struct greeting {
    char *name;
    uint64_t batch_size; /* 0 unless the target answers only after a flush */
};

/* Reads the reply to hello. False, after a complaint, if the target cannot run this suite. */
bool accept_greeting(const struct reply_line *hello, struct greeting *greeting);

/* Reads the reply to quit: NULL, or how it tells of a failure. The caller frees the text. */
char *failure_at_quit(const struct reply_line *farewell);

#endif
