#include "runner/cause/search.h"

#include <stdlib.h>

#include "runner/cause/evidence.h"

enum { FEW_FAILURES = 6 };

/* What a second trait must add to the score, and the least that a few failures must give a first.
 */
static const double narrowing_factor = 1.12, narrowing_cost = 8, least_evidence = 8;

struct search {
    const struct facts *facts;
    const struct bystanders *bystanders;
    struct evidence evidence;
    case_numbers passes, left;
};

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
    struct candidate second = best_narrowing(&self->evidence, &rule->failures, passes);
    if (second.score <= first.score * narrowing_factor + narrowing_cost)
        return;
    case_numbers wider = rule->failures;
    rule->narrowing = second.trait;
    rule->failures = cases_with(self->facts, &wider, second.trait);
    rule->passes = count_with(self->facts, passes, second.trait);
    free(wider.items);
    if (first.trait.subject > ANY_SUBJECT && first.trait.detail == DETAIL_NONE &&
        second.trait.subject < NO_INSTRUCTION &&
        are_akin(second.trait.subject, first.trait.subject))
        *rule = (struct rule){second.trait, no_trait, rule->failures, .passes = rule->passes};
    else if (trait_handicap(second.trait) < trait_handicap(first.trait) &&
             second.trait.subject < NO_INSTRUCTION && second.trait.subject >= FIRST_OPERATION &&
             second.trait.subject != first.trait.subject)
        *rule = (struct rule){second.trait, first.trait, rule->failures, .passes = rule->passes};
    adopt_narrowing(self->facts, rule);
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
    unsigned subject = candidate.trait.subject;
    if (self->left.count > FEW_FAILURES)
        return false;
    if (!candidate.is_accusable ||
        (moves_every_tile(subject) && !self->bystanders->accused[subject]))
        return true;
    bool is_early = self->evidence.at_steps > 0.75 &&
                    2 * candidate.support.focused < candidate.support.failures;
    return candidate.score < least_evidence && (subject >= NO_INSTRUCTION || is_early);
}

static struct rule rule_of(struct search *self, struct candidate best, bool may_narrow)
{
    case_numbers passes = cases_with(self->facts, &self->passes, best.trait);
    struct rule rule = {best.trait, no_trait, cases_with(self->facts, &self->left, best.trait),
                        .passes = passes.count};
    if (may_narrow && rule.passes && !is_by_label(rule.trait))
        narrow(self, &rule, best, &passes);
    free(passes.items);
    if (rule.trait.subject >= ANY_SUBJECT && !picks_members(rule.trait) &&
        (is_of_bystander(self->bystanders, rule.trait) ||
         rule.trait.subject == home_group(rule.trait.subject)))
        find_members(self->facts, &rule);
    return rule;
}

/* Two instructions that have nothing in common but a wide group have a bug each. */
static bool joins_strangers(const struct facts *facts, const struct rule *rule)
{
    if (rule->member_count < 2 || rule->passes < rule->failures.count ||
        are_akin(rule->members[0], rule->members[1]))
        return false;
    size_t having = 0;
    for (size_t i = 0; i < 2; i++)
        having += count_with(facts, &rule->failures, (struct trait){.subject = rule->members[i]});
    return 10 * having >= 9 * rule->failures.count;
}

static struct rule next_rule(struct search *self, size_t earlier)
{
    survey_failures(&self->evidence, &self->left);
    struct candidate best = best_trait(&self->evidence, &self->left, true);
    if (!earlier && is_guess(self, best)) {
        self->left.count = 0;
        return (struct rule){.trait = any_vector, .narrowing = no_trait};
    }
    bool may_narrow = earlier < MOST_NARROWED_RULES;
    struct rule rule = rule_of(self, best, may_narrow);
    if (joins_strangers(self->facts, &rule)) {
        free(rule.failures.items);
        rule = rule_of(self, best_trait(&self->evidence, &self->left, false), may_narrow);
    }
    /* A group or a detail that mostly fails says more than a list of those that have it. */
    if (!is_of_bystander(self->bystanders, rule.trait) ||
        (rule.trait.detail > DETAIL_FAULT && rule.passes <= rule.failures.count))
        rule.member_count = 0;
    take_out(&self->left, &rule.failures);
    return rule;
}

void search_for_rules(struct facts *facts, const struct bystanders *bystanders,
                      case_numbers failures, const case_numbers *passes, rule_list *rules)
{
    struct search self = {facts, bystanders, .passes = *passes, .left = failures};
    begin_evidence(&self.evidence, facts, bystanders, &failures, passes);
    while (self.left.count && rules->count < MOST_RULES) {
        struct rule rule = next_rule(&self, rules->count);
        rule.failures.count = 0; /* those of the sample */
        APPEND(*rules) = rule;
    }
    evidence_free(&self.evidence);
    free(self.left.items);
}
