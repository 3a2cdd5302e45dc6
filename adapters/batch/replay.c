#include "adapters/batch/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "adapters/pipe/protocol.h"
#include "support/child.h"
#include "support/text.h"

struct replay {
    struct target target;
    const char *path;
    struct export_span span;
    uint64_t last_taken; /* the sequence number at the end of the last case */
    FILE *stream;
    char *line;
    size_t line_capacity, line_number;
    struct log_tail log;
    enum line_kind kind; /* of the line in hand; LINE_LOG at the end of the file */
    struct reply_line next;
};

static void advance(struct replay *self)
{
    self->kind = LINE_LOG;
    for (ssize_t length; self->kind == LINE_LOG &&
                         (length = getline(&self->line, &self->line_capacity, self->stream)) > 0;) {
        self->line_number++;
        /* A last line with no ending may have lost digits. */
        if (self->line[--length] != '\n')
            return;
        length -= length && self->line[length - 1] == '\r';
        self->line[length] = '\0';
        self->kind = parse_reply_line(self->line, length, &self->next);
        if (self->kind != LINE_REPLY) {
            log_append(&self->log, self->line, length);
            log_append(&self->log, "\n", 1);
        }
    }
}

static bool holds_reply(const struct replay *self, uint64_t sequence)
{
    return self->kind == LINE_REPLY && self->next.sequence == sequence;
}

static bool greet(struct target *target)
{
    struct replay *self = (struct replay *)target;
    struct greeting greeting;
    self->stream = fopen(self->path, "re");
    if (!self->stream)
        return complain("%s: %m", self->path);
    advance(self);
    if (self->kind == LINE_LOG)
        return complain("%s holds no reply", self->path);
    if (!holds_reply(self, self->span.hello))
        return complain("%s:%zu: this is not the reply to this export's hello, %" PRIx64
                        "; is it from another export?",
                        self->path, self->line_number, self->span.hello);
    if (!accept_greeting(&self->next, &greeting))
        return false;
    target->name = greeting.name;
    advance(self);
    return true;
}

static void break_off(struct replay *self, struct exchange *exchange, uint64_t awaited)
{
    exchange_abandon(exchange, OUTCOME_BROKEN,
                     self->kind == LINE_LOG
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
        advance(self);
    }
    if (awaited > self->last_taken && awaited < self->span.quit)
        return;
    if (awaited == self->span.quit && holds_reply(self, awaited)) {
        advance(self);
        if (self->kind != LINE_LOG)
            exchange_abandon(
                exchange, OUTCOME_BROKEN,
                format("line %zu of the replies comes after the reply to quit", self->line_number));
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

static void close_replay(struct target *target)
{
    struct replay *self = (struct replay *)target;
    if (self->stream)
        fclose(self->stream);
    free(self->line);
    free(target->name);
    free(self);
}

struct target *replay_target(const char *path, struct export_span span)
{
    struct replay *self = allocate(1, sizeof *self);
    self->target =
        (struct target){.greet = greet, .run = run, .close = close_replay, .batch_size = 128};
    self->path = path;
    self->span = span;
    self->last_taken = span.hello;
    return &self->target;
}
