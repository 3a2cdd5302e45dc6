#include "runner/cause/rules.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_RULES = 48,
    MOST_NARROWED_RULES = 8,
    LEAST_VECTORS_OF_HAZARD = 3,
    LARGEST_SAMPLE = 2000,
    /* More failures than this are thinned out, and the passes alike, before they are compared. */
    MOST_COMPARED = 3000,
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

/* Most of a program is scaffolding, so what failing programs step fits them by chance. So does a
 * hazard that few vectors show. */
static const double scaffolding_handicap = 0.4;

static const struct trait no_trait = {.subject = ANY_SUBJECT};

struct search {
    const struct facts *facts;
    struct numbering traits;
    LIST(uint32_t) implied; /* the traits of each fact, one fact after another */
    size_t *implied_starts;
    uint32_t *stamps, stamp; /* by trait */
    case_numbers passes, left;
    double *passes_with;                /* by trait */
    bool most_trap, traps[ANY_SUBJECT]; /* among the failures that are left */
    bool most_are_programs;             /* likewise */
    const bool *is_cleared;             /* by subject: the vectors that are about it pass */
};

/* Over how many vectors the cases with a trait lie. */
struct spread {
    uint32_t vectors, last;
};

struct candidate {
    uint32_t trait;
    double score;
};

static void imply_traits(struct search *self)
{
    size_t fact_count = self->facts->numbering.keys.count;
    self->implied_starts = allocate(fact_count + 1, sizeof(size_t));
    for (size_t i = 0; i < fact_count; self->implied_starts[++i] = self->implied.count) {
        struct trait fact = trait_at(&self->facts->numbering, i), trait = fact;
        APPEND(self->implied) = number_trait(&self->traits, fact);
        for (const uint16_t *group = groups_of(fact.subject); *group; group++) {
            trait.subject = *group;
            if (is_shared_with(fact, *group))
                APPEND(self->implied) = number_trait(&self->traits, trait);
        }
    }
}

/* For each trait, how many of the cases have it, as a sample of at most `most` shows. `spreads` may
 * be NULL. */
static double *count_traits(struct search *self, const case_numbers *cases, size_t most,
                            struct spread *spreads)
{
    const struct facts *facts = self->facts;
    double *counts = allocate(self->traits.keys.count, sizeof *counts);
    size_t taken = cases->count < most ? cases->count : most;
    for (size_t i = 0; i < taken; i++) {
        uint32_t number = cases->items[i * cases->count / taken];
        self->stamp++;
        for (size_t k = facts->cases[number].first; k < facts->cases[number].end; k++) {
            const size_t *span = &self->implied_starts[facts->of_cases.items[k]];
            for (size_t at = span[0]; at < span[1]; at++) {
                uint32_t trait = self->implied.items[at];
                if (self->stamps[trait] != self->stamp)
                    counts[trait] += (double)cases->count / (double)taken;
                self->stamps[trait] = self->stamp;
                if (spreads && spreads[trait].last != facts->cases[number].vector + 1)
                    spreads[trait] = (struct spread){spreads[trait].vectors + 1,
                                                     facts->cases[number].vector + 1};
            }
        }
    }
    return counts;
}

/* Those of the cases that have the trait. */
static case_numbers cases_with(const struct facts *facts, const case_numbers *cases,
                               struct trait trait)
{
    bool *marks = allocate(facts->numbering.keys.count, sizeof *marks);
    for (size_t fact = 0; fact < facts->numbering.keys.count; fact++)
        marks[fact] = implies(trait_at(&facts->numbering, fact), trait);
    case_numbers found = {0};
    for (size_t i = 0; i < cases->count; i++) {
        size_t at = facts->cases[cases->items[i]].first, end = facts->cases[cases->items[i]].end;
        while (at < end && !marks[facts->of_cases.items[at]])
            at++;
        if (at < end)
            APPEND(found) = cases->items[i];
    }
    free(marks);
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

bool are_mostly_programs(const struct facts *facts, const case_numbers *cases)
{
    size_t programs = 0;
    for (size_t i = 0; i < cases->count; i++)
        programs += facts->tests[cases->items[i]] && facts->tests[cases->items[i]]->program;
    return 5 * programs >= 4 * cases->count;
}

static void survey_failures(struct search *self)
{
    size_t counts[ANY_SUBJECT + 2] = {0};
    for (size_t i = 0; i < self->left.count; i++)
        counts[self->facts->cases[self->left.items[i]].trapping]++;
    self->most_are_programs = are_mostly_programs(self->facts, &self->left);
    self->most_trap = 4 * counts[0] < self->left.count;
    for (size_t subject = 0; subject < ANY_SUBJECT; subject++)
        self->traps[subject] = counts[subject + 1];
}

static double score_of(const struct search *self, struct trait trait, unsigned vectors, double gain)
{
    bool is_scaffolding =
        self->most_are_programs &&
        (is_hazard(trait) && trait.detail != DETAIL_FOLLOWS ? vectors < LEAST_VECTORS_OF_HAZARD
                                                            : trait.detail < DETAIL_VECTOR);
    bool is_cleared =
        trait.subject < ANY_SUBJECT && self->is_cleared[trait.subject] && !is_hazard(trait);
    return gain * (1 - trait_handicap(trait) -
                   (is_scaffolding ? scaffolding_handicap
                    : is_cleared   ? cleared_handicap
                                   : 0) -
                   (only_precedes(self, trait) ? preceding_handicap : 0)) -
           (trait.detail > DETAIL_COMPLETES
                ? detail_cost + detail_cost_of_handicap * trait_handicap(trait)
                : 0);
}

static struct candidate best_trait(struct search *self, const case_numbers *failures,
                                   const double *passes_with, bool narrows)
{
    struct spread *spreads = allocate(self->traits.keys.count, sizeof *spreads);
    double *failures_with = count_traits(self, failures, LARGEST_SAMPLE, spreads);
    double least = narrows ? kept_by_narrowing * (double)failures->count : 0.5;
    struct candidate best = {0, -INFINITY};
    for (uint32_t i = 0; i < self->traits.keys.count; i++) {
        if (failures_with[i] < least)
            continue;
        struct trait trait = trait_at(&self->traits, i);
        bool is_word = trait.detail == DETAIL_NAMED;
        if (narrows ? is_by_label(trait) && !is_word
                    : is_word && (!trait.which || spreads[i].vectors < 2))
            continue;
        double score = score_of(self, trait, spreads[i].vectors,
                                information(self, failures_with[i],
                                            passes_with[i] + (narrows ? 0 : imagined_with(trait))));
        if (score > best.score)
            best = (struct candidate){i, score};
    }
    free(failures_with);
    free(spreads);
    return best;
}

static void narrow(struct search *self, struct rule *rule, struct candidate first)
{
    case_numbers passes = cases_with(self->facts, &self->passes, rule->trait);
    double *passes_with = count_traits(self, &passes, LARGEST_SAMPLE, NULL);
    struct candidate second = best_trait(self, &rule->failures, passes_with, true);
    if (second.score > first.score * narrowing_factor + narrowing_cost) {
        case_numbers wider = rule->failures;
        rule->narrowing = trait_at(&self->traits, second.trait);
        rule->failures = cases_with(self->facts, &wider, rule->narrowing);
        rule->passes = (size_t)passes_with[second.trait];
        free(wider.items);
        if (trait_handicap(rule->narrowing) < trait_handicap(rule->trait) &&
            rule->narrowing.subject < NO_INSTRUCTION &&
            rule->narrowing.subject >= FIRST_OPERATION &&
            rule->narrowing.subject != rule->trait.subject)
            *rule = (struct rule){rule->narrowing, rule->trait, rule->failures, rule->passes, 0};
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
    survey_failures(self);
    struct candidate best = best_trait(self, &self->left, self->passes_with, false);
    struct trait trait = trait_at(&self->traits, best.trait);
    struct rule rule = {trait, no_trait, cases_with(self->facts, &self->left, trait),
                        (size_t)self->passes_with[best.trait], 0};
    if (may_narrow && rule.passes && !is_hazard(rule.trait) && !is_by_label(rule.trait))
        narrow(self, &rule, best);
    take_out(&self->left, &rule.failures);
    return rule;
}

static void clear_bystanders(const struct report *report, const bool *is_failure,
                             bool is_cleared[ANY_SUBJECT])
{
    bool is_accused[ANY_SUBJECT] = {0};
    const char *name = NULL;
    int part = -1;
    for (size_t i = 0, first = 0; i < report->case_count; i++) {
        const struct vector_info *vector = report->cases[i].vector;
        if (i + 1 < report->case_count && report->cases[i + 1].vector == vector)
            continue;
        if (vector->mnemonics[0] && !vector->mnemonics[1]) {
            part =
                same_text(name, vector->mnemonics[0]) ? part : part_by_name(vector->mnemonics[0]);
            name = vector->mnemonics[0];
            if (part >= 0) {
                is_accused[part] |= memchr(is_failure + first, true, i + 1 - first) != NULL;
                is_cleared[part] = !is_accused[part];
            }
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
    *all = (struct rule){no_trait, no_trait, all->failures, pass_count, 0};
}

static size_t stride_for(const case_numbers *failures)
{
    return 1 + failures->count / MOST_COMPARED;
}

/* One case in `stride`, with all its facts. It is not every nth, for a sweep has a period. */
static case_numbers sample_of(struct facts *facts, const case_numbers *cases, size_t stride)
{
    case_numbers sample = {0};
    for (size_t first = 0; first < cases->count; first += stride) {
        size_t run = cases->count - first < stride ? cases->count - first : stride;
        uint32_t number = cases->items[first + (first * UINT64_C(0x9e3779b97f4a7c15) >> 40) % run];
        APPEND(sample) = number;
        gather_facts(facts, number, EVERY_DETAIL);
    }
    return sample;
}

/* Adds rules until each of the search's failures has one. */
static void search_for_rules(struct search self, rule_list *rules)
{
    imply_traits(&self);
    self.stamps = allocate(self.traits.keys.count, sizeof *self.stamps);
    self.passes_with = count_traits(&self, &self.passes, SIZE_MAX, NULL);
    while (self.left.count && rules->count < MOST_RULES) {
        struct rule rule = next_rule(&self, rules->count < MOST_NARROWED_RULES);
        rule.failures.count = 0; /* those of the sample */
        APPEND(*rules) = rule;
    }
    numbering_free(&self.traits);
    free(self.implied.items);
    free(self.implied_starts);
    free(self.stamps);
    free(self.left.items);
    free(self.passes_with);
}

/* Gives the rules from `first` on, which a sample found, all the failures that have their traits.
 */
static void apply_rules(struct facts *facts, rule_list *rules, size_t first, case_numbers *left)
{
    unsigned details = 0;
    for (size_t i = first; i < rules->count; i++)
        details |= 1 << rules->items[i].trait.detail | 1 << rules->items[i].narrowing.detail;
    for (size_t i = 0; i < left->count; i++)
        gather_facts(facts, left->items[i], details);
    for (struct rule *rule = &rules->items[first]; rule < rules->items + rules->count; rule++) {
        case_numbers wider = cases_with(facts, left, rule->trait);
        case_numbers taken = is_narrowed(rule) ? cases_with(facts, &wider, rule->narrowing) : wider;
        for (size_t i = 0; i < taken.count; i++)
            APPEND(rule->failures) = taken.items[i];
        take_out(left, &taken);
        if (is_narrowed(rule))
            free(wider.items);
        free(taken.items);
    }
}

/* A random program has some of everything. A case that is wrong only after others in its image
 * shows the code that lies between them. */
static bool is_undirected(const struct facts *facts, uint32_t number)
{
    const struct case_result *result = &facts->report->cases[number];
    if (facts->tests[number] && facts->tests[number]->program)
        return !strncmp(result->name, "seed ", strlen("seed "));
    return result->status == STATUS_ERROR && strstr(result->finding->message, "is right alone");
}

/* Takes out the failures that can only mislead the search, unless there are no others. */
static case_numbers take_followers(const struct facts *facts, case_numbers *failures)
{
    case_numbers followers = {0};
    for (size_t i = 0; i < failures->count; i++)
        if (is_undirected(facts, failures->items[i]))
            APPEND(followers) = failures->items[i];
    if (followers.count == failures->count)
        followers.count = 0;
    take_out(failures, &followers);
    return followers;
}

/* Each goes to the first rule that it fits, or else to the first of all. */
static void add_followers(struct facts *facts, rule_list *rules, case_numbers *followers)
{
    size_t own[MOST_RULES] = {0};
    for (size_t i = 0; i < rules->count; i++)
        own[i] = rules->items[i].failures.count;
    apply_rules(facts, rules, 0, followers);
    for (size_t i = 0; i < followers->count; i++)
        APPEND(rules->items[0].failures) = followers->items[i];
    for (size_t i = 0; i < rules->count; i++)
        rules->items[i].followers = rules->items[i].failures.count - own[i];
}

rule_list find_rules(struct facts *facts, const bool *is_failure)
{
    const struct report *report = facts->report;
    case_numbers left = {0}, passes = {0};
    for (size_t i = 0; i < report->case_count; i++)
        if (is_failure[i])
            APPEND(left) = i;
        else if (report->cases[i].status == STATUS_PASS)
            APPEND(passes) = i;
    bool is_cleared[ANY_SUBJECT] = {0};
    clear_bystanders(report, is_failure, is_cleared);
    case_numbers followers = take_followers(facts, &left);
    size_t stride = stride_for(&left);
    struct search search = {facts, .passes = sample_of(facts, &passes, stride),
                            .is_cleared = is_cleared};
    rule_list rules = {0};
    while (left.count && rules.count < MOST_RULES) {
        size_t first = rules.count;
        search.left = sample_of(facts, &left, stride_for(&left));
        search_for_rules(search, &rules);
        apply_rules(facts, &rules, first, &left);
    }
    if (followers.count)
        add_followers(facts, &rules, &followers);
    free(followers.items);
    for (size_t i = 0; i < rules.count; i++)
        rules.items[i].passes *= stride;
    if (left.count)
        APPEND(rules) = (struct rule){no_trait, no_trait, left, passes.count, 0};
    else
        free(left.items);
    join_if_hopeless(&rules, passes.count);
    free(search.passes.items);
    free(passes.items);
    return rules;
}

bool case_has_subject(const struct facts *facts, uint32_t number, unsigned subject)
{
    for (size_t at = facts->cases[number].first; at < facts->cases[number].end; at++)
        if (implies(trait_at(&facts->numbering, facts->of_cases.items[at]),
                    (struct trait){.subject = subject}))
            return true;
    return false;
}
