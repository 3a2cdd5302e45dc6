#include "runner/cause/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RULES = 48,
    MOST_NARROWED_RULES = 8,
    LARGEST_SAMPLE = 2000,
    /* So that a run with few passes of its own can still rank its traits. */
    IMAGINED_PASSES = 1000
};

/* A second trait must keep this share of the failures, and add this much information. */
static const double kept_by_narrowing = 0.97, narrowing_factor = 1.12, narrowing_cost = 8;
/* What a detail costs beyond its share: with few failures, many fit by chance. */
static const double detail_cost = 2, detail_cost_of_handicap = 70;

/* An instruction whose own vectors pass is more likely a bystander, as TSTORE is to TADD. */
static const double cleared_handicap = 0.2;
/* So is one that only comes before the step that traps wrongly. */
static const double preceding_handicap = 0.1;

static const struct trait no_trait = {.subject = ANY_SUBJECT};

struct search {
    const struct facts *facts;
    struct numbering traits;
    LIST(uint32_t) implied; /* the traits of each fact, one fact after another */
    size_t *implied_starts;
    uint32_t *stamps, stamp; /* by trait */
    bool *marks;             /* by fact */
    case_numbers passes, left;
    double *passes_with;                /* by trait */
    bool most_trap, traps[ANY_SUBJECT]; /* among the failures that are left */
    bool is_cleared[ANY_SUBJECT];       /* the vectors that are about it pass */
};

struct candidate {
    uint32_t trait;
    double score;
};

static bool is_shared_by_groups(struct trait fact)
{
    bool of_command = fact.subject < FIRST_OPERATION && forms[fact.subject].family == FAMILY_CMD;
    return fact.detail != DETAIL_FORM &&
           !(of_command && (fact.detail == DETAIL_FIELD || fact.detail == DETAIL_FIELD_SET));
}

static void imply_traits(struct search *self)
{
    size_t fact_count = self->facts->numbering.keys.count;
    self->implied_starts = allocate(fact_count + 1, sizeof(size_t));
    for (size_t i = 0; i < fact_count; self->implied_starts[++i] = self->implied.count) {
        struct trait fact = trait_at(&self->facts->numbering, i), trait = fact;
        APPEND(self->implied) = number_trait(&self->traits, fact);
        for (const uint16_t *group = groups_of(fact.subject); *group && is_shared_by_groups(fact);
             group++) {
            trait.subject = *group;
            /* Each operation's header is its commands' own fields over again. */
            if (*group != ANY_SUBJECT || fact.detail < DETAIL_HEADER ||
                fact.detail > DETAIL_COMMAND)
                APPEND(self->implied) = number_trait(&self->traits, trait);
        }
    }
}

/* For each trait, how many of the cases have it, as a sample of at most `most` shows. */
static double *count_traits(struct search *self, const case_numbers *cases, size_t most)
{
    const struct facts *facts = self->facts;
    double *counts = allocate(self->traits.keys.count, sizeof *counts);
    size_t taken = cases->count < most ? cases->count : most;
    for (size_t i = 0; i < taken; i++) {
        uint32_t number = cases->items[i * cases->count / taken];
        self->stamp++;
        for (size_t k = facts->starts[number]; k < facts->starts[number + 1]; k++) {
            const size_t *span = &self->implied_starts[facts->of_cases.items[k]];
            for (size_t at = span[0]; at < span[1]; at++) {
                uint32_t trait = self->implied.items[at];
                if (self->stamps[trait] != self->stamp)
                    counts[trait] += (double)cases->count / (double)taken;
                self->stamps[trait] = self->stamp;
            }
        }
    }
    return counts;
}

/* Those of the cases that have the trait. */
static case_numbers cases_with(struct search *self, const case_numbers *cases, uint32_t trait)
{
    const struct facts *facts = self->facts;
    for (size_t fact = 0; fact < facts->numbering.keys.count; fact++) {
        self->marks[fact] = false;
        for (size_t at = self->implied_starts[fact]; at < self->implied_starts[fact + 1]; at++)
            self->marks[fact] |= self->implied.items[at] == trait;
    }
    case_numbers found = {0};
    for (size_t i = 0; i < cases->count; i++) {
        size_t at = facts->starts[cases->items[i]], end = facts->starts[cases->items[i] + 1];
        while (at < end && !self->marks[facts->of_cases.items[at]])
            at++;
        if (at < end)
            APPEND(found) = cases->items[i];
    }
    return found;
}

/* The log-likelihood of so many failures and passes, at their own rate. */
static double likelihood(double failures, double passes)
{
    double all = failures + passes;
    return failures < 0.01 || passes < 0.01
               ? 0
               : failures * log(failures / all) + passes * log(passes / all);
}

/* What it tells of the failures that are left to know that these cases are apart from the rest. */
static double information(const struct search *self, double failures, double passes)
{
    double all_failures = (double)self->left.count,
           all_passes = (double)self->passes.count + IMAGINED_PASSES;
    if (failures * all_passes <= passes * all_failures)
        return 0;
    return likelihood(failures, passes) + likelihood(all_failures - failures, all_passes - passes) -
           likelihood(all_failures, all_passes);
}

/* Of the imagined passes, those that have the trait. */
static double imagined_with(struct trait trait)
{
    double share = trait.subject == ANY_SUBJECT ? 1 : trait.subject > ANY_SUBJECT ? 0.05 : 0;
    return IMAGINED_PASSES * share * (trait.detail > DETAIL_COMPLETES ? 0.05 : 1);
}

static bool only_precedes(const struct search *self, struct trait trait)
{
    bool is_header = trait.subject < FIRST_OPERATION &&
                     form_is(&forms[trait.subject], FORM_IN_HEADER) &&
                     trait.detail > DETAIL_COMPLETES;
    return self->most_trap && trait.subject < ANY_SUBJECT && !is_header &&
           !self->traps[trait.subject];
}

static void note_trapping(struct search *self)
{
    size_t counts[ANY_SUBJECT + 2] = {0};
    for (size_t i = 0; i < self->left.count; i++)
        counts[self->facts->trapping[self->left.items[i]]]++;
    self->most_trap = 4 * counts[0] < self->left.count;
    for (size_t subject = 0; subject < ANY_SUBJECT; subject++)
        self->traps[subject] = counts[subject + 1];
}

static double score_of(const struct search *self, struct trait trait, double gain)
{
    bool is_cleared =
        trait.subject < ANY_SUBJECT && self->is_cleared[trait.subject] && !is_hazard(trait);
    return gain * (1 - trait_handicap(trait) - (is_cleared ? cleared_handicap : 0) -
                   (only_precedes(self, trait) ? preceding_handicap : 0)) -
           (trait.detail > DETAIL_COMPLETES
                ? detail_cost + detail_cost_of_handicap * trait_handicap(trait)
                : 0);
}

static struct candidate best_trait(struct search *self, const case_numbers *failures,
                                   const double *passes_with, bool narrows)
{
    double *failures_with = count_traits(self, failures, LARGEST_SAMPLE);
    double least = narrows ? kept_by_narrowing * (double)failures->count : 0.5;
    struct candidate best = {0, -INFINITY};
    for (uint32_t i = 0; i < self->traits.keys.count; i++) {
        if (failures_with[i] < least)
            continue;
        struct trait trait = trait_at(&self->traits, i);
        if (trait.detail == (narrows ? DETAIL_VECTOR : DETAIL_NAMED))
            continue;
        double score = score_of(self, trait,
                                information(self, failures_with[i],
                                            passes_with[i] + (narrows ? 0 : imagined_with(trait))));
        if (score > best.score)
            best = (struct candidate){i, score};
    }
    free(failures_with);
    return best;
}

static void narrow(struct search *self, struct rule *rule, struct candidate first)
{
    case_numbers passes = cases_with(self, &self->passes, first.trait);
    double *passes_with = count_traits(self, &passes, LARGEST_SAMPLE);
    struct candidate second = best_trait(self, &rule->failures, passes_with, true);
    if (second.score > first.score * narrowing_factor + narrowing_cost) {
        case_numbers wider = rule->failures;
        rule->narrowing = trait_at(&self->traits, second.trait);
        rule->failures = cases_with(self, &wider, second.trait);
        rule->passes = (size_t)passes_with[second.trait];
        free(wider.items);
        if (trait_handicap(rule->narrowing) < trait_handicap(rule->trait) &&
            rule->narrowing.subject < NO_INSTRUCTION &&
            rule->narrowing.subject >= FIRST_OPERATION &&
            rule->narrowing.subject != rule->trait.subject)
            *rule = (struct rule){rule->narrowing, rule->trait, rule->failures, rule->passes};
    }
    free(passes_with);
    free(passes.items);
}

/* Both lists are in order. */
static void take_out(case_numbers *left, const case_numbers *taken)
{
    size_t kept = 0;
    for (size_t i = 0, k = 0; i < left->count; i++)
        if (k < taken->count && taken->items[k] == left->items[i])
            k++;
        else
            left->items[kept++] = left->items[i];
    left->count = kept;
}

static struct rule next_rule(struct search *self, bool may_narrow)
{
    note_trapping(self);
    struct candidate best = best_trait(self, &self->left, self->passes_with, false);
    struct rule rule = {trait_at(&self->traits, best.trait), no_trait,
                        cases_with(self, &self->left, best.trait),
                        (size_t)self->passes_with[best.trait]};
    if (may_narrow && rule.passes && !is_hazard(rule.trait))
        narrow(self, &rule, best);
    take_out(&self->left, &rule.failures);
    return rule;
}

static void clear_bystanders(struct search *self, const struct report *report,
                             const bool *is_failure)
{
    bool is_accused[ANY_SUBJECT] = {0};
    for (size_t i = 0, first = 0; i < report->case_count; i++) {
        const struct vector_info *vector = report->cases[i].vector;
        if (i + 1 < report->case_count && report->cases[i + 1].vector == vector)
            continue;
        int part =
            vector->mnemonics[0] && !vector->mnemonics[1] ? part_by_name(vector->mnemonics[0]) : -1;
        if (part >= 0) {
            is_accused[part] |= memchr(is_failure + first, true, i + 1 - first) != NULL;
            self->is_cleared[part] = !is_accused[part];
        }
        first = i + 1;
    }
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
    *all = (struct rule){no_trait, no_trait, all->failures, pass_count};
}

rule_list find_rules(const struct facts *facts, const struct report *report, const bool *is_failure)
{
    struct search self = {.facts = facts,
                          .marks = allocate(facts->numbering.keys.count, sizeof(bool))};
    for (size_t i = 0; i < report->case_count; i++)
        if (is_failure[i])
            APPEND(self.left) = i;
        else if (report->cases[i].status == STATUS_PASS)
            APPEND(self.passes) = i;
    imply_traits(&self);
    clear_bystanders(&self, report, is_failure);
    self.stamps = allocate(self.traits.keys.count, sizeof *self.stamps);
    self.passes_with = count_traits(&self, &self.passes, SIZE_MAX);
    rule_list rules = {0};
    while (self.left.count && rules.count < MOST_RULES) {
        struct rule rule = next_rule(&self, rules.count < MOST_NARROWED_RULES);
        APPEND(rules) = rule;
    }
    if (self.left.count)
        APPEND(rules) = (struct rule){no_trait, no_trait, self.left, self.passes.count};
    else
        free(self.left.items);
    join_if_hopeless(&rules, self.passes.count);
    numbering_free(&self.traits);
    free(self.implied.items);
    free(self.implied_starts);
    free(self.stamps);
    free(self.marks);
    free(self.passes.items);
    free(self.passes_with);
    return rules;
}

bool case_has_subject(const struct facts *facts, uint32_t number, unsigned subject)
{
    for (size_t at = facts->starts[number]; at < facts->starts[number + 1]; at++) {
        struct trait fact = trait_at(&facts->numbering, facts->of_cases.items[at]);
        if (fact.detail != DETAIL_NONE)
            continue;
        if (fact.subject == subject)
            return true;
        for (const uint16_t *group = groups_of(fact.subject); subject >= ANY_SUBJECT && *group;
             group++)
            if (*group == subject)
                return true;
    }
    return false;
}
