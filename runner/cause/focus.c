#include "runner/cause/focus.h"

#include "runner/select/walk.h"

const struct action *deciding_action(const struct test_case *test, const struct finding *finding)
{
    if (!test->action_count)
        return NULL;
    const struct action *last = &test->actions[test->action_count - 1];
    if (!finding->action || finding->action > test->action_count)
        return last;
    /* The number may be that of another outcome's action. */
    const struct action *action = &test->actions[finding->action - 1];
    return !test->outcomes || action->line == finding->line ? action : last;
}

struct tracker {
    struct case_walk walk;
    const struct action *decider;
    uint32_t block_start;
    struct focus latest; /* tile block other than a store, step that traps, or else scalar step */
    struct focus writer; /* of the memory that decided */
    uint64_t nearest;    /* the address of that tile store */
    bool has_writer, is_loaded;
};

/* A TSTORE only shows what the block before it made, but is as suspect as a TLOAD. */
static void track_commit(struct tracker *self)
{
    const struct walked_block *block = &self->walk.block;
    if (block->operation->id != TILE_OP_TSTORE || !is_tile_block(self->latest)) {
        self->latest = (struct focus){self->block_start, .last = self->walk.step};
        self->is_loaded = block->operation->id == TILE_OP_TLOAD;
    } else if (is_memory(self->decider->state) && block->has_address &&
               block->address <= self->decider->index && block->address >= self->nearest) {
        self->nearest = block->address;
        self->writer = self->latest;
        if (self->is_loaded)
            self->writer.last = self->walk.step;
        self->has_writer = true;
    }
}

static void track_step(struct tracker *self)
{
    const struct case_walk *walk = &self->walk;
    struct focus step = {walk->step, .last = walk->step};
    if (walk_commits(walk))
        track_commit(self);
    else if (walk->action->fault ||
             (walk->form && walk->form->family != FAMILY_CMD && !is_tile_block(self->latest)))
        self->latest = step;
    if (form_is(walk->form, FORM_STARTS_TILE_BLOCK))
        self->block_start = walk->step;
    if (form_is(walk->form, FORM_STORES) && !is_tile_block(self->latest)) {
        self->writer = step;
        self->has_writer = true;
    }
}

static struct focus focus_of_check(const struct tracker *self)
{
    const struct case_walk *walk = &self->walk;
    const struct action *check = self->decider;
    if (is_memory(check->state))
        return self->has_writer ? self->writer : self->latest;
    if (check->state != STATE_GPR) /* the state of an open header is that of its last command */
        return walk->block.operation ? (struct focus){walk->step - 1, .last = walk->step - 1}
                                     : self->latest;
    const struct walked_register *checked = &walk->registers[check->index % WALK_REGISTERS];
    return checked->writer &&
                   !(form_is(checked->writer, FORM_READS_SSR) && is_tile_block(self->latest))
               ? (struct focus){checked->written_at, .last = checked->written_at}
               : self->latest;
}

struct focus focus_of(const struct test_case *test, const struct finding *finding)
{
    struct tracker self = {.decider = deciding_action(test, finding)};
    for (begin_walk(&self.walk, test); walk_on(&self.walk) && self.walk.action != self.decider;)
        if (self.walk.action->kind == ACTION_EXEC)
            track_step(&self);
    if (!self.decider)
        return self.latest;
    if (self.decider->kind != ACTION_EXEC)
        return focus_of_check(&self);
    /* A commit that fails in silence leaves its block open for the next header. */
    if (form_is(self.walk.form, FORM_IN_HEADER) && !self.decider->fault &&
        is_tile_block(self.latest) && self.walk.step - self.latest.last <= 2)
        return (struct focus){self.latest.first, self.walk.step, true};
    return (struct focus){walk_commits(&self.walk) ? self.block_start : self.walk.step,
                          self.walk.step, true};
}
