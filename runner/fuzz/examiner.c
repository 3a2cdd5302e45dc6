#include "runner/fuzz/examiner.h"

#include <stdlib.h>

#include "runner/drive/explain.h"
#include "runner/drive/schedule.h"
#include "support/interrupt.h"

static bool greets(struct target *target)
{
    return !target->greet || target->greet(target);
}

bool examine_on_all(struct examiner *examiner, const struct test_case *const *cases,
                    struct report *report)
{
    struct target *first = examiner->open(examiner->context);
    if (!greets(first)) {
        first->close(first);
        return false;
    }
    report->identity.target_name = arena_adopt(&report->arena, copy_text(first->name));
    examiner->has_started = first->name || examiner->runs_images;
    struct target **targets = allocate(examiner->jobs, sizeof(void *));
    for (size_t i = 0; i < examiner->jobs; i++)
        targets[i] = i ? examiner->open(examiner->context) : first;
    run_schedule(&(struct schedule){.cases = cases, .report = report}, targets, examiner->jobs);
    free(targets);
    return true;
}

void examiner_stop(struct examiner *examiner)
{
    if (examiner->kept)
        examiner->kept->close(examiner->kept);
    examiner->kept = NULL;
}

void examiner_restart(struct examiner *examiner)
{
    examiner_stop(examiner);
    examiner->kept = examiner->open(examiner->context);
    greets(examiner->kept);
}

void examine(struct examiner *examiner, const struct test_case *const *cases, size_t count,
             struct case_result *results, struct arena *arena)
{
    struct target *target = examiner->kept;
    struct exchange *exchanges = allocate(count, sizeof *exchanges);
    for (size_t i = 0; i < count; i++)
        plan_case(cases[i], &exchanges[i]);
    for (size_t done = 0, size; done < count && !interrupted(); done += size) {
        size = count - done < target->batch_size ? count - done : target->batch_size;
        target_run(target, exchanges + done, size);
    }
    for (size_t i = 0; i < count; i++) {
        results[i] = case_result_of(&exchanges[i], NULL, arena);
        exchange_free(&exchanges[i]);
    }
    free(exchanges);
}
