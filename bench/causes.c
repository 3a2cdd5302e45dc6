/* Finding the causes of 100,000 failures, beside running those cases on the model. The failures are
 * the bundled cases that step a given kind of instruction, over and over; the others pass. */
#include <stdlib.h>
#include <time.h>

#include "adapters/reference/reference.h"
#include "runner/cause/analysis.h"
#include "runner/drive/schedule.h"
#include "runner/select/selection.h"

enum { FAILURES = 100000, CASE_SECONDS = 30 };

static bool steps(const struct test_case *test, uint64_t properties)
{
    struct case_walk walk;
    for (begin_walk(&walk, test); walk_on(&walk);)
        if (form_is(walk.form, properties))
            return true;
    return false;
}

static double run_on_model(const struct test_case **cases, struct case_result *results,
                           size_t count)
{
    struct report report = {.cases = results, .case_count = count};
    struct target *model =
        in_process_target(&reference_adapter, reference_open(default_readings()), CASE_SECONDS);
    clock_t began = clock();
    run_schedule(&(struct schedule){.cases = cases, .report = &report}, &model, 1);
    return (double)(clock() - began);
}

static void measure(const struct selection *selection, const char *kind, uint64_t properties)
{
    LIST(const struct test_case *) cases = {0}, failing = {0};
    for (size_t i = 0; i < selection->cases.count; i++)
        if (steps(selection->cases.items[i], properties) && !selection->cases.items[i]->program)
            APPEND(failing) = selection->cases.items[i];
        else
            APPEND(cases) = selection->cases.items[i];
    size_t passes = cases.count;
    for (size_t i = 0; failing.count && i < FAILURES; i++)
        APPEND(cases) = failing.items[i * failing.count / FAILURES];
    struct report report = {.headline.is_bundled = true,
                            .cases = allocate(cases.count, sizeof *report.cases),
                            .case_count = cases.count};
    double passing = run_on_model(cases.items, report.cases, passes);
    double running =
        run_on_model(cases.items + passes, report.cases + passes, cases.count - passes);
    for (size_t i = passes; i < cases.count; i++) {
        report.cases[i].status = STATUS_FAIL;
        report.cases[i].finding = arena_copy(&report.arena, &(struct finding){.message = "wrong"},
                                             sizeof(struct finding));
    }
    struct analysis analysis = {&report, cases.items, .has_pass = true,
                                .lacking = allocate(cases.count, sizeof(uint16_t))};
    clock_t began = clock();
    credit_instructions(&analysis);
    clock_t credited = clock();
    find_what_is_missing(&analysis);
    find_causes(&analysis);
    double finding = (double)(clock() - credited);
    printf("causes of %d %s failures: %.2fx the time of running them; crediting instructions, as "
           "every run does, takes %.2fx that of the whole run\n",
           FAILURES, kind, finding / running, (double)(credited - began) / (running + passing));
    free(analysis.lacking);
    report_free(&report);
    free(cases.items);
    free(failing.items);
}

int main(void)
{
    struct selection selection;
    struct selection_options options = {.paths = {(const char *[]){"vectors"}, 1, 0},
                                        .mandatory = true};
    if (!select_cases(&options, &selection))
        return EXIT_BAD_INPUT;
    measure(&selection, "tile", FORM_BINDS_TILES);
    measure(&selection, "load and store", FORM_ACCESSES_MEMORY);
    selection_free(&selection);
    return EXIT_PASSED;
}
