/* The machine's state under the names of isa/state_names.def. */
#ifndef REFERENCE_NAMED_STATE_H
#define REFERENCE_NAMED_STATE_H

#include "model/machine.h"

struct pto_reply set_named_state(struct machine *m, const char *name, uint64_t index,
                                 uint64_t value);
struct pto_reply get_named_state(const struct machine *m, const char *name, uint64_t index);

#endif
