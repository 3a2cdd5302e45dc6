#include "adapters/image/self_test.h"

#include <stdlib.h>

#include "adapters/image/attempt.h"
#include "adapters/image/instruction_test.h"
#include "program/made_case.h"
#include "program/model_state.h"
#include "suite/mismatch.h"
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

/* Made cases in one image, whatever --per-image says. */
struct sequence {
    struct made_case cases[3];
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
    for (size_t i = 0; i < sequence->legs.count; i++)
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

static bool renews_queues(struct launcher *launcher)
{
    struct sequence reads = {0};
    for (size_t i = 0; i < COUNT_OF(reads.cases); i++)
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
    char *flaw = test_instructions(launcher, startup_limit);
    *log = flaw ? log_text(&launcher->log) : NULL;
    if (!flaw || board->pc_relative || board->style.small_preamble)
        return flaw;
    board->pc_relative = true;
    char *second_flaw = test_instructions(launcher, startup_limit);
    if (!second_flaw) {
        free(flaw);
        free(*log);
        return *log = NULL;
    }
    char *both = same_text(flaw, second_flaw) ? copy_text(flaw)
                                              : format("%s; without that, %s", flaw, second_flaw);
    free(flaw);
    free(second_flaw);
    return both;
}

void run_self_test(struct launcher *launcher, struct board *board, double startup_limit,
                   struct self_test_findings *findings)
{
    findings->broken = choose_addressing(launcher, board, startup_limit, &findings->log);
    findings->startup = launcher->startup_seconds;
    if (findings->broken || board->style.small_preamble)
        return;
    findings->broken = test_sum(launcher, 0, "setting and reading state");
    if (!findings->broken)
        findings->broken = test_sum(launcher, UINT64_C(1) << 63, "a wrong value");
    if (!findings->broken)
        test_rewriting(launcher, findings);
    if (findings->broken)
        findings->log = log_text(&launcher->log);
    if (findings->broken || findings->failure)
        return;
    findings->no_traps = test_handler(launcher);
    probe_readings(launcher, board, !findings->no_traps);
    board->can_renew = board->can_renew && !findings->no_traps && renews_queues(launcher);
}

void findings_free(struct self_test_findings *findings)
{
    free(findings->broken);
    free(findings->no_traps);
    free(findings->failure);
    free(findings->log);
}
