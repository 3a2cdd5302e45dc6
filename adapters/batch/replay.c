#include "adapters/batch/replay.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "adapters/pipe/protocol.h"
#include "support/child.h"
#include "support/interrupt.h"
#include "support/text.h"

enum { READ_BYTES = 1 << 16, LONGEST_GAP = 256 << 20 };

struct replay {
    struct target target;
    const char *path;
    struct export_span span;
    uint64_t last_taken; /* the sequence number at the end of the last case */
    int file;            /* -1 once it is read, or given up */
    LIST(char) bytes;
    size_t consumed, line_number;
    size_t gap;    /* the bytes since the last reply that was taken */
    char *refusal; /* why the rest of the file is not read */
    bool writes_prefixes;
    struct log_tail log;
    enum line_kind kind; /* of the line in hand; LINE_LOG at the end of the file */
    struct reply_line next;
    char *failure; /* that the reply to quit told of */
};

static char *give_up(struct replay *self, char *refusal)
{
    self->refusal = refusal;
    self->consumed = self->bytes.count;
    child_close_stream(&self->file);
    return NULL;
}

/* The file may be a pipe, and a signal must end the wait for it. */
static void read_more(struct replay *self)
{
    if (self->file < 0)
        return;
    self->bytes.count -= self->consumed;
    LIST_RESERVE(self->bytes, self->bytes.count + READ_BYTES);
    memmove(self->bytes.items, self->bytes.items + self->consumed, self->bytes.count);
    self->consumed = 0;
    struct pollfd events[] = {{self->file, POLLIN, 0}, {interrupt_descriptor(), POLLIN, 0}};
    if (poll(events, COUNT_OF(events), -1) <= 0 || !events[0].revents)
        return;
    ssize_t got = read(self->file, self->bytes.items + self->bytes.count, READ_BYTES);
    if (got > 0)
        self->bytes.count += got;
    else if (!got)
        child_close_stream(&self->file);
    else if (errno != EAGAIN)
        give_up(self, format("the replies cannot be read: %m"));
}

/* The reply to quit has no value to lose, so it may lack its line ending. */
static bool end_farewell(struct replay *self)
{
    struct reply_line last;
    APPEND(self->bytes) = '\0';
    size_t length = --self->bytes.count - self->consumed;
    if (parse_reply_line(self->bytes.items + self->consumed, length, &last) != LINE_REPLY ||
        last.sequence != self->span.quit)
        return false;
    APPEND(self->bytes) = '\n';
    return true;
}

/* Any other last line with no ending may have lost digits, so it is none. */
static char *next_line(struct replay *self, size_t *length)
{
    for (; !interrupted(); read_more(self)) {
        char *line = self->bytes.items + self->consumed;
        size_t unread = self->bytes.count - self->consumed;
        char *end = memchr(line, '\n', unread);
        *length = end ? (size_t)(end - line) : unread;
        if (*length > LONGEST_LINE)
            return give_up(self, format("line %zu of the replies is longer than the limit of 1 MiB",
                                        self->line_number + 1));
        if (self->gap > LONGEST_GAP)
            return give_up(self, format("the replies have more than the limit of %d MiB of other "
                                        "lines in a row, at line %zu",
                                        LONGEST_GAP >> 20, self->line_number));
        if (end) {
            self->consumed += *length + 1;
            self->gap += *length + 1;
            self->line_number++;
            return line;
        }
        if (self->file < 0 && !end_farewell(self))
            break;
    }
    return NULL;
}

static void advance(struct replay *self)
{
    self->kind = LINE_LOG;
    size_t length;
    for (char *line;
         self->kind == LINE_LOG && !self->refusal && (line = next_line(self, &length));) {
        length -= length && line[length - 1] == '\r';
        line[length] = '\0';
        self->kind = parse_reply_line(line, length, &self->next);
        if (self->kind != LINE_REPLY) {
            log_append(&self->log, line, length);
            log_append(&self->log, "\n", 1);
        }
    }
}

static void take_reply(struct replay *self)
{
    self->gap = 0;
    advance(self);
    if (self->kind == LINE_REPLY && self->next.has_prefix && !self->writes_prefixes) {
        give_up(self, format("line %zu of the replies has " UNCLEAR_PREFIX, self->line_number));
        self->kind = LINE_LOG;
    }
}

static bool holds_reply(const struct replay *self, uint64_t sequence)
{
    return self->kind == LINE_REPLY && self->next.sequence == sequence &&
           (!self->next.has_prefix || self->writes_prefixes || sequence == self->span.hello);
}

static bool greet(struct target *target)
{
    struct replay *self = (struct replay *)target;
    struct greeting greeting;
    self->file = open(self->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (self->file < 0)
        return complain("%s: %m", self->path);
    advance(self);
    if (interrupted())
        return true;
    if (self->refusal)
        return complain("%s: %s", self->path, self->refusal);
    if (self->kind == LINE_LOG)
        return complain("%s holds no reply%s", self->path,
                        memchr(self->log.bytes, '\0', self->log.length)
                            ? "; it must be UTF-8 text, and has NUL bytes as UTF-16 does"
                            : " on a line that ends with LF or CRLF");
    if (!holds_reply(self, self->span.hello))
        return complain("%s:%zu: this is not the reply to this export's hello, %" PRIx64
                        "; is it from another export?",
                        self->path, self->line_number, self->span.hello);
    if (!accept_greeting(&self->next, &greeting))
        return false;
    target->name = greeting.name;
    self->writes_prefixes = self->next.has_prefix;
    take_reply(self);
    return true;
}

static void break_off(struct replay *self, struct exchange *exchange, uint64_t awaited)
{
    if (interrupted())
        return;
    exchange_break(exchange,
                   self->refusal ? copy_text(self->refusal)
                   : self->kind == LINE_LOG
                       ? format("the replies are cut short")
                       : format("line %zu of the replies is not the reply to request %" PRIx64,
                                self->line_number, awaited));
    exchange->log = log_text(&self->log);
}

static void replay_case(struct replay *self, struct exchange *exchange)
{
    uint64_t awaited = self->last_taken + 1;
    self->last_taken += exchange->requests.count;
    for (; awaited <= self->last_taken && holds_reply(self, awaited); awaited++) {
        exchange_reply(exchange, self->next.reply, self->next.text);
        take_reply(self);
    }
    if (awaited > self->last_taken && awaited < self->span.quit)
        return;
    if (awaited == self->span.quit && holds_reply(self, awaited)) {
        self->failure = failure_at_quit(&self->next);
        take_reply(self);
        if (self->kind != LINE_LOG)
            exchange_break(exchange, format("line %zu of the replies comes after the reply to quit",
                                            self->line_number));
        return;
    }
    break_off(self, exchange, awaited);
    /* One lost reply costs one case. */
    while (self->kind == LINE_MALFORMED ||
           (self->kind == LINE_REPLY &&
            (self->next.sequence <= self->last_taken || self->next.sequence > self->span.quit)))
        advance(self);
    self->log.length = 0;
}

static void run(struct target *target, struct exchange *exchanges, size_t count)
{
    for (size_t i = 0; i < count; i++)
        replay_case((struct replay *)target, &exchanges[i]);
}

static struct target_ending finish(struct target *target)
{
    struct replay *self = (struct replay *)target;
    return (struct target_ending){copy_text(self->failure),
                                  self->failure ? log_text(&self->log) : NULL};
}

static void close_replay(struct target *target)
{
    struct replay *self = (struct replay *)target;
    child_close_stream(&self->file);
    free(self->bytes.items);
    free(self->refusal);
    free(self->failure);
    free(target->name);
    free(self);
}

struct target *replay_target(const char *path, struct export_span span)
{
    struct replay *self = allocate(1, sizeof *self);
    self->target = (struct target){
        .greet = greet, .run = run, .finish = finish, .close = close_replay, .batch_size = 128};
    self->path = path;
    self->file = -1;
    LIST_RESERVE(self->bytes, READ_BYTES);
    self->span = span;
    self->last_taken = span.hello;
    return &self->target;
}
