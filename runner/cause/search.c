#include "runner/cause/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "runner/cause/census.h"

enum {
    LARGEST_SAMPLE = 2000,
    FEW_FAILURES = 4,
    LEAST_SHARING = 3, /* instructions, for a case's name to be a cause */
    /* So that a run with few passes of its own can still rank its traits. */
    IMAGINED_PASSES = 1000
};

/* A second trait must keep this share of the failures, and add this much information. */
static const double kept_by_narrowing = 0.97, narrowing_factor = 1.12, narrowing_cost = 8;
/* What a detail costs beyond its share: with few failures, many fit by chance. */
static const double detail_cost = 2, detail_cost_of_handicap = 70;

static const double least_evidence = 8;

/* For a group of which most is cleared, and for a trait that only cleared instructions have. */
static const double wide_handicap = 0.2, cleared_handicap = 0.35;
/* An instruction that is not where the failures show is likely a bystander too: always a little,
 * and more so if it only comes before a wrong trap, or heads the block that goes wrong. */
static const double remote_cost = 4, remote_handicap = 0.12;
/* Of the cases with a tile operation, the share that makes a header's value a common one. */
static const double common_share = 0.25;

struct search {
    const struct facts *facts;
    struct census census;
    case_numbers passes, left;
    bool *is_accusable;  /* by trait */
    double *passes_with; /* by trait */
    double tile_cases;
    /* Among the failures that are left: the share whose focus is each subject. */
    double in_focus[SUBJECT_LIMIT];
    bool most_trap;
    const struct bystanders *bystanders;
};

struct candidate {
    uint32_t trait;
    double score;
};

/* For each trait, how many of the cases have it, as a sample of at most `most` shows. */
static double *count_traits(struct search *self, const case_numbers *cases, size_t most)
{
    double *counts = new_counts(&self->census);
    size_t taken = cases->count < most ? cases->count : most;
    for (size_t i = 0; i < taken; i++)
        add_to_counts(&self->census, cases->items[i * cases->count / taken],
                      (double)cases->count / (double)taken, counts);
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

/* How far from where the failures show the trait is, from 0 to 1. A header command is part of the
 * operation that it serves, but only a value that few have says more than that operation does. */
static double remoteness(const struct search *self, struct trait trait, double cases)
{
    double share = self->in_focus[trait.subject];
    bool is_header = trait.subject < FIRST_OPERATION &&
                     form_is(&forms[trait.subject], FORM_IN_HEADER) &&
                     trait.detail > DETAIL_COMPLETES;
    if (is_header && cases < common_share * self->tile_cases)
        share += self->in_focus[TILE_GROUP];
    return is_by_label(trait) ? 0 : 1 - fmin(1, share);
}

static bool is_of_header(struct trait trait)
{
    return trait.subject < FIRST_OPERATION &&
           form_is(&forms[trait.subject], FORM_IN_HEADER | FORM_COMMITS_BLOCK);
}

static void survey_failures(struct search *self)
{
    double each = 1 / (double)self->left.count, at_steps = 0;
    memset(self->in_focus, 0, sizeof self->in_focus);
    for (size_t i = 0; i < self->left.count; i++) {
        const struct case_facts *own = &self->facts->cases[self->left.items[i]];
        at_steps += each * own->is_at_step;
        self->in_focus[own->focus] += each;
        for (const uint16_t *group = groups_of(own->focus); *group; group++)
            self->in_focus[*group] += each;
    }
    self->most_trap = at_steps > 0.75;
}

/* Marks the traits that an instruction which is not cleared gives to some case. */
static void find_accusable(struct search *self)
{
    const struct census *census = &self->census;
    self->is_accusable = allocate(census->traits.keys.count, sizeof *self->is_accusable);
    for (size_t i = 0; i < self->left.count; i++) {
        const struct case_facts *own = &self->facts->cases[self->left.items[i]];
        for (size_t k = own->first; k < own->end; k++) {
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

static double score_of(const struct search *self, uint32_t number, double failures, double passes)
{
    struct trait trait = trait_at(&self->census.traits, number);
    double remote = remoteness(self, trait, failures + passes);
    double handicap =
        trait_handicap(trait) + (!self->is_accusable[number]                ? cleared_handicap
                                 : is_of_bystander(self->bystanders, trait) ? wide_handicap
                                                                            : 0);
    if (self->most_trap || (is_of_header(trait) && self->in_focus[TILE_GROUP] > 0.75))
        handicap += remote * remote_handicap;
    double cost = remote * remote_cost;
    if (trait.detail > DETAIL_COMPLETES)
        cost += detail_cost + detail_cost_of_handicap * trait_handicap(trait);
    return information(failures, passes, (double)self->left.count,
                       (double)self->passes.count + IMAGINED_PASSES) *
               (1 - handicap) -
           cost;
}

static bool is_candidate(const struct search *self, struct trait trait, bool narrows)
{
    if (trait.detail == DETAIL_VECTOR)
        return !narrows && trait.which != any_vector.which;
    if (trait.detail == DETAIL_PHRASE)
        return !narrows && self->bystanders->accused[trait.subject] >= LEAST_SHARING;
    return narrows ? !is_usual_value(trait) : trait.detail != DETAIL_NAMED;
}

static struct candidate best_trait(struct search *self, const case_numbers *failures,
                                   const double *passes_with, bool narrows)
{
    double *failures_with = count_traits(self, failures, LARGEST_SAMPLE);
    double least = narrows ? kept_by_narrowing * (double)failures->count : 0.5;
    struct candidate best = {0, -INFINITY}, field = best;
    for (uint32_t i = 0; i < self->census.traits.keys.count; i++) {
        if (failures_with[i] < least)
            continue;
        struct trait trait = trait_at(&self->census.traits, i);
        if (!is_candidate(self, trait, narrows))
            continue;
        double score = score_of(self, i, failures_with[i],
                                passes_with[i] + (narrows ? 0 : imagined_with(trait)));
        if (score > best.score)
            best = (struct candidate){i, score};
        if (score > field.score && failures_with[i] > 2 * passes_with[i] &&
            (trait.detail == DETAIL_FIELD || trait.detail == DETAIL_HEADER))
            field = (struct candidate){i, score};
    }
    /* A bug in two values of a field is told better by each than by what the two have in common. */
    if (!narrows && field.score > 0 && 2 * failures_with[best.trait] < passes_with[best.trait] &&
        5 * failures_with[field.trait] >= 2 * failures_with[best.trait])
        best = field;
    free(failures_with);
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
    case_numbers having = cases_with(facts, &rule->failures, own);
    if (having.count == rule->failures.count)
        rule->narrowing = own;
    free(having.items);
}

static void narrow(struct search *self, struct rule *rule, struct candidate first)
{
    case_numbers passes = cases_with(self->facts, &self->passes, rule->trait);
    double *passes_with = count_traits(self, &passes, LARGEST_SAMPLE);
    struct candidate second = best_trait(self, &rule->failures, passes_with, true);
    if (second.score > first.score * narrowing_factor + narrowing_cost) {
        case_numbers wider = rule->failures;
        rule->narrowing = trait_at(&self->census.traits, second.trait);
        rule->failures = cases_with(self->facts, &wider, rule->narrowing);
        rule->passes = (size_t)passes_with[second.trait];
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
    free(passes.items);
}

/* The member of the trait's group that gives it to the most of these cases. */
static unsigned commonest_member(const struct facts *facts, const case_numbers *cases,
                                 struct trait trait)
{
    size_t counts[ANY_SUBJECT + 1] = {0};
    for (size_t i = 0; i < cases->count; i++) {
        const struct case_facts *own = &facts->cases[cases->items[i]];
        for (size_t at = own->first; at < own->end; at++) {
            struct trait fact = trait_at(&facts->numbering, facts->of_cases.items[at]);
            if (implies(fact, trait))
                counts[fact.subject]++;
        }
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
    return candidate.score < least_evidence && self->left.count <= FEW_FAILURES &&
           (trait.subject >= NO_INSTRUCTION ||
            (trait.subject >= FIRST_OPERATION && !self->is_accusable[candidate.trait]) ||
            (self->most_trap && self->in_focus[trait.subject] < 0.5));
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
    struct rule rule = {trait, no_trait, cases_with(self->facts, &self->left, trait),
                        .passes = (size_t)self->passes_with[best.trait]};
    if (earlier < MOST_NARROWED_RULES && rule.passes && !is_by_label(rule.trait))
        narrow(self, &rule, best);
    if (rule.trait.subject >= ANY_SUBJECT && !picks_members(rule.trait) &&
        is_of_bystander(self->bystanders, rule.trait))
        find_members(self->facts, &rule);
    take_out(&self->left, &rule.failures);
    return rule;
}

static double count_tile_cases(const struct facts *facts, const case_numbers *cases)
{
    case_numbers having = cases_with(facts, cases, (struct trait){.subject = TILE_GROUP});
    free(having.items);
    return (double)having.count;
}

void search_for_rules(const struct facts *facts, const struct bystanders *bystanders,
                      case_numbers failures, const case_numbers *passes, rule_list *rules)
{
    struct search self = {facts, .passes = *passes, .left = failures, .bystanders = bystanders};
    self.tile_cases = count_tile_cases(facts, &failures) + count_tile_cases(facts, passes);
    begin_census(&self.census, facts, &failures, STEP_DETAILS);
    find_accusable(&self);
    self.passes_with = count_traits(&self, &self.passes, SIZE_MAX);
    while (self.left.count && rules->count < MOST_RULES) {
        struct rule rule = next_rule(&self, rules->count);
        rule.failures.count = 0; /* those of the sample */
        APPEND(*rules) = rule;
    }
    census_free(&self.census);
    free(self.is_accusable);
    free(self.left.items);
    free(self.passes_with);
}
