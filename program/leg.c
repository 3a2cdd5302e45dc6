/* Cuts a case into legs, and finds the harness that suits each. */
#include "program/leg.h"

#include <stdlib.h>

#include "program/dry_run.h"
#include "program/placement.h"
#include "program/self_check.h"
#include "program/slots.h"
#include "program/small_harness.h"

/* The fewest bytes in an instruction of the harness, but for a few. */
enum { INSTRUCTION_BYTES = 4, ROOM_FOR_LANDINGS = 4096 };

static const char too_large[] = "it checks more than an image has room for";

struct planner {
    const struct path *path;
    const struct board *board;
    struct pto_machine *model;
    struct observations observations; /* of the leg at hand */
};

/* One way to place a leg, and how it ran. */
struct candidate {
    struct leg leg;
    struct dry_runs runs;
    const char *reason; /* why it will not do */
};

static void candidate_free(struct candidate *candidate)
{
    free(candidate->leg.start.memory.items);
    dry_runs_free(&candidate->runs);
}

static const char *unfaithful_reason(const struct board *board)
{
    return board->style.small_preamble
               ? "it needs registers that the small preamble cannot set"
               : "its words run differently when fetched from memory: an address holds two, or "
                 "they fetch as others (erratum 12)";
}

static struct candidate try_harness(const struct planner *self, const struct leg *bare,
                                    bool has_handler, enum block_exit exit)
{
    const struct board *board = self->board;
    struct candidate tried = {.leg = *bare};
    struct leg *leg = &tried.leg;
    leg->start.memory = copy_footprint(&bare->start.memory);
    leg->start.has_handler = has_handler;
    leg->end.exit = exit;
    tried.reason = board->style.small_preamble ? make_room_for_small_harness(leg, self->path, board)
                                               : place_jumps(leg, self->path, board);
    if (!tried.reason)
        run_dry(&tried.runs, leg, self->path, self->observations, board, self->model);
    if (tried.runs.flaws & FLAW_UNFAITHFUL)
        tried.reason = unfaithful_reason(board);
    return tried;
}

static bool can_exit(const struct board *board, enum block_exit exit)
{
    return exit == EXIT_BY_TRAP            ? is_known_to_take(board, READING_TRAP_SUSPENDS_BLOCK)
           : exit == EXIT_BY_NEW_TARGET    ? board->can_retarget
           : exit == EXIT_BY_EMPTY_BINDING ? board->has_tiles
                                           : true;
}

/* A commit that the case did not ask for may make tiles, or do what no reading settles. */
static enum block_exit nth_exit(const struct planner *self, const struct leg *leg, unsigned n)
{
    bool prefers_trap = leg->step_count && !ends_in_trap(leg) &&
                        self->path->steps.items[leg->step_count - 1].leaves_tile_block;
    return prefers_trap && n <= EXIT_BY_TRAP ? EXIT_BY_TRAP - n : n;
}

static struct candidate best_exit(const struct planner *self, const struct leg *bare,
                                  bool has_handler)
{
    struct candidate best = {0};
    for (unsigned n = 0, tries = 0; n < EXIT_COUNT; n++) {
        enum block_exit exit = nth_exit(self, bare, n);
        if (!can_exit(self->board, exit))
            continue;
        struct candidate tried = try_harness(self, bare, has_handler, exit);
        bool is_better =
            !tries++ || (!tried.reason && (best.reason || tried.runs.flaws < best.runs.flaws));
        candidate_free(is_better ? &best : &tried);
        if (is_better)
            best = tried;
        if (!best.reason && !best.runs.flaws)
            break;
    }
    return best;
}

static struct candidate best_harness(const struct planner *self, const struct leg *bare)
{
    if (self->board->style.small_preamble)
        return try_harness(self, bare, false, EXIT_NEVER);
    struct candidate best = best_exit(self, bare, true);
    if (!best.reason)
        return best;
    candidate_free(&best);
    return best_exit(self, bare, false);
}

static void note_distortions(const struct planner *self, struct leg *leg, const uint64_t *slots)
{
    for (size_t i = 0; i < self->observations.count; i++) {
        const struct observation *at = &self->observations.items[i];
        uint64_t change = state_in(leg, slots, at->state, at->index) ^ at->on_model;
        if (at->state == STATE_GPR ? (uint32_t)change : change)
            APPEND(leg->results.distorted) = at->check;
    }
}

static void note_mismatches(struct leg *leg, const struct dry_runs *runs)
{
    for (size_t i = 0; i < runs->slots.count; i++)
        if (!conditions_hold(leg, runs->slots.items[i]))
            APPEND(leg->results.mismatches) = slots_digest(leg, runs->slots.items[i]);
    leg->results.may_not_end = runs->flaws & FLAW_NEVER_ENDS;
    leg->results.likely_mismatch = runs->likely_slots && !conditions_hold(leg, runs->likely_slots);
}

void isolate_leg(struct leg *leg)
{
    leg->sharing.needs |= LASTING_ANYTHING;
    leg->sharing.ends_image = true;
}

static const char *adopt_findings(const struct planner *self, struct leg *leg,
                                  const struct dry_runs *runs)
{
    const struct board *board = self->board;
    const uint64_t *slots = runs->slots.items[0];
    leg->sharing = runs->sharing;
    leg->sharing.ends_image |= runs->flaws & FLAW_STAYS_IN_BLOCK;
    leg->end.restorations = runs->restorations;
    leg->trap.is_seen =
        ends_in_trap(leg) && !(runs->flaws & FLAW_TRAP_UNSEEN) && has_trap_registers(slots);
    if (board->style.small_preamble)
        note_distortions(self, leg, slots);
    else if (!list_conditions(leg, self->observations, trap_ring(slots), &runs->right_slots) &&
             board->style.self_check)
        return "the self-check cannot make an inexact check of an unaligned word";
    note_mismatches(leg, runs);
    if (runs->flaws & (FLAW_STRAYS | FLAW_NEVER_ENDS) ||
        leg_bytes(leg, board) > room_for_legs(board))
        isolate_leg(leg);
    leg->instructions = runs->instructions + leg_bytes(leg, board) / INSTRUCTION_BYTES;
    return leg_bytes(leg, board) > room_for_legs(board) ? too_large : NULL;
}

/* The leg has its case, its steps and its trap. */
static const char *complete(const struct planner *self, struct leg *leg)
{
    const char *reason = place_case(leg, self->path, self->observations, self->board);
    if (reason)
        return reason;
    isolate_leg(leg); /* until it is known what it can share */
    struct board unchecked = *self->board;
    unchecked.style.self_check = false;
    if (leg_bytes(leg, &unchecked) > room_for_legs(self->board) - ROOM_FOR_LANDINGS)
        return too_large;
    struct candidate best = best_harness(self, leg);
    free(leg->start.memory.items);
    *leg = best.leg;
    reason = best.reason ? best.reason : adopt_findings(self, leg, &best.runs);
    dry_runs_free(&best.runs);
    return reason;
}

static bool is_pinned_trap(const struct path_step *step)
{
    return is_trap(step) && !step->exec->in_program;
}

/* A trap is pinned to its step by a leg that stops just short of it. */
static bool ends_a_leg(const struct path *path, size_t steps_done)
{
    const struct path_step *steps = path->steps.items;
    return steps_done == path->steps.count ||
           (steps_done &&
            (is_pinned_trap(&steps[steps_done - 1]) || is_pinned_trap(&steps[steps_done])));
}

static struct leg begin_leg(const struct path *path, size_t step_count, size_t traps)
{
    const struct path_step *last = step_count ? &path->steps.items[step_count - 1] : NULL;
    struct leg leg = {.test = path->test, .step_count = step_count};
    if (last && is_trap(last))
        leg.trap = (struct leg_trap){last->exec->fault, last->tpc, traps, false, false};
    return leg;
}

static bool only_latches(const struct path_step *step)
{
    const struct form *form = decode(instruction_of(step));
    return !is_trap(step) && form_is(form, FORM_IN_HEADER) && !form_is(form, FORM_COMMITS_BLOCK);
}

static bool are_baselines(struct observations observations)
{
    for (size_t i = 0; i < observations.count; i++)
        if (!observations.items[i].is_baseline)
            return false;
    return true;
}

void leg_free(struct leg *leg)
{
    free(leg->start.memory.items);
    free(leg->results.conditions.items);
    free(leg->results.mismatches.items);
    free(leg->results.distorted.items);
}

/* A block that cannot commit ends an image, and so does the leg that stops just short of its trap.
 * If only the trace can show that trap, it shows its place too. That leg can then stop before the
 * header, which changes no register or memory. */
static void stop_before_header(const struct planner *self, struct leg *before, struct leg *trapping)
{
    const struct path_step *steps = self->path->steps.items;
    size_t count = before->step_count;
    if (!self->board->style.has_trace || trapping->trap.is_seen || !before->sharing.ends_image ||
        !are_baselines(self->observations))
        return;
    while (count && only_latches(&steps[count - 1]))
        count--;
    if (!count || count == before->step_count || is_trap(&steps[count - 1]))
        return;
    struct leg shorter = begin_leg(self->path, count, 0);
    shorter.skipped_steps = before->step_count - count;
    trapping->trap.needs_trace = !complete(self, &shorter) && !shorter.sharing.ends_image;
    leg_free(trapping->trap.needs_trace ? before : &shorter);
    if (trapping->trap.needs_trace)
        *before = shorter;
}

static const char *cut(struct planner *self, leg_list *legs)
{
    const struct path *path = self->path;
    const char *reason = NULL;
    for (size_t done = 0, seen = 0, traps = 0; !reason && done <= path->steps.count; done++) {
        size_t first = seen;
        traps += done > 1 && is_trap(&path->steps.items[done - 2]);
        while (seen < path->observations.count && path->observations.items[seen].step_count == done)
            seen++;
        if (seen == first && !ends_a_leg(path, done))
            continue;
        const struct planner earlier = *self;
        self->observations = (struct observations){
            seen > first ? &path->observations.items[first] : NULL, seen - first};
        struct leg *leg = &APPEND(*legs);
        *leg = begin_leg(path, done, traps);
        reason = complete(self, leg);
        if (!reason && done > 1 && is_pinned_trap(&path->steps.items[done - 1]))
            stop_before_header(&earlier, leg - 1, leg);
    }
    return reason;
}

const char *plan_legs(const struct test_case *test, const struct board *board,
                      struct pto_machine *model, leg_list *legs)
{
    size_t first = legs->count;
    struct path path;
    const char *reason = follow_case(test, board, model, &path);
    if (!reason)
        reason = cut(&(struct planner){.path = &path, .board = board, .model = model}, legs);
    if (reason)
        drop_legs(legs, first);
    path_free(&path);
    return reason;
}

void drop_legs(leg_list *legs, size_t first)
{
    while (legs->count > first)
        leg_free(&legs->items[--legs->count]);
}
