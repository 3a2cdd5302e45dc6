/* An instruction is credited only when a passing case executed it. */
#include <stdlib.h>
#include <string.h>

#include "runner/cause/analysis.h"

unsigned part_at_hand(const struct case_walk *walk)
{
    const struct tile_operation *operation =
        tile_operation_started(walk->form, walk->action->value);
    if (!operation && walk_commits(walk))
        operation = walk->block.operation;
    return operation ? FIRST_OPERATION + operation->id : mnemonic_part(walk->form);
}

/* A core that lacks an instruction traps on it too, so only these traps are its work. */
static bool is_its_work(enum fault fault)
{
    return fault == FAULT_NONE || fault == FAULT_SOFTWARE_BREAKPOINT || fault == FAULT_ASSERT ||
           fault == FAULT_SERVICE_REQUEST;
}

/* It reads every case of a run, so it does without the registers that a case_walk keeps. */
static void note_run(const struct test_case *test, struct parts *completed, struct parts *trapped)
{
    const struct tile_operation *open = NULL;
    for (uint32_t i = 0, steps = 0; i < test->action_count && steps < test->exec_count; i++) {
        const struct action *exec = &test->actions[i];
        if (exec->kind != ACTION_EXEC)
            continue;
        steps++;
        const struct form *form = decode((struct instruction){exec->value, exec->index});
        if (!form)
            continue;
        struct parts *parts = is_its_work(exec->fault) ? completed : trapped;
        parts->has[mnemonic_part(form)] = true;
        if (open && form_is(form, FORM_COMMITS_BLOCK | FORM_MOVES_FRAME)) {
            parts->has[FIRST_OPERATION + open->id] = true;
            open = NULL;
        }
        if (!exec->fault && form->family == FAMILY_CMD && form_starts_tile_block(form))
            open = tile_operation_started(form, exec->value);
    }
}

const struct test_case *shown_run(const struct test_case *test, const struct case_result *result)
{
    for (size_t i = 0; result->side_count && i < case_run_count(test); i++)
        if (!memcmp(&case_run(test, i)->readings, result->sides, sizeof *result->sides))
            return case_run(test, i);
    return test;
}

/* With no test at hand, what was stored stands. */
static void note_stored(const char *const *names, struct parts *completed)
{
    for (; names && *names; names++)
        if (part_by_name(*names) >= 0)
            completed->has[part_by_name(*names)] = true;
}

static const char **names_of(const struct parts *parts, struct arena *arena)
{
    const char *names[FIRST_TYPE + 1];
    size_t count = 0;
    for (size_t part = 0; part < FIRST_TYPE; part++)
        if (parts->has[part])
            names[count++] = part_name(part);
    names[count] = NULL;
    return count ? arena_copy(arena, names, (count + 1) * sizeof *names) : NULL;
}

static bool is_of_whole_suite(const struct report *report)
{
    return report->headline.is_bundled && !report->headline.selection && !report->scope &&
           !report->shard_count;
}

struct vector_credit {
    size_t first, end;
    struct parts completed, trapped;
};

/* `can_complete` gets what any case, passing or not, is meant to complete. */
static struct vector_credit weigh_vector(const struct analysis *analysis, size_t first,
                                         struct parts *can_complete)
{
    const struct report *report = analysis->report;
    struct vector_credit credit = {.first = first, .end = first};
    struct parts ignored;
    for (; credit.end < report->case_count &&
           report->cases[credit.end].vector == report->cases[first].vector;
         credit.end++) {
        const struct case_result *result = &report->cases[credit.end];
        const struct test_case *test = analysis->cases[credit.end];
        if (!test && (credit.end == first || result->executed != result[-1].executed))
            note_stored(result->executed, &credit.completed);
        else if (test && result->status == STATUS_PASS)
            note_run(shown_run(test, result), &credit.completed, &credit.trapped);
        else if (test && is_of_whole_suite(report))
            note_run(test, can_complete, &ignored);
    }
    for (size_t part = 0; part < FIRST_TYPE; part++)
        can_complete->has[part] |= credit.completed.has[part];
    return credit;
}

void credit_instructions(struct analysis *analysis)
{
    struct report *report = analysis->report;
    LIST(struct vector_credit) credits = {0};
    struct parts can_complete = {0};
    for (size_t first = 0; first < report->case_count; first = credits.items[credits.count - 1].end)
        APPEND(credits) = weigh_vector(analysis, first, &can_complete);
    for (size_t i = 0; i < credits.count; i++) {
        struct vector_credit *credit = &credits.items[i];
        /* If nothing in the whole suite completes an instruction, to trap is all that it does. */
        for (size_t part = 0; part < FIRST_TYPE; part++) {
            credit->completed.has[part] |=
                is_of_whole_suite(report) && credit->trapped.has[part] && !can_complete.has[part];
            analysis->executed.has[part] |= credit->completed.has[part];
        }
        const char **names = names_of(&credit->completed, &report->arena);
        for (size_t at = credit->first; at < credit->end; at++)
            report->cases[at].executed = names;
    }
    free(credits.items);
}
