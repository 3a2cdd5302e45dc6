#include "runner/fuzz/long/campaign.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>

#include "reports/result.h"
#include "runner/fuzz/long/causes.h"
#include "runner/fuzz/long/keep.h"
#include "support/interrupt.h"

/* The lock guards all of it, and the output. */
struct progress {
    const struct long_campaign *campaign;
    pthread_mutex_t lock;
    double start;
    uint64_t next, first_unfinished; /* numbers of programs */
    uint64_t statuses[STATUS_COUNT], instructions, followed_up, without_verdict_in_a_row;
    bool has_started; /* a target that never did was not broken by any program */
    bool gave_up, has_bad_input, has_failing_vector;
    LIST(struct kept_finding) findings;
    struct arena arena;
};

struct worker {
    struct progress *progress;
    struct tester tester;
    pthread_t thread;
};

static bool is_out_of_time(const struct progress *progress)
{
    double seconds = progress->campaign->seconds;
    return seconds && seconds_now() - progress->start >= seconds;
}

/* However short the time, one program runs. */
static bool take_number(struct progress *progress, uint64_t *number)
{
    const struct series *series = &progress->campaign->series;
    pthread_mutex_lock(&progress->lock);
    *number = progress->next;
    bool goes_on = *number < series_end(series) && !interrupted() && !progress->gave_up &&
                   !progress->has_bad_input &&
                   (*number == next_in_series(series, series->first) || !is_out_of_time(progress));
    if (goes_on)
        progress->next += series->shard_count;
    pthread_mutex_unlock(&progress->lock);
    return goes_on;
}

static void note_unfinished(struct progress *progress, uint64_t number)
{
    if (number < progress->first_unfinished)
        progress->first_unfinished = number;
}

/* Returns whether the program is to be shrunk. */
static bool take_answer(struct progress *progress, uint64_t number, const struct answer *answer)
{
    const struct long_campaign *campaign = progress->campaign;
    if (answer->was_cut_off ||
        (interrupted() && answer->status != STATUS_PASS && answer->status != STATUS_FAIL)) {
        note_unfinished(progress, number);
        progress->gave_up = true;
        return false;
    }
    progress->statuses[answer->status]++;
    bool has_verdict = answer->status == STATUS_PASS || answer->status == STATUS_FAIL;
    progress->without_verdict_in_a_row = has_verdict ? 0 : progress->without_verdict_in_a_row + 1;
    progress->gave_up |= progress->without_verdict_in_a_row >
                         (progress->has_started ? campaign->limits.restarts : 0);
    if (answer->status == STATUS_PASS)
        return false;
    printf("program %" PRIu64 ": %s: ", number, status_names[answer->status]);
    print_line_safely(stdout, answer->message);
    putchar('\n');
    return (answer->status == STATUS_FAIL ||
            (answer->status == STATUS_ERROR && progress->has_started)) &&
           progress->followed_up++ < campaign->most_findings;
}

static void tell_finding(struct progress *progress, uint64_t number, const struct shrunk *shrunk,
                         const struct finding_files *files)
{
    progress->has_failing_vector |= shrunk->answer.status == STATUS_FAIL;
    if (!shrunk->vector) {
        printf("%s: %s\n", files->id,
               interrupted() ? "interrupted before it was shrunk"
                             : "it was not shrunk, since it did not go wrong again in time");
    } else if (keep_shrunk(progress->campaign, shrunk, files)) {
        APPEND(progress->findings) =
            (struct kept_finding){files->path, number, shrunk->instructions, kinds_in(shrunk)};
    } else {
        progress->has_bad_input = true;
    }
    fputs("  The long program: ", stdout);
    print_line_safely(stdout, files->long_stem);
    puts(".yaml, .s and .elf");
}

static void unlock(struct progress *progress)
{
    fflush(stdout);
    pthread_mutex_unlock(&progress->lock);
}

/* The long program is written first, so that it outlives a kill. */
static void follow_up(struct worker *worker, uint64_t number, const struct random_program *program,
                      enum status status)
{
    struct progress *progress = worker->progress;
    const struct long_campaign *campaign = progress->campaign;
    pthread_mutex_lock(&progress->lock);
    struct finding_files files = name_finding(campaign, number, &progress->arena);
    bool is_kept = keep_long_program(campaign, number, program, &files);
    progress->has_bad_input |= !is_kept;
    unlock(progress);
    if (!is_kept)
        return;
    struct shrink_request request = {.program = program,
                                     .status = status,
                                     .id = files.id,
                                     .summary = files.summary,
                                     .timeout = campaign->limits.case_seconds,
                                     .most_hangs = campaign->limits.restarts};
    struct shrunk shrunk = shrink_program(&request, &worker->tester);
    pthread_mutex_lock(&progress->lock);
    tell_finding(progress, number, &shrunk, &files);
    if (interrupted())
        note_unfinished(progress, number);
    unlock(progress);
    shrunk_free(&shrunk);
}

static struct answer test_program(struct worker *worker, const struct random_program *program)
{
    char *text = long_vector(worker->progress->campaign->generator, program, "KIT-FUZZ", "Random.");
    struct answer answer =
        text ? test_vector(&worker->tester, text)
             : (struct answer){.status = STATUS_NOT_RUN,
                               .message = format("the model does not run it as a whole")};
    free(text);
    return answer;
}

static void run_program(struct worker *worker, uint64_t number)
{
    struct progress *progress = worker->progress;
    struct random_program program;
    bool is_made = make_random_program(progress->campaign->generator, number, &program);
    struct answer answer = is_made ? test_program(worker, &program) : (struct answer){0};
    pthread_mutex_lock(&progress->lock);
    progress->has_bad_input |= !is_made;
    progress->instructions += is_made && answer.status == STATUS_PASS ? program.instructions : 0;
    bool is_followed_up = is_made && take_answer(progress, number, &answer);
    unlock(progress);
    if (is_followed_up)
        follow_up(worker, number, &program, answer.status);
    answer_free(&answer);
    random_program_free(&program);
}

static void *work(void *context)
{
    struct worker *worker = context;
    for (uint64_t number; take_number(worker->progress, &number);)
        run_program(worker, number);
    end_target(&worker->tester);
    return NULL;
}

static bool print_fault(struct target_ending fault)
{
    const char *labels[] = {"The target ended in failure: ", "Its last words: "};
    char *texts[] = {fault.failure, fault.log};
    for (size_t i = 0; i < COUNT_OF(texts) && texts[i]; i++) {
        fputs(labels[i], stdout);
        print_line_safely(stdout, texts[i]);
        putchar('\n');
        free(texts[i]);
    }
    return fault.failure;
}

/* Takes the first copy of the target. Returns whether every copy ended well. */
static bool run_workers(struct progress *progress, struct target *first)
{
    const struct long_campaign *campaign = progress->campaign;
    struct worker *workers = allocate(campaign->jobs, sizeof *workers);
    size_t started = 1;
    for (size_t i = 0; i < campaign->jobs; i++)
        workers[i] = (struct worker){.progress = progress,
                                     .tester = {.scope = &campaign->generator->scope,
                                                .open = campaign->open,
                                                .context = campaign->context,
                                                .target = i ? NULL : first}};
    while (started < campaign->jobs &&
           !pthread_create(&workers[started].thread, NULL, work, &workers[started]))
        started++;
    work(workers);
    for (size_t i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    bool ended_well = true;
    for (size_t i = 0; i < started; i++)
        ended_well &= !print_fault(workers[i].tester.fault);
    free(workers);
    return ended_well;
}

static void print_resumption(struct progress *progress)
{
    const struct long_campaign *campaign = progress->campaign;
    uint64_t end = series_end(&campaign->series);
    note_unfinished(progress, progress->next);
    if (progress->first_unfinished >= end)
        return;
    printf("%s. To resume, give the same command --first %" PRIu64,
           interrupted()             ? "Interrupted"
           : progress->gave_up       ? "The target gives no verdicts"
           : progress->has_bad_input ? "Stopped"
                                     : "The time is up",
           progress->first_unfinished);
    if (campaign->has_count)
        printf(" --count %" PRIu64, end - progress->first_unfinished);
    putchar('\n');
}

static enum exit_status conclude(struct progress *progress, bool ended_well)
{
    const struct long_campaign *campaign = progress->campaign;
    uint64_t programs = 0, passed = progress->statuses[STATUS_PASS];
    for (enum status status = 0; status < STATUS_COUNT; status++)
        programs += progress->statuses[status];
    print_causes(progress->findings.items, progress->findings.count);
    if (progress->followed_up > campaign->most_findings)
        printf("%" PRIu64 " more went wrong, past --findings. --first N --count 1 shrinks one.\n",
               progress->followed_up - campaign->most_findings);
    print_resumption(progress);
    printf("Seed %" PRIu64 ": %" PRIu64 " programs; those that passed ran %" PRIu64
           " instructions.\n",
           campaign->generator->seed, programs, progress->instructions);
    bool is_complete =
        passed && passed == programs && ended_well && !progress->gave_up && !interrupted();
    enum exit_status status = progress->statuses[STATUS_FAIL] || progress->has_failing_vector
                                  ? EXIT_FAILED
                              : is_complete && !progress->has_bad_input ? EXIT_PASSED
                                                                        : EXIT_NO_VERDICT;
    printf("%s: %" PRIu64 " pass", verdict_name(status), passed);
    for (enum status other = STATUS_FAIL; other < STATUS_COUNT; other++)
        if (progress->statuses[other])
            printf(", %" PRIu64 " %s", progress->statuses[other], status_names[other]);
    putchar('\n');
    return progress->has_bad_input ? EXIT_BAD_INPUT : status;
}

enum exit_status run_long_campaign(const struct long_campaign *campaign)
{
    struct progress progress = {.campaign = campaign,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .start = seconds_now(),
                                .next = next_in_series(&campaign->series, campaign->series.first),
                                .first_unfinished = UINT64_MAX};
    struct target *first = campaign->open(campaign->context);
    if (first->greet && !first->greet(first)) {
        first->close(first);
        return EXIT_BAD_INPUT;
    }
    progress.has_started = first->name || campaign->runs_images;
    enum exit_status status = conclude(&progress, run_workers(&progress, first));
    free(progress.findings.items);
    arena_free(&progress.arena);
    return status;
}
