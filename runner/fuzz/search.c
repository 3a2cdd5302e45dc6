#include <stdlib.h>

#include "runner/fuzz/campaign.h"
#include "runner/fuzz/generate.h"
#include "support/interrupt.h"

enum { PROGRAMS_IN_A_ROUND = 2000, ENOUGH_DIFFERENCES = 10000, ODDS_OF_A_TRAP = 8, TRIES = 8 };

struct round {
    const struct test_case *cases[PROGRAMS_IN_A_ROUND];
    uint64_t numbers[PROGRAMS_IN_A_ROUND];
    struct report report;
};

bool generate_program(struct campaign *campaign, uint64_t number)
{
    struct rng rng = rng_for(campaign->seed, number);
    bool to_trap = one_in(&rng, ODDS_OF_A_TRAP);
    bool of_tiles = one_in(&rng, 2) || !campaign->has_scalar;
    for (unsigned tries = 0; tries < TRIES; tries++)
        if ((of_tiles && campaign->has_tile &&
             generate_tile_program(campaign->oracle, &rng, to_trap)) ||
            (campaign->has_scalar && generate_scalar_program(campaign->oracle, &rng, to_trap)))
            return true;
    return false;
}

/* A target that breaks may lose replies that it held back, so any step may be the cause. A tile
 * program counts whole, since a fault in a load shows at a store in one and at a trap in another.
 */
static void note_difference(struct campaign *campaign, uint64_t number,
                            const struct test_case *test, const struct case_result *result)
{
    unsigned step_count = 0;
    generate_program(campaign, number);
    bool is_located = result->status == STATUS_FAIL && !campaign->oracle->program.of_tiles;
    uint32_t end = is_located ? result->finding->line : test->action_count;
    for (uint32_t i = 0; i < end; i++)
        step_count += test->actions[i].kind == ACTION_EXEC;
    APPEND(campaign->differences) = (struct difference){
        number, result->status, step_count, all_suspects(&campaign->oracle->program, step_count)};
}

static void keep_first(char **kept, const char *text)
{
    if (!*kept)
        *kept = copy_text(text);
}

/* False if the target is gone. One that never greeted was not broken by any program. */
static bool take_results(struct campaign *campaign, const struct round *round)
{
    bool greeted = campaign->examiner.has_started, goes_on = greeted;
    if (!campaign->fault)
        keep_first(&campaign->last_words, round->report.fault.log);
    keep_first(&campaign->fault, round->report.fault.message);
    for (size_t i = 0; i < round->report.case_count; i++) {
        const struct case_result *result = &round->report.cases[i];
        if (result->status == STATUS_NOT_RUN && !result->was_cut_off) {
            campaign->declined++;
            keep_first(&campaign->first_decline, result->finding->message);
            continue;
        }
        campaign->statuses[result->status]++;
        goes_on &= !result->was_cut_off;
        if (result->status == STATUS_PASS)
            count_case(campaign->coverage, round->cases[i]);
        else if (result->status == STATUS_FAIL || (result->status == STATUS_ERROR && greeted))
            note_difference(campaign, round->numbers[i], round->cases[i], result);
        if (result->status != STATUS_PASS && result->status != STATUS_FAIL)
            keep_first(&campaign->obstacle, result->finding->message);
    }
    return goes_on;
}

static void fill_round(struct campaign *campaign, struct round *round, uint64_t *number)
{
    struct report *report = &round->report;
    *report = (struct report){.cases = allocate(PROGRAMS_IN_A_ROUND, sizeof *report->cases)};
    for (; *number < campaign->count && report->case_count < PROGRAMS_IN_A_ROUND && !interrupted();
         ++*number) {
        if (!generate_program(campaign, *number))
            continue;
        campaign->programs++;
        campaign->legal_programs += !campaign->oracle->trapped;
        round->numbers[report->case_count] = *number;
        round->cases[report->case_count++] = &oracle_case(campaign->oracle, &report->arena)->test;
    }
}

bool search(struct campaign *campaign)
{
    struct round *round = allocate(1, sizeof *round);
    bool accepted = true, goes_on = true;
    uint64_t number = 0;
    while (goes_on && number < campaign->count) {
        fill_round(campaign, round, &number);
        if (round->report.case_count) {
            accepted = examine_on_all(&campaign->examiner, round->cases, &round->report);
            goes_on = accepted && take_results(campaign, round);
        }
        goes_on &= !interrupted() && campaign->differences.count < ENOUGH_DIFFERENCES;
        report_free(&round->report);
    }
    campaign->ran_all = number == campaign->count && !interrupted();
    free(round);
    return accepted;
}
