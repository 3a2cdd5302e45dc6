/* The answer to a read or a write of named state. */
#ifndef MODEL_STATE_REPLY_H
#define MODEL_STATE_REPLY_H

#include "model/pto.h"

struct state_reply {
    enum pto_result result;
    uint64_t value;
    const char *why; /* unless it is a success */
};

#endif
