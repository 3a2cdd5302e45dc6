/* The keeper: a small process that stands between the runner and a child. It adopts whatever the
 * child leaves behind, and kills it all when the runner says so or dies, however it dies.
 *
 * They talk over a socket, which is the keeper's standard input:
 *   runner: the size of the arguments, with the child's three streams; then the arguments
 *   keeper: the child's wait status, when it has one
 *   runner: one byte, at any time, to stop the child
 *   keeper: one byte, after the status, once nothing is left */
#ifndef SUPPORT_KEEPER_H
#define SUPPORT_KEEPER_H

#include <stdbool.h>
#include <stddef.h>

/* A program that starts children runs itself under this name, and must then call run_keeper. */
#define KEEPER_NAME "pto-keeper"

enum { CHILD_STREAMS = 3, CANNOT_EXECUTE = 127 };

_Noreturn void run_keeper(void);

/* All of the bytes, or false. */
bool socket_send(int socket, const void *bytes, size_t size);
bool socket_receive(int socket, void *bytes, size_t size);

/* The runner's first message. `arguments` ends with NULL. */
bool send_command(int socket, const char *const *arguments, const int streams[CHILD_STREAMS]);

#endif
