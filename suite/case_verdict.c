#include "suite/case_verdict.h"

#include "isa/bits.h"
#include "isa/form.h"
#include "isa/system_register.h"
#include "suite/readings.h"

static bool ask_the_same(const struct action *one, const struct action *other)
{
    bool is_check = one->kind == ACTION_EXPECT || one->kind == ACTION_PROBE;
    return one->kind == other->kind && one->state == other->state && one->index == other->index &&
           one->lane_bytes == other->lane_bytes && one->lane_offset == other->lane_offset &&
           (is_check || one->value == other->value);
}

static bool want_other_answers(const struct action *one, const struct action *other)
{
    if (one->kind == ACTION_EXEC)
        return (one->fault == FAULT_NONE) != (other->fault == FAULT_NONE) ||
               (one->fault != FAULT_NONE &&
                fault_trap_number(one->fault) != fault_trap_number(other->fault));
    return one->kind == ACTION_EXPECT && !one->allowance && !other->allowance && !one->needs_type &&
           !other->needs_type && one->value != other->value;
}

/* Whether the two do the same up to a point where they want different answers. An image does not
 * show the path of a program, only its results. */
static bool contradict(const struct test_case *one, const struct test_case *other, bool sees_paths)
{
    for (size_t i = one->shared_action_count; i < one->action_count && i < other->action_count &&
                                              ask_the_same(&one->actions[i], &other->actions[i]);
         i++)
        if (want_other_answers(&one->actions[i], &other->actions[i]))
            return sees_paths || !one->actions[i].in_program;
    return false;
}

static bool any_contradict(const struct test_case *test, uint64_t passed, bool sees_paths)
{
    for (size_t i = 0; i < test->outcome_count; i++)
        for (size_t k = 0; k < i; k++)
            if (passed >> i & passed >> k & 1 &&
                contradict(&test->outcomes[i], &test->outcomes[k], sees_paths))
                return true;
    return false;
}

static bool are_limits(struct readings set)
{
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(set, reading) && !reading_info(reading).is_limit)
            return false;
    return true;
}

uint64_t limits_of(const struct test_case *test)
{
    uint64_t limits = 0;
    for (size_t i = 0; i < test->unspecified_count; i++)
        limits |= (uint64_t)are_limits(test->unspecified[i].readings) << i;
    return limits;
}

/* In an image, a trap into such a handler shows only by the values that it leaves. */
static bool may_have_own_handler(const struct test_case *run)
{
    for (const struct action *at = run->actions; at < run->actions + run->action_count; at++) {
        const struct form *form =
            at->kind == ACTION_EXEC ? decode((struct instruction){at->value, at->index}) : NULL;
        if (form_is(form, FORM_WRITES_SSR) &&
            form_system_register(form, at->value) % SSR_RING_STRIDE == SSR_EVBASE)
            return true;
    }
    return false;
}

static bool may_be_out_of_room(const struct exchange *exchange, struct verdict mismatch)
{
    struct reply reply = exchange->replies.items[mismatch.request];
    if (mismatch.cause == CAUSE_CLASS)
        return reply.value == FAULT_TILE_ALLOCATION;
    if (mismatch.cause == CAUSE_TRAP && reply.status == REPLY_TRAP)
        return reply.basis != BASIS_OBSERVED ||
               (!reply.unknown && reply.value == fault_trap_number(FAULT_TILE_ALLOCATION));
    return (mismatch.path_unseen || !exchange->test->program) &&
           may_have_own_handler(exchange->test);
}

static uint64_t all_unspecified(const struct test_case *test)
{
    return low_bits(test->unspecified_count);
}

/* A limit explains its own trap, and nothing else. */
static uint64_t unspecified_that_explain(const struct exchange *exchange, struct verdict mismatch)
{
    const struct test_case *test = case_of(exchange);
    if (exchange->requests.items[mismatch.request].action < test->shared_action_count)
        return 0;
    return all_unspecified(test) & ~(may_be_out_of_room(exchange, mismatch) ? 0 : limits_of(test));
}

/* The outcome of the highest rank gives the case its status. One that got no verdict may be the
 * one that the core takes, so it outranks a mismatch. */
enum rank { RANK_IGNORED, RANK_MISMATCH, RANK_NO_VERDICT, RANK_PASS, RANK_ERROR, RANK_CUT_OFF };

static enum rank rank_of(const struct exchange *exchange, enum status status, bool allowed)
{
    if (exchange->outcome == OUTCOME_NOT_RUN)
        return RANK_CUT_OFF;
    if (status == STATUS_ERROR)
        return RANK_ERROR;
    if (!allowed)
        return RANK_IGNORED;
    if (status == STATUS_PASS)
        return RANK_PASS;
    return status == STATUS_FAIL || status == STATUS_DISPUTED ? RANK_MISMATCH : RANK_NO_VERDICT;
}

struct case_verdict judge_outcomes(const struct exchange *exchanges)
{
    const struct test_case *test = case_of(exchanges);
    struct case_verdict whole = {.status = STATUS_NOT_RUN};
    enum rank best = RANK_IGNORED;
    uint32_t farthest = 0;
    uint64_t seen_whole = 0;
    bool sees_paths = true;
    for (size_t i = 0; i < test->outcome_count; i++) {
        struct verdict verdict = judge(&exchanges[i]);
        bool allowed = forbidden_reading(test->outcomes[i].readings) < 0;
        uint64_t passed = (uint64_t)(verdict.status == STATUS_PASS) << i;
        *(allowed ? &whole.matched : &whole.forbidden) |= passed;
        seen_whole |= verdict.unseen ? 0 : passed;
        sees_paths &= !verdict.path_unseen;
        enum rank rank = rank_of(&exchanges[i], verdict.status, allowed);
        uint32_t reached =
            rank == RANK_MISMATCH ? exchanges[i].requests.items[verdict.request].action : 0;
        if (rank > best || (rank == best && reached > farthest)) {
            best = rank;
            farthest = reached;
            whole.status = verdict.status;
            whole.deciding = i;
        }
    }
    whole.takes_both = best == RANK_PASS && any_contradict(test, seen_whole, sees_paths);
    const struct exchange *deciding = &exchanges[whole.deciding];
    whole.unspecified = best == RANK_MISMATCH ? unspecified_that_explain(deciding, judge(deciding))
                        : best == RANK_PASS   ? all_unspecified(test)
                                              : 0;
    if (whole.takes_both)
        whole.status = STATUS_FAIL;
    else if (best == RANK_MISMATCH && whole.unspecified)
        whole.status = STATUS_DISPUTED;
    return whole;
}
