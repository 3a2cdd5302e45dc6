#include "adapters/pipe/connection.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/interrupt.h"
#include "support/text.h"

enum { READ_BYTES = 1 << 16, MOST_LAST_READS = 16 };

bool connection_open(struct connection *connection, const char *const *arguments)
{
    connection->outgoing.count = connection->incoming.count = connection->log.length = 0;
    connection->written = connection->consumed = 0;
    connection->last_sent = connection->last_answered = 0;
    connection->has_exited = false;
    LIST_RESERVE(connection->incoming, READ_BYTES);
    return child_start(&connection->child, arguments);
}

void connection_send(struct connection *connection, const struct request *request)
{
    if (connection->written == connection->outgoing.count)
        connection->written = connection->outgoing.count = 0;
    LIST_RESERVE(connection->outgoing, connection->outgoing.count + LONGEST_REQUEST);
    char *text = connection->outgoing.items;
    connection->outgoing.count =
        put_request(text + connection->outgoing.count, ++connection->last_sent, request) - text;
}

static enum trouble note_breach(struct connection *connection, const char *breach)
{
    connection->breach = breach;
    return TROUBLE_PROTOCOL;
}

static void write_requests(struct connection *connection)
{
    ssize_t put = write(connection->child.input, connection->outgoing.items + connection->written,
                        connection->outgoing.count - connection->written);
    if (put > 0)
        connection->written += put;
    else if (errno != EAGAIN)
        child_close_stream(&connection->child.input);
}

static bool read_output(struct connection *connection)
{
    size_t unread = connection->incoming.count - connection->consumed;
    memmove(connection->incoming.items, connection->incoming.items + connection->consumed, unread);
    connection->consumed = 0;
    LIST_RESERVE(connection->incoming, unread + READ_BYTES);
    ssize_t got = read(connection->child.output, connection->incoming.items + unread, READ_BYTES);
    connection->incoming.count = unread + (got > 0 ? got : 0);
    if (!got || (got < 0 && (errno != EAGAIN || connection->has_exited)))
        child_close_stream(&connection->child.output);
    return got > 0;
}

/* Waits until something can be moved, and moves it. */
static void pump(struct connection *connection, double deadline)
{
    struct child *child = &connection->child;
    bool has_requests = connection->written < connection->outgoing.count;
    struct pollfd waits[] = {{has_requests ? child->input : -1, POLLOUT, 0},
                             {child->errors, POLLIN, 0},
                             {child->output, POLLIN, 0},
                             {child->exited, POLLIN, 0},
                             {interrupt_descriptor(), POLLIN, 0}};
    if (poll(waits, COUNT_OF(waits), milliseconds_until(deadline)) <= 0)
        return;
    if (waits[0].revents)
        write_requests(connection);
    if (waits[1].revents)
        log_from_stream(&connection->log, &child->errors);
    /* Something that the target started may hold its output open after it has gone. */
    connection->has_exited |= waits[3].revents != 0;
    if (waits[2].revents || connection->has_exited)
        read_output(connection);
}

static void log_line(struct connection *connection, const char *line, size_t length)
{
    log_append(&connection->log, line, length);
    log_append(&connection->log, "\n", 1);
}

/* The kind of the first line that is not log, or LINE_LOG if no such line has come yet. */
static enum line_kind next_marked_line(struct connection *connection, struct reply_line *parsed)
{
    for (;;) {
        char *line = connection->incoming.items + connection->consumed;
        char *end = memchr(line, '\n', connection->incoming.count - connection->consumed);
        if (!end)
            return LINE_LOG;
        connection->consumed += end + 1 - line;
        end -= end > line && end[-1] == '\r';
        *end = '\0';
        enum line_kind kind = parse_reply_line(line, end - line, parsed);
        if (kind != LINE_REPLY || parsed->log_length)
            log_line(connection, line,
                     kind == LINE_REPLY ? parsed->log_length : (size_t)(end - line));
        if (kind != LINE_LOG)
            return kind;
    }
}

/* The numbers go to the log, since they vary from run to run and a known failure must not. */
static enum trouble reject_sequence(struct connection *connection, uint64_t sequence)
{
    char *numbers = format("pto-avs: awaited reply %" PRIx32 " and got %" PRIx64,
                           connection->last_answered, sequence);
    log_line(connection, numbers, strlen(numbers));
    free(numbers);
    return note_breach(connection, "replied with a wrong sequence number");
}

static enum trouble check_prefix(struct connection *connection, const struct reply_line *line)
{
    if (connection->last_answered == 1)
        connection->writes_prefixes = line->has_prefix;
    return line->has_prefix && !connection->writes_prefixes
               ? note_breach(connection, "sent " UNCLEAR_PREFIX)
               : TROUBLE_NONE;
}

enum trouble connection_receive(struct connection *connection, double deadline,
                                struct reply_line *line)
{
    for (bool late = false;;) {
        enum line_kind kind = next_marked_line(connection, line);
        if (kind == LINE_MALFORMED)
            return note_breach(connection, "sent a line that is not '@pto SEQ STATUS VALUE'");
        if (kind == LINE_REPLY && line->sequence != ++connection->last_answered)
            return reject_sequence(connection, line->sequence);
        if (kind == LINE_REPLY)
            return check_prefix(connection, line);
        if (connection->incoming.count - connection->consumed > LONGEST_LINE)
            return note_breach(connection, "sent a line longer than the limit of 1 MiB");
        if (interrupted())
            return TROUBLE_INTERRUPTED;
        if (connection->child.output < 0)
            return TROUBLE_ENDED;
        if (late)
            return TROUBLE_TIMEOUT;
        late = seconds_now() >= deadline; /* one more look, in case it was we who were held up */
        pump(connection, deadline);
    }
}

static void log_unread_output(struct connection *connection)
{
    log_append(&connection->log, connection->incoming.items + connection->consumed,
               connection->incoming.count - connection->consumed);
    connection->consumed = connection->incoming.count;
}

char *connection_close(struct connection *connection, double patience)
{
    struct child *child = &connection->child;
    child_close_stream(&child->input);
    double deadline = seconds_now() + patience;
    do {
        log_unread_output(connection);
        pump(connection, deadline);
    } while (!connection->has_exited && !interrupted() && seconds_now() < deadline);
    log_unread_output(connection);
    for (int reads = MOST_LAST_READS; reads && child->output >= 0; reads--)
        if (!log_from_stream(&connection->log, &child->output))
            break;
    log_from_stream(&connection->log, &child->errors);
    char *ending = child_stop(child);
    if (connection->has_exited)
        return ending;
    free(ending);
    return format("closed its output");
}

void connection_free(struct connection *connection)
{
    free(connection->outgoing.items);
    free(connection->incoming.items);
}
