#include "model/compare/history.h"

bool history_open(struct history *history, struct pto_machine *machine)
{
    *history = (struct history){.now = machine};
    return machine && pto_copy(machine, &history->earlier) == PTO_SUCCESS;
}

void history_close(struct history *history)
{
    pto_destroy(history->now);
    pto_destroy(history->earlier);
}

/* The last step is a single one, so that it leaves a record. */
static bool catch_up(struct pto_machine *machine, uint64_t steps)
{
    for (uint64_t done; (done = pto_step_count(machine)) < steps;) {
        enum pto_ending ending;
        if (done + 1 == steps ? pto_step(machine, NULL)
                              : pto_run(machine, steps - done - 1, &ending))
            return false;
    }
    return true;
}

struct pto_machine *history_before_step(struct history *history)
{
    struct pto_machine *copy = NULL;
    if (catch_up(history->earlier, pto_step_count(history->now) - 1))
        pto_copy(history->earlier, &copy);
    return copy;
}

struct pto_machine *history_twin(struct history *history)
{
    catch_up(history->earlier, pto_step_count(history->now));
    return history->earlier;
}
