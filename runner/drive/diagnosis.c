#include "runner/drive/diagnosis.h"

#include <stdlib.h>
#include <string.h>

#include "adapters/reference/reference.h"
#include "model/readings.h"
#include "suite/case_verdict.h"
#include "suite/readings.h"

static const double patience_seconds = 2;

struct failure {
    struct diagnoser *diagnoser;
    const struct exchange *exchange;
    struct verdict verdict;
    struct readings usual; /* under which the run should pass */
};

static struct readings only(enum reading reading)
{
    return readings_plus((struct readings){0}, reading);
}

static bool is_ruled_out(const struct diagnoser *self, enum reading reading)
{
    return !reading_info(reading).allowed || readings_conflict(only(reading), self->declared);
}

static struct verdict model_verdict(struct diagnoser *self, const struct test_case *run,
                                    struct readings readings)
{
    if (!self->model) {
        self->machine = reference_open(default_readings());
        self->model = in_process_target(&reference_adapter, self->machine, patience_seconds);
    }
    machine_set_readings(self->machine, readings);
    plan_case(run, &self->exchange);
    self->model->run(self->model, &self->exchange, 1);
    return judge(&self->exchange);
}

bool readings_would_fail(struct diagnoser *self, const struct test_case *run, struct readings named)
{
    struct readings usual = readings_with(default_readings(), run->readings);
    return model_verdict(self, run, readings_with(usual, named)).status == STATUS_FAIL;
}

static bool model_fails_alike(const struct failure *failure, struct readings readings)
{
    struct diagnoser *self = failure->diagnoser;
    struct verdict verdict = model_verdict(self, failure->exchange->test, readings);
    if (verdict.status != STATUS_FAIL || verdict.request != failure->verdict.request)
        return false;
    struct reply ours = self->exchange.replies.items[verdict.request],
                 theirs = failure->exchange->replies.items[verdict.request];
    return ours.status == theirs.status &&
           (theirs.basis != BASIS_OBSERVED ||
            (ours.value == theirs.value && ours.unknown == theirs.unknown));
}

/* A core that follows the ASL may need several of its readings at once. Keeps those that it does.
 */
static struct readings culprits_of_asl(const struct failure *failure)
{
    struct readings set = asl_readings(), culprits = {0};
    if (!model_fails_alike(failure, set))
        return culprits;
    for (int reading = 0; reading < READING_COUNT; reading++) {
        if (!readings_have(set, reading) || !is_ruled_out(failure->diagnoser, reading))
            continue;
        enum reading usual = erratum_info(reading_info(reading).erratum).first;
        while (!readings_have(failure->usual, usual))
            usual++;
        struct readings mended = readings_with(set, only(usual));
        if (model_fails_alike(failure, mended))
            set = mended;
        else
            culprits = readings_plus(culprits, reading);
    }
    return culprits;
}

/* A self-check says only that something was wrong, which many a reading would fit. */
static struct readings find_culprits(const struct failure *failure)
{
    if (failure->verdict.status != STATUS_FAIL || failure->verdict.cause == CAUSE_SELF_CHECK ||
        model_fails_alike(failure, failure->usual))
        return (struct readings){0};
    for (int reading = 0; reading < READING_COUNT; reading++)
        if (is_ruled_out(failure->diagnoser, reading) &&
            model_fails_alike(failure, readings_with(failure->usual, only(reading))))
            return only(reading);
    return culprits_of_asl(failure);
}

static const char *with_diagnosis(const char *message, struct readings culprits,
                                  struct arena *arena)
{
    const char *joint = DIAGNOSIS_MARK;
    for (int reading = 0; reading < READING_COUNT; reading++) {
        if (!readings_have(culprits, reading))
            continue;
        struct reading_info info = reading_info(reading);
        char *why = info.allowed ? format("%s, which the profile rules out", info.name)
                                 : ruling_text(reading);
        message = arena_adopt(arena, format("%s%s%s", message, joint, why));
        joint = ", with ";
        free(why);
    }
    return message;
}

void diagnose(struct diagnoser *self, const struct exchange *exchanges, struct case_result *result,
              struct arena *arena)
{
    if (result->status != STATUS_FAIL || strstr(result->finding->message, DIAGNOSIS_MARK))
        return;
    struct readings declared = readings_with(default_readings(), self->declared), culprits = {0};
    for (size_t i = 0; i < case_run_count(case_of(exchanges)) && !errata_of(culprits); i++)
        culprits =
            find_culprits(&(struct failure){self, &exchanges[i], judge(&exchanges[i]),
                                            readings_with(declared, exchanges[i].test->readings)});
    result->finding->message = with_diagnosis(result->finding->message, culprits, arena);
}

void diagnoser_free(struct diagnoser *self)
{
    if (self->model)
        self->model->close(self->model);
    exchange_free(&self->exchange);
}
