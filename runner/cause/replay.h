/* Steps a case on the model, to learn its hazards: those depend on where it goes and what it
 * touches, which its text does not say. */
#ifndef RUNNER_CAUSE_REPLAY_H
#define RUNNER_CAUSE_REPLAY_H

#include "model/pto.h"
#include "runner/cause/hazard.h"
#include "suite/suite.h"

/* A longer program goes round its loops. */
enum { MOST_STEPS = 4096 };

enum { DOUBLEWORD = 8, SELECTORS = 32, SHADOW = 3 /* words that a core may fetch ahead */ };

/* Resets the model, with the readings under which the case has its own actions. */
void begin_replay(struct pto_machine *model, const struct test_case *test);

struct replayer *open_replayer(void);
void close_replayer(struct replayer *self);

/* The hazards of the steps up to `last`, which may be NULL, and before any tile block. Some come
 * more than once. The list lasts until the next call. */
const trait_list *replay_hazards(struct replayer *self, const struct test_case *test,
                                 const struct action *last);

#endif
