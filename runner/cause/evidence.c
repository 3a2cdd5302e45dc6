#include "runner/cause/evidence.h"

#include <math.h>
#include <stdlib.h>

enum {
    LEAST_SHARING = 3, /* instructions, for a case's name to be a cause */
    /* So that a run with few passes of its own can still rank its traits. */
    IMAGINED_PASSES = 1000,
    /* A vector's cases are much alike. Beyond so many failures or passes, each counts for less. */
    FULLY_COUNTED = 4
};

/* The share of the failures that a second trait must keep. */
static const double kept_by_narrowing = 0.97;
/* What a detail costs beyond its share: with few failures, many fit by chance. */
static const double detail_cost = 2, detail_cost_of_handicap = 70;
/* For a group of which most is cleared, and for a trait that only cleared instructions have. */
static const double wide_handicap = 0.2, cleared_handicap = 0.35, cleared_cost = 4;
/* The vectors of a command do not try what each operation does with its fields. */
static const double header_handicap = 0.05;
/* An instruction that is not where the failures show is likely a bystander too: always a little,
 * and more so if it only comes before a wrong trap, or beside the block that made a wrong tile. */
static const double remote_cost = 4, remote_handicap = 0.08, idle_handicap = 0.18;
/* The share of the best score, and of its failures, at which a second instruction is as likely. */
static const double rivalry = 0.85;
/* Of the cases with a tile operation, the share that makes a header's value a common one. */
static const double common_share = 0.25;

static void give_weights(struct evidence *self, const case_numbers *cases)
{
    for (size_t first = 0, end; first < cases->count; first = end) {
        end = end_of_vector(self->facts, cases, first);
        for (size_t i = first; i < end; i++)
            self->weights[cases->items[i]] = fmin(1, sqrt(FULLY_COUNTED / (double)(end - first)));
    }
}

static double weight_of(const struct evidence *self, const case_numbers *cases)
{
    double weight = 0;
    for (size_t i = 0; i < cases->count; i++)
        weight += self->weights[cases->items[i]];
    return weight;
}

/* For each trait, the weight of the cases that have it, at all or in their focus. */
static double *count_traits(struct evidence *self, const case_numbers *cases, bool in_focus)
{
    double *counts = new_counts(&self->census);
    for (const uint32_t *at = cases->items; at && at < cases->items + cases->count; at++)
        add_to_counts(&self->census,
                      in_focus ? self->facts->cases[*at].in_focus : self->facts->cases[*at].all,
                      self->weights[*at], counts);
    return counts;
}

/* Of the imagined passes, those that have the trait. */
static double imagined_with(struct trait trait)
{
    double share = trait.subject == ANY_SUBJECT ? 1 : trait.subject > ANY_SUBJECT ? 0.05 : 0;
    return IMAGINED_PASSES * share * (is_by_label(trait) ? 0 : !is_plain(trait) ? 0.05 : 1);
}

/* A command is part of the operation that it serves, but only a value that few have says more than
 * that operation does. */
static bool only_heads_a_block(const struct evidence *self, struct trait trait,
                               struct support support)
{
    if (!is_block_command(trait.subject) || self->in_blocks < 0.6)
        return false;
    return !picks_members(trait) || is_incidental(trait) || !trait.value ||
           support.failures + support.passes >= common_share * self->tile_cases;
}

void survey_failures(struct evidence *self, const case_numbers *left)
{
    self->failing = weight_of(self, left);
    self->at_steps = self->in_blocks = 0;
    for (const uint32_t *at = left->items; at && at < left->items + left->count; at++) {
        struct focus focus = self->facts->cases[*at].focus;
        double share = self->weights[*at] / self->failing;
        self->at_steps += share * focus.went_wrong_itself;
        self->in_blocks += share * is_tile_block(focus);
    }
}

/* Marks the traits that an instruction which is not cleared gives to some case. */
static void find_accusable(struct evidence *self, const case_numbers *failures)
{
    const struct census *census = &self->census;
    self->is_accusable = allocate(census->traits.keys.count, sizeof *self->is_accusable);
    for (size_t i = 0; i < failures->count; i++) {
        const struct case_facts *own = &self->facts->cases[failures->items[i]];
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

bool moves_every_tile(unsigned subject)
{
    return subject == FIRST_OPERATION + TILE_OP_TLOAD ||
           subject == FIRST_OPERATION + TILE_OP_TSTORE;
}

static double score_of(const struct evidence *self, struct candidate candidate, double imagined)
{
    struct trait trait = candidate.trait;
    struct support support = candidate.support;
    support.passes += imagined;
    double remote = 1 - support.focused / support.failures;
    double handicap = trait_handicap(trait) + remote * remote_handicap, cost = remote * remote_cost;
    if (!is_plain(trait))
        cost += detail_cost + detail_cost_of_handicap * trait_handicap(trait);
    if (!candidate.is_accusable && is_block_command(trait.subject) && picks_members(trait)) {
        handicap += header_handicap;
    } else if (!candidate.is_accusable) {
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

typedef LIST(struct candidate) candidate_list;

/* The traits that more than the weight `least` of the failures have. Free its items. */
static candidate_list candidates_of(struct evidence *self, const case_numbers *failures,
                                    const double *passes_with, double least)
{
    double *failures_with = count_traits(self, failures, false),
           *focused = count_traits(self, failures, true);
    candidate_list found = {0};
    for (uint32_t i = 0; i < self->census.traits.keys.count; i++) {
        struct candidate own = {
            trait_at(&self->census.traits, i),
            .support = {failures_with[i], fmin(focused[i], failures_with[i]), passes_with[i]},
            .is_accusable = self->is_accusable[i]};
        if (failures_with[i] > least && !only_heads_a_block(self, own.trait, own.support))
            APPEND(found) = own;
    }
    free(failures_with);
    free(focused);
    return found;
}

static bool can_lead(const struct evidence *self, struct trait trait, bool may_be_of_group)
{
    if (trait.detail == DETAIL_PHRASE)
        return self->bystanders->accused[trait.subject] >= LEAST_SHARING;
    return trait.detail == DETAIL_VECTOR ||
           (trait.detail != DETAIL_NAMED && (may_be_of_group || trait.subject < ANY_SUBJECT));
}

static bool is_plain_instruction(struct trait trait)
{
    return trait.subject < NO_INSTRUCTION && is_plain(trait) && !moves_every_tile(trait.subject);
}

/* One instruction may be needed to see what another did, and then the cases cannot tell the two
 * apart. If they work together in a group, that is the honest answer. */
static struct candidate with_any_rival(const candidate_list *all, struct candidate best)
{
    if (!all->count || !is_plain_instruction(best.trait))
        return best;
    const struct candidate *end = all->items + all->count;
    unsigned group = ANY_SUBJECT;
    for (const struct candidate *at = all->items; at < end; at++)
        if (is_plain_instruction(at->trait) && at->trait.subject != best.trait.subject &&
            at->score >= rivalry * best.score &&
            at->support.failures >= rivalry * best.support.failures)
            group = shared_group_of(at->trait.subject, best.trait.subject);
    for (const struct candidate *at = all->items; group != ANY_SUBJECT && at < end; at++)
        if (at->trait.subject == group && at->trait.detail == DETAIL_NONE &&
            at->support.failures < 1.2 * best.support.failures)
            return *at;
    return best;
}

struct candidate best_trait(struct evidence *self, const case_numbers *left, bool may_be_of_group)
{
    candidate_list all = candidates_of(self, left, self->passes_with, 0);
    struct candidate best = {any_vector, .score = -INFINITY}, field = best;
    for (struct candidate *own = all.items; own && own < all.items + all.count; own++) {
        if (!can_lead(self, own->trait, may_be_of_group))
            continue;
        own->score = score_of(self, *own, imagined_with(own->trait));
        if (own->score > best.score)
            best = *own;
        if (own->score > field.score && own->support.failures > 2 * own->support.passes &&
            (own->trait.detail == DETAIL_FIELD || own->trait.detail == DETAIL_HEADER))
            field = *own;
    }
    if (may_be_of_group)
        best = with_any_rival(&all, best);
    free(all.items);
    /* A bug in two values of a field is told better by each than by what the two have in common. */
    return field.score > 0 && 2 * best.support.failures < best.support.passes &&
                   5 * field.support.failures >= 2 * best.support.failures
               ? field
               : best;
}

static bool can_narrow(struct trait trait)
{
    return trait.detail != DETAIL_VECTOR && trait.detail != DETAIL_PHRASE &&
           !is_usual_value(trait) && !(moves_every_tile(trait.subject) && is_plain(trait));
}

struct candidate best_narrowing(struct evidence *self, const case_numbers *failures,
                                const case_numbers *passes)
{
    double *passes_with = count_traits(self, passes, false);
    candidate_list all =
        candidates_of(self, failures, passes_with, kept_by_narrowing * weight_of(self, failures));
    struct candidate best = {no_trait, .score = -INFINITY};
    for (struct candidate *own = all.items; own && own < all.items + all.count; own++) {
        own->score = score_of(self, *own, 0);
        if (can_narrow(own->trait) && own->score > best.score)
            best = *own;
    }
    free(all.items);
    free(passes_with);
    return best;
}

static double weight_of_tile_cases(const struct evidence *self, const case_numbers *cases)
{
    case_numbers having = cases_with(self->facts, cases, (struct trait){.subject = TILE_GROUP});
    double weight = weight_of(self, &having);
    free(having.items);
    return weight;
}

void begin_evidence(struct evidence *self, struct facts *facts, const struct bystanders *bystanders,
                    const case_numbers *failures, const case_numbers *passes)
{
    *self = (struct evidence){facts, bystanders,
                              .weights = allocate(facts->report->case_count, sizeof(double))};
    for (size_t i = 0; i < failures->count; i++)
        gather_focus(facts, failures->items[i]);
    give_weights(self, failures);
    give_weights(self, passes);
    self->passing = weight_of(self, passes);
    self->tile_cases = weight_of_tile_cases(self, failures) + weight_of_tile_cases(self, passes);
    begin_census(&self->census, facts, failures, STEP_DETAILS);
    find_accusable(self, failures);
    self->passes_with = count_traits(self, passes, false);
}

void evidence_free(struct evidence *self)
{
    census_free(&self->census);
    free(self->weights);
    free(self->is_accusable);
    free(self->passes_with);
}
