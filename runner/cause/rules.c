#include "runner/cause/rules.h"

#include <stdlib.h>
#include <string.h>

#include "runner/cause/search.h"

/* More failures than this are thinned out, and the passes alike, before they are compared. */
enum { MOST_COMPARED = 2000 };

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
    struct bystanders bystanders = find_bystanders(report, is_failure);
    case_numbers followers = take_followers(facts, &left);
    size_t stride = stride_for(&left);
    case_numbers compared = sample_of(facts, &passes, stride);
    rule_list rules = {0};
    while (left.count && rules.count < MOST_RULES) {
        size_t first = rules.count;
        search_for_rules(facts, &bystanders, sample_of(facts, &left, stride_for(&left)), &compared,
                         &rules);
        apply_rules(facts, &rules, first, &left);
    }
    if (followers.count)
        add_followers(facts, &rules, &followers);
    free(followers.items);
    for (size_t i = 0; i < rules.count; i++)
        rules.items[i].passes *= stride;
    if (left.count)
        APPEND(rules) = (struct rule){no_trait, no_trait, left, .passes = passes.count};
    else
        free(left.items);
    join_if_hopeless(&rules, passes.count);
    free(compared.items);
    free(passes.items);
    return rules;
}
