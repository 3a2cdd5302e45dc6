#include "support/interrupt.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <time.h>

static atomic_bool requested;
static int descriptor = -1;

void interrupt_run(void)
{
    int cause = errno;
    requested = true;
    eventfd_write(descriptor, 1);
    errno = cause;
}

static void on_signal(int number)
{
    (void)number;
    interrupt_run();
}

void catch_interrupts(void)
{
    if (descriptor >= 0)
        return;
    descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGHUP, &action, &hangup);
    if (hangup.sa_handler == SIG_IGN) /* under nohup */
        signal(SIGHUP, SIG_IGN);
    /* A closed pipe or a file size limit then shows as a failed write. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool interrupted(void)
{
    return requested;
}

int interrupt_descriptor(void)
{
    return descriptor;
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec * 1e-9;
}

double seconds_now(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

double rough_seconds_now(void)
{
    return read_clock(CLOCK_MONOTONIC_COARSE);
}
