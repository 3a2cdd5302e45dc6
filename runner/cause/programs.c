#include "runner/cause/programs.h"

#include <math.h>
#include <stdlib.h>

#include "runner/cause/census.h"
#include "runner/cause/replay.h"

/* The most passes that stand for a vector. A small run can afford more. */
enum { OF_FAILING_VECTOR = 48, OF_PROGRAMS = 24, OF_OTHERS = 2, SPARE_PASSES = 50000 };

enum { MOST_FAILURES = 600 };

enum {
    PROGRAM_DETAILS = 1 << DETAIL_NONE | 1 << DETAIL_TRAPS | 1 << DETAIL_FAULT | 1 << DETAIL_HAZARD
};

/* By so much a hazard must beat the mere presence of one of its instructions. */
static const double hazard_margin = 0.05;

struct sample {
    case_numbers cases;
    LIST(double) weights;
    double weight;
};

static void draw(struct facts *facts, const case_numbers *cases, size_t most, double weight,
                 struct sample *sample)
{
    size_t stride = 1 + (cases->count - !!cases->count) / most;
    case_numbers drawn = sample_of(facts, cases, stride, PROGRAM_DETAILS);
    for (size_t i = 0; i < drawn.count; i++) {
        APPEND(sample->cases) = drawn.items[i];
        APPEND(sample->weights) = weight * (double)cases->count / (double)drawn.count;
    }
    sample->weight += weight * (double)cases->count;
    free(drawn.items);
}

static bool is_comparable(const struct facts *facts, uint32_t number)
{
    return facts->tests[number] && facts->tests[number]->exec_count <= MOST_STEPS;
}

/* A vector's failures are much alike, so each further one counts for less. */
static void draw_samples(struct facts *facts, const case_numbers *failures, struct sample *failing,
                         struct sample *passing)
{
    const struct report *report = facts->report;
    size_t most = MOST_FAILURES / count_vectors(facts, failures) + 2,
           spare = SPARE_PASSES / report->case_count;
    case_numbers failed = {0}, passed = {0};
    for (size_t at = 0, next = 0; at < report->case_count; at++) {
        bool is_failure = next < failures->count && failures->items[next] == at;
        next += is_failure;
        if (is_failure && is_comparable(facts, at))
            APPEND(failed) = at;
        if (report->cases[at].status == STATUS_PASS && is_comparable(facts, at))
            APPEND(passed) = at;
        if (at + 1 < report->case_count && facts->cases[at + 1].vector == facts->cases[at].vector)
            continue;
        double weight = 1 / sqrt((double)(failed.count + !failed.count));
        draw(facts, &failed, most, weight, failing);
        draw(facts, &passed,
             failed.count            ? spare + OF_FAILING_VECTOR
             : is_program(facts, at) ? spare + OF_PROGRAMS
                                     : OF_OTHERS,
             weight, passing);
        failed.count = passed.count = 0;
    }
    free(failed.items);
    free(passed.items);
}

static double *count_sample(struct census *census, const struct sample *sample)
{
    double *counts = new_counts(census);
    for (size_t i = 0; i < sample->cases.count; i++)
        add_to_counts(census, census->facts->cases[sample->cases.items[i]].all,
                      sample->weights.items[i], counts);
    return counts;
}

static size_t vectors_with(const struct facts *facts, const case_numbers *cases, struct trait trait)
{
    case_numbers having = cases_with(facts, cases, trait);
    size_t vectors = count_vectors(facts, &having);
    free(having.items);
    return vectors;
}

static void sample_free(struct sample *sample)
{
    free(sample->cases.items);
    free(sample->weights.items);
}

/* A pipeline hides many a hazard behind a stall, so a pass with the trait says less against it than
 * a failure without. */
static struct suspect weigh(struct trait trait, double failed, double passed,
                            const struct sample *failing, const struct sample *passing)
{
    double all = failing->weight, others = passing->weight + 1, coverage = failed / all;
    double share = information(failed, passed, all, others) / information(all, 0, all, others);
    double handicap = trait_handicap(trait) + (is_hazard(trait) ? hazard_margin : 0);
    return (struct suspect){trait, coverage, failed / (failed + passed),
                            .strength = share * sqrt(coverage) * (1 - handicap)};
}

struct suspect find_suspect(struct facts *facts, const case_numbers *failures)
{
    struct sample failing = {0}, passing = {0};
    draw_samples(facts, failures, &failing, &passing);
    struct census census;
    begin_census(&census, facts, &failing.cases, PROGRAM_DETAILS);
    double *failed = count_sample(&census, &failing), *passed = count_sample(&census, &passing);
    struct suspect best = {.trait = no_trait};
    for (uint32_t i = 0; i < census.traits.keys.count; i++) {
        struct suspect suspect =
            weigh(trait_at(&census.traits, i), failed[i], passed[i], &failing, &passing);
        if (suspect.strength > best.strength)
            best = suspect;
    }
    best.vectors = vectors_with(facts, &failing.cases, best.trait);
    best.failures = failures->count;
    free(failed);
    free(passed);
    census_free(&census);
    sample_free(&failing);
    sample_free(&passing);
    return best;
}

bool is_weak(struct suspect suspect)
{
    return suspect.strength < (is_hazard(suspect.trait) ? 0.3 : 0.4);
}

bool is_compelling(struct suspect suspect)
{
    return suspect.vectors >= 2 && suspect.failures >= 40 && suspect.coverage >= 0.9 &&
           suspect.strength >= 0.7;
}

bool is_convincing(struct suspect suspect)
{
    double least = suspect.vectors >= 10 ? 0.18 : 0.25; /* no one of so many is about the bug */
    return is_compelling(suspect) ||
           (suspect.vectors >= 3 && suspect.coverage >= 0.7 &&
            (is_hazard(suspect.trait) ? suspect.strength >= least : suspect.precision >= 0.25));
}
