/* A pipe target over its whole run: greeting, batches, blame and restarts. */
#include "adapters/pipe/pipe.h"

#include <inttypes.h>
#include <stdlib.h>

#include "adapters/pipe/connection.h"
#include "support/interrupt.h"
#include "support/text.h"

enum { SINGLE_CASES_FIRST = 32, LARGEST_BATCH = 512, MOST_FAILED_STARTS = 3 };
static const double quick_batch_seconds = 0.05, dying_seconds = 0.5;

struct pipe_target {
    struct target target;
    const char *arguments[MOST_PIPE_ARGUMENTS + 1];
    struct process_limits limits;
    struct connection connection;
    char *start_problem; /* of a start that no case has been blamed for yet */
    char *gone;          /* why it will not be started again */
    uint64_t breakages, failed_starts, cases_run;
};

/* Ends the target, and says what it did wrong. */
static char *end_in_trouble(struct pipe_target *self, enum trouble trouble, const char *awaited,
                            double seconds)
{
    char *ending =
        connection_close(&self->connection, trouble == TROUBLE_ENDED ? dying_seconds : 0);
    char *problem;
    if (trouble == TROUBLE_TIMEOUT)
        problem =
            format("timeout: the target did not answer %s within %g s; does it flush its replies?",
                   awaited, seconds);
    else if (trouble == TROUBLE_PROTOCOL)
        problem = format("the target %s", self->connection.breach);
    else
        problem = format("the target %s before it answered %s", ending, awaited);
    free(ending);
    return problem;
}

/* False if the target was refused. If it is not running afterwards, start_problem says why. */
static bool greet(struct target *target)
{
    struct pipe_target *self = (struct pipe_target *)target;
    if (!connection_open(&self->connection, self->arguments)) {
        self->start_problem = format("cannot start the target: %m");
        return true;
    }
    connection_send(&self->connection, &(struct request){.verb = VERB_HELLO});
    struct reply_line hello;
    struct greeting greeting;
    double seconds = self->limits.startup_seconds;
    enum trouble trouble = connection_receive(&self->connection, seconds_now() + seconds, &hello);
    if (trouble) {
        self->start_problem = end_in_trouble(self, trouble, "hello", seconds);
        return true;
    }
    if (!accept_greeting(&hello, &greeting)) {
        free(connection_close(&self->connection, 0));
        self->start_problem = format("the target's reply to hello was refused");
        return false;
    }
    free(target->name);
    target->name = greeting.name;
    target->needs_batches = greeting.batch_size;
    if (target->needs_batches)
        target->batch_size = greeting.batch_size;
    self->failed_starts = 0;
    return true;
}

static void blame(struct pipe_target *self, struct exchange *exchange, char *problem, char *log)
{
    exchange_break(exchange, problem);
    free(exchange->log);
    exchange->log = log;
    if (++self->breakages > self->limits.restarts && !self->gone)
        self->gone = format("the target broke again after the limit of %" PRIu64 " restarts",
                            self->limits.restarts);
}

/* If the target cannot be had, gives the case its outcome. */
static bool is_running_for(struct pipe_target *self, struct exchange *exchange)
{
    if (!self->connection.child.pid && !self->gone && !self->start_problem && !interrupted())
        greet(&self->target);
    if (interrupted())
        return false;
    if (self->gone) {
        exchange_abandon(exchange, OUTCOME_NOT_RUN, copy_text(self->gone));
        return false;
    }
    if (!self->start_problem)
        return true;
    if (!self->target.name || ++self->failed_starts == MOST_FAILED_STARTS)
        self->gone = format("the target does not start");
    blame(self, exchange, self->start_problem, log_text(&self->connection.log));
    self->start_problem = NULL;
    return false;
}

static enum trouble receive_case(struct pipe_target *self, struct exchange *exchange,
                                 double seconds)
{
    double deadline = seconds_now() + seconds;
    while (!exchange_complete(exchange)) {
        /* A long program gets more time as it advances, so a hang in it costs no more. */
        if (exchange->test->program && (exchange->replies.count + 1) % STEPS_IN_A_DEADLINE == 0)
            deadline = seconds_now() + self->limits.case_seconds;
        struct reply_line line;
        enum trouble trouble = connection_receive(&self->connection, deadline, &line);
        if (trouble)
            return trouble;
        exchange_reply(exchange, line.reply, line.text);
        if (line.reply.status == PTO_ERROR && !exchange->log)
            exchange->log = log_text(&self->connection.log);
    }
    return TROUBLE_NONE;
}

/* What a batch may take before its first reply, beyond one case's deadline. */
static double batch_seconds(const struct pipe_target *self, const struct exchange *exchanges,
                            size_t count)
{
    double seconds = self->limits.startup_seconds, timeout = self->limits.case_seconds;
    for (size_t i = 0; i < count; i++)
        seconds += case_seconds(exchanges[i].test, timeout) - timeout;
    return seconds;
}

/* Sends all the cases at once. `answered` gets how many came back whole. */
static enum trouble converse(struct pipe_target *self, struct exchange *exchanges, size_t count,
                             size_t *answered)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < exchanges[i].requests.count; k++)
            connection_send(&self->connection, &exchanges[i].requests.items[k]);
    bool batched = self->target.needs_batches;
    if (batched)
        connection_send(&self->connection, &(struct request){.verb = VERB_FLUSH});
    for (*answered = 0; *answered < count; ++*answered) {
        double startup = batched && !*answered ? batch_seconds(self, exchanges, count) : 0;
        enum trouble trouble =
            receive_case(self, &exchanges[*answered], startup + self->limits.case_seconds);
        if (trouble)
            return trouble;
    }
    struct reply_line flushed;
    enum trouble trouble =
        batched ? connection_receive(&self->connection, seconds_now() + self->limits.case_seconds,
                                     &flushed)
                : TROUBLE_NONE;
    *answered -= trouble != TROUBLE_NONE;
    return trouble;
}

static void run_cases(struct pipe_target *self, struct exchange *exchanges, size_t count);

/* A target may hold replies back until it next waits for input, so the case that killed it may
 * come after the first one left unanswered. Runs them singly; false if none breaks it again. */
static bool find_culprit(struct pipe_target *self, struct exchange *exchanges, size_t count,
                         size_t *tried)
{
    uint64_t breakages = self->breakages;
    for (*tried = 0; *tried < count && self->breakages == breakages; ++*tried) {
        exchange_restart(&exchanges[*tried]);
        run_cases(self, &exchanges[*tried], 1);
    }
    return self->breakages != breakages;
}

/* Gives the blame for trouble that showed at the first of these cases. Returns how many are
 * settled. */
static size_t settle_trouble(struct pipe_target *self, enum trouble trouble,
                             struct exchange *exchanges, size_t count)
{
    char *problem = end_in_trouble(self, trouble, "the case", self->limits.case_seconds);
    char *log = log_text(&self->connection.log);
    size_t settled = 1;
    bool explained = trouble == TROUBLE_INTERRUPTED;
    if (!explained && count > 1 && trouble != TROUBLE_PROTOCOL && !self->target.needs_batches) {
        greet(&self->target); /* first, since a slow start must not pass for slow cases */
        double began = seconds_now();
        explained = find_culprit(self, exchanges, count, &settled);
        /* Together the cases may just have been slow. */
        explained |=
            trouble == TROUBLE_TIMEOUT && seconds_now() - began > self->limits.case_seconds / 2;
        char *hedged =
            format("with several cases in flight, none of which does this alone: %s", problem);
        free(problem);
        problem = hedged;
    }
    if (!explained) {
        blame(self, exchanges, problem, log);
        return settled;
    }
    free(problem);
    free(log);
    return settled;
}

static void run_cases(struct pipe_target *self, struct exchange *exchanges, size_t count)
{
    for (size_t done = 0; done < count;) {
        size_t answered = 1, sent = count - done;
        enum trouble trouble = TROUBLE_NONE;
        if (is_running_for(self, &exchanges[done])) {
            /* Each outcome of a case counts against the target's `batch=`. */
            if (self->target.needs_batches && sent > self->target.batch_size)
                sent = self->target.batch_size;
            trouble = converse(self, exchanges + done, sent, &answered);
        }
        done += answered;
        if (trouble)
            done += settle_trouble(self, trouble, exchanges + done, count - done);
    }
}

/* Batches grow only while they are quick, so that a slow target shares its work and loses none. */
static void run(struct target *target, struct exchange *exchanges, size_t count)
{
    struct pipe_target *self = (struct pipe_target *)target;
    double began = seconds_now();
    run_cases(self, exchanges, count);
    self->cases_run += count;
    if (target->needs_batches)
        return;
    if (seconds_now() - began > quick_batch_seconds)
        target->batch_size = (target->batch_size + 3) / 4;
    else if (self->cases_run >= SINGLE_CASES_FIRST && target->batch_size < LARGEST_BATCH)
        target->batch_size *= 2;
}

static struct target_ending finish(struct target *target)
{
    struct pipe_target *self = (struct pipe_target *)target;
    if (!self->connection.child.pid)
        return (struct target_ending){0};
    /* It may have waveforms or coverage to write. */
    double patience = self->limits.startup_seconds, deadline = seconds_now() + patience;
    struct reply_line farewell;
    connection_send(&self->connection, &(struct request){.verb = VERB_QUIT});
    enum trouble trouble = connection_receive(&self->connection, deadline, &farewell);
    char *failure = trouble ? NULL : failure_at_quit(&farewell);
    char *ending = connection_close(&self->connection, deadline - seconds_now());
    if (!failure && !self->connection.has_exited) /* its last checks may have been about to fail */
        failure = format("the target had not exited %g s after quit, and was killed; make it exit, "
                         "or raise --startup-timeout",
                         patience);
    if (!failure && !same_text(ending, CHILD_SUCCEEDED))
        failure = format("the target %s after its last case", ending);
    free(ending);
    if (interrupted()) { /* a scheduler signals the target too */
        free(failure);
        failure = NULL;
    }
    return (struct target_ending){failure, failure ? log_text(&self->connection.log) : NULL};
}

static void close_pipe(struct target *target)
{
    struct pipe_target *self = (struct pipe_target *)target;
    struct target_ending ending = finish(target);
    if (ending.failure)
        complain("%s", ending.failure);
    free(ending.failure);
    free(ending.log);
    connection_free(&self->connection);
    free(self->start_problem);
    free(self->gone);
    free(target->name);
    free(self);
}

struct target *pipe_target(const char *const *arguments, const struct process_limits *limits)
{
    struct pipe_target *self = allocate(1, sizeof *self);
    self->target = (struct target){
        .greet = greet, .run = run, .finish = finish, .close = close_pipe, .batch_size = 1};
    for (size_t i = 0; arguments[i]; i++)
        self->arguments[i] = arguments[i];
    self->limits = *limits;
    self->connection.log.copy = limits->log;
    return &self->target;
}
