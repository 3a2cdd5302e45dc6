/* The verdict of a check follows from the fates of its candidates. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "model/compare/lockstep.h"

static enum pto_verdict decide(struct pto_lockstep *self, enum pto_verdict verdict)
{
    if (self->verdict == PTO_VERDICT_RUNNING) {
        self->seen = readings_seen(&self->candidates);
        self->tally = self->candidates.items[0]->tally;
    }
    return self->verdict = verdict;
}

enum pto_verdict decide_because(struct pto_lockstep *self, enum pto_verdict verdict,
                                const char *pattern, ...)
{
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(self->problem, sizeof self->problem, pattern, arguments);
    va_end(arguments);
    return decide(self, verdict);
}

static void move_to_front(struct candidates *all, unsigned index)
{
    struct candidate *chosen = all->items[index];
    memmove(all->items + 1, all->items, index * sizeof(void *));
    all->items[0] = chosen;
}

static void keep_those_of(struct candidates *all, enum fate fate)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < all->count; i++)
        if (all->items[i]->fate == fate)
            all->items[kept++] = all->items[i];
        else
            free_candidate(all->items[i]);
    all->count = kept;
}

static enum pto_verdict end_program(struct pto_lockstep *self)
{
    struct candidates *all = &self->candidates;
    const struct candidate *first = all->items[0];
    decide(self, PTO_VERDICT_ENDED);
    while (all->count > 1)
        free_candidate(all->items[--all->count]);
    all->is_closed = true;
    self->finished = first->step->finished;
    self->finish = first->step->finish;
    self->end_pc = first->step->next_tpc;
    start_drain(&self->drain, first);
    return self->verdict;
}

static enum pto_verdict judge_difference(struct pto_lockstep *self)
{
    const struct candidates *all = &self->candidates;
    struct candidate *first = all->items[0];
    self->other_reading = reading_that_explains(first);
    for (unsigned i = 1; i < all->count; i++)
        if (all->items[i]->is_ruled_out && all->items[i]->fate <= FATE_ENDED)
            self->other_reading = all->items[i]->ruled_reading;
    if (!first->doubt && first->unfollowed)
        first->doubt = "too many readings were open at once; name those that the core takes";
    bool is_fault = first->fate == FATE_DIFFERED && !first->doubt;
    return decide(self, is_fault ? PTO_VERDICT_FAIL : PTO_VERDICT_NONE);
}

/* The lower, the better the candidate speaks for the core. */
static unsigned rank_of(const struct candidate *candidate)
{
    if (candidate->is_ruled_out || candidate->fate == FATE_REPLACED)
        return 4;
    if (candidate->fate <= FATE_ENDED)
        return candidate->fate == FATE_AGREES;
    return candidate->fate == FATE_GAVE_UP || candidate->doubt || candidate->unfollowed ? 2 : 3;
}

/* A candidate that stopped in doubt may have been the right one, so the doubt outlives it. */
static void inherit_doubts(struct candidates *all)
{
    for (unsigned i = 1; i < all->count; i++)
        if (rank_of(all->items[i]) == 2)
            all->items[0]->unfollowed |= all->items[i]->unfollowed;
}

enum pto_verdict settle(struct pto_lockstep *self)
{
    struct candidates *all = &self->candidates;
    unsigned best = 0, stopped = 0;
    for (unsigned i = 0; i < all->count; i++) {
        stopped += all->items[i]->fate != FATE_AGREES;
        if (stopped && rank_of(all->items[i]) < rank_of(all->items[best]))
            best = i;
    }
    if (!stopped)
        return self->verdict;
    move_to_front(all, best);
    inherit_doubts(all);
    enum fate fate = all->items[0]->fate;
    if (fate > FATE_ENDED)
        return judge_difference(self);
    keep_those_of(all, fate);
    return fate == FATE_ENDED ? end_program(self) : self->verdict;
}

bool end_all_parts(struct pto_lockstep *self, const struct pto_retired *record)
{
    bool any = false;
    self->candidates.await_parts = false;
    for (unsigned i = 0; i < self->candidates.count; i++) {
        struct candidate *candidate = self->candidates.items[i];
        if (candidate->awaits_parts) {
            any = true;
            end_parts(candidate, record);
            self->candidates.await_parts |= candidate->awaits_parts;
        }
    }
    return !any || settle(self) == PTO_VERDICT_RUNNING;
}

static enum pto_verdict judge_agreement(struct pto_lockstep *self)
{
    const struct tally *tally = &self->tally;
    if (tally->unplaced || !tally->agreed)
        return decide_because(self, PTO_VERDICT_NONE,
                              "every record needs a pc, an insn or a next_pc to compare");
    for (unsigned field = 0; field < PTO_FIELD_COUNT; field++)
        if (self->rules.options.required >> field & 1 &&
            (!(self->progress.present >> field & 1) || tally->unchecked[field]))
            return decide_because(self, PTO_VERDICT_NONE, "%s is required, and went unchecked",
                                  pto_field_name(field));
    self->lacks_values = !tally->compared_value && !tally->elements;
    if (self->lacks_values)
        return decide_because(self, PTO_VERDICT_NONE,
                              "no value was compared; give wb_data, mem_wdata or mem_rdata");
    return decide(self, PTO_VERDICT_PASS);
}

/* Otherwise the records may have been cut off among the parts, which is no fault of the core. */
static bool may_end_with_its_parts(const struct pto_lockstep *self)
{
    const struct pto_lockstep_options *options = &self->rules.options;
    return options->has_stop_pc && self->candidates.items[0]->step->next_tpc == options->stop_pc;
}

enum pto_verdict pto_lockstep_finish(struct pto_lockstep *lockstep)
{
    if (is_running(lockstep) && may_end_with_its_parts(lockstep))
        end_all_parts(lockstep, NULL);
    if (is_running(lockstep))
        return decide_because(lockstep, PTO_VERDICT_NONE,
                              "the %s ends after %" PRIu64
                              " instructions that agree, and the program goes on at 0x%" PRIx64,
                              lockstep->rules.options.from_trace ? "trace" : "run",
                              lockstep->candidates.items[0]->tally.agreed,
                              pto_tpc(pto_lockstep_machine(lockstep)));
    return is_open(lockstep) ? judge_agreement(lockstep) : verdict_of(lockstep);
}
