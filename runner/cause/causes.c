/* Gives each case that blocks a pass its cause: the one that it states itself, or the one that
 * comparing it with other cases finds. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runner/cause/analysis.h"
#include "runner/cause/clusters.h"
#include "runner/cause/readings.h"
#include "support/secrets.h"

enum { MOST_STATED_CAUSES = 40, FAILURES_WITH_SOURCES = 200, CAUSES_WITH_NEIGHBOURS = 20 };
enum { FEWEST_WITH_ONE_MESSAGE = 10, MOST_LACKS_NAMED = 2 };

static char *sentence(char *text)
{
    text[0] = (char)toupper((unsigned char)text[0]);
    return text;
}

/* The message of a case with no verdict, without its operands and addresses. */
static char *outline_of(const char *message)
{
    char *text = hide_folders(message), *step = strstr(text, " step ");
    if (step)
        step[strlen(" step ") + strcspn(step + strlen(" step "), " :")] = '\0';
    text[strcspn(text, "@")] = '\0';
    return sentence(text);
}

/* What nearly every case says in the same words, of no value that it checked; or NULL. */
static const char *common_message(const struct report *report)
{
    const struct finding *middle = report->cases[report->case_count / 2].finding;
    if (!middle || middle->expected || report->case_count < FEWEST_WITH_ONE_MESSAGE)
        return NULL;
    size_t count = 0;
    for (size_t at = 0; at < report->case_count; at++)
        count += report->cases[at].finding &&
                 same_text(report->cases[at].finding->message, middle->message);
    return 10 * count >= 9 * report->case_count ? middle->message : NULL;
}

/* NULL for a failure whose cause must be searched for. */
static char *stated_cause(const struct analysis *analysis, size_t at, const char *common)
{
    const struct case_result *result = &analysis->report->cases[at];
    if (result->exemption == EXEMPTION_STALE)
        return copy_text("The list of known failures is out of date");
    if (analysis->lacking[at] == NO_INSTRUCTION + 1)
        return copy_text("The target cannot step a word that is no instruction");
    if (analysis->lacking[at])
        return format("The target lacks %s", analysis->report->missing.count > MOST_LACKS_NAMED
                                                 ? "instructions"
                                                 : part_name(analysis->lacking[at] - 1));
    bool is_searched =
        result->status == STATUS_FAIL ||
        (result->status == STATUS_ERROR && (analysis->has_pass || result->finding->instruction));
    return is_searched && !same_text(result->finding->message, common)
               ? NULL
               : outline_of(result->finding->message);
}

/* A case that is right alone would pass if it were run again. */
static bool is_better_example(const struct analysis *analysis, size_t one, size_t other)
{
    const struct case_result *results = analysis->report->cases;
    if (needs_history(&results[one]) != needs_history(&results[other]))
        return needs_history(&results[other]);
    return analysis->cases[one] && analysis->cases[other] &&
           analysis->cases[one]->action_count < analysis->cases[other]->action_count;
}

static void add_to_cause(struct analysis *analysis, size_t at, size_t number)
{
    struct likely_cause *cause = &analysis->report->causes.items[number];
    if (!cause->failures++ || is_better_example(analysis, at, cause->smallest_failure))
        cause->smallest_failure = at;
    analysis->report->cases[at].cause = number + 1;
}

/* Takes the title. */
static void add_stated(struct analysis *analysis, size_t at, char *title)
{
    struct report *report = analysis->report;
    size_t number = 0;
    const char *name = title;
    while (number < report->causes.count && strcmp(report->causes.items[number].title, name) != 0)
        if (++number == MOST_STATED_CAUSES)
            name = "Other cases with no verdict";
    if (number == report->causes.count)
        APPEND(report->causes) =
            (struct likely_cause){.title = arena_text(&report->arena, name), .nearest_pass = -1};
    add_to_cause(analysis, at, number);
    if (analysis->lacking[at] && analysis->lacking[at] - 1 != NO_INSTRUCTION)
        report->cases[at].blamed = part_name(analysis->lacking[at] - 1);
    free(title);
}

/* The last instruction of the case that one of the cluster's rules is about. */
static const char *blamed_in(const struct facts *facts, const struct cluster *cluster,
                             uint32_t number)
{
    for (size_t i = 0; i < cluster->named.count; i++)
        for (size_t at = facts->cases[number].all.end; at-- > facts->cases[number].all.first;) {
            struct trait fact = trait_at(&facts->numbering, facts->of_cases.items[at]);
            if (fact.subject < NO_INSTRUCTION && implies(fact, cluster->named.items[i]->trait))
                return part_name(fact.subject);
        }
    return NULL;
}

/* By the share of facts that the two have in common, among the passes that were compared and those
 * of its own vector. */
static int64_t nearest_pass(struct facts *facts, size_t failure)
{
    const struct report *report = facts->report;
    const struct case_facts *own = &facts->cases[failure];
    for (size_t i = own->vector; i < report->case_count && facts->cases[i].vector == own->vector;
         i++)
        if (i == failure || report->cases[i].status == STATUS_PASS)
            gather_facts(facts, i, STEP_DETAILS | own->details);
    bool *has = allocate(facts->numbering.keys.count, sizeof *has);
    for (size_t at = own->all.first; at < own->all.end; at++)
        has[facts->of_cases.items[at]] = true;
    int64_t nearest = -1;
    double best = 0;
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_facts *other = &facts->cases[i];
        if (other->details != own->details || report->cases[i].status != STATUS_PASS)
            continue;
        size_t shared = 0, all = own->all.end - own->all.first + other->all.end - other->all.first;
        for (size_t at = other->all.first; at < other->all.end; at++)
            shared += has[facts->of_cases.items[at]];
        double share = (double)shared / (double)(all - shared);
        if (share > best) {
            best = share;
            nearest = (int64_t)i;
        }
    }
    free(has);
    return nearest;
}

static void add_cluster(struct analysis *analysis, struct facts *facts,
                        const struct cluster *cluster, bool with_neighbour)
{
    struct report *report = analysis->report;
    size_t number = report->causes.count;
    APPEND(report->causes) =
        (struct likely_cause){.title = arena_text(&report->arena, cluster->title),
                              .symptom = arena_adopt(&report->arena, copy_text(cluster->symptom))};
    for (size_t i = 0; i < cluster->failures.count; i++) {
        uint32_t at = cluster->failures.items[i];
        add_to_cause(analysis, at, number);
        report->cases[at].blamed = blamed_in(facts, cluster, at);
    }
    struct likely_cause *cause = &report->causes.items[number];
    cause->nearest_pass = with_neighbour ? nearest_pass(facts, cause->smallest_failure) : -1;
}

static void search_for_causes(struct analysis *analysis, const bool *is_failure)
{
    struct facts facts;
    begin_facts(&facts, analysis->report, analysis->cases);
    rule_list rules = find_rules(&facts, is_failure);
    cluster_list clusters = cluster_rules(&rules, &facts, analysis->report);
    for (size_t i = 0; i < clusters.count; i++)
        add_cluster(analysis, &facts, &clusters.items[i], i < CAUSES_WITH_NEIGHBOURS);
    clusters_free(&clusters);
    rules_free(&rules);
    facts_free(&facts);
}

struct rank {
    enum status status; /* the gravest among a cause's cases */
    size_t failures, number;
};

/* Wrong answers go first, then errors, what is unsupported and what was not run; then by size. */
static bool goes_before(struct rank one, struct rank other)
{
    if (one.status != other.status)
        return one.status < other.status;
    return one.failures != other.failures ? one.failures > other.failures
                                          : one.number < other.number;
}

static struct rank *ranks_of(const struct report *report)
{
    struct rank *ranks = allocate(report->causes.count, sizeof *ranks);
    for (size_t i = 0; i < report->causes.count; i++)
        ranks[i] = (struct rank){STATUS_COUNT, report->causes.items[i].failures, i};
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (result->cause && result->status != STATUS_PASS &&
            result->status < ranks[result->cause - 1].status)
            ranks[result->cause - 1].status = result->status;
    }
    return ranks;
}

static void put_best_first(struct report *report)
{
    size_t count = report->causes.count;
    struct likely_cause *found =
        arena_copy(&report->arena, report->causes.items, count * sizeof *found);
    struct rank *ranks = ranks_of(report);
    uint32_t *places = allocate(count + 1, sizeof *places);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < count; k++)
            places[i + 1] += goes_before(ranks[k], ranks[i]);
        report->causes.items[places[i + 1]++] = found[i];
    }
    for (size_t i = 0; i < report->case_count; i++)
        report->cases[i].cause = places[report->cases[i].cause];
    free(ranks);
    free(places);
}

/* Sources are large, so only the first failures of a cause, and its smallest, get them. */
static void show_sources(const struct analysis *analysis)
{
    struct report *report = analysis->report;
    size_t *shown = allocate(report->causes.count + 1, sizeof *shown);
    for (size_t at = 0; at < report->case_count; at++) {
        struct case_result *result = &report->cases[at];
        if (!result->finding || !result->finding->grid_rows || !analysis->cases[at])
            continue;
        result->finding->source_count = 0;
        if (shown[result->cause]++ < FAILURES_WITH_SOURCES ||
            (result->cause && report->causes.items[result->cause - 1].smallest_failure == at))
            add_source_tiles(result->finding, analysis->cases[at], &report->arena);
    }
    free(shown);
}

void find_causes(struct analysis *analysis)
{
    struct report *report = analysis->report;
    bool *is_failure = allocate(report->case_count, sizeof *is_failure);
    char **titles = allocate(report->case_count, sizeof *titles);
    const char *common = report->case_count ? common_message(report) : NULL;
    for (size_t at = 0; at < report->case_count; at++) {
        report->cases[at].cause = 0;
        report->cases[at].blamed = NULL;
        titles[at] = blocks_pass(&report->cases[at]) ? stated_cause(analysis, at, common) : NULL;
    }
    blame_readings(report, analysis->cases, titles);
    for (size_t at = 0; at < report->case_count; at++) {
        is_failure[at] = blocks_pass(&report->cases[at]) && !titles[at];
        if (titles[at])
            add_stated(analysis, at, titles[at]);
    }
    if (memchr(is_failure, true, report->case_count))
        search_for_causes(analysis, is_failure);
    free(titles);
    free(is_failure);
    put_best_first(report);
    show_sources(analysis);
}
