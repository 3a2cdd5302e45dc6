#include "runner/cause/mechanism.h"

#include <math.h>
#include <stdlib.h>

#include "program/model_state.h"
#include "runner/cause/missteps.h"

enum { FEWEST_EXPLAINED = 4, MOST_SIMULATED = 32, PASSES_SURVEYED = 400 };
enum { MOST_WORK = 8000000 /* in steps */ };

/* The odds that a failure has another cause, and the share that a misstep must explain. */
static const double noise = 0.03, least_share = 0.85;
/* In nats: what a hazard's handicap costs, and each detail that it has. */
static const double cost_of_handicap = 25, cost_of_detail = 1.5;

struct choice {
    uint32_t number;
    double cost;
};

struct inquiry {
    const struct facts *facts;
    struct pto_machine *model;
    struct numbering traits;
    struct explained {
        uint32_t number;
        trait_list missteps;
    } explained[MOST_SIMULATED];
    size_t simulated, explained_count;
};

static int by_cost(const void *one, const void *other)
{
    const struct choice *left = one, *right = other;
    if (left->cost != right->cost)
        return left->cost < right->cost ? -1 : 1;
    return left->number < right->number ? -1 : 1;
}

/* Short programs go first, as the bug strikes less often in them; and each vector in turn. */
static void simulate_failures(struct inquiry *self, const case_numbers *failures)
{
    const struct facts *facts = self->facts;
    LIST(struct choice) order = {0};
    for (size_t i = 0, earlier = 0; i < failures->count; i++) {
        uint32_t at = failures->items[i];
        if (!can_simulate(facts->tests[at], facts->report->cases[at].finding))
            continue;
        bool is_new = !order.count || facts->cases[order.items[order.count - 1].number].vector !=
                                          facts->cases[at].vector;
        earlier = is_new ? 0 : earlier + 1;
        /* Neighbours in a sweep are the most alike. */
        double scatter = (double)(at * UINT64_C(0x9e3779b97f4a7c15) >> 54) / 1024;
        APPEND(order) = (struct choice){at, facts->tests[at]->exec_count *
                                                (1 + scatter * sqrt((double)earlier))};
    }
    if (order.count)
        qsort(order.items, order.count, sizeof *order.items, by_cost);
    for (size_t i = 0, work = 0; i < order.count && i < MOST_SIMULATED && work < MOST_WORK; i++) {
        struct explained own = {.number = order.items[i].number};
        work += find_missteps(self->model, facts->tests[own.number],
                              facts->report->cases[own.number].finding, &own.missteps);
        self->simulated++;
        if (own.missteps.count)
            self->explained[self->explained_count++] = own;
    }
    free(order.items);
}

static void number_traits(struct inquiry *self)
{
    struct trait implied[MOST_IMPLIED];
    for (const struct explained *own = self->explained;
         own < self->explained + self->explained_count; own++)
        for (size_t i = 0; i < own->missteps.count; i++)
            for (size_t k = implied_traits(own->missteps.items[i], implied); k--;)
                number_trait(&self->traits, implied[k]);
}

/* How many of the missteps have each trait. The caller frees it. */
static double *count_missteps(const struct inquiry *self, const trait_list *missteps)
{
    struct numbering distinct = {0};
    uint32_t *repeats = allocate(missteps->count, sizeof *repeats);
    for (size_t i = 0; i < missteps->count; i++)
        repeats[number_trait(&distinct, missteps->items[i])]++;
    double *counts = allocate(self->traits.keys.count, sizeof *counts);
    struct trait implied[MOST_IMPLIED];
    for (size_t i = 0; i < distinct.keys.count; i++)
        for (size_t k = implied_traits(trait_at(&distinct, i), implied); k--;) {
            int64_t number = find_trait(&self->traits, implied[k]);
            if (number >= 0)
                counts[number] += repeats[i];
        }
    numbering_free(&distinct);
    free(repeats);
    return counts;
}

/* Every misstep that the explained failures and a sample of the passes could have had. */
static trait_list possible_missteps(const struct inquiry *self)
{
    const struct facts *facts = self->facts;
    case_numbers passes = {0};
    for (size_t at = 0; at < facts->report->case_count; at++)
        if (facts->report->cases[at].status == STATUS_PASS && is_short_program(facts->tests[at]))
            APPEND(passes) = at;
    trait_list possible = {0};
    size_t taken = passes.count < PASSES_SURVEYED ? passes.count : PASSES_SURVEYED;
    for (size_t i = 0; i < taken; i++)
        list_missteps(self->model, facts->tests[passes.items[i * passes.count / taken]], &possible);
    for (size_t i = 0; i < self->explained_count; i++)
        list_missteps(self->model, facts->tests[self->explained[i].number], &possible);
    free(passes.items);
    return possible;
}

static size_t explained_in_vector(const struct inquiry *self, uint32_t number, size_t end)
{
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += self->facts->cases[self->explained[i].number].vector ==
                 self->facts->cases[number].vector;
    return count;
}

/* A bug strikes at any of its chances alike, so it gives a failure with the odds of the chances
 * that explain it among all. The score is the logarithm of those odds, against a blind guess. */
static struct trait likeliest_trait(const struct inquiry *self)
{
    size_t count = self->traits.keys.count, best = 0;
    trait_list possible = possible_missteps(self);
    double *chances = count_missteps(self, &possible), *scores = allocate(count, sizeof *scores);
    size_t *having = allocate(count, sizeof *having);
    for (size_t i = 0; i < self->explained_count; i++) {
        const struct explained *own = &self->explained[i];
        double *fitting = count_missteps(self, &own->missteps);
        double blind = (double)own->missteps.count / (double)possible.count;
        double weight =
            1 / sqrt((double)explained_in_vector(self, own->number, self->explained_count));
        for (size_t k = 0; k < count; k++) {
            scores[k] += weight * log(noise + fitting[k] / chances[k] / blind);
            having[k] += fitting[k] > 0;
        }
        free(fitting);
    }
    for (size_t k = 0; k < count; k++) {
        struct trait trait = trait_at(&self->traits, k);
        scores[k] -=
            cost_of_handicap * hazard_handicap(trait) + cost_of_detail * hazard_detail_count(trait);
        if ((double)having[k] < least_share * (double)self->explained_count)
            scores[k] = -INFINITY;
        best = scores[k] > scores[best] ? k : best;
    }
    bool is_shared = scores[best] > -INFINITY;
    free(possible.items);
    free(chances);
    free(scores);
    free(having);
    return is_shared ? trait_at(&self->traits, best) : no_trait;
}

struct trait find_mechanism(const struct facts *facts, const case_numbers *failures)
{
    struct inquiry self = {facts, .model = open_model()};
    simulate_failures(&self, failures);
    struct trait found = no_trait;
    if (self.explained_count >= FEWEST_EXPLAINED && 2 * self.explained_count >= self.simulated) {
        number_traits(&self);
        found = likeliest_trait(&self);
    }
    for (size_t i = 0; i < self.explained_count; i++)
        free(self.explained[i].missteps.items);
    numbering_free(&self.traits);
    pto_destroy(self.model);
    return found;
}
