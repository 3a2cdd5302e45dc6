#include "support/keeper.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/text.h"

enum { RUNNER = STDIN_FILENO, STREAM_BYTES = CHILD_STREAMS * sizeof(int) };

struct command {
    LIST(char) text;
    LIST(char *) arguments;
    int streams[CHILD_STREAMS];
};

union stream_message {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(STREAM_BYTES)];
};

bool socket_send(int socket, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t put = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (put < 0 && errno != EINTR)
            return false;
        done += put > 0 ? put : 0;
    }
    return true;
}

bool socket_receive(int socket, void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = read(socket, (char *)bytes + done, size - done);
        if (!got || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? got : 0;
    }
    return true;
}

static struct msghdr message_of(struct iovec *size, union stream_message *streams)
{
    return (struct msghdr){.msg_iov = size,
                           .msg_iovlen = 1,
                           .msg_control = streams,
                           .msg_controllen = sizeof *streams};
}

bool send_command(int socket, const char *const *arguments, const int streams[CHILD_STREAMS])
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (; *arguments; arguments++)
        fwrite(*arguments, 1, strlen(*arguments) + 1, stream);
    fclose(stream);
    union stream_message control = {.bytes = {0}};
    control.header.cmsg_len = CMSG_LEN(STREAM_BYTES);
    control.header.cmsg_level = SOL_SOCKET;
    control.header.cmsg_type = SCM_RIGHTS;
    memcpy(CMSG_DATA(&control.header), streams, STREAM_BYTES);
    struct iovec head = {&size, sizeof size};
    struct msghdr message = message_of(&head, &control);
    bool sent =
        sendmsg(socket, &message, MSG_NOSIGNAL) == sizeof size && socket_send(socket, text, size);
    free(text);
    return sent;
}

/* False once the runner has gone. */
static bool receive_command(struct command *command)
{
    size_t size;
    union stream_message control;
    struct iovec head = {&size, sizeof size};
    struct msghdr message = message_of(&head, &control);
    if (recvmsg(RUNNER, &message, MSG_CMSG_CLOEXEC) != sizeof size || !size ||
        message.msg_controllen < CMSG_LEN(STREAM_BYTES))
        return false;
    memcpy(command->streams, CMSG_DATA(&control.header), STREAM_BYTES);
    LIST_RESERVE(command->text, size);
    if (!socket_receive(RUNNER, command->text.items, size))
        return false;
    command->arguments.count = 0;
    for (size_t at = 0; at < size; at += strlen(command->text.items + at) + 1)
        APPEND(command->arguments) = command->text.items + at;
    APPEND(command->arguments) = NULL;
    return true;
}

static _Noreturn void become(const struct command *command, pid_t keeper)
{
    /* A session, not just a group: a simulator that touches the terminal is not stopped for it. */
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int stream = 0; stream < CHILD_STREAMS; stream++)
        dup2(command->streams[stream], stream);
    if (getppid() == keeper)
        execvp(command->arguments.items[0], command->arguments.items);
    _exit(CANNOT_EXECUTE);
}

static pid_t start(const struct command *command)
{
    pid_t keeper = getpid();
    // NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    pid_t child = vfork();
    if (!child)
        become(command, keeper);
    // NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork)
    if (child < 0)
        dprintf(command->streams[STDERR_FILENO], "pto-avs: cannot start a process: %m\n");
    for (int stream = 0; stream < CHILD_STREAMS; stream++)
        close(command->streams[stream]);
    return child;
}

static void tell_status(pid_t *child, int status)
{
    socket_send(RUNNER, &status, sizeof status);
    *child = 0;
}

/* Collects those that have ended, and returns whether any process is left. */
static bool reap(pid_t *child, bool waits_for_one)
{
    int status;
    pid_t ended = waitpid(-1, &status, waits_for_one ? 0 : WNOHANG);
    for (; ended > 0; ended = waitpid(-1, &status, WNOHANG))
        if (ended == *child)
            tell_status(child, status);
    return !ended;
}

static pid_t parent_of(pid_t process)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/stat", process);
    int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')'); /* "PID (NAME) STATE PARENT ..." */
    return name_end ? (pid_t)strtol(name_end + strlen(") S "), NULL, 10) : 0;
}

/* The group goes at once, so that it cannot fork faster than it dies. */
static bool kill_with_group(pid_t process)
{
    pid_t group = getpgid(process);
    if (group > 0)
        killpg(group, SIGKILL);
    return !kill(process, SIGKILL);
}

/* False if none could be killed, as when they run as another user. */
static bool kill_adopted(void)
{
    bool killed = false;
    DIR *processes = opendir("/proc");
    if (!processes)
        return false;
    for (const struct dirent *entry; (entry = readdir(processes));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process > 0 && parent_of(process) == getpid())
            killed |= kill_with_group(process);
    }
    closedir(processes);
    return killed;
}

/* Each death hands us the next generation. */
static void kill_all(pid_t child)
{
    bool any_left = reap(&child, child && kill_with_group(child));
    while (any_left && kill_adopted())
        any_left = reap(&child, true);
    if (child)
        tell_status(&child, SIGKILL);
}

static void keep(pid_t child, int deaths)
{
    if (child < 0)
        tell_status(&child, W_EXITCODE(CANNOT_EXECUTE, 0));
    struct pollfd events[] = {{RUNNER, POLLIN, 0}, {deaths, POLLIN, 0}};
    while (poll(events, COUNT_OF(events), -1) < 0 || !events[0].revents) {
        struct signalfd_siginfo death;
        if (read(deaths, &death, sizeof death) > 0)
            reap(&child, false);
    }
    kill_all(child);
    char stop;
    if (socket_receive(RUNNER, &stop, 1))
        socket_send(RUNNER, &stop, 1);
}

_Noreturn void run_keeper(void)
{
    prctl(PR_SET_NAME, KEEPER_NAME); /* so that `killall -9 pto-avs` leaves us to clean up */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    sigset_t signals;
    sigfillset(&signals);
    sigprocmask(SIG_SETMASK, &signals, NULL);
    const int inherited[] = {SIGCHLD, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT_OF(inherited); i++)
        signal(inherited[i], SIG_DFL);
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    int deaths = signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
    struct command command = {0};
    while (deaths >= 0 && receive_command(&command))
        keep(start(&command), deaths);
    _exit(0);
}
