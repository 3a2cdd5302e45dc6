/* A child process under a keeper, so that neither it nor anything it starts outlives us. */
#ifndef SUPPORT_CHILD_H
#define SUPPORT_CHILD_H

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/* A zeroed one is not running. The streams do not block, and are -1 once closed. */
struct child {
    pid_t pid;                 /* of its keeper */
    int input, output, errors; /* its standard streams */
    int exited;                /* readable once it has */
};

/* False with errno set. */
bool child_start(struct child *child, const char *const *arguments);

void child_close_stream(int *descriptor);

#define CHILD_SUCCEEDED "exited with status 0"

/* Kills it and all that it started. Returns how the child ended, as in "exited with status 1". */
__attribute__((returns_nonnull)) char *child_stop(struct child *child);

/* The end of what a child has logged. */
struct log_tail {
    char bytes[4096];
    size_t length;
    FILE *copy; /* takes all of it; may be NULL */
};

void log_append(struct log_tail *log, const char *bytes, size_t length);

/* Logs what can be read now, and closes the stream at its end. False if there was nothing. */
bool log_from_stream(struct log_tail *log, int *descriptor);

/* Printable text, or NULL if there is none. */
char *log_text(const struct log_tail *log);

/* The timeout with which poll wakes at a time of seconds_now. */
int milliseconds_until(double deadline);

#endif
