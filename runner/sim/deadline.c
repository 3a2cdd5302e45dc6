#include "runner/sim/deadline.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "support/exit_status.h"
#include "support/interrupt.h"

static const suseconds_t microseconds_in_a_tick = 100000;
enum { TICKS_OF_GRACE = 10 };

static double deadline;
static const struct atomic_file *open_files;
static size_t open_count;
static volatile sig_atomic_t passed, ticks_late;

/* One step may copy megabytes, and a write to a pipe may block. */
static void on_tick(int number)
{
    static const char message[] = "no finish: the run was stopped within a long step\n";
    (void)number;
    if (!interrupted() && deadline > 0 && seconds_now() >= deadline) {
        passed = true;
        interrupt_run();
    }
    if (!interrupted() || ++ticks_late < TICKS_OF_GRACE)
        return;
    for (size_t i = 0; i < open_count; i++)
        if (open_files[i].draft)
            unlink(open_files[i].draft);
    (void)!write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_NO_VERDICT);
}

static void tick_every(suseconds_t microseconds)
{
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

void start_deadline(double seconds, const struct atomic_file *files, size_t count)
{
    deadline = seconds > 0 ? seconds_now() + seconds : 0;
    open_files = files;
    open_count = count;
    catch_interrupts();
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_RESTART}, NULL);
    tick_every(microseconds_in_a_tick);
}

void end_deadline(void)
{
    tick_every(0);
}

bool deadline_passed(void)
{
    return passed;
}
