#include "support/child.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/interrupt.h"
#include "support/keeper.h"
#include "support/text.h"

struct keeper {
    pid_t pid;
    int socket;
};

/* A keeper serves one child after another, since a run may start thousands of images. */
static LIST(struct keeper) idle_keepers;
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

void child_close_stream(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

/* It holds none of our streams, and a signal to our group or terminal does not reach it. */
static _Noreturn void become_keeper(int socket)
{
    setsid();
    int nothing = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(socket, STDIN_FILENO);
    dup2(nothing, STDOUT_FILENO);
    dup2(nothing, STDERR_FILENO);
    execl("/proc/self/exe", KEEPER_NAME, (char *)NULL);
    _exit(CANNOT_EXECUTE);
}

static bool start_keeper(struct keeper *keeper)
{
    int sockets[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets))
        return false;
    /* A fork would copy the tables of a whole suite's memory. */
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t pid = vfork();
    if (!pid)
        become_keeper(sockets[1]);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    close(sockets[1]);
    if (pid < 0)
        close(sockets[0]);
    *keeper = (struct keeper){pid, sockets[0]};
    return pid > 0;
}

static void dismiss(struct keeper keeper)
{
    close(keeper.socket);
    waitpid(keeper.pid, NULL, 0);
}

static bool take_idle_keeper(struct keeper *keeper)
{
    pthread_mutex_lock(&idle_lock);
    bool found = idle_keepers.count;
    if (found)
        *keeper = idle_keepers.items[--idle_keepers.count];
    pthread_mutex_unlock(&idle_lock);
    return found;
}

static void dismiss_idle_keepers(void)
{
    for (struct keeper keeper; take_idle_keeper(&keeper);)
        dismiss(keeper);
}

static void return_keeper(struct keeper keeper)
{
    pthread_mutex_lock(&idle_lock);
    if (!idle_keepers.capacity)
        atexit(dismiss_idle_keepers);
    APPEND(idle_keepers) = keeper;
    pthread_mutex_unlock(&idle_lock);
}

static bool start_under_keeper(struct keeper *keeper, const char *const *arguments,
                               const int streams[CHILD_STREAMS])
{
    if (!take_idle_keeper(keeper) && !start_keeper(keeper))
        return false;
    if (send_command(keeper->socket, arguments, streams))
        return true;
    int cause = errno;
    dismiss(*keeper);
    errno = cause;
    return false;
}

bool child_start(struct child *child, const char *const *arguments)
{
    int ours[CHILD_STREAMS] = {-1, -1, -1}, theirs[CHILD_STREAMS] = {-1, -1, -1}, stream = 0;
    for (int ends[2]; stream < CHILD_STREAMS && !pipe2(ends, O_CLOEXEC); stream++) {
        ours[stream] = ends[stream == STDIN_FILENO];
        theirs[stream] = ends[stream != STDIN_FILENO];
        fcntl(ours[stream], F_SETFL, O_NONBLOCK);
    }
    struct keeper keeper;
    bool started = stream == CHILD_STREAMS && start_under_keeper(&keeper, arguments, theirs);
    int cause = errno;
    for (stream = 0; stream < CHILD_STREAMS; stream++) {
        child_close_stream(&theirs[stream]);
        if (!started)
            child_close_stream(&ours[stream]);
    }
    if (started)
        *child = (struct child){keeper.pid, ours[0], ours[1], ours[2], keeper.socket};
    errno = cause;
    return started;
}

char *child_stop(struct child *child)
{
    struct keeper keeper = {child->pid, child->exited};
    int status = SIGKILL; /* which the child gets if its keeper dies */
    char stop = 0;
    socket_send(keeper.socket, &stop, 1);
    if (socket_receive(keeper.socket, &status, sizeof status) &&
        socket_receive(keeper.socket, &stop, 1))
        return_keeper(keeper);
    else
        dismiss(keeper);
    child_close_stream(&child->input);
    child_close_stream(&child->output);
    child_close_stream(&child->errors);
    child->exited = -1;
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
