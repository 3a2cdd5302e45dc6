#include "adapters/pipe/protocol.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "support/text.h"

#define MARKER "@pto"

enum { LONGEST_NAME = 200, LONGEST_FAREWELL = 400 };

const char *const verb_names[] = {"reset", "set", "step", "get", "hello", "flush", "quit"};
static const char *const reply_status_names[] = {"ok", "trap", "unsupported", "error"};

static char *put_field(char *out, const char *text)
{
    *out++ = ' ';
    while (*text)
        *out++ = *text++;
    return out;
}

static char *put_number(char *out, uint64_t value, uint64_t unknown)
{
    *out = ' ';
    return put_hex(out + 1, value, unknown);
}

char *put_request(char *out, uint64_t sequence, const struct request *request)
{
    bool names_state = request->verb == VERB_SET || request->verb == VERB_GET;
    bool hello = request->verb == VERB_HELLO;
    out = put_field(put_hex(out, sequence, 0), verb_names[request->verb]);
    out = put_field(out, names_state ? state_table[request->state].name : hello ? "pto-avs" : "-");
    out = put_number(out, request->index, 0);
    out = put_number(out, hello ? PROTOCOL_VERSION : request->value, 0);
    *out = '\n';
    return out + 1;
}

char *put_reply_head(char *out, uint64_t sequence, struct reply reply)
{
    out = put_number(mempcpy(out, MARKER, strlen(MARKER)), sequence, 0);
    out = put_field(out, reply_status_names[reply.status]);
    /* With an unknown digit after it, a lone 0 would look like a prefix. */
    out = put_field(out, reply.unknown && !((reply.value | reply.unknown) >> 60) ? "0" : "");
    return put_hex(out, reply.value, reply.unknown);
}

static bool is_gap(char character)
{
    return character == ' ' || character == '\t' || character == '\r';
}

const char *skip_field_gap(const char *at)
{
    while (is_gap(*at))
        at++;
    return at;
}

bool take_hex(const char **cursor, uint64_t *value, uint64_t *unknown)
{
    const char *first = skip_field_gap(*cursor), *at = first;
    uint64_t known = 0, undriven = 0;
    for (; *at && !is_gap(*at); at++) {
        unsigned decimal = *at - '0', letter = (*at | 0x20) - 'a';
        bool is_unknown = unknown && (letter == 'x' - 'a' || letter == 'z' - 'a');
        if ((decimal > 9 && letter > 5 && !is_unknown) || at - first >= 64 || known >> 60 ||
            (undriven >> 60 && at - first >= 16))
            return false;
        known = known << 4 | (is_unknown ? 0 : decimal < 10 ? decimal : letter + 10);
        /* As in Verilog, a leading x reaches to the top bit. */
        undriven = is_unknown && at == first ? UINT64_MAX : undriven << 4 | (is_unknown ? 15 : 0);
    }
    *value = known;
    if (unknown)
        *unknown = undriven;
    *cursor = at;
    return at > first;
}

int take_name(const char **cursor, const char *const *names, int count)
{
    const char *field = skip_field_gap(*cursor);
    for (int i = 0; i < count; i++) {
        const char *at = field, *name = names[i];
        for (; *name && (*name == *at || *name == tolower((unsigned char)*at)); name++)
            at++;
        if (!*name && (!*at || is_gap(*at))) {
            *cursor = at;
            return i;
        }
    }
    return -1;
}

/* Moves past the 0x of a field that has only hex digits after it. */
static bool skip_hex_prefix(const char **cursor)
{
    const char *at = *cursor = skip_field_gap(*cursor);
    if (at[0] != '0' || (at[1] | 0x20) != 'x')
        return false;
    const char *end = at + 2 + strspn(at + 2, "0123456789abcdefABCDEF");
    if (end == at + 2 || (*end && !is_gap(*end)))
        return false;
    *cursor = at + 2;
    return true;
}

static bool parse_fields(const char *at, const char *end, struct reply_line *parsed)
{
    skip_hex_prefix(&at);
    if (!take_hex(&at, &parsed->sequence, NULL))
        return false;
    int status = take_name(&at, reply_status_names, COUNT_OF(reply_status_names));
    parsed->reply = (struct reply){.status = status};
    parsed->has_prefix = skip_hex_prefix(&at) && status <= PTO_TRAP;
    if (status < 0 || !take_hex(&at, &parsed->reply.value, &parsed->reply.unknown))
        return false;
    parsed->text = skip_field_gap(at);
    return *at || at == end; /* a NUL may not cut a value short */
}

enum line_kind parse_reply_line(const char *line, size_t length, struct reply_line *parsed)
{
    enum line_kind kind = LINE_LOG;
    const char *end = line + length;
    for (const char *at = line; (at = memchr(at, MARKER[0], end - at)); at++) {
        if (strncmp(at, MARKER, strlen(MARKER)) != 0 || !is_gap(at[strlen(MARKER)]))
            continue;
        parsed->log_length = at - line;
        if (parse_fields(at + strlen(MARKER), end, parsed))
            return LINE_REPLY;
        kind = LINE_MALFORMED;
    }
    return kind;
}

/* The value of the word `KEY=VALUE`, or NULL. */
static char *setting(const char *text, const char *key)
{
    for (size_t length; (length = strcspn(text, " \t\r")); text = skip_field_gap(text + length))
        if (length > strlen(key) && !strncmp(text, key, strlen(key)))
            return printable(text + strlen(key), length - strlen(key) < LONGEST_NAME
                                                     ? length - strlen(key)
                                                     : LONGEST_NAME);
    return NULL;
}

static bool speaks_our_protocol(const struct reply_line *hello, const char *isa)
{
    if (hello->reply.status != PTO_OK)
        return complain("the target answered hello with %s: %.400s",
                        reply_status_names[hello->reply.status], hello->text);
    if (hello->reply.value != PROTOCOL_VERSION || hello->reply.unknown)
        return complain("the target speaks protocol %" PRIu64 ", and this pto-avs speaks %d",
                        hello->reply.value, PROTOCOL_VERSION);
    if (!isa)
        return complain("the target's reply to hello must give its release, as in isa=%s",
                        bundled_release.name);
    return !strcmp(isa, bundled_release.name) ||
           complain("the target has isa=%s, and the suite is for %s", isa, bundled_release.name);
}

bool accept_greeting(const struct reply_line *hello, struct greeting *greeting)
{
    char *isa = setting(hello->text, "isa="), *batch = setting(hello->text, "batch=");
    bool accepted = speaks_our_protocol(hello, isa);
    if (accepted) {
        char *name = setting(hello->text, "name=");
        *greeting = (struct greeting){name ? name : copy_text("unnamed"),
                                      batch ? strtoull(batch, NULL, 10) : 0};
    }
    free(isa);
    free(batch);
    return accepted;
}

char *failure_at_quit(const struct reply_line *farewell)
{
    if (farewell->reply.status != PTO_ERROR)
        return NULL;
    char *words = printable(farewell->text, strnlen(farewell->text, LONGEST_FAREWELL));
    char *failure = format("the target answered quit with error%s%s", *words ? ": " : "", words);
    free(words);
    return failure;
}
