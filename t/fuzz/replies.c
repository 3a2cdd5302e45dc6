/* A line that parses as a reply means the same when it is printed and parsed again. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "adapters/pipe/protocol.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = memcpy(allocate(size + 1, 1), data, size), printed[LONGEST_REPLY_HEAD];
    struct reply_line first, second;
    if (parse_reply_line(line, size, &first) == LINE_REPLY) {
        assert(first.log_length < size && first.text <= line + size);
        char *end = put_reply_head(printed, first.sequence, first.reply);
        *end = '\0';
        assert(parse_reply_line(printed, end - printed, &second) == LINE_REPLY);
        assert(first.sequence == second.sequence && first.reply.status == second.reply.status);
        assert(first.reply.value == second.reply.value &&
               first.reply.unknown == second.reply.unknown);
    }
    free(line);
    return 0;
}
