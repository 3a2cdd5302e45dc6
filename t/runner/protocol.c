/* The reply parser. */
#include "adapters/pipe/protocol.h"

#include <string.h>

#include "t/lib/tap.h"

static const struct {
    const char *line;
    uint64_t sequence;
    uint64_t value, unknown;
    enum pto_status status;
    const char *text;
} replies[] = {
    {"@pto 1 ok 0", 1, 0, 0, PTO_OK, ""},
    {"@pto 0000002A trap 05", 0x2a, 5, 0, PTO_TRAP, ""},
    {"@pto  3\tok  FFFFffffFFFFffff ", 3, UINT64_MAX, 0, PTO_OK, ""},
    {"@pto 3 ok 00000000000000008000000000000000", 3, UINT64_C(1) << 63, 0, PTO_OK, ""},
    {"@pto 4 error 0 it broke", 4, 0, 0, PTO_ERROR, "it broke"},
    {"@pto 5 unsupported 0 @pto 6 ok 0", 5, 0, 0, PTO_UNSUPPORTED, "@pto 6 ok 0"},
    {"# log, me@pto.example@pto 7 ok 1", 7, 1, 0, PTO_OK, ""},
    {"@pto 8 ok 1x2Z", 8, 0x1020, 0x0f0f, PTO_OK, ""},
    {"@pto 8 ok 00x5", 8, 0x005, 0x0f0, PTO_OK, ""},
    {"@pto 8 ok 0x", 8, 0, 0xf, PTO_OK, ""},
    {"@pto 0x8 OK 0xc", 8, 12, 0, PTO_OK, ""},
    {"@pto 9 ok x", 9, 0, UINT64_MAX, PTO_OK, ""},
    {"@pto a ok z1", 10, 1, ~UINT64_C(0xf), PTO_OK, ""},
    {"@pto b ok xxxxxxxxxxxxxxxx", 11, 0, UINT64_MAX, PTO_OK, ""},
};

static const char *const logs[] = {"",     "1 ok 0",          "pto 1 ok 0",
                                   "@pto", "@ptolemy 1 ok 0", "@PTO 1 ok 0"};

static const char *const malformed[] = {"@pto 1",
                                        "@pto 1 ok",
                                        "@pto 1 okay 0",
                                        "@pto 1 ok 0x10000000000000000",
                                        "@pto x ok 0",
                                        "@pto 1 ok -1",
                                        "@pto 1 ok 5g",
                                        "@pto 1 ok 10000000000000000",
                                        "@pto 1 ok x0000000000000000"};

int main(void)
{
    struct reply_line parsed = {.reply.basis = BASIS_UNOBSERVED};
    for (size_t i = 0; i < COUNT_OF(replies); i++)
        tap_ok(parse_reply_line(replies[i].line, strlen(replies[i].line), &parsed) == LINE_REPLY &&
                   parsed.sequence == replies[i].sequence && parsed.reply.basis == BASIS_OBSERVED &&
                   parsed.reply.status == replies[i].status &&
                   parsed.reply.value == replies[i].value &&
                   parsed.reply.unknown == replies[i].unknown &&
                   !strcmp(parsed.text, replies[i].text),
               "reply %zu", i);
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        tap_ok(parse_reply_line(logs[i], strlen(logs[i]), &parsed) == LINE_LOG, "log: %s", logs[i]);
    for (size_t i = 0; i < COUNT_OF(malformed); i++)
        tap_ok(parse_reply_line(malformed[i], strlen(malformed[i]), &parsed) == LINE_MALFORMED,
               "malformed: %s", malformed[i]);
    for (int shift = 0; shift < 64; shift += 4) {
        char line[LONGEST_REPLY_HEAD] = "";
        put_reply_head(line, 1, (struct reply){.unknown = UINT64_C(15) << shift});
        tap_ok(parse_reply_line(line, strlen(line), &parsed) == LINE_REPLY && !parsed.has_prefix &&
                   parsed.reply.unknown == UINT64_C(15) << shift,
               "an unknown digit survives: %s", line);
    }
    static const char cut[] = "@pto 1 ok 1\0002";
    tap_ok(parse_reply_line(cut, sizeof cut - 1, &parsed) == LINE_MALFORMED,
           "a NUL cannot end a value");
    return tap_done();
}
