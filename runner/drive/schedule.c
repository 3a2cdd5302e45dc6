#include "runner/drive/schedule.h"

#include <pthread.h>
#include <stdlib.h>

#include "runner/drive/diagnosis.h"
#include "runner/drive/explain.h"
#include "runner/drive/transcript.h"
#include "support/interrupt.h"

enum { ACTIONS_IN_A_BATCH = 50000 };

struct progress {
    const struct schedule *schedule;
    pthread_mutex_t lock;
    LIST(size_t) waiting; /* the cases that need a target */
    size_t taken;         /* of those */
    bool *settled;        /* by case */
    size_t reported;
    size_t worker_count;
    size_t needed_batch; /* of a target that needs batches, as the first one told us */
};

struct worker {
    struct progress *progress;
    struct target *target;
    pthread_t thread;
    struct arena arena;
    struct diagnoser diagnoser;
    LIST(struct exchange) exchanges;
};

static void settle(const struct schedule *schedule, size_t at, const struct exchange *exchanges,
                   struct diagnoser *diagnoser, struct arena *arena)
{
    struct case_result *result = &schedule->report->cases[at];
    uint32_t position = result->position;
    *result = case_result_of(exchanges, schedule->rerun_prefix, arena);
    result->position = position;
    if (schedule->declared) {
        diagnoser->declared = *schedule->declared;
        diagnose(diagnoser, exchanges, result, arena);
    }
    if (schedule->report->has_transcript)
        result->transcript = arena_adopt(arena, transcript_line(exchanges));
}

static void report_settled(struct progress *progress)
{
    const struct schedule *schedule = progress->schedule;
    size_t first = progress->reported;
    while (progress->reported < schedule->report->case_count &&
           progress->settled[progress->reported])
        progress->reported++;
    if (progress->reported > first && schedule->finished)
        schedule->finished(schedule->context, first, progress->reported);
}

/* Long programs would fill memory with their requests, and leave the other workers idle. */
static size_t within_action_budget(const struct progress *progress, size_t most)
{
    size_t count = 0;
    for (size_t actions = 0; count < most && actions < ACTIONS_IN_A_BATCH; count++)
        actions += progress->schedule->cases[progress->waiting.items[progress->taken + count]]
                       ->action_count;
    return count;
}

/* Returns how many cases are the worker's, from waiting[*first] on. */
static size_t take_batch(struct worker *worker, size_t *first)
{
    struct progress *progress = worker->progress;
    size_t count = progress->needed_batch ? progress->needed_batch : worker->target->batch_size;
    /* What is in flight when a run is killed must run again, so a journal keeps that to one case.
     */
    if (progress->schedule->journal && !progress->needed_batch)
        count = 1;
    size_t share = (progress->waiting.count + progress->worker_count - 1) / progress->worker_count;
    pthread_mutex_lock(&progress->lock);
    size_t left = progress->waiting.count - progress->taken;
    count = count < share ? count : share;
    count = count < left ? count : left;
    if (!progress->needed_batch)
        count = within_action_budget(progress, count);
    *first = progress->taken;
    progress->taken += count;
    pthread_mutex_unlock(&progress->lock);
    return count;
}

/* A scheduler may kill the target before the runner, and other flags may let it take a case that it
 * declined. Neither must stick to the case. */
static bool should_last(const struct exchange *exchanges, size_t count)
{
    bool all_answered = true;
    for (size_t i = 0; i < count; i++) {
        if (exchanges[i].must_last)
            return true;
        all_answered &= exchanges[i].outcome == OUTCOME_ANSWERED;
    }
    return all_answered;
}

static void record_case(const struct schedule *schedule, size_t at,
                        const struct exchange *exchanges)
{
    size_t count = case_run_count(schedule->cases[at]);
    for (size_t i = 0; schedule->traffic && i < count; i++)
        if (exchanges[i].outcome != OUTCOME_NOT_RUN)
            print_traffic(schedule->traffic, &exchanges[i]);
    if (schedule->journal && should_last(exchanges, count))
        journal_add(schedule->journal, at, exchanges);
}

/* Returns how many of the worker's exchanges the cases take. */
static size_t plan_batch(struct worker *worker, const size_t *batch, size_t count)
{
    size_t planned = 0;
    for (size_t i = 0; i < count; i++) {
        const struct test_case *test = worker->progress->schedule->cases[batch[i]];
        while (worker->exchanges.count < planned + case_run_count(test))
            APPEND(worker->exchanges) = (struct exchange){0};
        planned += plan_runs(test, worker->exchanges.items + planned);
    }
    return planned;
}

static void run_batch(struct worker *worker, const size_t *batch, size_t count)
{
    struct progress *progress = worker->progress;
    const struct schedule *schedule = progress->schedule;
    size_t planned = plan_batch(worker, batch, count);
    struct exchange *exchanges = allocated(worker->exchanges.items);
    if (!interrupted())
        target_run(worker->target, exchanges, planned);
    for (size_t i = 0, first = 0; i < count; first += case_run_count(schedule->cases[batch[i++]]))
        settle(schedule, batch[i], &exchanges[first], &worker->diagnoser, &worker->arena);

    pthread_mutex_lock(&progress->lock);
    for (size_t i = 0, first = 0; i < count; first += case_run_count(schedule->cases[batch[i++]])) {
        record_case(schedule, batch[i], &exchanges[first]);
        progress->settled[batch[i]] = true;
    }
    report_settled(progress);
    pthread_mutex_unlock(&progress->lock);
    for (size_t i = 0; i < planned; i++)
        if (exchanges[i].requests.count > ACTIONS_IN_A_BATCH)
            exchange_free(&exchanges[i]);
}

static void finish_target(struct worker *worker)
{
    struct progress *progress = worker->progress;
    struct run_fault *fault = &progress->schedule->report->fault;
    struct target_ending ending = target_end(worker->target);
    struct run_fault found = {arena_adopt(&worker->arena, ending.failure),
                              arena_adopt(&worker->arena, ending.log)};
    pthread_mutex_lock(&progress->lock);
    if (found.message && !fault->message)
        *fault = found;
    pthread_mutex_unlock(&progress->lock);
}

static void *work(void *context)
{
    struct worker *worker = context;
    size_t first, count;
    while ((count = take_batch(worker, &first)))
        run_batch(worker, worker->progress->waiting.items + first, count);
    finish_target(worker);
    for (size_t i = 0; i < worker->exchanges.count; i++)
        exchange_free(&worker->exchanges.items[i]);
    free(worker->exchanges.items);
    diagnoser_free(&worker->diagnoser);
    return NULL;
}

static void restore_case(const struct test_case *test, const char *line, struct exchange *exchanges)
{
    size_t count = plan_runs(test, exchanges);
    if (line && transcript_restore(line, exchanges))
        return;
    for (size_t i = 0; i < count; i++) {
        exchange_restart(&exchanges[i]);
        exchange_abandon(&exchanges[i], line ? OUTCOME_BROKEN : OUTCOME_NOT_RUN,
                         format("the transcript %s this case", line ? "does not fit" : "lacks"));
    }
}

static void settle_without_target(struct progress *progress)
{
    const struct schedule *schedule = progress->schedule;
    struct exchange exchanges[LIMIT_OUTCOMES] = {0};
    struct diagnoser diagnoser = {0};
    for (size_t at = 0; at < schedule->report->case_count; at++) {
        const char *line = schedule->recorded ? schedule->recorded[at] : NULL;
        if (!line && progress->worker_count) {
            APPEND(progress->waiting) = at;
            continue;
        }
        restore_case(schedule->cases[at], line, exchanges);
        settle(schedule, at, exchanges, &diagnoser, &schedule->report->arena);
        progress->settled[at] = true;
    }
    for (size_t i = 0; i < COUNT_OF(exchanges); i++)
        exchange_free(&exchanges[i]);
    diagnoser_free(&diagnoser);
    report_settled(progress);
}

/* Deals the waiting cases out as cards, so that each batch has its share of every kind. */
static void mix_batches(struct progress *progress)
{
    size_t count = progress->waiting.count, dealt = 0;
    size_t batches = (count + progress->needed_batch - 1) / progress->needed_batch;
    batches = batches > progress->worker_count ? batches : progress->worker_count;
    size_t *mixed = allocate(count, sizeof *mixed);
    for (size_t batch = 0; batch < batches; batch++)
        for (size_t i = batch; i < count; i += batches)
            mixed[dealt++] = progress->waiting.items[i];
    for (size_t i = 0; i < count; i++)
        progress->waiting.items[i] = mixed[i];
    free(mixed);
}

void run_schedule(const struct schedule *schedule, struct target *const *targets,
                  size_t target_count)
{
    struct progress progress = {
        .schedule = schedule,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .settled = allocate(schedule->report->case_count, sizeof(bool)),
        .worker_count = target_count,
        .needed_batch = target_count && targets[0]->needs_batches ? targets[0]->batch_size : 0};
    settle_without_target(&progress);
    if (progress.needed_batch && targets[0]->needs_mixture)
        mix_batches(&progress);
    struct worker *workers = allocate(target_count, sizeof *workers);
    for (size_t i = 0; i < target_count; i++) {
        workers[i] = (struct worker){.progress = &progress, .target = targets[i]};
        if (i)
            allocated(pthread_create(&workers[i].thread, NULL, work, &workers[i]) ? NULL : workers);
    }
    for (size_t i = 0; i < target_count; i++) {
        if (i)
            pthread_join(workers[i].thread, NULL);
        else
            work(workers);
        APPEND(schedule->report->more_arenas) = workers[i].arena;
    }
    free(workers);
    free(progress.waiting.items);
    free(progress.settled);
}
