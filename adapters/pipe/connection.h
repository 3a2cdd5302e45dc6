/* One life of a pipe target: requests are written and replies read at once, so neither blocks. */
#ifndef ADAPTERS_PIPE_CONNECTION_H
#define ADAPTERS_PIPE_CONNECTION_H

#include "adapters/pipe/protocol.h"
#include "support/child.h"

enum trouble {
    TROUBLE_NONE,
    TROUBLE_INTERRUPTED,
    TROUBLE_TIMEOUT,
    TROUBLE_ENDED,   /* the target exited, or closed its output */
    TROUBLE_PROTOCOL /* `breach` says how */
};

struct connection {
    struct child child;
    struct log_tail log;
    LIST(char) outgoing, incoming;
    size_t written, consumed; /* of those */
    uint32_t last_sent, last_answered;
    bool has_exited;
    bool writes_prefixes; /* as its hello did */
    const char *breach;
};

/* False with errno set. */
bool connection_open(struct connection *connection, const char *const *arguments);

/* Queues a request; connection_receive writes it. */
void connection_send(struct connection *connection, const struct request *request);

/* Waits for the next reply, until a time of seconds_now. Its text lasts until the next call. */
enum trouble connection_receive(struct connection *connection, double deadline,
                                struct reply_line *line);

/* Gives the target that long to leave by itself, then kills all of it. Returns how it ended. */
char *connection_close(struct connection *connection, double patience);

void connection_free(struct connection *connection);

#endif
