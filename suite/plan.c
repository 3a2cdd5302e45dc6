#include "suite/plan.h"

#include "suite/judge.h"

static void add_get(struct exchange *exchange, uint32_t action, enum role role, enum state state,
                    uint64_t index)
{
    bool is_probe = role == ROLE_CLASS || exchange->test->actions[action].kind == ACTION_PROBE;
    APPEND(exchange->requests) = (struct request){.verb = VERB_GET,
                                                  .state = state,
                                                  .index = index,
                                                  .action = action,
                                                  .role = role,
                                                  .optional = is_probe};
}

static void add_snapshot(struct exchange *exchange, uint32_t exec, enum role role)
{
    const struct action *actions = exchange->test->actions;
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        add_get(exchange, exec, role, STATE_GPR, gpr);
    for (uint32_t i = 0; i < exec; i++)
        if (actions[i].kind == ACTION_SET && is_memory(actions[i].state))
            add_get(exchange, exec, role, actions[i].state, actions[i].index);
}

static void add_exec(struct exchange *exchange, uint32_t at)
{
    const struct action *exec = &exchange->test->actions[at];
    if (must_have_no_effect(exec))
        add_snapshot(exchange, at, ROLE_BEFORE);
    APPEND(exchange->requests) = (struct request){
        .verb = VERB_STEP, .index = exec->index, .value = exec->value, .action = at};
    if (exec->fault != FAULT_NONE)
        add_get(exchange, at, ROLE_CLASS, STATE_TRAP_CLASS, 0);
    if (must_have_no_effect(exec))
        add_snapshot(exchange, at, ROLE_AFTER);
}

/* Before the first of a tile's elements, so that their requests stay consecutive. */
static void add_type_if_needed(struct exchange *exchange, uint32_t at)
{
    const struct test_case *test = exchange->test;
    const struct action *first = &test->actions[at], *end = test->actions + test->action_count;
    if ((first->state != STATE_TILE_ELEMENT && first->state != STATE_SHARED_ELEMENT) ||
        (at && first[-1].state == first->state))
        return;
    for (const struct action *next = first; next < end && next->state == first->state; next++) {
        if (!next->needs_type)
            continue;
        add_get(exchange, at, ROLE_TYPE,
                first->state == STATE_TILE_ELEMENT ? STATE_TILE_TYPE : STATE_SHARED_TYPE,
                first->index >> 32);
        return;
    }
}

/* An empty entry may read as 0, so a check that accepts 0 proves nothing by itself. */
static void add_validity_if_needed(struct exchange *exchange, uint32_t at)
{
    const struct action *check = &exchange->test->actions[at];
    if ((check->kind != ACTION_EXPECT && check->kind != ACTION_PROBE) ||
        (check->state != STATE_QUEUE_T && check->state != STATE_QUEUE_U))
        return;
    add_get(exchange, at, ROLE_VALID,
            check->state == STATE_QUEUE_T ? STATE_QUEUE_T_VALID : STATE_QUEUE_U_VALID,
            check->index);
    exchange->requests.items[exchange->requests.count - 1].optional |=
        !check_holds(check, (struct reply){0});
}

void plan_case(const struct test_case *test, struct exchange *exchange)
{
    exchange_restart(exchange);
    exchange->test = test;
    exchange->requests.count = 0;
    APPEND(exchange->requests) = (struct request){.verb = VERB_RESET};
    for (uint32_t at = 0; at < test->action_count; at++) {
        const struct action *action = &test->actions[at];
        bool writes = action->kind == ACTION_SET;
        add_type_if_needed(exchange, at);
        add_validity_if_needed(exchange, at);
        if (action->kind == ACTION_EXEC)
            add_exec(exchange, at);
        else
            APPEND(exchange->requests) = (struct request){.verb = writes ? VERB_SET : VERB_GET,
                                                          .state = action->state,
                                                          .index = action->index,
                                                          .value = writes ? action->value : 0,
                                                          .action = at,
                                                          .optional = action->kind == ACTION_PROBE};
    }
}

size_t plan_runs(const struct test_case *test, struct exchange *exchanges)
{
    for (size_t i = 0; i < case_run_count(test); i++)
        plan_case(case_run(test, i), &exchanges[i]);
    return case_run_count(test);
}
