/* examiner [--disputed] PROFILE PATH... loads the vectors once, for that profile or for none if it
 * is empty, and then reads the path of a plug-in from each line of stdin. For each it prints
 * OUTCOME, ID and CASE, with tabs between: the first mandatory case that would deny a certificate
 * when every probe is left out. OUTCOME is a status, or "crash" or "hang", or "pass" alone. With
 * --disputed it takes every case that needs core state only, and any mismatch counts. */
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "adapters/reference/reference.h"
#include "adapters/target.h"
#include "reports/readings.h"
#include "runner/drive/explain.h"
#include "runner/select/selection.h"
#include "suite/plan.h"

/* Every 61st case first, and so on: most faults show in the first round. Long cases come last. */
enum { ROUNDS = 61, LONG_CASE_STEPS = 2000, HANG_CPU_SECONDS = 2 };

/* Shared with the child that runs the plug-in. */
static volatile struct progress {
    const struct test_case *test;
    const char *outcome; /* so far: "crash", until the child knows better */
} * progress;

static struct exchange exchanges[LIMIT_OUTCOMES];
static bool any_mismatch_counts;

/* A slow case is no hang while its replies keep coming. */
static void end_if_stuck(int signal)
{
    (void)signal;
    static const struct test_case *last_test;
    static size_t last_replies;
    size_t replies = 0;
    for (size_t i = 0; i < LIMIT_OUTCOMES; i++)
        replies += exchanges[i].replies.count;
    if (progress->test == last_test && replies == last_replies) {
        progress->outcome = "hang";
        _exit(0);
    }
    last_test = progress->test;
    last_replies = replies;
}

static void drop_probes(struct exchange *exchange)
{
    size_t kept = 0;
    for (size_t i = 0; i < exchange->requests.count; i++)
        if (!exchange->requests.items[i].optional)
            exchange->requests.items[kept++] = exchange->requests.items[i];
    exchange->requests.count = kept;
}

/* The demands keep a pointer to the result. */
static enum status run_case(struct target *target, const struct test_case *test,
                            struct demands *demands, struct arena *arena)
{
    size_t runs = plan_runs(test, exchanges);
    for (size_t i = 0; i < runs; i++)
        drop_probes(&exchanges[i]);
    target->run(target, exchanges, runs);
    struct case_result result = case_result_of(exchanges, "", arena);
    if (!result.side_count)
        return result.status;
    struct case_result *kept = arena_copy(arena, &result, sizeof result);
    reconcile_case(demands, kept, arena);
    return kept->status;
}

static enum status first_catch(struct target *target, const struct selection *selection)
{
    struct demands demands = {0};
    struct arena arena = {0};
    for (size_t round = 0; round < 2 * ROUNDS; round++) {
        for (size_t at = round % ROUNDS; at < selection->cases.count; at += ROUNDS) {
            const struct test_case *test = selection->cases.items[at];
            if ((test->exec_count > LONG_CASE_STEPS) != (round >= ROUNDS))
                continue;
            progress->test = test;
            enum status status = run_case(target, test, &demands, &arena);
            if (needs_exemption(status) || (any_mismatch_counts && status != STATUS_PASS))
                return status;
        }
    }
    return STATUS_PASS;
}

/* With a profile the plug-in must be a copy of the model, whose own code then sets it up. NULL
 * after a complaint. */
static struct target *open_plugin(const char *path, const struct profile *profile)
{
    void *library = dlopen(path, RTLD_NOW);
    const struct pto_adapter *adapter = library ? dlsym(library, "pto_adapter_entry") : NULL;
    if (adapter && !profile->name)
        return in_process_target(adapter, adapter->open(), INFINITY);
    __typeof__(reference_open) *open = adapter ? dlsym(library, "reference_open") : NULL;
    __typeof__(on_platform) *place = open ? dlsym(library, "on_platform") : NULL;
    if (!place) {
        complain("%s", dlerror());
        return NULL;
    }
    void *model = open(readings_with(default_readings(), profile->readings));
    return in_process_target(adapter, place(model, &profile->platform), INFINITY);
}

static const char *examine(const char *path, const struct selection *selection)
{
    struct timeval period = {.tv_sec = HANG_CPU_SECONDS};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = end_if_stuck}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);
    struct target *target = open_plugin(path, &selection->profile);
    return target ? status_names[first_catch(target, selection)] : NULL;
}

static bool answer(const char *path, const struct selection *selection)
{
    *progress = (struct progress){selection->cases.items[0], "crash"};
    pid_t child = fork();
    if (!child) {
        progress->outcome = examine(path, selection);
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        return complain("cannot start a process: %m");
    if (!progress->outcome)
        return false;
    fputs(progress->outcome, stdout);
    if (progress->outcome != status_names[STATUS_PASS]) {
        printf("\t%s\t", progress->test->vector->info.id);
        print_line_safely(stdout, progress->test->name);
    }
    putchar('\n');
    return !fflush(stdout);
}

int main(int count, const char **arguments)
{
    bool disputed = any_mismatch_counts = count > 1 && !strcmp(arguments[1], "--disputed");
    if (count < 3 + disputed)
        return complain("usage: examiner [--disputed] PROFILE PATH..."), EXIT_BAD_INPUT;
    const char *profile = arguments[1 + disputed];
    struct selection_options options = {
        .paths = {.items = arguments + 2 + disputed, .count = count - 2 - disputed},
        .profile = *profile ? profile : NULL,
        .core = true,
        .mandatory = !disputed};
    struct selection selection;
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool working = select_cases(&options, &selection) && progress != MAP_FAILED;
    for (char line[4096]; working && fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = '\0';
        working = answer(line, &selection);
    }
    selection_free(&selection);
    return working ? EXIT_PASSED : EXIT_BAD_INPUT;
}
