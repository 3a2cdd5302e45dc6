#include "adapters/image/batch.h"

#include <stdlib.h>
#include <sys/random.h>

#include "adapters/image/readout.h"
#include "program/harness.h"
#include "program/packing.h"
#include "suite/judge.h"
#include "support/interrupt.h"
#include "support/text.h"

struct batch {
    struct image_runner *runner;
    struct packing packing;
    struct evidence *evidence;    /* by leg */
    const struct leg **preceding; /* by leg: the one that ran just before it in its image */
};

uint64_t fresh_seal(void)
{
    uint64_t seal;
    return getrandom(&seal, sizeof seal, 0) == sizeof seal ? seal : (uint64_t)(seconds_now() * 1e9);
}

static size_t index_of(const struct batch *self, const struct leg *leg)
{
    return leg - self->packing.legs.items;
}

static void blame(struct batch *self, const struct leg *leg, char *problem, const char *log)
{
    struct evidence *evidence = &self->evidence[index_of(self, leg)];
    evidence_clear(evidence);
    evidence->problem = problem;
    evidence->log = copy_text(log);
}

/* Returns how many legs, from the first on, have their evidence. */
static size_t take_evidence(struct batch *self, const struct image *image,
                            const struct launch *launch)
{
    const struct launcher *launcher = &self->runner->launcher;
    const uint8_t *slots = launch->result;
    size_t taken = 0;
    struct evidence *evidence = NULL;
    if (launch->problem || (!slots && launch->finish == FINISH_FAIL && image->leg_count > 1))
        return 0;
    for (; taken < image->leg_count; taken++) {
        const struct leg *leg = image->legs[taken];
        struct evidence *next = &self->evidence[index_of(self, leg)];
        if (slots && !take_slots(next, leg, slots, image->seal + taken, launcher->board))
            break;
        if (slots)
            slots += (size_t)8 * leg->slot_count;
        else
            next->kind = launch->finish == FINISH_PASS ? EVIDENCE_PASSED : EVIDENCE_FAILED;
        self->preceding[index_of(self, leg)] = taken ? image->legs[taken - 1] : NULL;
        evidence = next;
    }
    /* A leg whose handler is lost finishes its image, so only the last can need the trace. */
    const struct leg *last = evidence ? image->legs[taken - 1] : NULL;
    FILE *trace = last && last->traps && last->may_derail && !evidence->has_trap_slots
                      ? open_trace(launcher)
                      : NULL;
    if (trace)
        take_trace(evidence, last, trace, image->departures[taken - 1]);
    return taken;
}

static char *trouble_text(const struct launch *launch, bool complete)
{
    if (launch->problem)
        return copy_text(launch->problem);
    if (complete)
        return format("the command %s", launch->bad_exit);
    if (!launch->result)
        return format("the self-check failed");
    return format("the result region lacks this run's seal: it is stale or untouched, or the case "
                  "did not come to its end%s%s",
                  launch->bad_exit ? "; the command " : "",
                  launch->bad_exit ? launch->bad_exit : "");
}

static bool run_legs(struct batch *self, struct leg *const *legs, size_t count);

/* Narrows the trouble down to one leg. If no part shows it, it is no less real. */
static bool find_culprit(struct batch *self, struct leg *const *legs, size_t count,
                         const struct launch *launch, bool complete)
{
    char *problem = trouble_text(launch, complete), *log = log_text(&self->runner->launcher.log);
    bool found = true;
    if (count == 1) {
        blame(self, legs[0], copy_text(problem), log);
        self->runner->timeouts_left -= launch->timed_out;
    } else {
        size_t first_part = launch->result && !launch->problem && !complete ? 1 : count / 2;
        found = run_legs(self, legs, first_part);
        found |= run_legs(self, legs + first_part, count - first_part);
    }
    /* Together they may just have been slow. */
    if (!found && !launch->timed_out && !interrupted() && self->runner->timeouts_left) {
        blame(self, legs[0],
              format("an image that began with this case went wrong, though its "
                     "parts do not: %s",
                     problem),
              log);
        found = true;
    }
    free(problem);
    free(log);
    return found;
}

/* Returns whether a leg was blamed, or failed its self-check. */
static bool run_legs(struct batch *self, struct leg *const *legs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        evidence_clear(&self->evidence[index_of(self, legs[i])]);
    if (!count || interrupted() || !self->runner->timeouts_left)
        return false;
    struct image image = {.legs = legs, .leg_count = count, .seal = fresh_seal()};
    build_image(&image, self->runner->launcher.board);
    struct launch ran = launch(&self->runner->launcher, &image.program);
    size_t taken = take_evidence(self, &image, &ran);
    image_free(&image);
    bool troubled = ran.finish == FINISH_FAIL;
    if (taken == count && ran.bad_exit && !troubled)
        troubled = find_culprit(self, legs, count, &ran, true);
    else if (taken)
        troubled |= run_legs(self, legs + taken, count - taken);
    else if (!interrupted())
        troubled = find_culprit(self, legs, count, &ran, false);
    launch_free(&ran);
    return troubled;
}

static size_t legs_of_case(const struct batch *self, size_t first)
{
    const leg_list *legs = &self->packing.legs;
    size_t end = first;
    while (end < legs->count && legs->items[end].exchange == legs->items[first].exchange)
        end++;
    return end - first;
}

static bool passes(const struct leg *leg)
{
    return judge(leg->exchange).status == STATUS_PASS;
}

static void answer(struct batch *self, size_t first, size_t count)
{
    answer_case(&self->packing.legs.items[first], &self->evidence[first], count,
                self->runner->launcher.board);
}

/* A case is defined from reset, so it fails only if it fails there. Returns a leg that had run
 * before it, if it did not pass then and passes now. */
static const struct leg *confirm_from_reset(struct batch *self, size_t first, size_t count)
{
    struct leg *legs = &self->packing.legs.items[first];
    const struct leg *suspect = NULL;
    for (size_t i = 0; i < count && !passes(legs); i++) {
        if (!self->preceding[first + i] || self->evidence[first + i].kind != EVIDENCE_SLOTS)
            continue;
        suspect = self->preceding[first + i];
        run_legs(self, (struct leg *[]){&legs[i]}, 1);
        answer(self, first, count);
    }
    return passes(legs) ? suspect : NULL;
}

/* A case that did not pass may have left anything behind. */
static bool follows_a_failure(const struct load *load, const struct leg *last)
{
    bool failed = false;
    for (size_t i = 0; i < load->legs.count; i++) {
        failed |= !passes(load->legs.items[i]);
        if (load->legs.items[i] == last)
            return failed;
    }
    return false;
}

static void settle(struct batch *self)
{
    const struct packing *packing = &self->packing;
    const struct leg **suspects = allocate(packing->legs.count, sizeof(void *));
    for (size_t first = 0, count; first < packing->legs.count; first += count) {
        answer(self, first, count = legs_of_case(self, first));
        suspects[first] = confirm_from_reset(self, first, count);
    }
    for (size_t i = 0; i < packing->legs.count; i++) {
        struct exchange *exchange = packing->legs.items[i].exchange;
        bool explained = !suspects[i];
        for (size_t load = 0; !explained && load < packing->loads.count; load++)
            explained = follows_a_failure(&packing->loads.items[load], suspects[i]);
        if (!explained)
            exchange_abandon(exchange, OUTCOME_BROKEN,
                             format("it passes from reset, but not after other cases that pass; "
                                    "--per-image 1 runs each from reset"));
        if (exchange->outcome == OUTCOME_NOT_RUN && !interrupted())
            exchange_abandon(exchange, OUTCOME_NOT_RUN,
                             format("more cases have hung than --restarts allows"));
    }
    free(suspects);
}

void run_as_images(struct image_runner *runner, struct exchange *exchanges, size_t count)
{
    struct batch self = {.runner = runner};
    pack_cases(&self.packing, exchanges, count, runner->launcher.board);
    self.evidence = allocate(self.packing.legs.count, sizeof *self.evidence);
    self.preceding = allocate(self.packing.legs.count, sizeof(void *));
    for (size_t i = 0; i < self.packing.loads.count; i++)
        run_legs(&self, self.packing.loads.items[i].legs.items,
                 self.packing.loads.items[i].legs.count);
    settle(&self);
    for (size_t i = 0; i < self.packing.legs.count; i++)
        evidence_clear(&self.evidence[i]);
    free(self.evidence);
    free(self.preceding);
    packing_free(&self.packing);
}
