#include "runner/cause/rules.h"

#include <stdlib.h>
#include <string.h>

#include "runner/cause/mechanism.h"
#include "runner/cause/programs.h"
#include "runner/cause/scenario.h"
#include "runner/cause/search.h"

/* More failures than this are thinned out, and the passes alike, before they are compared. */
enum { MOST_COMPARED = 2000 };

enum { MOST_SUSPECTS = 3, FEWEST_SCATTERED = 5 /* vectors */ };

static size_t stride_for(const case_numbers *failures)
{
    return 1 + failures->count / MOST_COMPARED;
}

/* A core that passes next to nothing has no instruction to blame. */
static void join_if_hopeless(rule_list *rules, size_t pass_count)
{
    size_t failures = 0;
    for (size_t i = 0; i < rules->count; i++)
        failures += rules->items[i].failures.count;
    if (rules->count <= MOST_NARROWED_RULES || 10 * pass_count > failures)
        return;
    struct rule *all = rules->items;
    for (; rules->count > 1; free(rules->items[rules->count].failures.items))
        for (size_t k = 0, last = --rules->count; k < rules->items[last].failures.count; k++)
            APPEND(all->failures) = rules->items[last].failures.items[k];
    *all = (struct rule){no_trait, no_trait, all->failures, .passes = pass_count};
}

static unsigned details_of(const struct rule *rule, const struct rule *end)
{
    unsigned details = 0;
    for (; rule < end; rule++)
        details |= 1 << rule->trait.detail | 1 << rule->narrowing.detail;
    return details;
}

/* Gives the rules from `first` on, which a sample found, all the failures that have their traits.
 */
static void apply_rules(struct facts *facts, rule_list *rules, size_t first, case_numbers *left)
{
    const struct rule *end = rules->items + rules->count;
    for (struct rule *rule = &rules->items[first]; rule < end; rule++) {
        /* The first rule takes most of the failures, which then need no other rule's facts. */
        unsigned details = details_of(rule, rule == &rules->items[first] ? rule + 1 : end);
        for (size_t i = 0; i < left->count; i++)
            gather_facts(facts, left->items[i], details);
        case_numbers taken = cases_with(facts, left, rule->trait);
        if (is_narrowed(rule)) {
            case_numbers wider = taken;
            taken = cases_with(facts, &wider, rule->narrowing);
            free(wider.items);
        }
        for (size_t i = 0; i < taken.count; i++)
            APPEND(rule->failures) = taken.items[i];
        take_out(left, &taken);
        free(taken.items);
    }
}

struct explainer {
    struct facts *facts;
    struct bystanders bystanders;
    case_numbers passes, left;
    rule_list rules;
};

static case_numbers all_but_programs(const struct explainer *self)
{
    case_numbers found = {0};
    for (size_t i = 0; i < self->left.count; i++)
        if (!is_program(self->facts, self->left.items[i]))
            APPEND(found) = self->left.items[i];
    return found;
}

static void explain_by_steps(struct explainer *self)
{
    case_numbers left = all_but_programs(self);
    if (!left.count)
        return;
    take_out(&self->left, &left);
    size_t stride = stride_for(&left), first = self->rules.count;
    case_numbers compared = sample_of(self->facts, &self->passes, stride, STEP_DETAILS);
    while (left.count && self->rules.count < MOST_RULES) {
        size_t next = self->rules.count;
        search_for_rules(self->facts, &self->bystanders,
                         sample_of(self->facts, &left, stride_for(&left), STEP_DETAILS), &compared,
                         &self->rules);
        apply_rules(self->facts, &self->rules, next, &left);
    }
    for (struct rule *rule = &self->rules.items[first];
         rule < self->rules.items + self->rules.count; rule++) {
        rule->passes *= stride;
        if (is_by_label(rule->trait))
            rule->example = find_scenario(self->facts, &rule->failures);
    }
    apply_rules(self->facts, &self->rules, first, &self->left);
    if (left.count)
        APPEND(self->rules) = (struct rule){no_trait, no_trait, left, .passes = self->passes.count};
    else
        free(left.items);
    free(compared.items);
}

/* An instruction that fails by itself is told better by the cases that are about it. */
static bool fails_alone(const struct explainer *self, struct suspect suspect)
{
    return !is_hazard(suspect.trait) && self->bystanders.accused[suspect.trait.subject] &&
           suspect.coverage >= 0.7;
}

static void add_suspect(struct explainer *self, struct suspect suspect)
{
    APPEND(self->rules) = (struct rule){.trait = suspect.trait, .narrowing = no_trait};
    apply_rules(self->facts, &self->rules, self->rules.count - 1, &self->left);
    struct rule *rule = &self->rules.items[self->rules.count - 1];
    rule->passes = (size_t)((double)rule->failures.count * (1 / suspect.precision - 1));
}

static case_numbers take_programs(struct explainer *self)
{
    case_numbers programs = self->left;
    self->left = all_but_programs(self);
    take_out(&programs, &self->left);
    return programs;
}

static void add_scenario(struct explainer *self)
{
    case_numbers programs = take_programs(self);
    APPEND(self->rules) = (struct rule){any_vector, no_trait, programs,
                                        .example = find_scenario(self->facts, &programs)};
}

/* Failures in a few vectors are told better by what those are about. */
static bool add_mechanism(struct explainer *self)
{
    if (count_vectors(self->facts, &self->left) < FEWEST_SCATTERED)
        return false;
    struct trait mechanism = find_mechanism(self->facts, &self->left);
    if (is_hazard(mechanism))
        APPEND(self->rules) = (struct rule){mechanism, no_trait, .failures = take_programs(self)};
    return is_hazard(mechanism);
}

/* A short case has hazards too, and a sweep of them may outnumber the programs. */
static void explain_by_hazard(struct explainer *self)
{
    double share = share_of_programs(self->facts, &self->left);
    if (share < 0.1 || share > 0.5)
        return;
    struct suspect suspect = find_suspect(self->facts, &self->left);
    if (is_hazard(suspect.trait) && is_compelling(suspect))
        add_suspect(self, suspect);
}

static void explain_by_programs(struct explainer *self, bool may_defer)
{
    for (size_t found = 0; share_of_programs(self->facts, &self->left) > 0.5; found++) {
        struct suspect suspect = find_suspect(self->facts, &self->left);
        if (!self->rules.count && is_weak(suspect) && add_mechanism(self))
            return;
        if (may_defer && fails_alone(self, suspect))
            return;
        if (found < MOST_SUSPECTS && is_convincing(suspect))
            add_suspect(self, suspect);
        else
            add_scenario(self);
    }
}

/* A case that is right alone is only where the harm came to light. If others fail by themselves,
 * those tell why. */
static case_numbers take_victims(struct explainer *self)
{
    case_numbers victims = {0};
    for (size_t i = 0; i < self->left.count; i++)
        if (needs_history(&self->facts->report->cases[self->left.items[i]]))
            APPEND(victims) = self->left.items[i];
    if (victims.count == self->left.count)
        victims.count = 0;
    take_out(&self->left, &victims);
    return victims;
}

static void add_to_largest_rule(rule_list *rules, const case_numbers *cases)
{
    struct rule *largest = rules->items;
    for (size_t i = 1; i < rules->count; i++)
        if (rules->items[i].failures.count > largest->failures.count)
            largest = &rules->items[i];
    for (size_t i = 0; i < cases->count; i++)
        APPEND(largest->victims) = cases->items[i];
}

rule_list find_rules(struct facts *facts, const bool *is_failure)
{
    const struct report *report = facts->report;
    struct explainer self = {facts, .bystanders = find_bystanders(facts, is_failure)};
    for (size_t i = 0; i < report->case_count; i++)
        if (is_failure[i])
            APPEND(self.left) = i;
        else if (report->cases[i].status == STATUS_PASS)
            APPEND(self.passes) = i;
    case_numbers victims = take_victims(&self);
    explain_by_hazard(&self);
    explain_by_programs(&self, true);
    explain_by_steps(&self);
    explain_by_programs(&self, false);
    join_if_hopeless(&self.rules, self.passes.count);
    add_to_largest_rule(&self.rules, &victims);
    free(victims.items);
    free(self.left.items);
    free(self.passes.items);
    return self.rules;
}

void rules_free(rule_list *rules)
{
    for (size_t i = 0; i < rules->count; i++) {
        free(rules->items[i].failures.items);
        free(rules->items[i].victims.items);
    }
    free(rules->items);
}
