/* A machine that can be had as it was before its latest step. A second machine trails it, and
 * catches up only when it is needed or when both must be told something. */
#ifndef MODEL_COMPARE_HISTORY_H
#define MODEL_COMPARE_HISTORY_H

#include "model/pto.h"

struct history {
    struct pto_machine *now, *earlier;
};

/* Takes the machine, even if it fails for want of memory. */
bool history_open(struct history *history, struct pto_machine *machine);
void history_close(struct history *history);

/* A new machine, as this one was before its latest step; NULL for want of memory. */
struct pto_machine *history_before_step(struct history *history);

/* Whatever changes `now`, other than pto_step, must be done to the machine that this gives too. */
struct pto_machine *history_twin(struct history *history);

#endif
