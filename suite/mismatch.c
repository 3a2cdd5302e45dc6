#include "suite/mismatch.h"

#include <inttypes.h>

#include "suite/case_program.h"
#include "suite/notation.h"

struct describer {
    const struct exchange *exchange;
    struct verdict verdict;
    const struct request *request; /* that decided */
    const struct action *action;
    struct arena *arena;
    struct mismatch *mismatch;
};

static const char *keep(const struct describer *self, char *text)
{
    return arena_adopt(self->arena, text);
}

static const char *last_instruction(const struct describer *self)
{
    const struct action *exec = self->action;
    while (exec > self->exchange->test->actions && exec->kind != ACTION_EXEC)
        exec--;
    return exec->kind == ACTION_EXEC ? keep(self, instruction_text(exec)) : NULL;
}

static const char *attempt(const struct describer *self)
{
    const struct request *request = self->request;
    if (request->verb == VERB_RESET)
        return "reset";
    if (request->verb == VERB_STEP)
        return keep(self, format("step %s", self->mismatch->instruction));
    return keep(self, format("%s %s", request->verb == VERB_SET ? "set" : "get",
                             keep(self, state_text(request->state, request->index))));
}

static const char *lack_of_verdict(const struct describer *self)
{
    const struct exchange *exchange = self->exchange;
    if (self->verdict.cause == CAUSE_NO_REPLY)
        return exchange->problem ? arena_text(self->arena, exchange->problem)
                                 : "the run was stopped";
    if (self->verdict.cause == CAUSE_STRAY_TRAP)
        return keep(self,
                    format("the target answered 'trap' to %s, which is no step", attempt(self)));
    const char *remark = exchange->remark ? exchange->remark : "";
    return keep(self, format("the target %s %s%s%s",
                             self->verdict.status == STATUS_UNSUPPORTED ? "cannot" : "failed to",
                             attempt(self), *remark ? ": " : "", remark));
}

static void compare_trap(const struct describer *self, struct reply reply)
{
    struct mismatch *mismatch = self->mismatch;
    enum fault fault = self->action->fault;
    mismatch->subject = "trap";
    mismatch->expected =
        fault == FAULT_NONE
            ? "no trap"
            : keep(self, format("trap %u (%s)", fault_trap_number(fault), fault_name(fault)));
    mismatch->observed = reply.status != REPLY_TRAP      ? "no trap"
                         : reply.basis != BASIS_OBSERVED ? "a trap"
                         : reply.unknown                 ? "a trap with unknown bits"
                                         : keep(self, format("trap %" PRIu64, reply.value));
}

static const char *labelled_subject(const struct describer *self)
{
    const struct case_program *program = self->exchange->test->program;
    const struct action *check = self->action;
    const char *subject = keep(self, action_subject(check));
    const char *label =
        program && is_memory(check->state)
            ? keep(self, address_by_label(program, check->index + check->lane_offset))
            : NULL;
    return label ? keep(self, format("%s (%s)", subject, label)) : subject;
}

static const char *wrong_answer(const struct describer *self)
{
    struct mismatch *mismatch = self->mismatch;
    const struct action *action = self->action;
    enum state state = self->request->state;
    enum cause cause = self->verdict.cause;
    struct reply reply = self->exchange->replies.items[self->verdict.request];
    if (cause == CAUSE_SELF_CHECK && self->exchange->outcome == OUTCOME_ANSWERED &&
        self->exchange->problem)
        return arena_text(self->arena, self->exchange->problem);
    if (cause == CAUSE_SELF_CHECK)
        return "the image's self-check failed after this step; a result region would show how";
    if (cause == CAUSE_TRAP) {
        compare_trap(self, reply);
    } else if (cause == CAUSE_VALUE || cause == CAUSE_EMPTY_ENTRY) {
        mismatch->subject = labelled_subject(self);
        struct action sized = sized_check(action, &self->verdict);
        mismatch->expected = keep(self, expectation_text(&sized));
        mismatch->observed =
            cause == CAUSE_EMPTY_ENTRY
                ? "an empty entry"
                : keep(self, value_text(state, action->type, checked_part(action, reply)));
    } else {
        struct reply expected = cause == CAUSE_CLASS
                                    ? (struct reply){.value = action->fault}
                                    : self->exchange->replies.items[self->verdict.before];
        mismatch->subject = keep(self, state_text(state, self->request->index));
        mismatch->expected = keep(self, value_text(state, TYPE_NONE, expected));
        mismatch->observed = keep(self, value_text(state, TYPE_NONE, reply));
    }
    return keep(self,
                format("%s%s: expected %s, observed %s",
                       cause == CAUSE_TRAP ? mismatch->instruction : mismatch->subject,
                       cause == CAUSE_SIDE_EFFECT ? " must not change in a step that traps" : "",
                       mismatch->expected, mismatch->observed));
}

static const char *wrong_ending(const struct describer *self)
{
    const struct exchange *exchange = self->exchange;
    const char *progress = exchange->outcome == OUTCOME_ANSWERED ? exchange->problem : NULL;
    if (self->verdict.cause == CAUSE_SELF_CHECK)
        return "the program's self-check failed; a result region would show how";
    if (self->verdict.cause == CAUSE_TRAP)
        compare_trap(self, exchange->replies.items[self->verdict.request]);
    const char *text = self->verdict.cause != CAUSE_TRAP
                           ? keep(self, format("where the program ends: %s", wrong_answer(self)))
                           : keep(self, format("somewhere in the program: expected %s, observed %s",
                                               self->mismatch->expected, self->mismatch->observed));
    return progress ? keep(self, format("%s; %s", text, progress)) : text;
}

/* A program that ran by itself shows only how it ended, whichever instruction was at fault. */
static bool is_somewhere_in_a_program(const struct exchange *exchange, struct verdict verdict)
{
    const struct request *request = &exchange->requests.items[verdict.request];
    return verdict.path_unseen &&
           (verdict.cause == CAUSE_NO_REPLY || exchange->test->actions[request->action].in_program);
}

bool is_at_a_step(const struct exchange *exchange, struct verdict verdict)
{
    return exchange->requests.items[verdict.request].verb != VERB_RESET &&
           verdict.status != STATUS_NOT_RUN && !is_somewhere_in_a_program(exchange, verdict);
}

struct mismatch describe_mismatch(const struct exchange *exchange, struct verdict verdict,
                                  struct arena *arena)
{
    const struct request *request = &exchange->requests.items[verdict.request];
    struct mismatch mismatch = {0};
    struct describer self = {exchange, verdict,  request, &exchange->test->actions[request->action],
                             arena,    &mismatch};
    if (is_at_a_step(exchange, verdict))
        mismatch.instruction = last_instruction(&self);
    mismatch.message = verdict.cause < CAUSE_TRAP                     ? lack_of_verdict(&self)
                       : is_somewhere_in_a_program(exchange, verdict) ? wrong_ending(&self)
                                                                      : wrong_answer(&self);
    const char *part = is_at_a_step(exchange, verdict)
                           ? keep(&self, part_of_case(exchange->test, self.action))
                           : NULL;
    if (part)
        mismatch.message = keep(&self, format("%s: %s", part, mismatch.message));
    return mismatch;
}
