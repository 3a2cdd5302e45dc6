/* Loads the vectors once, and then reads the paths of plug-ins from stdin. For each it prints
 * OUTCOME, ID and CASE, with tabs between: the first mandatory case that does not pass when every
 * probe is left out. OUTCOME is a status, or "crash" or "hang", or "pass" alone. With
 * --disputed as its first argument, it takes every case that needs core state only. */
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "adapters/target.h"
#include "runner/select/selection.h"
#include "suite/judge.h"

/* Every 61st case first, and so on: most faults show in the first round. */
enum { ROUNDS = 61, HANG_CPU_SECONDS = 2 };

/* Shared with the child that runs the plug-in. */
static volatile struct progress {
    size_t at;
    const char *outcome; /* so far: "crash", until the child knows better */
} * progress;

static void end_if_stuck(int signal)
{
    (void)signal;
    static size_t last_seen = SIZE_MAX;
    if (progress->at == last_seen) {
        progress->outcome = "hang";
        _exit(0);
    }
    last_seen = progress->at;
}

static enum status run_without_probes(struct target *target, const struct test_case *test,
                                      struct exchange *exchange)
{
    plan_case(test, exchange);
    size_t kept = 0;
    for (size_t i = 0; i < exchange->requests.count; i++)
        if (!exchange->requests.items[i].optional)
            exchange->requests.items[kept++] = exchange->requests.items[i];
    exchange->requests.count = kept;
    target->run(target, exchange, 1);
    return judge(exchange).status;
}

static const char *examine(const char *path, const struct selection *selection)
{
    void *library = dlopen(path, RTLD_NOW);
    const struct pto_adapter *adapter = library ? dlsym(library, "pto_adapter_entry") : NULL;
    if (!adapter) {
        complain("%s", dlerror());
        return NULL;
    }
    struct timeval period = {.tv_sec = HANG_CPU_SECONDS};
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = end_if_stuck}, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){period, period}, NULL);

    struct target *target = in_process_target(adapter, adapter->open(), INFINITY);
    struct exchange exchange = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t at = round; at < selection->cases.count; at += ROUNDS) {
            progress->at = at;
            enum status status = run_without_probes(target, selection->cases.items[at], &exchange);
            if (status != STATUS_PASS)
                return status_names[status];
        }
    }
    return status_names[STATUS_PASS];
}

static bool answer(const char *path, const struct selection *selection)
{
    *progress = (struct progress){.outcome = "crash"};
    pid_t child = fork();
    if (!child) {
        progress->outcome = examine(path, selection);
        _exit(0);
    }
    if (child < 0 || waitpid(child, NULL, 0) < 0)
        return complain("cannot start a process: %m");
    if (!progress->outcome)
        return false;
    const struct test_case *test = selection->cases.items[progress->at];
    fputs(progress->outcome, stdout);
    if (progress->outcome != status_names[STATUS_PASS]) {
        printf("\t%s\t", test->vector->info.id);
        print_line_safely(stdout, test->name);
    }
    putchar('\n');
    return !fflush(stdout);
}

int main(int count, const char **arguments)
{
    bool disputed = count > 1 && !strcmp(arguments[1], "--disputed");
    struct selection_options options = {
        .paths = {.items = arguments + 1 + disputed, .count = count - 1 - disputed},
        .core = true,
        .mandatory = !disputed};
    struct selection selection;
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    bool working = select_cases(&options, &selection) && progress != MAP_FAILED;
    for (char path[4096]; working && fgets(path, sizeof path, stdin);) {
        path[strcspn(path, "\n")] = '\0';
        working = answer(path, &selection);
    }
    selection_free(&selection);
    return working ? EXIT_PASSED : EXIT_BAD_INPUT;
}
