#include "runner/cause/course.h"

#include "program/model_state.h"
#include "runner/cause/replay.h"
#include "suite/case_program.h"

void reset_to_program(struct pto_machine *model, const struct test_case *test)
{
    begin_replay(model, test);
    for (const struct action *at = test->actions; at < test->actions + test->program->first_action;
         at++)
        if (at->kind == ACTION_SET)
            pto_set(model, at->state, at->index, at->value);
}

static struct course_step step_of(const struct pto_record *record)
{
    return (struct course_step){.tpc = record->tpc,
                                .next_tpc = record->next_tpc,
                                .instruction = {record->word, record->length},
                                .form = record->form == PTO_NO_FORM ? NULL : &forms[record->form],
                                .traps = record->trap.fault,
                                .writes = record->write_count == 1,
                                .accesses = record->access_count == 1,
                                .write = record->writes[0],
                                .access = record->accesses[0]};
}

/* A second run, for only the first tells what each step will overwrite. */
static void note_what_is_overwritten(struct pto_machine *model, const course *steps)
{
    for (struct course_step *step = steps->items; step && step < steps->items + steps->count;
         step++) {
        if (step->accesses && step->access.store)
            step->overwritten = model_state(model, STATE_MEM64, step->access.address & -DOUBLEWORD);
        else if (step->writes && step->write.selector < GPR_COUNT)
            step->overwritten = model_state(model, STATE_GPR, step->write.selector);
        pto_step(model, NULL);
    }
}

static void link_recurrences(const course *steps)
{
    for (size_t at = 0; at < steps->count; at++)
        for (size_t later = at + 1; later < steps->count && !steps->items[at].recurrence; later++)
            if (steps->items[later].tpc == steps->items[at].tpc)
                steps->items[at].recurrence = later;
}

course course_of(struct pto_machine *model, const struct test_case *test)
{
    course steps = {0};
    const struct pto_record *record;
    reset_to_program(model, test);
    while (steps.count < test->exec_count && pto_tpc(model) != test->program->assembly.end &&
           pto_step(model, &record) == PTO_SUCCESS && !is_unbounded(step_of(record).form))
        APPEND(steps) = step_of(record);
    if (steps.count != test->exec_count) {
        steps.count = 0;
        return steps;
    }
    reset_to_program(model, test);
    note_what_is_overwritten(model, &steps);
    link_recurrences(&steps);
    return steps;
}
