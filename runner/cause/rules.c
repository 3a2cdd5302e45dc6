#include "runner/cause/rules.h"

#include <stdlib.h>
#include <string.h>

#include "runner/cause/search.h"

/* More failures than this are thinned out, and the passes alike, before they are compared. */
enum { MOST_COMPARED = 2000 };

enum { LONGEST_SHARP_PROGRAM = 150 }; /* in steps */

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

/* How sharply a failure points at its cause. */
enum focus {
    FOCUS_SHARP,
    FOCUS_WIDE,   /* a long program, or a case that is wrong only after others in its image */
    FOCUS_RANDOM, /* a seeded program, which has some of everything */
    FOCUS_COUNT
};

static enum focus focus_of(const struct facts *facts, uint32_t number)
{
    const struct case_result *result = &facts->report->cases[number];
    const struct test_case *test = facts->tests[number];
    if (test && test->program && !strncmp(result->name, "seed ", strlen("seed ")))
        return FOCUS_RANDOM;
    return (test && test->program && test->exec_count > LONGEST_SHARP_PROGRAM) ||
                   (result->status == STATUS_ERROR &&
                    strstr(result->finding->message, "is right alone"))
               ? FOCUS_WIDE
               : FOCUS_SHARP;
}

/* A bug that only programs show is one of timing, and shows in long ones whatever they are about.
 */
static bool explains_all_programs(const struct facts *facts, const struct rule *rule)
{
    return is_hazard(rule->trait) || are_mostly_programs(facts, &rule->failures);
}

/* Moves failures to the rules so far, and then to new ones. */
static void explain(struct facts *facts, const struct bystanders *bystanders,
                    const case_numbers *passes, case_numbers *left, rule_list *rules)
{
    if (rules->count)
        apply_rules(facts, rules, 0, left);
    if (rules->count && explains_all_programs(facts, rules->items)) {
        for (size_t i = 0; i < left->count; i++)
            APPEND(rules->items->failures) = left->items[i];
        left->count = 0;
    }
    while (left->count && rules->count < MOST_RULES) {
        size_t first = rules->count;
        search_for_rules(facts, bystanders, sample_of(facts, left, stride_for(left)), passes,
                         rules);
        apply_rules(facts, rules, first, left);
        for (size_t i = first; i < rules->count; i++)
            rules->items[i].sharpest = rules->items[i].failures.count;
    }
}

rule_list find_rules(struct facts *facts, const bool *is_failure)
{
    const struct report *report = facts->report;
    case_numbers failures[FOCUS_COUNT] = {0}, passes = {0}, unexplained = {0};
    for (size_t i = 0; i < report->case_count; i++)
        if (is_failure[i]) {
            case_numbers *alike = &failures[focus_of(facts, i)];
            APPEND(*alike) = i;
        } else if (report->cases[i].status == STATUS_PASS) {
            APPEND(passes) = i;
        }
    struct bystanders bystanders = find_bystanders(report, is_failure);
    size_t stride = stride_for(&failures[FOCUS_SHARP]);
    case_numbers compared = sample_of(facts, &passes, stride);
    rule_list rules = {0};
    for (case_numbers *left = failures; left < failures + FOCUS_COUNT; left++) {
        explain(facts, &bystanders, &compared, left, &rules);
        for (size_t i = 0; i < left->count; i++)
            APPEND(unexplained) = left->items[i];
        free(left->items);
    }
    for (size_t i = 0; i < rules.count; i++)
        rules.items[i].passes *= stride;
    if (unexplained.count)
        APPEND(rules) = (struct rule){no_trait, no_trait, unexplained, .passes = passes.count};
    join_if_hopeless(&rules, passes.count);
    free(compared.items);
    free(passes.items);
    return rules;
}
