#include "runner/cause/clusters.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "runner/cause/scenario.h"
#include "runner/cause/symptom.h"

enum { MOST_NAMED = 3, LEAST_SPREAD = 3, STRAY_RATIO = 4, LARGEST_SAMPLE = 50 };

struct joiner {
    const struct facts *facts;
    const struct report *report;
    const rule_list *rules;
    char **symptoms;    /* by rule */
    size_t *cluster_of; /* by rule: the first of its cluster */
    bool *is_stray;
};

static bool same_detail(struct trait one, struct trait other)
{
    other.subject = one.subject;
    return (is_plain(one) && is_plain(other)) || !memcmp(&one, &other, sizeof one);
}

/* The tile engines share their arithmetic with each other and with the FSU. */
static unsigned realm_of(unsigned subject)
{
    unsigned home = home_group(subject);
    return home >= FIRST_GROUP + FEATURE_VEC || home == FIRST_GROUP + FEATURE_FSU ? ANY_SUBJECT
                                                                                  : home;
}

static bool look_alike(const struct joiner *self, size_t one, size_t other)
{
    return realm_of(self->rules->items[one].trait.subject) ==
               realm_of(self->rules->items[other].trait.subject) &&
           (!self->symptoms[one] || !self->symptoms[other] ||
            same_text(self->symptoms[one], self->symptoms[other]));
}

/* Three bugs that look alike are less likely than one in what they share. */
static bool is_widespread(const struct joiner *self, size_t at)
{
    size_t count = 0;
    for (size_t i = 0; i < self->rules->count; i++)
        count += look_alike(self, at, i);
    return count >= LEAST_SPREAD;
}

static bool share_a_field(struct trait one, struct trait other)
{
    return one.detail >= DETAIL_FIELD && one.detail <= DETAIL_HEADER_SET &&
           other.detail >= DETAIL_FIELD && other.detail <= DETAIL_HEADER_SET &&
           one.which == other.which;
}

static uint32_t vector_of(const struct joiner *self, size_t rule)
{
    return self->facts->cases[self->rules->items[rule].failures.items[0]].vector;
}

static bool are_one_bug(const struct joiner *self, size_t first, size_t second)
{
    struct trait one = self->rules->items[first].trait, other = self->rules->items[second].trait;
    if (is_by_label(one) && is_by_label(other) && vector_of(self, first) == vector_of(self, second))
        return true;
    if (is_hazard(one) && is_hazard(other))
        return one.which == other.which || (one.other == other.other && one.other != ANY_SUBJECT);
    return are_akin(one.subject, other.subject) || share_a_field(one, other) ||
           share_a_field(one, self->rules->items[second].narrowing) ||
           (!is_plain(one) && same_detail(one, other)) ||
           (look_alike(self, first, second) && is_widespread(self, first));
}

static double failing_share(const struct rule *rule)
{
    return (double)rule->failures.count / (double)(rule->failures.count + rule->passes);
}

static bool has_kin_of(const struct facts *facts, uint32_t number, unsigned subject)
{
    for (size_t at = facts->cases[number].all.first; at < facts->cases[number].all.end; at++)
        if (subject == ANY_SUBJECT ||
            are_akin(trait_at(&facts->numbering, facts->of_cases.items[at]).subject, subject))
            return true;
    return false;
}

static bool most_have(const struct joiner *self, const struct rule *rule, unsigned subject)
{
    size_t count = rule->failures.count < LARGEST_SAMPLE ? rule->failures.count : LARGEST_SAMPLE,
           having = 0;
    for (size_t i = 0; i < count; i++)
        having += has_kin_of(self->facts, rule->failures.items[i * rule->failures.count / count],
                             subject);
    return 10 * having >= 9 * count;
}

/* A few failures that step what an earlier rule blames, and that make a poor case of their own. */
static bool strays_from(const struct joiner *self, size_t first, size_t second)
{
    const struct rule *earlier = &self->rules->items[first], *rule = &self->rules->items[second];
    bool is_poor =
        failing_share(rule) < 0.5 || is_by_label(rule->trait) || rule->failures.count <= 2;
    /* A vector's name is no sign of a bug of its own, if another rule is about what it steps. */
    if (is_by_label(earlier->trait) != is_by_label(rule->trait)) {
        const struct rule *label = is_by_label(rule->trait) ? rule : earlier;
        unsigned subject = (label == rule ? earlier : rule)->trait.subject;
        if (subject != ANY_SUBJECT && most_have(self, label, subject))
            return true;
    }
    /* A pipeline's bug also shows in cases that are about something else. */
    bool is_of_pipeline =
        is_hazard(earlier->trait) || share_of_programs(self->facts, &earlier->failures) >= 0.8;
    bool is_of_tiles = home_group(rule->trait.subject) >= FIRST_GROUP + FEATURE_VEC;
    if (is_poor && is_of_pipeline && !is_of_tiles)
        return true;
    return is_poor && STRAY_RATIO * rule->failures.count <= earlier->failures.count &&
           most_have(self, rule, earlier->trait.subject);
}

/* Whether a title that has the first would gain nothing by the second. */
static bool adds_nothing(struct trait first, struct trait second)
{
    return (first.subject == second.subject && (is_plain(first) || is_plain(second))) ||
           (second.subject == ANY_SUBJECT && is_plain(second));
}

static void find_cluster(struct joiner *self, size_t at)
{
    self->cluster_of[at] = at;
    for (size_t first = 0; first < at; first++)
        if (!self->is_stray[first] &&
            (strays_from(self, first, at) || are_one_bug(self, first, at))) {
            self->cluster_of[at] = self->cluster_of[first];
            self->is_stray[at] =
                strays_from(self, first, at) ||
                adds_nothing(self->rules->items[first].trait, self->rules->items[at].trait);
            return;
        }
}

static void put_detail(FILE *stream, const struct joiner *self, struct trait trait)
{
    if (trait.detail == DETAIL_NAMED || trait.detail == DETAIL_PHRASE) {
        struct word word = words_of(&self->facts->names, trait);
        fprintf(stream, ", in cases %s '%.*s'", trait.detail == DETAIL_NAMED ? "named" : "such as",
                word.length, word.text);
    } else {
        char *text = detail_text(trait);
        fputs(text, stream);
        free(text);
    }
}

static void put_subjects(FILE *stream, const struct rule *const *rules, size_t count)
{
    LIST(unsigned) subjects = {0};
    bool is_listed[SUBJECT_LIMIT] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < rules[i]->member_count || !k; k++) {
            unsigned subject =
                rules[i]->member_count ? rules[i]->members[k] : rules[i]->trait.subject;
            if (!is_listed[subject])
                APPEND(subjects) = subject;
            is_listed[subject] = true;
        }
    size_t shown = subjects.count <= MOST_NAMED + 1 ? subjects.count : MOST_NAMED;
    for (size_t i = 0; i < shown; i++)
        fprintf(stream, "%s%s",
                !i                        ? ""
                : i + 1 == subjects.count ? " and "
                                          : ", ",
                subject_name(subjects.items[i]));
    if (shown < subjects.count)
        fprintf(stream, " and %zu more", subjects.count - shown);
    free(subjects.items);
}

static void put_rule(FILE *stream, const struct joiner *self, const struct rule *rule)
{
    struct trait second = rule->narrowing;
    if (is_by_label(rule->trait)) {
        put_scenario(stream, self->facts, rule->example);
        return;
    }
    put_subjects(stream, &rule, 1);
    put_detail(stream, self, rule->trait);
    if (!is_narrowed(rule))
        return;
    bool is_own = second.subject == rule->trait.subject || second.detail == DETAIL_NAMED ||
                  second.detail == DETAIL_CHECK ||
                  (second.subject == ANY_SUBJECT && is_plain(second));
    if ((is_plain(second) || same_detail(rule->trait, second)) && is_own)
        return;
    if (!is_own)
        fprintf(stream, ", in cases that have %s", subject_name(second.subject));
    else if (!is_plain(rule->trait) && second.detail != DETAIL_NAMED &&
             second.detail != DETAIL_CHECK)
        fputs(" and", stream);
    put_detail(stream, self, second);
}

static bool all_have_wrong(const struct joiner *self, const case_numbers *failures,
                           enum state state)
{
    for (size_t i = 0; i < failures->count; i++)
        if (!same_text(self->report->cases[failures->items[i]].finding->subject,
                       state_table[state].name))
            return false;
    return true;
}

static char *title_of(const struct joiner *self, const struct cluster *cluster)
{
    const struct rule *const *rules = cluster->named.items;
    size_t count = cluster->named.count;
    if (rules[0]->trait.subject == ANY_SUBJECT && rules[0]->trait.detail == DETAIL_NONE &&
        !is_narrowed(rules[0]))
        return copy_text(rules[0]->passes < cluster->failures.count
                             ? "Nearly every case fails"
                             : "Failures with nothing in common");
    bool share_detail = count > 1 && !is_by_label(rules[0]->trait);
    for (size_t i = 0; i < count; i++)
        share_detail &= same_detail(rules[0]->trait, rules[i]->trait);
    char *title;
    size_t size;
    FILE *stream = allocated(open_memstream(&title, &size));
    if (all_have_wrong(self, &cluster->failures, STATE_TRAP_ARGUMENT))
        fputs(is_by_label(rules[0]->trait) ? "a trap's argument: " : "the trap argument of ",
              stream);
    if (share_detail) {
        put_subjects(stream, rules, count);
        put_detail(stream, self, rules[0]->trait);
    }
    for (size_t i = 0; !share_detail && i < count && i < MOST_NAMED; i++) {
        fputs(i ? "; " : "", stream);
        put_rule(stream, self, rules[i]);
    }
    if (!share_detail && count > MOST_NAMED)
        fprintf(stream, "; and %zu more", count - MOST_NAMED);
    fclose(stream);
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

static struct cluster gather_cluster(const struct joiner *self, size_t first)
{
    struct cluster cluster = {0};
    for (size_t i = first; i < self->rules->count; i++) {
        const struct rule *rule = &self->rules->items[i];
        if (self->cluster_of[i] != first)
            continue;
        if (i == first || !self->is_stray[i])
            APPEND(cluster.named) = rule;
        for (size_t k = 0; k < rule->failures.count; k++)
            APPEND(cluster.failures) = rule->failures.items[k];
    }
    cluster.title = title_of(self, &cluster);
    cluster.symptom = shared_symptom(self->report, &cluster.failures);
    for (size_t i = first; i < self->rules->count; i++)
        for (size_t k = 0; self->cluster_of[i] == first && k < self->rules->items[i].victims.count;
             k++)
            APPEND(cluster.failures) = self->rules->items[i].victims.items[k];
    return cluster;
}

cluster_list cluster_rules(const rule_list *rules, const struct facts *facts,
                           const struct report *report)
{
    struct joiner self = {facts,
                          report,
                          rules,
                          allocate(rules->count, sizeof(char *)),
                          allocate(rules->count, sizeof(size_t)),
                          allocate(rules->count, sizeof(bool))};
    for (size_t i = 0; i < rules->count; i++)
        self.symptoms[i] = shared_symptom(report, &rules->items[i].failures);
    for (size_t i = 0; i < rules->count; i++)
        find_cluster(&self, i);
    cluster_list clusters = {0};
    for (size_t i = 0; i < rules->count; i++) {
        if (self.cluster_of[i] == i)
            APPEND(clusters) = gather_cluster(&self, i);
        free(self.symptoms[i]);
    }
    free(self.symptoms);
    free(self.cluster_of);
    free(self.is_stray);
    return clusters;
}

void clusters_free(cluster_list *clusters)
{
    for (size_t i = 0; i < clusters->count; i++) {
        free(clusters->items[i].named.items);
        free(clusters->items[i].failures.items);
        free(clusters->items[i].title);
        free(clusters->items[i].symptom);
    }
    free(clusters->items);
}
