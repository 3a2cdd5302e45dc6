#include "support/child.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/interrupt.h"
#include "support/text.h"

enum { STREAMS = 3, CANNOT_EXECUTE = 127 };

static _Noreturn void become(const char *const *arguments, int pipes[STREAMS][2], pid_t parent)
{
    /* A session, not just a group: a simulator that touches the terminal is not stopped for it. */
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    for (int stream = 0; stream < STREAMS; stream++)
        dup2(pipes[stream][stream != STDIN_FILENO], stream);
    if (getppid() == parent)
        execvp(arguments[0], (char *const *)arguments);
    _exit(CANNOT_EXECUTE);
}

void child_close_stream(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool child_start(struct child *child, const char *const *arguments)
{
    int pipes[STREAMS][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool piped = true;
    for (int stream = 0; stream < STREAMS; stream++)
        piped = piped && !pipe2(pipes[stream], O_CLOEXEC);
    /* A fork would copy the tables of a whole suite's memory, for each of thousands of images. */
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t parent = getpid(), pid = piped ? vfork() : -1;
    if (!pid)
        become(arguments, pipes, parent);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    int cause = errno;
    for (int stream = 0; stream < STREAMS; stream++) {
        int *ours = &pipes[stream][stream == STDIN_FILENO];
        child_close_stream(&pipes[stream][stream != STDIN_FILENO]);
        if (pid < 0)
            child_close_stream(ours);
        else
            fcntl(*ours, F_SETFL, O_NONBLOCK);
    }
    if (pid > 0)
        *child = (struct child){pid, pipes[0][1], pipes[1][0], pipes[2][0], pidfd_open(pid, 0)};
    errno = cause;
    return pid > 0;
}

/* `timeout`, and any shell with job control, moves what it runs to a further group. */
static void kill_groups_in_session(pid_t session)
{
    DIR *processes = opendir("/proc");
    if (!processes)
        return;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        pid_t group = pid > 0 && getsid(pid) == session ? getpgid(pid) : -1;
        if (group > 0)
            killpg(group, SIGKILL);
    }
    closedir(processes);
}

char *child_stop(struct child *child)
{
    int status = 0;
    kill(child->pid, SIGKILL); /* it may not have made its group yet */
    kill(-child->pid, SIGKILL);
    kill_groups_in_session(child->pid);
    waitpid(child->pid, &status, 0);
    int *descriptors[] = {&child->input, &child->output, &child->errors, &child->exited};
    for (size_t i = 0; i < COUNT_OF(descriptors); i++)
        child_close_stream(descriptors[i]);
    child->pid = 0;
    if (WIFSIGNALED(status))
        return format("was killed by signal %d (%s)", WTERMSIG(status),
                      strsignal(WTERMSIG(status)));
    return format("exited with status %d", WEXITSTATUS(status));
}

void log_append(struct log_tail *log, const char *bytes, size_t length)
{
    if (log->copy)
        fwrite(bytes, 1, length, log->copy);
    size_t added = length < sizeof log->bytes ? length : sizeof log->bytes;
    size_t kept = log->length + added > sizeof log->bytes ? sizeof log->bytes - added : log->length;
    memmove(log->bytes, log->bytes + log->length - kept, kept);
    memcpy(log->bytes + kept, bytes + length - added, added);
    log->length = kept + added;
}

bool log_from_stream(struct log_tail *log, int *descriptor)
{
    char bytes[1 << 16];
    ssize_t got = read(*descriptor, bytes, sizeof bytes);
    if (got > 0)
        log_append(log, bytes, got);
    else if (!got || errno != EAGAIN)
        child_close_stream(descriptor);
    return got > 0;
}

char *log_text(const struct log_tail *log)
{
    size_t length = log->length;
    while (length && log->bytes[length - 1] == '\n')
        length--;
    return length ? printable(log->bytes, length) : NULL;
}

int milliseconds_until(double deadline)
{
    double seconds = deadline - seconds_now();
    return seconds <= 0 ? 0 : seconds > 3600 ? 3600 * 1000 : (int)(seconds * 1000) + 1;
}
