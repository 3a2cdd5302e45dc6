#include "adapters/image/inquiry.h"

#include <stdlib.h>

#include "adapters/image/attempt.h"
#include "program/code.h"
#include "program/dry_run.h"
#include "program/variant.h"
#include "suite/case_program.h"
#include "support/text.h"

enum { JUMP_BYTES = 4 };

/* An instruction that a jump can stand in for, since none of those bytes has run before. */
struct cut {
    const struct action *exec;
    uint64_t address;
};

typedef LIST(struct cut) cut_list;

static cut_list list_cuts(const struct leg *leg, const struct board *board)
{
    const struct test_case *test = leg->test;
    cut_list cuts = {0};
    footprint fetched = {0};
    uint64_t address = test->program->assembly.entry;
    for (const struct action *at = test->actions + test->program->first_action;
         at < test->actions + test->action_count && at->in_program; at++) {
        if (at->kind != ACTION_EXEC) {
            address = at->value;
            continue;
        }
        bool is_near = address - board->harness + JUMP_REACH / 2 < JUMP_REACH;
        if (is_near && is_vacant(&fetched, address, JUMP_BYTES))
            APPEND(cuts) = (struct cut){at, address};
        reserve_data(&fetched, address, at->index);
        address += at->index;
    }
    free(fetched.items);
    return cuts;
}

enum answer { ANSWER_NONE, ANSWER_NO, ANSWER_YES };

/* A program that reads or rewrites its code may not bear the change, which the model then shows.
 * Frees the variant. */
static enum answer ask(struct launcher *launcher, struct leg variant)
{
    struct leg *leg = &variant;
    struct attempt attempt = attempt_image(launcher, &leg, 1);
    enum answer answer = !went_wrong(&attempt) ? ANSWER_YES
                         : !attempt.timed_out && model_agrees(&attempt.image, 0, launcher->board)
                             ? ANSWER_NO
                             : ANSWER_NONE;
    attempt_free(&attempt);
    leg_free(leg);
    return answer;
}

/* The program gets to the first `reached` cuts, and not to the one at `missed`. */
static char *describe_progress(const struct test_case *test, const cut_list *cuts, size_t reached,
                               size_t missed)
{
    char *last = reached ? part_of_case(test, cuts->items[reached - 1].exec) : NULL;
    char *next = missed < cuts->count ? part_of_case(test, cuts->items[missed].exec) : NULL;
    char *text = last && next ? format("cut short, it gets to %s, and not to %s", last, next)
                 : last       ? format("cut short, it gets to %s", last)
                 : next       ? format("cut short, it does not get to %s", next)
                              : NULL;
    free(last);
    free(next);
    return text;
}

char *find_progress(struct launcher *launcher, const struct leg *leg)
{
    cut_list cuts = list_cuts(leg, launcher->board);
    size_t reached = 0, missed = cuts.count;
    for (enum answer answer = ANSWER_YES; answer != ANSWER_NONE && reached < missed;) {
        size_t middle = (reached + missed) / 2;
        answer = ask(launcher, leg_cut_at(leg, cuts.items[middle].address, launcher->board));
        reached = answer == ANSWER_YES ? middle + 1 : reached;
        missed = answer == ANSWER_NO ? middle : missed;
    }
    char *text = describe_progress(leg->test, &cuts, reached, missed);
    free(cuts.items);
    return text;
}

bool runs_out_of_room(struct launcher *launcher, const struct leg *leg)
{
    return ask(launcher, leg_expecting_trap(leg, FAULT_TILE_ALLOCATION, launcher->board)) ==
           ANSWER_YES;
}
