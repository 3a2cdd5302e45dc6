/* A case's `outcomes`: what happens under each reading of the errata that it names. */
#include <stdlib.h>

#include "suite/builder.h"
#include "suite/readings.h"

enum { LIMIT_ERRATA_IN_A_CASE = 8 };

struct outcome_reader {
    struct builder *builder;
    struct test_case shared; /* the case, as its shared steps left it */
    size_t named_count, run_count, unspecified_count;
    struct readings named[LIMIT_OUTCOMES];
    uint32_t lines[LIMIT_OUTCOMES];
    struct test_case runs[LIMIT_OUTCOMES];
    struct unspecified_outcome unspecified[LIMIT_OUTCOMES];
};

/* Were two to apply at once, a core could pass by the one and be wrong by the other. */
static bool name_outcome(struct outcome_reader *self, const struct node *node,
                         struct readings *readings)
{
    struct input_error *error = self->builder->error;
    if (self->named_count == LIMIT_OUTCOMES)
        return REJECT(error, node, "more than the limit of %d outcomes", LIMIT_OUTCOMES);
    if (!read_readings(node, readings, error))
        return false;
    if (!errata_of(*readings))
        return REJECT(error, node, "an outcome must name a reading; see 'list --readings'");
    for (size_t i = 0; i < self->named_count; i++)
        if (!readings_conflict(*readings, self->named[i]))
            return REJECT(error, node,
                          "one core can take both these readings and those on line %u; any two "
                          "outcomes must take different sides of an erratum",
                          self->lines[i]);
    self->lines[self->named_count] = node->line;
    self->named[self->named_count++] = *readings;
    return true;
}

static bool add_unspecified(struct outcome_reader *self, const struct node *node,
                            struct readings readings)
{
    struct suite *suite = self->builder->suite;
    const char *why;
    if (!read_text(node, "unspecified", &why, self->builder->error))
        return false;
    if (forbidden_reading(readings) < 0 && !readings_conflict(readings, suite->declared))
        self->unspecified[self->unspecified_count++] =
            (struct unspecified_outcome){readings, arena_text(&suite->arena, why)};
    return true;
}

static bool add_run(struct outcome_reader *self, const struct node *where, const struct node *steps,
                    struct readings readings)
{
    struct builder *builder = self->builder;
    builder->test = self->shared;
    builder->test.readings = readings;
    builder->actions.count = self->shared.shared_action_count;
    builder->parts.count = self->shared.part_count;
    if (!add_steps(builder, steps) || !finish_steps(builder, where))
        return false;
    if (self->shared.program) /* its path is the outcome's own */
        builder->test.shared_action_count = self->shared.program->first_action;
    self->runs[self->run_count++] = builder->test;
    return true;
}

static bool add_outcome(struct outcome_reader *self, const struct node *node)
{
    static const char *const keys[] = {"readings", "steps", "unspecified", NULL};
    enum { READINGS, STEPS, UNSPECIFIED };
    const struct node *field[COUNT_OF(keys)];
    struct input_error *error = self->builder->error;
    struct readings readings = {0};
    if (!read_fields(node, "an outcome", keys, READINGS + 1, field, error) ||
        !name_outcome(self, field[READINGS], &readings))
        return false;
    bool has_steps = field[STEPS] && field[STEPS]->kind != NODE_NULL;
    if (has_steps != left_out(field[UNSPECIFIED]))
        return REJECT(error, node,
                      "an outcome takes either a list of 'steps' or 'unspecified: WHY'");
    return has_steps ? add_run(self, node, field[STEPS], readings)
                     : add_unspecified(self, field[UNSPECIFIED], readings);
}

/* Whether every way to go on from `chosen`, by allowed readings of `errata`, has an outcome. */
static bool covers(const struct outcome_reader *self, const struct node *list,
                   struct readings chosen, uint64_t errata)
{
    for (size_t i = 0; i < self->named_count; i++)
        if (readings_within(self->named[i], chosen))
            return true;
    if (!errata) {
        char *names = reading_names(chosen);
        note_error(self->builder->error, list, "no outcome says what happens under %s", names);
        free(names);
        return false;
    }
    struct erratum_info erratum = erratum_info(__builtin_ctzll(errata));
    for (enum reading reading = erratum.first; reading < erratum.end; reading++)
        if (reading_info(reading).allowed &&
            !readings_conflict(readings_plus((struct readings){0}, reading), chosen) &&
            !covers(self, list, readings_plus(chosen, reading), errata & (errata - 1)))
            return false;
    return true;
}

static bool is_complete(const struct outcome_reader *self, const struct node *list)
{
    struct input_error *error = self->builder->error;
    uint64_t errata = 0;
    bool judges = false;
    for (size_t i = 0; i < self->named_count; i++)
        errata |= errata_of(self->named[i]);
    for (size_t i = 0; i < self->run_count; i++)
        judges |= forbidden_reading(self->runs[i].readings) < 0;
    if (__builtin_popcountll(errata) > LIMIT_ERRATA_IN_A_CASE)
        return REJECT(error, list, "the outcomes name more than the limit of %d errata",
                      LIMIT_ERRATA_IN_A_CASE);
    return (!errata || covers(self, list, (struct readings){0}, errata)) &&
           (judges || REJECT(error, list, "the case checks nothing: no allowed outcome has steps"));
}

static const struct test_case *usual_run(const struct outcome_reader *self)
{
    struct readings usual = readings_with(default_readings(), self->builder->suite->declared);
    for (size_t i = 0; i < self->run_count; i++)
        if (readings_within(self->runs[i].readings, usual))
            return &self->runs[i];
    return self->runs;
}

static void keep_outcomes(struct outcome_reader *self)
{
    struct suite *suite = self->builder->suite;
    struct test_case *test = &self->builder->test;
    *test = *usual_run(self);
    test->readings = (struct readings){0};
    for (size_t i = 0; i < self->run_count; i++) {
        if (readings_conflict(self->runs[i].readings, suite->declared))
            continue;
        test->needs_inner_state |= self->runs[i].needs_inner_state;
        test->needs_ram_at_zero |= self->runs[i].needs_ram_at_zero;
        test->needs_unmapped |= self->runs[i].needs_unmapped;
        self->runs[test->outcome_count++] = self->runs[i];
    }
    test->outcomes = arena_copy(&suite->arena, self->runs, test->outcome_count * sizeof *test);
    test->unspecified_count = self->unspecified_count;
    test->unspecified = arena_copy(&suite->arena, self->unspecified,
                                   self->unspecified_count * sizeof *self->unspecified);
}

bool add_outcomes(struct builder *builder, const struct node *list)
{
    if (list->kind != NODE_LIST)
        return REJECT(builder->error, list, "outcomes must be a list; start each with '- '");
    builder->test.shared_action_count = builder->actions.count;
    builder->test.part_count = builder->parts.count;
    struct outcome_reader self = {.builder = builder, .shared = builder->test};
    for (size_t i = 0; i < list->count; i++)
        if (!left_out(&list->children[i]) && !add_outcome(&self, &list->children[i]))
            return false;
    if (!is_complete(&self, list))
        return false;
    keep_outcomes(&self);
    return true;
}

bool add_needs(struct builder *builder, const struct node *readings, const struct node *steps)
{
    struct outcome_reader self = {.builder = builder, .shared = builder->test};
    struct readings needed = {0};
    if (!name_outcome(&self, readings, &needed))
        return false;
    if (forbidden_reading(needed) >= 0)
        return REJECT(builder->error, readings, "a case can need only allowed readings");
    if (!add_run(&self, steps, steps, needed))
        return false;
    for (int reading = 0; reading < READING_COUNT; reading++) {
        struct readings other = readings_plus((struct readings){0}, reading);
        if (reading_info(reading).allowed && readings_conflict(other, needed) &&
            !readings_conflict(other, builder->suite->declared) &&
            self.unspecified_count < LIMIT_OUTCOMES)
            self.unspecified[self.unspecified_count++] = (struct unspecified_outcome){
                other, "The case needs a reading that a core need not take."};
    }
    keep_outcomes(&self);
    return true;
}

void adopt_outcomes(struct test_case *test)
{
    for (size_t i = 0; i < test->outcome_count; i++) {
        struct test_case *outcome = (struct test_case *)&test->outcomes[i];
        outcome->parent = test;
        outcome->vector = test->vector;
        outcome->provenance = test->provenance;
    }
}
