#include "adapters/image/self_test.h"

#include <stdlib.h>

#include "adapters/image/attempt.h"
#include "adapters/image/instruction_test.h"
#include "program/made_case.h"
#include "program/model_state.h"
#include "suite/mismatch.h"
#include "support/interrupt.h"
#include "support/text.h"

static struct exchange exchange_of(struct launcher *launcher, const struct made_case *made)
{
    struct image_runner runner = {.launcher = *launcher, .most_hangs = 0};
    struct exchange exchange = {0};
    plan_case(&made->test, &exchange);
    run_as_images(&runner, &exchange, 1);
    *launcher = runner.launcher;
    return exchange;
}

/* Returns why it did not get that status, or NULL. Frees the case. */
static char *run_made_case(struct launcher *launcher, struct made_case *made, enum status wanted)
{
    struct exchange exchange = exchange_of(launcher, made);
    struct arena arena = {0};
    struct verdict verdict = judge(&exchange);
    char *text = verdict.status == wanted ? NULL
                 : verdict.cause ? copy_text(describe_mismatch(&exchange, verdict, &arena).message)
                                 : format("it was reported as right");
    arena_free(&arena);
    exchange_free(&exchange);
    made_case_free(made);
    return text;
}

/* Takes the flaw, which may be NULL. */
static char *name_test(const char *subject, char *flaw)
{
    char *text = flaw ? format("the test of %s failed: %s", subject, flaw) : NULL;
    free(flaw);
    return text;
}

static char *test_sum(struct launcher *launcher, uint64_t error, const char *subject)
{
    struct made_case sum = {0};
    make_sum(&sum, launcher->board, 1, error);
    return name_test(subject, run_made_case(launcher, &sum, error ? STATUS_FAIL : STATUS_PASS));
}

enum { MOST_MADE_CASES = 24, EMPTY_READS = 3 };

/* Made cases in one image, whatever --per-image says, as far as it has room. */
struct sequence {
    struct made_case cases[MOST_MADE_CASES];
    leg_list legs;
    LIST(struct leg *) order;
    struct attempt attempt;
};

static void run_sequence(struct sequence *sequence, struct launcher *launcher)
{
    struct pto_machine *model = open_model();
    for (size_t i = 0; i < COUNT_OF(sequence->cases) && sequence->cases[i].actions.count; i++)
        plan_legs(&sequence->cases[i].test, launcher->board, model, &sequence->legs);
    pto_destroy(model);
    for (size_t i = 0, bytes = 0; i < sequence->legs.count; i++)
        if ((bytes += leg_bytes(&sequence->legs.items[i], launcher->board)) <=
            room_for_legs(launcher->board))
            APPEND(sequence->order) = &sequence->legs.items[i];
    sequence->attempt = attempt_image(launcher, sequence->order.items, sequence->order.count);
}

static void sequence_free(struct sequence *sequence)
{
    attempt_free(&sequence->attempt);
    drop_legs(&sequence->legs, 0);
    free(sequence->legs.items);
    free(sequence->order.items);
    for (size_t i = 0; i < COUNT_OF(sequence->cases); i++)
        made_case_free(&sequence->cases[i]);
}

static void test_rewriting(struct launcher *launcher, struct self_test_findings *findings)
{
    struct sequence sums = {0};
    const struct attempt *attempt = &sums.attempt;
    make_sum(&sums.cases[0], launcher->board, 1, 0);
    make_sum(&sums.cases[1], launcher->board, 2, 0);
    run_sequence(&sums, launcher);
    if (attempt->check_failed || attempt->trace_differs ||
        (!attempt->problem && attempt->evidence[1].kind && leg_went_wrong(attempt, 1)))
        findings->failure = format("the core fails FENCE.I, on which every image relies: code "
                                   "that was rewritten before it did not run as written");
    else if (went_wrong(attempt))
        findings->broken =
            name_test("rewriting code with FENCE.I",
                      copy_text(attempt->problem ? attempt->problem : unsealed_text));
    sequence_free(&sums);
}

/* Many hazards of the harness arise only with some values, or at some addresses. */
static char *test_copies(struct launcher *launcher)
{
    struct sequence copies = {0};
    const struct attempt *attempt = &copies.attempt;
    for (size_t i = 0; i < COUNT_OF(copies.cases); i++)
        make_copy(&copies.cases[i], launcher->board, i);
    run_sequence(&copies, launcher);
    char *flaw = !went_wrong(attempt) ? NULL
                                      : copy_text(attempt->problem ? attempt->problem
                                                                   : "a value is wrong or missing");
    sequence_free(&copies);
    return name_test("many cases in one image", flaw);
}

static bool renews_queues(struct launcher *launcher)
{
    struct sequence reads = {0};
    for (size_t i = 0; i < EMPTY_READS; i++)
        make_empty_read(&reads.cases[i], i % 2 ? NEWEST_OF_U : NEWEST_OF_T);
    run_sequence(&reads, launcher);
    bool renews = !went_wrong(&reads.attempt);
    sequence_free(&reads);
    return renews;
}

/* Either trap will do, so that a fault in one of them is left for its own cases to show. */
static char *test_handler(struct launcher *launcher)
{
    struct made_case stop = {0}, reserved = {0};
    make_trap(&stop, FORM_C_BSTOP, FAULT_BUNDLE_CONTROL);
    char *flaw = run_made_case(launcher, &stop, STATUS_PASS);
    if (!flaw)
        return NULL;
    free(flaw);
    make_trap(&reserved, FORM_XB, FAULT_ILLEGAL_INSTRUCTION);
    return name_test("the trap handler", run_made_case(launcher, &reserved, STATUS_PASS));
}

static struct readings only(enum reading reading)
{
    return readings_plus((struct readings){0}, reading);
}

/* The probe's own program may rely on nothing that it asks about. */
static bool takes(struct launcher *launcher, struct board *board, enum reading reading)
{
    struct made_case probe = {0};
    forget_reading(board, reading_info(reading).erratum);
    make_probe(&probe, board, reading);
    struct exchange exchange = exchange_of(launcher, &probe);
    bool passes = judge(&exchange).status == STATUS_PASS;
    if (passes)
        learn_readings(board, only(reading));
    exchange_free(&exchange);
    made_case_free(&probe);
    return passes;
}

/* Cases judge these readings. All that is settled here is what they can share. */
static void probe_readings(struct launcher *launcher, struct board *board, bool has_traps)
{
    forget_reading(board, ERRATUM_HANDLER_BLOCK);
    if (has_traps && !takes(launcher, board, READING_TRAP_SUSPENDS_BLOCK))
        takes(launcher, board, READING_TRAP_KEEPS_BLOCK);
    if (board->filler_type == TYPE_NONE)
        return;
    if (!has_traps || !takes(launcher, board, READING_RELATIVE_TILE_SOURCES)) {
        board->filler_type = TYPE_NONE;
        return;
    }
    takes(launcher, board, READING_FULL_HAND_FREES_OLDEST);
    takes(launcher, board, READING_TILE_FILE_HOLDS_ALL);
}

/* A core that lacks LDI or SDI may have the forms that need no base. */
static char *choose_addressing(struct launcher *launcher, struct board *board, double startup_limit,
                               char **log)
{
    bool is_in_addressing = false;
    char *flaw = test_instructions(launcher, startup_limit, &is_in_addressing);
    *log = flaw ? log_text(&launcher->log) : NULL;
    if (!is_in_addressing)
        return flaw;
    board->pc_relative = true;
    char *second_flaw = test_instructions(launcher, startup_limit, &is_in_addressing);
    if (!second_flaw) {
        free(flaw);
        free(*log);
        return *log = NULL;
    }
    char *both = format("%s; without that, %s", flaw, second_flaw);
    free(flaw);
    free(second_flaw);
    return both;
}

/* How far the tests of one form of the harness got. */
enum reach { REACHED_NOTHING, REACHED_SUMS, REACHED_REWRITING, REACHED_TRAPS, REACHED_END };

/* Each leans on less of a pipeline than the one before. */
static const struct harness_form {
    unsigned spacing;
    bool is_solitary; /* no leg finds a cache or a predictor as another has left it */
    const char *needs;
} harness_forms[] = {
    {0, false, NULL},
    {16, false, "gaps between its instructions"},
    {64, false, "long gaps between its instructions"},
    {16, true, "gaps between its instructions, and one case to an image"},
};

struct form_test {
    const struct harness_form *form;
    bool runs_one_leg;
    struct board board;
    struct self_test_findings findings;
    char *slip; /* in a long image. It stops no case, since cases can show what is wrong */
};

static enum reach reach_of(const struct form_test *test)
{
    return test->findings.broken     ? REACHED_NOTHING
           : test->findings.failure  ? REACHED_SUMS
           : test->findings.no_traps ? REACHED_REWRITING
           : test->slip              ? REACHED_TRAPS
                                     : REACHED_END;
}

static const char *first_flaw(const struct form_test *test)
{
    const char *flaws[] = {test->findings.broken, test->findings.failure, test->findings.no_traps,
                           test->slip, NULL};
    return flaws[reach_of(test)];
}

static void run_tests(struct launcher *launcher, struct board *board, double startup_limit,
                      struct form_test *test)
{
    struct self_test_findings *findings = &test->findings;
    findings->broken = choose_addressing(launcher, board, startup_limit, &findings->log);
    findings->startup = launcher->startup_seconds;
    if (findings->broken || board->style.small_preamble)
        return;
    findings->broken = test_sum(launcher, 0, "setting and reading state");
    if (!findings->broken)
        findings->broken = test_sum(launcher, UINT64_C(1) << 63, "a wrong value");
    test->runs_one_leg = !findings->broken;
    if (!findings->broken && !test->form->is_solitary)
        test_rewriting(launcher, findings);
    if (findings->broken)
        findings->log = log_text(&launcher->log);
    if (findings->broken || findings->failure)
        return;
    findings->no_traps = test_handler(launcher);
    if (!findings->no_traps && !test->form->is_solitary)
        test->slip = test_copies(launcher);
}

/* Leaves the board as it was. */
static struct form_test test_form(struct launcher *launcher, struct board *board,
                                  double startup_limit, const struct harness_form *form)
{
    const struct board before = *board;
    struct form_test test = {.form = form};
    board->spacing = form->spacing;
    if (form->is_solitary)
        board->style.most_legs = 1;
    run_tests(launcher, board, startup_limit, &test);
    test.board = *board;
    *board = before;
    return test;
}

static void form_test_free(struct form_test *test)
{
    findings_free(&test->findings);
    free(test->slip);
}

/* An image to each leg is slow, so it is only for a core that gets no further than the first. */
static bool is_worth_trying(const struct harness_form *form, const struct form_test *best)
{
    enum reach reach = reach_of(best);
    if (best->board.style.small_preamble || interrupted())
        return false;
    return form->is_solitary ? best->runs_one_leg && reach < REACHED_REWRITING &&
                                   (reach == REACHED_NOTHING || best->form != harness_forms)
                             : reach < REACHED_END;
}

/* Takes the first of the forms that get furthest. A correct core runs them all. */
static struct form_test choose_form(struct launcher *launcher, struct board *board,
                                    double startup_limit)
{
    struct form_test best = test_form(launcher, board, startup_limit, harness_forms);
    char *usual_flaw = copy_text(first_flaw(&best));
    for (size_t i = 1; i < COUNT_OF(harness_forms); i++) {
        if (!is_worth_trying(&harness_forms[i], &best))
            continue;
        struct form_test other = test_form(launcher, board, startup_limit, &harness_forms[i]);
        bool is_better = reach_of(&other) > reach_of(&best);
        other.runs_one_leg = best.runs_one_leg |= other.runs_one_leg;
        form_test_free(is_better ? &best : &other);
        if (is_better)
            best = other;
    }
    if (best.form != harness_forms)
        best.findings.hazard = format("the core cannot pass, for it runs the harness only with %s; "
                                      "in the usual form, %s",
                                      best.form->needs, usual_flaw);
    free(usual_flaw);
    return best;
}

void run_self_test(struct launcher *launcher, struct board *board, double startup_limit,
                   struct self_test_findings *findings)
{
    struct form_test chosen = choose_form(launcher, board, startup_limit);
    free(chosen.slip);
    findings_free(findings);
    *findings = chosen.findings;
    *board = chosen.board;
    launcher->startup_seconds = findings->startup;
    if (findings->broken || findings->failure || board->style.small_preamble)
        return;
    probe_readings(launcher, board, !findings->no_traps);
    board->can_renew = board->can_renew && !findings->no_traps && renews_queues(launcher);
}

void findings_free(struct self_test_findings *findings)
{
    free(findings->broken);
    free(findings->no_traps);
    free(findings->failure);
    free(findings->hazard);
    free(findings->log);
}
