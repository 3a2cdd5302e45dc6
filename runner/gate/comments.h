/* The comments of a YAML file, which libyaml drops, so that a rewritten file can keep them. */
#ifndef RUNNER_GATE_COMMENTS_H
#define RUNNER_GATE_COMMENTS_H

#include <stdint.h>

#include "support/memory.h"

struct comment {
    const char *text; /* from its '#' */
    uint32_t about;   /* the line that it ends or stands above; UINT32_MAX after the last */
};

typedef LIST(struct comment) comment_list;

/* Of valid YAML in UTF-8, in their order. The caller frees `items`. */
comment_list find_comments(const char *bytes, size_t size, struct arena *arena);

#endif
