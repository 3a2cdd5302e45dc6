#include "suite/judge.h"

#include "isa/float_format.h"
#include "suite/fields.h"

/* A simulator may print undriven bits above a narrow value. */
static uint64_t unknown_bits(enum state state, struct reply reply)
{
    return reply.unknown & low_bits(state_table[state].bits);
}

struct reply checked_part(const struct action *check, struct reply reply)
{
    reply.unknown = unknown_bits(check->state, reply);
    if (check->lane_bytes) {
        reply.value = reply.value >> 8 * check->lane_offset & low_bits(8 * check->lane_bytes);
        reply.unknown = reply.unknown >> 8 * check->lane_offset & low_bits(8 * check->lane_bytes);
    }
    return reply;
}

struct action sized_check(const struct action *check, const struct verdict *verdict)
{
    struct action sized = *check;
    unsigned bits = verdict->element_bits;
    if (check->needs_type && bits && ~check->value <= low_bits(bits - 1))
        sized.value &= low_bits(bits);
    return sized;
}

static bool accepts(const struct action *check, uint64_t expected, uint64_t observed)
{
    uint64_t steps, ulp = check->allowance->ulp;
    return !((expected ^ observed) & check->allowance->mask) ||
           (ulp && observed <= low_bits(data_type_bits(check->type)) &&
            float_steps_apart(check->type, expected, observed, &steps) && steps <= ulp);
}

bool check_holds(const struct action *check, struct reply reply)
{
    const struct allowance *allowance = check->allowance;
    reply = checked_part(check, reply);
    if (!allowance)
        return !reply.unknown && reply.value == check->value;
    if (reply.unknown & allowance->mask)
        return false;
    for (size_t i = 0; i < allowance->other_count; i++)
        if (accepts(check, allowance->others[i], reply.value))
            return true;
    return accepts(check, check->value, reply.value);
}

static bool traps_as_it_should(const struct action *exec, struct reply reply)
{
    if (exec->fault == FAULT_NONE)
        return reply.status == REPLY_OK;
    return reply.status == REPLY_TRAP && !reply.unknown &&
           (reply.basis != BASIS_OBSERVED || reply.value == fault_trap_number(exec->fault));
}

static enum cause weigh_reading(const struct exchange *exchange, struct verdict *verdict)
{
    const struct request *request = &exchange->requests.items[verdict->request];
    const struct action *action = &exchange->test->actions[request->action];
    struct reply reply = exchange->replies.items[verdict->request];
    switch (request->role) {
    case ROLE_BEFORE:
        if (request[-1].role != ROLE_BEFORE)
            verdict->before = verdict->request;
        return CAUSE_NONE;
    case ROLE_CLASS:
        return !unknown_bits(request->state, reply) && reply.value == action->fault ? CAUSE_NONE
                                                                                    : CAUSE_CLASS;
    case ROLE_AFTER: {
        struct reply before = exchange->replies.items[verdict->before];
        if (before.value != reply.value || unknown_bits(request->state, before) ||
            unknown_bits(request->state, reply))
            return CAUSE_SIDE_EFFECT;
        verdict->before++;
        return CAUSE_NONE;
    }
    case ROLE_VALID:
        return !unknown_bits(request->state, reply) && reply.value == 1 ? CAUSE_NONE
                                                                        : CAUSE_EMPTY_ENTRY;
    case ROLE_TYPE: {
        bool known = !unknown_bits(request->state, reply) && reply.value < TYPE_CODES;
        verdict->element_bits = known ? data_type_bits(reply.value) : 0;
        return CAUSE_NONE;
    }
    default: {
        struct action check = sized_check(action, verdict);
        return check_holds(&check, reply) ? CAUSE_NONE : CAUSE_VALUE;
    }
    }
}

static void note_basis(const struct request *request, enum basis basis, struct verdict *verdict)
{
    verdict->self_checked |= basis == BASIS_SELF_CHECK;
    if (basis == BASIS_UNOBSERVED)
        verdict->unseen |= request->verb == VERB_STEP              ? UNSEEN_TRAP_NUMBER
                           : request->state == STATE_TRAP_ARGUMENT ? UNSEEN_TRAP_ARGUMENT
                                                                   : UNSEEN_OTHER;
}

static enum cause weigh_reply(const struct exchange *exchange, struct verdict *verdict)
{
    const struct request *request = &exchange->requests.items[verdict->request];
    struct reply reply = exchange->replies.items[verdict->request];
    if (reply.status == REPLY_UNSUPPORTED && request->optional) {
        verdict->unobserved++;
        return CAUSE_NONE;
    }
    if (reply.status != REPLY_OK && reply.status != REPLY_TRAP)
        return CAUSE_REFUSED;
    if (reply.basis == BASIS_FAILED_SELF_CHECK)
        return CAUSE_SELF_CHECK;
    if (exchange->test->actions[request->action].in_program) /* its path is no check of its own */
        verdict->path_unseen |= reply.basis != BASIS_OBSERVED;
    else
        note_basis(request, reply.basis, verdict);
    if (request->verb == VERB_STEP)
        return traps_as_it_should(&exchange->test->actions[request->action], reply) ? CAUSE_NONE
                                                                                    : CAUSE_TRAP;
    if (reply.status == REPLY_TRAP)
        return CAUSE_STRAY_TRAP;
    bool has_value = request->verb == VERB_GET && reply.basis == BASIS_OBSERVED;
    return has_value ? weigh_reading(exchange, verdict) : CAUSE_NONE;
}

static enum status status_of(const struct exchange *exchange, const struct verdict *verdict)
{
    bool broken = exchange->outcome == OUTCOME_BROKEN;
    switch (verdict->cause) {
    case CAUSE_NONE:
        return STATUS_PASS;
    case CAUSE_NO_REPLY:
        return broken ? STATUS_ERROR : STATUS_NOT_RUN;
    case CAUSE_REFUSED:
        return exchange->replies.items[verdict->request].status == REPLY_UNSUPPORTED
                   ? STATUS_UNSUPPORTED
                   : STATUS_ERROR;
    case CAUSE_STRAY_TRAP:
        return STATUS_ERROR;
    default:
        return case_dispute(exchange->test) ? STATUS_DISPUTED : STATUS_FAIL;
    }
}

struct verdict judge(const struct exchange *exchange)
{
    struct verdict verdict = {0};
    bool ran = exchange->outcome >= OUTCOME_BROKEN;
    while (ran && verdict.request < exchange->replies.count &&
           !(verdict.cause = weigh_reply(exchange, &verdict)))
        verdict.request++;
    /* Only a failure outranks a crash: a milder verdict would hide it. */
    if (exchange->outcome != OUTCOME_ANSWERED && status_of(exchange, &verdict) != STATUS_FAIL) {
        verdict.cause = CAUSE_NO_REPLY;
        verdict.request = exchange->replies.count - exchange_complete(exchange);
    }
    verdict.status = status_of(exchange, &verdict);
    return verdict;
}
