#include "adapters/image/batch.h"

#include <inttypes.h>
#include <stdlib.h>

#include "adapters/image/attempt.h"
#include "adapters/image/inquiry.h"
#include "program/dry_run.h"
#include "program/model_state.h"
#include "program/packing.h"
#include "suite/case_verdict.h"
#include "support/file.h"
#include "support/interrupt.h"
#include "support/text.h"

enum { MOST_KEPT_IMAGES = 20, MOST_INQUIRIES = 20, MOST_BREAKDOWNS = 2, LEGS_IN_A_PIECE = 4 };

struct batch {
    struct image_runner *runner;
    leg_list legs;             /* those of a case stand together, in order */
    struct evidence *evidence; /* by leg */
    bool *is_settled;          /* by leg: it went wrong, and runs with no other again */
};

static size_t index_of(const struct batch *self, const struct leg *leg)
{
    return leg - self->legs.items;
}

static bool may_go_on(const struct batch *self)
{
    return !interrupted() && self->runner->hangs <= self->runner->most_hangs;
}

static struct attempt attempt(struct batch *self, struct leg *const *legs, size_t count)
{
    struct attempt made = attempt_image(&self->runner->launcher, legs, count);
    if (!made.timed_out)
        self->runner->hangs = 0;
    return made;
}

static struct evidence *take_evidence(struct batch *self, struct attempt *attempt, size_t index)
{
    struct evidence *evidence = &self->evidence[index_of(self, attempt->image.legs[index])];
    evidence_clear(evidence);
    *evidence = attempt->evidence[index];
    attempt->evidence[index] = (struct evidence){0};
    return evidence;
}

static const char *trouble_of(const struct attempt *attempt, size_t index)
{
    return attempt->problem                ? attempt->problem
           : attempt->evidence[index].kind ? "a value was wrong"
                                           : unsealed_text;
}

/* A trace says more, and after a timeout each question might cost another. */
static bool is_worth_an_inquiry(const struct batch *self, const struct attempt *alone)
{
    const struct leg *leg = alone->image.legs[0];
    const struct evidence *evidence = alone->evidence;
    const struct image_style *style = &self->runner->launcher.board->style;
    bool is_lost = !evidence->kind || (evidence->slots && leg_went_wrong(alone, 0) &&
                                       evidence->slots[SLOT_ARRIVAL] != leg->end.arrival);
    return is_lost && leg->test->program && !leg->results.may_not_end && !alone->timed_out &&
           !style->has_trace && !style->small_preamble && self->runner->inquiries &&
           (*self->runner->inquiries)++ < MOST_INQUIRIES;
}

/* The leg has run alone, so its case has the blame for whatever went wrong. */
static void settle_alone(struct batch *self, struct attempt *alone)
{
    if (interrupted())
        return;
    char *problem =
        alone->problem || !alone->evidence->kind ? copy_text(trouble_of(alone, 0)) : NULL;
    char *progress = is_worth_an_inquiry(self, alone)
                         ? find_progress(&self->runner->launcher, alone->image.legs[0])
                         : NULL;
    struct evidence *evidence = take_evidence(self, alone, 0);
    evidence->progress = progress;
    evidence->problem = problem;
    evidence->log = copy_text(alone->log);
    evidence->is_failure = alone->trace_differs;
    self->runner->hangs += alone->timed_out && !alone->image.legs[0]->results.may_not_end;
    self->is_settled[index_of(self, alone->image.legs[0])] = true;
}

/* Returns what to tell the user of it. */
static char *keep_image(struct image_runner *runner, struct image *image)
{
    const struct launcher *launcher = &runner->launcher;
    if (!runner->keep_folder || runner->kept++ >= MOST_KEPT_IMAGES ||
        !make_folders(runner->keep_folder))
        return format("the image was not kept");
    bool written = true;
    for (enum program_form form = 0; form < PROGRAM_FORM_COUNT; form++) {
        char *path = format("%s/%016" PRIx64 ".%s", runner->keep_folder, image->seal,
                            program_form_names[form]);
        if (form == PROGRAM_ELF || launcher->paths[form])
            written &= write_program(path, form, &image->program, launcher->board);
        free(path);
    }
    if (!written)
        return format("the image could not be kept");
    /* A report may go to others, and holds no absolute path. */
    return format("the image is kept as %s/%016" PRIx64 ".elf",
                  *runner->keep_folder == '/' ? "(--keep-images)" : runner->keep_folder,
                  image->seal);
}

/* No run from reset clears a core that went wrong among other cases. */
static void settle_by_history(struct batch *self, struct attempt *shared, size_t index)
{
    size_t leg = index_of(self, shared->image.legs[index]);
    char *kept = keep_image(self->runner, &shared->image);
    evidence_clear(&self->evidence[leg]);
    self->evidence[leg] = (struct evidence){
        .problem = format("it is right alone, but not as run %zu of an image, after others that "
                          "were right: %s; %s",
                          index + 1, trouble_of(shared, index), kept),
        .log = copy_text(shared->log),
        .needs_history = true};
    self->is_settled[leg] = true;
    free(kept);
}

/* Runs alone a leg that went wrong among others. If it is right then, and may have been spoilt by
 * an earlier one that was wrong, it is left to run in the image again, without that one. */
static void examine(struct batch *self, struct attempt *shared, size_t index, bool may_be_spoilt)
{
    struct leg *const *leg = &shared->image.legs[index];
    evidence_clear(&self->evidence[index_of(self, *leg)]);
    struct attempt alone = attempt(self, leg, 1);
    if (went_wrong(&alone) ||
        (!may_be_spoilt && !model_agrees(&shared->image, index, self->runner->launcher.board)))
        settle_alone(self, &alone);
    else if (!may_be_spoilt && !interrupted())
        settle_by_history(self, shared, index);
    attempt_free(&alone);
}

static void take_each_leg(struct batch *self, struct attempt *shared)
{
    bool any_wrong = false;
    for (size_t i = 0; i < shared->image.leg_count && may_go_on(self); i++) {
        if (any_wrong && !shared->evidence[i].kind)
            return;
        if (leg_went_wrong(shared, i)) {
            examine(self, shared, i, any_wrong);
            any_wrong = true;
        } else {
            take_evidence(self, shared, i);
        }
    }
}

/* Shortens an image that went wrong as a whole, until its last leg is the first to show that. */
static void shorten(struct batch *self, struct attempt *wrong)
{
    for (size_t right = 0; right + 1 < wrong->image.leg_count && may_go_on(self);) {
        size_t half = (right + wrong->image.leg_count) / 2, doubled = right ? 2 * right : 1;
        struct attempt part = attempt(self, wrong->image.legs, doubled < half ? doubled : half);
        if (went_wrong(&part)) {
            attempt_free(wrong);
            *wrong = part;
        } else {
            right = part.image.leg_count;
            attempt_free(&part);
        }
    }
}

/* The first leg that shows itself to be wrong; the count if none does. */
static size_t first_wrong_leg(const struct attempt *attempt)
{
    size_t index = attempt->evidence->slots ? 0 : attempt->image.leg_count;
    while (index < attempt->image.leg_count && !leg_went_wrong(attempt, index))
        index++;
    return index;
}

static void find_culprit(struct batch *self, struct attempt *wrong)
{
    size_t culprit = first_wrong_leg(wrong);
    if (culprit == wrong->image.leg_count) {
        shorten(self, wrong);
        culprit = wrong->image.leg_count - 1;
    }
    if (wrong->image.leg_count == 1)
        settle_alone(self, wrong);
    else if (may_go_on(self))
        examine(self, wrong, culprit, false);
}

/* Takes out the legs that went wrong. Returns whether any other still lacks its evidence. */
static bool drop_settled(const struct batch *self, struct load *load)
{
    size_t kept = 0;
    bool is_pending = false;
    for (size_t i = 0; i < load->legs.count; i++) {
        size_t leg = index_of(self, load->legs.items[i]);
        if (self->is_settled[leg])
            continue;
        load->legs.items[kept++] = load->legs.items[i];
        is_pending |= !self->evidence[leg].kind;
    }
    load->legs.count = kept;
    return is_pending;
}

static void run_load(struct batch *self, struct load *load);

/* A hang costs the deadline of its whole image, so many are found sooner in small ones. */
static void run_in_pieces(struct batch *self, const struct load *load)
{
    for (size_t at = 0; at < load->legs.count; at += LEGS_IN_A_PIECE) {
        size_t left = load->legs.count - at;
        struct load piece = {.legs = {.items = &load->legs.items[at],
                                      .count = left < LEGS_IN_A_PIECE ? left : LEGS_IN_A_PIECE}};
        run_load(self, &piece);
    }
}

/* Each round ends the work or settles a leg. The others keep the history that they had, until the
 * image has broken down too often. */
static void run_load(struct batch *self, struct load *load)
{
    for (unsigned breakdowns = 0; drop_settled(self, load) && may_go_on(self);) {
        if (breakdowns >= MOST_BREAKDOWNS && load->legs.count > LEGS_IN_A_PIECE) {
            run_in_pieces(self, load);
            return;
        }
        struct attempt whole = attempt(self, load->legs.items, load->legs.count);
        breakdowns += whole.problem != NULL;
        if (whole.problem || load->legs.count == 1)
            find_culprit(self, &whole);
        else
            take_each_leg(self, &whole);
        attempt_free(&whole);
    }
}

/* A limit excuses its trap and nothing else, and a failed self-check does not tell them apart. */
static void ask_about_limits(struct batch *self)
{
    for (size_t i = 0; i < self->legs.count && !interrupted(); i++) {
        const struct leg *leg = &self->legs.items[i];
        struct evidence *evidence = &self->evidence[i];
        if (evidence->kind == EVIDENCE_FAILED && !evidence->problem && !ends_in_trap(leg) &&
            leg->test->parent && limits_of(leg->test->parent))
            evidence->is_out_of_room = runs_out_of_room(&self->runner->launcher, leg);
    }
}

/* Returns where the legs of each exchange begin, and then where the last ones end. */
static size_t *plan_batch(struct batch *self, struct exchange *exchanges, size_t count)
{
    size_t *first = allocate(count + 1, sizeof *first);
    struct pto_machine *model = on_platform(open_model(), &self->runner->launcher.board->platform);
    for (size_t i = 0; i < count; first[++i] = self->legs.count) {
        if (exchanges[i].problem || !may_go_on(self))
            continue;
        const char *reason =
            plan_legs(exchanges[i].test, self->runner->launcher.board, model, &self->legs);
        if (reason)
            exchange_abandon(&exchanges[i], OUTCOME_DECLINED, format("no image: %s", reason));
    }
    pto_destroy(model);
    return first;
}

static void answer(const struct batch *self, struct exchange *exchange, size_t first, size_t end)
{
    if (first < end)
        answer_case(exchange, &self->legs.items[first], &self->evidence[first], end - first,
                    self->runner->launcher.board);
    if (exchange->outcome == OUTCOME_NOT_RUN && !exchange->problem && !interrupted())
        exchange_abandon(exchange, OUTCOME_NOT_RUN,
                         format("more cases in a row have hung than --restarts allows"));
}

void run_as_images(struct image_runner *runner, struct exchange *exchanges, size_t count)
{
    struct batch self = {.runner = runner};
    size_t *first = plan_batch(&self, exchanges, count);
    load_list loads = pack_legs(&self.legs, runner->launcher.board);
    self.evidence = allocate(self.legs.count, sizeof *self.evidence);
    self.is_settled = allocate(self.legs.count, sizeof *self.is_settled);
    for (size_t i = 0; i < loads.count; i++)
        run_load(&self, &loads.items[i]);
    ask_about_limits(&self);
    for (size_t i = 0; i < count; i++)
        answer(&self, &exchanges[i], first[i], first[i + 1]);
    for (size_t i = 0; i < self.legs.count; i++)
        evidence_clear(&self.evidence[i]);
    free(self.evidence);
    free(self.is_settled);
    free(first);
    loads_free(&loads);
    drop_legs(&self.legs, 0);
    free(self.legs.items);
}
