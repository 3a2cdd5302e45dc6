#include "adapters/image/evidence.h"

#include <stdlib.h>

#include "program/path.h"
#include "program/slots.h"
#include "suite/judge.h"
#include "support/text.h"

const char unsealed_text[] = "the result region lacks this run's seal: it is stale or untouched, "
                             "or the case did not come to its end";

static const struct reply unobserved = {.basis = BASIS_UNOBSERVED};
static const struct reply vouched_for = {.basis = BASIS_SELF_CHECK};

/* One leg, and what it showed. */
struct witness {
    const struct leg *leg;
    const struct evidence *evidence;
};

void evidence_clear(struct evidence *evidence)
{
    free(evidence->slots);
    free(evidence->problem);
    free(evidence->log);
    free(evidence->progress);
    *evidence = (struct evidence){0};
}

static struct reply trap_register(struct witness witness, bool is_number)
{
    const struct evidence *evidence = witness.evidence;
    const uint64_t *slots = evidence->slots;
    if (slots && has_trap_registers(slots) && !witness.leg->trap.needs_trace)
        return (struct reply){.value = is_number
                                           ? trap_number_in(slots)
                                           : state_in(witness.leg, slots, STATE_TRAP_ARGUMENT, 0)};
    if (!slots && witness.leg->trap.is_seen)
        return vouched_for;
    if (is_number)
        return evidence->has_traced_number ? evidence->traced_number : unobserved;
    return evidence->has_traced_argument ? evidence->traced_argument : unobserved;
}

static struct reply last_step_reply(struct witness witness)
{
    const struct evidence *evidence = witness.evidence;
    if (evidence->is_out_of_room)
        return (struct reply){.status = REPLY_TRAP, .basis = BASIS_UNOBSERVED};
    if (evidence->kind == EVIDENCE_FAILED)
        return (struct reply){.basis = BASIS_FAILED_SELF_CHECK};
    if (!(evidence->slots ? shows_a_trap(witness.leg, evidence->slots) : ends_in_trap(witness.leg)))
        return (struct reply){.status = REPLY_OK};
    struct reply reply = trap_register(witness, true);
    reply.status = REPLY_TRAP;
    return reply;
}

static bool is_distorted(const struct leg *leg, const struct action *check)
{
    for (size_t i = 0; i < leg->results.distorted.count; i++)
        if (leg->results.distorted.items[i] == check)
            return true;
    return false;
}

/* The small preamble sees memory, and enough of a register to know that it is wrong. */
static struct reply small_reply(struct witness witness, const struct action *check)
{
    if (check->state == STATE_TPC || is_distorted(witness.leg, check))
        return unobserved;
    uint64_t value = state_in(witness.leg, witness.evidence->slots, check->state, check->index);
    if (check->state != STATE_GPR)
        return (struct reply){.value = value};
    if (check->allowance || (uint32_t)value == (uint32_t)check->value)
        return unobserved;
    return (struct reply){.value = (uint32_t)value, .unknown = ~(uint64_t)UINT32_MAX};
}

struct answerer {
    struct exchange *exchange;
    const struct board *board;
    struct witness current; /* the first leg that takes all the steps so far */
    struct witness latest_trap;
    size_t steps;
};

static struct reply get_reply(const struct answerer *self, const struct request *get)
{
    struct witness witness = self->current;
    if (!is_core_state(get->state))
        return (struct reply){.status = REPLY_UNSUPPORTED};
    if (get->state == STATE_TRAP_ARGUMENT)
        return trap_register(self->latest_trap, false);
    if (!witness.evidence->slots || (self->exchange->test->actions[get->action].in_program &&
                                     self->steps < witness.leg->step_count))
        return vouched_for;
    if (self->board->style.small_preamble)
        return small_reply(witness, &self->exchange->test->actions[get->action]);
    return (struct reply){
        .value = state_in(witness.leg, witness.evidence->slots, get->state, get->index)};
}

/* A leg of no steps answers for the reset. */
static struct reply reply_to(struct answerer *self, const struct request *request)
{
    if (request->verb == VERB_GET)
        return get_reply(self, request);
    bool is_within_leg = self->steps < steps_answered(self->current.leg);
    const struct action *action = &self->exchange->test->actions[request->action];
    if (request->verb == VERB_STEP && is_within_leg && action->in_program)
        return (struct reply){.status = action->fault == FAULT_NONE ? REPLY_OK : REPLY_TRAP,
                              .basis = BASIS_SELF_CHECK};
    if (request->verb == VERB_SET || is_within_leg)
        return (struct reply){.status = REPLY_OK};
    if (ends_in_trap(self->current.leg))
        self->latest_trap = self->current;
    return last_step_reply(self->current);
}

/* As far as there is evidence. */
static void give_replies(struct answerer *self)
{
    struct exchange *exchange = self->exchange;
    for (size_t at = 0; at < exchange->requests.count; at++) {
        const struct request *request = &exchange->requests.items[at];
        self->steps += request->verb == VERB_STEP;
        if (self->steps > steps_answered(self->current.leg))
            self->current = (struct witness){self->current.leg + 1, self->current.evidence + 1};
        if (!self->current.evidence->kind && request->verb != VERB_SET &&
            self->steps == steps_answered(self->current.leg))
            return;
        exchange_reply(exchange, reply_to(self, request), NULL);
    }
}

void fail_case(struct exchange *exchange, char *message)
{
    exchange_restart(exchange);
    while (!exchange_complete(exchange))
        exchange_reply(exchange, (struct reply){.basis = BASIS_FAILED_SELF_CHECK}, NULL);
    exchange_abandon(exchange, OUTCOME_ANSWERED, message);
}

/* A mismatch rules out an outcome, and must not hide that something else went wrong in it. */
static void report_problem(struct exchange *exchange, const struct evidence *evidence)
{
    bool is_outcome = exchange->test->parent;
    if (is_outcome)
        exchange_restart(exchange);
    if (!evidence->is_failure || is_outcome)
        exchange_abandon(exchange, OUTCOME_BROKEN,
                         evidence->progress
                             ? format("%s; %s", evidence->problem, evidence->progress)
                             : copy_text(evidence->problem));
    else if (judge(exchange).cause < CAUSE_TRAP)
        fail_case(exchange, copy_text(evidence->problem));
    exchange->log = copy_text(evidence->log);
    exchange->must_last = evidence->needs_history;
}

static void withhold_unearned_pass(struct exchange *exchange, const struct board *board)
{
    struct verdict verdict = judge(exchange);
    if (verdict.status != STATUS_PASS)
        return;
    if (board->style.small_preamble)
        exchange_abandon(exchange, OUTCOME_DECLINED,
                         format("the small preamble saw no fault, but sees too little for a pass"));
    else if (verdict.unseen)
        exchange_abandon(exchange, OUTCOME_BROKEN,
                         format("it traps, but no handler on this core can read the trap's %s, for "
                                "the block stays open (erratum 11); have the command write {trace} "
                                "with trap_cause and traparg0, or step the core with --pipe",
                                verdict.unseen & UNSEEN_TRAP_NUMBER ? "number" : "argument"));
}

/* That is a mismatch, for it is how the outcome goes on a core that takes another side. */
static bool runs_away_as_it_may(const struct leg *leg, const struct evidence *evidence)
{
    return leg->test->parent && leg->results.may_not_end && evidence->problem && !evidence->kind;
}

void answer_case(struct exchange *exchange, const struct leg *legs, const struct evidence *evidence,
                 size_t count, const struct board *board)
{
    exchange_restart(exchange);
    give_replies(&(struct answerer){.exchange = exchange,
                                    .board = board,
                                    .current = {legs, evidence},
                                    .latest_trap = {legs, evidence}});
    for (size_t i = 0; i < count; i++) {
        if (runs_away_as_it_may(&legs[i], &evidence[i])) {
            fail_case(exchange, copy_text(evidence[i].problem));
            return;
        }
        if (evidence[i].problem) {
            report_problem(exchange, &evidence[i]);
            return;
        }
        if (evidence[i].progress && exchange->outcome == OUTCOME_ANSWERED)
            exchange_abandon(exchange, OUTCOME_ANSWERED, copy_text(evidence[i].progress));
    }
    for (size_t i = 0; i < count; i++)
        if (legs[i].trap.needs_trace && evidence[i].traps_elsewhere && !judge(exchange).cause)
            fail_case(exchange, format("{trace} shows a trap, but not at the step that must trap"));
    withhold_unearned_pass(exchange, board);
}
