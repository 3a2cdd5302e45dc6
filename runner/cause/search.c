#include "runner/cause/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runner/cause/census.h"

enum {
    FEW_FAILURES = 6,
    LEAST_SHARING = 3, /* instructions, for a case's name to be a cause */
    /* So that a run with few passes of its own can still rank its traits. */
    IMAGINED_PASSES = 1000,
    /* A vector's cases are much alike. Beyond so many failures or passes, each counts for less. */
    FULLY_COUNTED = 4
};

/* A second trait must keep this share of the failures, and add this much information. */
static const double kept_by_narrowing = 0.97, narrowing_factor = 1.12, narrowing_cost = 8;
/* What a detail costs beyond its share: with few failures, many fit by chance. */
static const double detail_cost = 2, detail_cost_of_handicap = 70;

static const double least_evidence = 8;

/* For a group of which most is cleared, and for a trait that only cleared instructions have. */
static const double wide_handicap = 0.2, cleared_handicap = 0.35, cleared_cost = 4;
/* The vectors of a command do not try what each operation does with its fields. */
static const double header_handicap = 0.05;
/* An instruction that is not where the failures show is likely a bystander too: always a little,
 * and more so if it only comes before a wrong trap, or beside the block that made a wrong tile. */
static const double remote_cost = 4, remote_handicap = 0.08, idle_handicap = 0.12;
/* Of the cases with a tile operation, the share that makes a header's value a common one. */
static const double common_share = 0.25;

struct search {
    const struct facts *facts;
    struct census census;
    case_numbers passes, left;
    double *weights;     /* by case */
    bool *is_accusable;  /* by trait */
    double *passes_with; /* by trait */
    double passing, tile_cases;
    /* Of the failures that are left: their weight, and the shares of it that are decided at a step,
     * that have a tile block for their focus, and that are in the vectors of one instruction. */
    double failing, at_steps, in_blocks, at_home;
    const struct bystanders *bystanders;
};

/* The weight of the cases with one trait. */
struct support {
    double failures, focused, passes;
};

struct candidate {
    uint32_t trait;
    double score;
    struct support support;
};

static void give_weights(struct search *self, const case_numbers *cases)
{
    for (size_t first = 0, end; first < cases->count; first = end) {
        end = end_of_vector(self->facts, cases, first);
        for (size_t i = first; i < end; i++)
            self->weights[cases->items[i]] = fmin(1, sqrt(FULLY_COUNTED / (double)(end - first)));
    }
}

static double weight_of(const struct search *self, const case_numbers *cases)
{
    double weight = 0;
    for (size_t i = 0; i < cases->count; i++)
        weight += self->weights[cases->items[i]];
    return weight;
}

/* For each trait, the weight of the cases that have it, at all or in their focus. */
static double *count_traits(struct search *self, const case_numbers *cases, bool in_focus)
{
    double *counts = new_counts(&self->census);
    for (const uint32_t *at = cases->items; at < cases->items + cases->count; at++)
        add_to_counts(&self->census,
                      in_focus ? self->facts->cases[*at].in_focus : self->facts->cases[*at].all,
                      self->weights[*at], counts);
    return counts;
}

/* Of the imagined passes, those that have the trait. */
static double imagined_with(struct trait trait)
{
    double share = trait.subject == ANY_SUBJECT ? 1 : trait.subject > ANY_SUBJECT ? 0.05 : 0;
    return IMAGINED_PASSES * share *
           (is_by_label(trait)                ? 0
            : trait.detail > DETAIL_COMPLETES ? 0.05
                                              : 1);
}

/* A command is part of the operation that it serves, but only a value that few have says more than
 * that operation does. */
static bool only_heads_a_block(const struct search *self, struct trait trait,
                               struct support support)
{
    if (!is_block_command(trait.subject) || self->in_blocks < 0.6)
        return false;
    return !picks_members(trait) || is_incidental(trait) || !trait.value ||
           support.failures + support.passes >= common_share * self->tile_cases;
}

static void survey_failures(struct search *self)
{
    self->failing = weight_of(self, &self->left);
    self->at_steps = self->in_blocks = self->at_home = 0;
    for (const uint32_t *at = self->left.items; at < self->left.items + self->left.count; at++) {
        const struct case_facts *own = &self->facts->cases[*at];
        double share = self->weights[*at] / self->failing;
        self->at_steps += share * own->focus.went_wrong_itself;
        const char *const *mnemonics = self->facts->report->cases[*at].vector->mnemonics;
        self->at_home += share * (mnemonics[0] && !mnemonics[1]);
        self->in_blocks += share * (own->focus.first < own->focus.last);
    }
}

/* Marks the traits that an instruction which is not cleared gives to some case. */
static void find_accusable(struct search *self)
{
    const struct census *census = &self->census;
    self->is_accusable = allocate(census->traits.keys.count, sizeof *self->is_accusable);
    for (size_t i = 0; i < self->left.count; i++) {
        const struct case_facts *own = &self->facts->cases[self->left.items[i]];
        for (size_t k = own->all.first; k < own->all.end; k++) {
            uint32_t fact = self->facts->of_cases.items[k];
            unsigned subject = trait_at(&self->facts->numbering, fact).subject;
            if (subject < NO_INSTRUCTION && self->bystanders->cleared[subject])
                continue;
            for (size_t at = census->implied_starts[fact]; at < census->implied_starts[fact + 1];
                 at++)
                self->is_accusable[census->implied.items[at]] = true;
        }
    }
}

static bool moves_every_tile(unsigned subject)
{
    return subject == FIRST_OPERATION + TILE_OP_TLOAD ||
           subject == FIRST_OPERATION + TILE_OP_TSTORE;
}

static double score_of(const struct search *self, uint32_t number, struct support support)
{
    struct trait trait = trait_at(&self->census.traits, number);
    double remote = 1 - support.focused / support.failures;
    double handicap = trait_handicap(trait) + remote * remote_handicap, cost = remote * remote_cost;
    if (trait.detail > DETAIL_COMPLETES)
        cost += detail_cost + detail_cost_of_handicap * trait_handicap(trait);
    if (!self->is_accusable[number] && is_block_command(trait.subject) && picks_members(trait)) {
        handicap += header_handicap;
    } else if (!self->is_accusable[number]) {
        handicap += cleared_handicap;
        cost += cleared_cost;
    } else if (is_of_bystander(self->bystanders, trait)) {
        double passing = support.passes / (support.failures + support.passes);
        bool is_shared = self->bystanders->accused[trait.subject] > LEAST_SHARING;
        handicap += wide_handicap * (is_shared ? fmin(1, 2 * passing) : 1);
    }
    if (self->at_steps > 0.75 || (self->in_blocks > 0.75 && !moves_every_tile(trait.subject)))
        handicap += remote * idle_handicap;
    return information(support.failures, support.passes, self->failing,
                       self->passing + IMAGINED_PASSES) *
               (1 - handicap) -
           cost;
}

static bool is_candidate(const struct search *self, struct trait trait, bool narrows)
{
    if (trait.detail == DETAIL_VECTOR)
        return !narrows;
    if (trait.detail == DETAIL_PHRASE)
        return !narrows && self->bystanders->accused[trait.subject] >= LEAST_SHARING;
    if (!narrows)
        return trait.detail != DETAIL_NAMED;
    return !is_usual_value(trait) &&
           !(moves_every_tile(trait.subject) && trait.detail <= DETAIL_COMPLETES);
}

/* One or two instructions that fail, in a group that is otherwise sound, are told apart. */
static bool joins_strangers(const struct search *self, struct trait trait)
{
    const struct bystanders *bystanders = self->bystanders;
    return trait.subject >= ANY_SUBJECT && bystanders->accused[trait.subject] &&
           bystanders->accused[trait.subject] < LEAST_SHARING && is_of_bystander(bystanders, trait) &&
           self->left.count > FEW_FAILURES && self->at_home > 0.6;
}

static struct candidate best_trait(struct search *self, const case_numbers *failures,
                                   const double *passes_with, bool narrows)
{
    double *failures_with = count_traits(self, failures, false),
           *focused = count_traits(self, failures, true);
    double least = narrows ? kept_by_narrowing * weight_of(self, failures) : 0;
    struct candidate best = {.score = -INFINITY}, field = best;
    for (uint32_t i = 0; i < self->census.traits.keys.count; i++) {
        struct trait trait = trait_at(&self->census.traits, i);
        if (failures_with[i] <= least || !is_candidate(self, trait, narrows))
            continue;
        struct support support = {failures_with[i], fmin(focused[i], failures_with[i]),
                                  passes_with[i] + (narrows ? 0 : imagined_with(trait))};
        if (only_heads_a_block(self, trait, support) || (!narrows && joins_strangers(self, trait)))
            continue;
        struct candidate own = {i, score_of(self, i, support), support};
        if (own.score > best.score)
            best = own;
        if (own.score > field.score && support.failures > 2 * passes_with[i] &&
            (trait.detail == DETAIL_FIELD || trait.detail == DETAIL_HEADER))
            field = own;
    }
    /* A bug in two values of a field is told better by each than by what the two have in common. */
    if (!narrows && field.score > 0 && 2 * best.support.failures < passes_with[best.trait] &&
        5 * field.support.failures >= 2 * best.support.failures)
        best = field;
    free(failures_with);
    free(focused);
    return best;
}

/* The second trait is put as the first's subject's own, if it is so in every failure. */
static void adopt_narrowing(const struct facts *facts, struct rule *rule)
{
    struct trait second = rule->narrowing, own = second;
    own.subject = rule->trait.subject;
    if (second.detail == DETAIL_FIELD && second.subject < FIRST_OPERATION &&
        form_is(&forms[second.subject], FORM_IN_HEADER) && own.subject != second.subject)
        own =
            (struct trait){own.subject, DETAIL_HEADER, second.which, second.subject, second.value};
    else if (second.subject < ANY_SUBJECT)
        return;
    if (count_with(facts, &rule->failures, own) == rule->failures.count)
        rule->narrowing = own;
}

static void narrow(struct search *self, struct rule *rule, struct candidate first,
                   const case_numbers *passes)
{
    double *passes_with = count_traits(self, passes, false);
    struct candidate second = best_trait(self, &rule->failures, passes_with, true);
    if (second.score > first.score * narrowing_factor + narrowing_cost) {
        case_numbers wider = rule->failures;
        rule->narrowing = trait_at(&self->census.traits, second.trait);
        rule->failures = cases_with(self->facts, &wider, rule->narrowing);
        rule->passes = count_with(self->facts, passes, rule->narrowing);
        free(wider.items);
        if (trait_handicap(rule->narrowing) < trait_handicap(rule->trait) &&
            rule->narrowing.subject < NO_INSTRUCTION &&
            rule->narrowing.subject >= FIRST_OPERATION &&
            rule->narrowing.subject != rule->trait.subject)
            *rule =
                (struct rule){rule->narrowing, rule->trait, rule->failures, .passes = rule->passes};
        adopt_narrowing(self->facts, rule);
    }
    free(passes_with);
}

static void count_members(const struct facts *facts, struct span span, struct trait trait,
                          size_t counts[ANY_SUBJECT + 1])
{
    for (size_t at = span.first; at < span.end; at++) {
        struct trait fact = trait_at(&facts->numbering, facts->of_cases.items[at]);
        counts[fact.subject] += implies(fact, trait);
    }
}

/* The member of the trait's group that gives it to the most of these cases. One in focus counts
 * twice. */
static unsigned commonest_member(const struct facts *facts, const case_numbers *cases,
                                 struct trait trait)
{
    size_t counts[ANY_SUBJECT + 1] = {0};
    for (size_t i = 0; i < cases->count; i++) {
        count_members(facts, facts->cases[cases->items[i]].all, trait, counts);
        count_members(facts, facts->cases[cases->items[i]].in_focus, trait, counts);
    }
    unsigned best = 0;
    for (unsigned subject = 1; subject < ANY_SUBJECT; subject++)
        best = counts[subject] > counts[best] ? subject : best;
    return best;
}

static void find_members(const struct facts *facts, struct rule *rule)
{
    case_numbers left = cases_with(facts, &rule->failures, rule->trait);
    while (left.count && rule->member_count < MOST_MEMBERS) {
        struct trait own = rule->trait;
        own.subject = rule->members[rule->member_count++] = commonest_member(facts, &left, own);
        case_numbers taken = cases_with(facts, &left, own);
        take_out(&left, &taken);
        free(taken.items);
    }
    if (left.count)
        rule->member_count = 0;
    free(left.items);
}

/* Too few failures to tell by, and nothing else speaks for the trait. */
static bool is_guess(const struct search *self, struct candidate candidate)
{
    struct trait trait = trait_at(&self->census.traits, candidate.trait);
    if (self->left.count > FEW_FAILURES)
        return false;
    return !self->is_accusable[candidate.trait] ||
           (moves_every_tile(trait.subject) && !self->bystanders->accused[trait.subject]) ||
           (candidate.score < least_evidence &&
            (trait.subject >= NO_INSTRUCTION ||
             (self->at_steps > 0.75 &&
              2 * candidate.support.focused < candidate.support.failures)));
}

static struct rule next_rule(struct search *self, size_t earlier)
{
    survey_failures(self);
    struct candidate best = best_trait(self, &self->left, self->passes_with, false);
    if (!earlier && is_guess(self, best)) {
        self->left.count = 0;
        return (struct rule){.trait = any_vector, .narrowing = no_trait};
    }
    struct trait trait = trait_at(&self->census.traits, best.trait);
    case_numbers passes = cases_with(self->facts, &self->passes, trait);
    struct rule rule = {trait, no_trait, cases_with(self->facts, &self->left, trait),
                        .passes = passes.count};
    if (earlier < MOST_NARROWED_RULES && rule.passes && !is_by_label(rule.trait))
        narrow(self, &rule, best, &passes);
    free(passes.items);
    if (rule.trait.subject >= ANY_SUBJECT && !picks_members(rule.trait) &&
        (rule.trait.detail <= DETAIL_FAULT || rule.passes > rule.failures.count) &&
        is_of_bystander(self->bystanders, rule.trait))
        find_members(self->facts, &rule);
    take_out(&self->left, &rule.failures);
    return rule;
}

static double weight_of_tile_cases(const struct search *self, const case_numbers *cases)
{
    case_numbers having = cases_with(self->facts, cases, (struct trait){.subject = TILE_GROUP});
    double weight = weight_of(self, &having);
    free(having.items);
    return weight;
}

void search_for_rules(struct facts *facts, const struct bystanders *bystanders,
                      case_numbers failures, const case_numbers *passes, rule_list *rules)
{
    struct search self = {facts, .passes = *passes, .left = failures, .bystanders = bystanders};
    self.weights = allocate(facts->report->case_count, sizeof *self.weights);
    for (size_t i = 0; i < failures.count; i++)
        gather_focus(facts, failures.items[i]);
    give_weights(&self, &failures);
    give_weights(&self, passes);
    self.passing = weight_of(&self, passes);
    self.tile_cases = weight_of_tile_cases(&self, &failures) + weight_of_tile_cases(&self, passes);
    begin_census(&self.census, facts, &failures, STEP_DETAILS);
    find_accusable(&self);
    self.passes_with = count_traits(&self, &self.passes, false);
    while (self.left.count && rules->count < MOST_RULES) {
        struct rule rule = next_rule(&self, rules->count);
        rule.failures.count = 0; /* those of the sample */
        APPEND(*rules) = rule;
    }
    census_free(&self.census);
    free(self.weights);
    free(self.is_accusable);
    free(self.left.items);
    free(self.passes_with);
}
