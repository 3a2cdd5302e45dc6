#include "runner/fuzz/long/tester.h"

#include <stdlib.h>
#include <string.h>

#include "runner/drive/explain.h"
#include "suite/load.h"
#include "suite/plan.h"
#include "support/interrupt.h"

void end_target(struct tester *tester)
{
    if (!tester->target)
        return;
    struct target_ending ending = target_end(tester->target);
    tester->target = NULL;
    if (ending.failure && !tester->fault.failure) {
        tester->fault = ending;
        return;
    }
    free(ending.failure);
    free(ending.log);
}

static struct answer test_case(struct tester *tester, const struct test_case *test)
{
    struct exchange exchanges[LIMIT_OUTCOMES] = {0};
    struct arena arena = {0};
    size_t count = plan_runs(test, exchanges);
    if (!tester->target)
        tester->target = tester->open(tester->context);
    double start = seconds_now();
    target_run(tester->target, exchanges, count);
    struct case_result result = case_result_of(exchanges, NULL, &arena);
    struct answer answer = {.loaded = true,
                            .was_cut_off = result.was_cut_off,
                            .status = result.status,
                            .seconds = seconds_now() - start,
                            .message = result.finding ? copy_text(result.finding->message) : NULL,
                            .subject = result.finding ? copy_text(result.finding->subject) : NULL};
    while (count--)
        exchange_free(&exchanges[count]);
    arena_free(&arena);
    return answer;
}

struct answer test_vector(struct tester *tester, const char *text)
{
    struct suite suite = {0};
    struct input_error error = {0};
    struct answer answer = {.status = STATUS_NOT_RUN};
    set_up_suite(&suite, tester->scope->profile);
    suite.declared = tester->scope->declared;
    if (load_vector(&suite, "fuzz", text, strlen(text), &error))
        answer = test_case(tester, suite.vectors.items[0]->cases);
    else
        answer.message = copy_text(error.message);
    suite_free(&suite);
    /* The callers count how often it breaks, so the target's own limit must not cut in. */
    if (answer.status == STATUS_ERROR) {
        tester->target->close(tester->target);
        tester->target = NULL;
    }
    return answer;
}

void answer_free(struct answer *answer)
{
    free(answer->message);
    free(answer->subject);
    *answer = (struct answer){0};
}
