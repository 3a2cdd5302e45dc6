#include "program/path.h"

#include <stdlib.h>
#include <string.h>

#include "program/model_state.h"

static const char goes_elsewhere[] =
    "the reference model does not trap where the case does, so its path is unknown";

struct walk {
    struct path *path;
    struct pto_machine *model;
    size_t latest_trap; /* the count of steps up to it; 0 if there was none */
};

static void observe(const struct walk *self, struct observation observation)
{
    observation.step_count =
        observation.state == STATE_TRAP_ARGUMENT ? self->latest_trap : self->path->steps.count;
    observation.on_model = model_state(self->model, observation.state, observation.index);
    APPEND(self->path->observations) = observation;
}

static void take_snapshot(const struct walk *self, const struct action *exec, bool is_baseline)
{
    for (unsigned gpr = 0; gpr < GPR_COUNT; gpr++)
        observe(self,
                (struct observation){.state = STATE_GPR, .index = gpr, .is_baseline = is_baseline});
    for (const struct action *set = self->path->test->actions; set < exec; set++)
        if (set->kind == ACTION_SET && is_memory(set->state))
            observe(self, (struct observation){.state = set->state,
                                               .index = set->index,
                                               .is_baseline = is_baseline});
}

static void note_ranges(struct path *path, const struct pto_record *record)
{
    for (unsigned i = 0; i < record->access_count; i++)
        APPEND(path->ranges) =
            (struct range){record->accesses[i].address, record->accesses[i].size};
    for (unsigned i = 0; i < record->range_count; i++)
        APPEND(path->ranges) = (struct range){record->ranges[i].address, record->ranges[i].size};
}

static uint64_t handler_of_ring(struct pto_machine *model)
{
    bool in_ring_0 = !model_state(model, STATE_ACR, 0);
    return model_state(model, STATE_SYSREG, ring_register(!in_ring_0, SSR_EVBASE));
}

static struct path_step begin_step(const struct walk *self, const struct action *exec)
{
    struct pto_machine *model = self->model;
    return (struct path_step){.exec = exec,
                              .tpc = pto_tpc(model),
                              .block_target = model_state(model, STATE_BLOCK_TARGET, 0),
                              .in_system_block =
                                  model_state(model, STATE_BLOCK_KIND, 0) == SYSTEM_BLOCK_KIND};
}

/* Not every tile block is of a tile kind (erratum 14). */
static bool leaves_tile_block(const struct walk *self, const struct pto_record *record)
{
    size_t count = self->path->steps.count;
    if (record->block_events & PTO_BLOCK_STARTED)
        return form_is(&forms[record->form], FORM_STARTS_TILE_BLOCK);
    return count && self->path->steps.items[count - 1].leaves_tile_block &&
           model_state(self->model, STATE_BLOCK_ACTIVE, 0);
}

static const char *take_step(struct walk *self, const struct action *exec)
{
    struct path *path = self->path;
    struct path_step step = begin_step(self, exec);
    const struct pto_record *record;
    if (must_have_no_effect(exec))
        take_snapshot(self, exec, true);
    if (pto_execute(self->model, exec->value, exec->index, &record) != PTO_SUCCESS ||
        (record->trap.fault != FAULT_NONE) != is_trap(&step))
        return goes_elsewhere;
    note_ranges(path, record);
    step.range_end = path->ranges.count;
    step.next_tpc = record->next_tpc;
    step.next_block_target = model_state(self->model, STATE_BLOCK_TARGET, 0);
    step.leaves_tile_block = leaves_tile_block(self, record);
    step.trap_number = record->trap.number;
    step.handler = handler_of_ring(self->model);
    step.sets_handler =
        record->wrote_system_register && record->system_register % SSR_RING_STRIDE == SSR_EVBASE;
    step.went_to_handler = is_trap(&step) && step.handler;
    APPEND(path->steps) = step;
    if (is_trap(&step))
        self->latest_trap = path->steps.count;
    if (must_have_no_effect(exec))
        take_snapshot(self, exec, false);
    return NULL;
}

static const char *take_set(struct walk *self, const struct action *set)
{
    if (set > self->path->test->actions && set[-1].kind != ACTION_SET)
        return "it sets state after a step or a check";
    if (set->state == STATE_TRAP_ARGUMENT ||
        pto_set(self->model, set->state, set->index, set->value) != PTO_SUCCESS)
        return "it sets state that a preamble cannot";
    if (set->state == STATE_TPC)
        self->path->start = set->value;
    return NULL;
}

static const char *take_action(struct walk *self, const struct action *action)
{
    if (action->kind == ACTION_EXEC)
        return take_step(self, action);
    if (action->kind == ACTION_SET)
        return take_set(self, action);
    if (action->state == STATE_TRAP_ARGUMENT && !self->latest_trap)
        return "it checks trap.argument before any trap";
    if (is_core_state(action->state) && !action->in_program)
        observe(self, (struct observation){
                          .state = action->state, .index = action->index, .check = action});
    return NULL;
}

/* The path has its test, its readings and its start, and nothing else. */
static const char *walk(struct path *path, struct pto_machine *model)
{
    struct walk self = {path, model, 0};
    const char *reason = NULL;
    give_readings(model, path->readings);
    pto_reset(model);
    pto_set(model, STATE_TPC, 0, path->start);
    for (uint32_t i = 0; !reason && i < path->test->action_count; i++)
        reason = take_action(&self, &path->test->actions[i]);
    return reason;
}

static bool sets_tpc(const struct test_case *test)
{
    for (uint32_t i = 0; i < test->action_count && test->actions[i].kind == ACTION_SET; i++)
        if (test->actions[i].state == STATE_TPC)
            return true;
    return false;
}

static bool show_the_same(const struct path *one, const struct path *other)
{
    if (one->steps.count != other->steps.count ||
        one->observations.count != other->observations.count)
        return false;
    for (size_t i = 0; i < one->steps.count; i++)
        if (one->steps.items[i].trap_number != other->steps.items[i].trap_number)
            return false;
    for (size_t i = 0; i < one->observations.count; i++)
        if (one->observations.items[i].on_model != other->observations.items[i].on_model)
            return false;
    return true;
}

/* A case that neither sets TPC nor shows where it is need not start at 0, which may be no RAM. */
static void move_into_ram(struct path *path, const struct board *board, struct pto_machine *model)
{
    struct path moved = {
        .test = path->test, .readings = path->readings, .start = board->ram_base + SPARE_START};
    bool is_same = !walk(&moved, model) && show_the_same(path, &moved);
    path_free(is_same ? path : &moved);
    if (is_same)
        *path = moved;
}

/* Only trap.argument can be out of order: it is read with the trap, however late it is checked. */
static void sort_observations(struct path *path)
{
    struct observation *items = path->observations.items;
    for (size_t i = 1; i < path->observations.count; i++) {
        for (size_t at = i; at && items[at].step_count < items[at - 1].step_count; at--) {
            struct observation later = items[at - 1];
            items[at - 1] = items[at];
            items[at] = later;
        }
    }
}

/* A path is made of the case's own words, even if the core fetches one in halves (erratum 12). */
static struct readings keeping_words_whole(struct readings readings, const struct test_case *test)
{
    for (const struct action *at = test->actions; at < test->actions + test->action_count; at++)
        if (at->kind == ACTION_EXEC && at->index != length_by_first_halfword(at->value))
            return readings_with(readings,
                                 readings_plus((struct readings){0}, READING_CALL_FETCHED_WHOLE));
    return readings;
}

const char *follow_case(const struct test_case *test, const struct board *board,
                        struct pto_machine *model, struct path *path)
{
    /* A case of format 1 does not say which readings it was written for. */
    const struct readings bases[] = {board->likely, default_readings(), asl_readings()};
    const char *reason = test->needs_inner_state ? "it needs inner state" : goes_elsewhere;
    *path = (struct path){0};
    for (size_t i = 0; reason == goes_elsewhere && i < COUNT_OF(bases); i++) {
        path_free(path);
        struct readings base = keeping_words_whole(bases[i], test);
        *path = (struct path){.test = test, .readings = readings_with(base, test->readings)};
        reason = walk(path, model);
    }
    if (!reason && !sets_tpc(test))
        move_into_ram(path, board, model);
    sort_observations(path);
    return reason;
}

void path_free(struct path *path)
{
    free(path->steps.items);
    free(path->ranges.items);
    free(path->observations.items);
    memset(path, 0, sizeof *path);
}
