/* Both ends of the pipe. */
#ifndef ADAPTERS_PIPE_PIPE_H
#define ADAPTERS_PIPE_PIPE_H

#include "adapters/target.h"

enum { MOST_PIPE_ARGUMENTS = 4 };

/* A target that is the program `arguments`, which ends with NULL. The strings must outlast it. */
struct target *pipe_target(const char *const *arguments, const struct process_limits *limits);

/* Answers requests from standard input on `output`, and closes the instance. With no instance,
 * `refusal` is the answer to all of them. False after a complaint. */
bool serve_adapter(const struct pto_adapter *adapter, void *instance, const char *refusal,
                   FILE *output);

#endif
