#include "runner/fuzz/long/shrinker.h"

#include <jansson.h>
#include <stdlib.h>

#include "runner/fuzz/long/edits.h"
#include "suite/case_program.h"
#include "support/interrupt.h"

enum { MOST_RUNS = 3000, SMALL = 32, LONGEST_SLIDING_GROUP = 4, CACHE_LINE = 64 };

/* Some faults need a whole long program, so the steps of all candidates are bounded too. */
enum { STEPS_FOR_ANY_PROGRAM = 2000000, TIMES_ITS_LENGTH = 100 };

struct shrinker {
    const struct shrink_request *request;
    struct tester *tester;
    struct vector_style style;
    enum status status;
    uint64_t runs, steps, hangs, successes;
    json_t *tried;    /* the small vectors on which the target did not go wrong */
    bool is_thorough; /* it tries each edit at several addresses */
    struct arena arena;

    /* The smallest so far. */
    struct draft *draft;
    struct draft_run *run;
    struct shrunk shrunk;
    LIST(size_t) code; /* its lines that are instructions */
};

static bool may_go_on(const struct shrinker *self)
{
    uint64_t most_steps =
        STEPS_FOR_ANY_PROGRAM + TIMES_ITS_LENGTH * self->request->program->instructions;
    return !interrupted() && self->runs < MOST_RUNS && self->steps < most_steps &&
           self->hangs <= self->request->most_hangs;
}

static void discard(struct draft *draft, struct draft_run *run)
{
    if (!draft)
        return;
    draft_run_free(run);
    draft_free(draft);
    free(run);
    free(draft);
}

/* Takes the text. */
static bool goes_wrong(struct shrinker *self, char *text, bool is_small)
{
    struct answer answer = {0};
    if (!json_object_get(self->tried, text) && !same_text(text, self->shrunk.vector))
        answer = test_vector(self->tester, text);
    self->runs += answer.loaded;
    self->hangs += answer.status == STATUS_ERROR && answer.seconds >= self->request->timeout;
    if (interrupted() || (answer.status != self->status && answer.status != STATUS_FAIL)) {
        if (is_small)
            json_object_set_new(self->tried, text, json_true());
        answer_free(&answer);
        free(text);
        return false;
    }
    shrunk_free(&self->shrunk);
    self->shrunk = (struct shrunk){.vector = text, .answer = answer};
    self->status = answer.status;
    return true;
}

static void adopt(struct shrinker *self, struct draft *draft, struct draft_run *run)
{
    discard(self->draft, self->run);
    self->draft = draft;
    self->run = run;
    self->successes++;
    self->code.count = 0;
    for (size_t line = 0; line < draft->lines.count; line++)
        if (draft->lines.items[line].kind == LINE_INSTRUCTION)
            APPEND(self->code) = line;
}

enum result { UNFAIR, PASSES, KEPT };

/* Takes the candidate, and keeps it if the target goes wrong on it. */
static enum result try_draft(struct shrinker *self, struct draft candidate, uint64_t most_steps)
{
    struct draft *draft = allocate(1, sizeof *draft);
    struct draft_run *run = allocate(1, sizeof *run);
    *draft = candidate;
    bool is_fair = may_go_on(self) && run_draft(draft, self->tester->scope, most_steps, run);
    self->steps += run->run.steps + draft->lines.count;
    if (is_fair && goes_wrong(self, draft_vector(run, &self->style),
                              instruction_count(draft) <= 4 * (size_t)SMALL)) {
        adopt(self, draft, run);
        return KEPT;
    }
    discard(draft, run);
    return is_fair ? PASSES : UNFAIR;
}

static enum result try_edit(struct shrinker *self, struct draft candidate)
{
    return try_draft(self, candidate, 2 * self->run->run.steps + SMALL);
}

/* The first episodes, in steps that double and then halve. */
static size_t find_last_episode(struct shrinker *self)
{
    const struct random_program *program = self->request->program;
    size_t low = 0, high = program->episodes.count; /* as a count, `high` has not been tried */
    for (size_t stride = 1; low < high; stride *= 2) {
        size_t last = self->draft           ? (low + high) / 2
                      : low + stride < high ? low + stride - 1
                                            : high - 1;
        if (try_draft(self, draft_of_episodes(program, 0, last, &self->arena),
                      LIMIT_INSTRUCTIONS) == KEPT)
            high = last;
        else
            low = last + 1;
    }
    return high;
}

static void drop_early_episodes(struct shrinker *self, size_t last)
{
    const struct random_program *program = self->request->program;
    for (size_t count = 1; count <= last; count *= 2) {
        size_t first = last + 1 - count;
        uint32_t line =
            line_of_address(&self->run->assembly, program->episodes.items[first].address);
        struct draft draft = draft_of_episodes(program, first, last, &self->arena);
        take_state(&draft, self->run, self->run->uses[line - 1].first_step);
        for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
            draft.gprs[gpr].label = NULL; /* it may be of an episode that goes */
        if (try_edit(self, draft) == KEPT)
            return;
    }
}

/* An edit moves the code after it, and so changes where the fetches stall. */
static enum result try_placements(struct shrinker *self, struct draft candidate, unsigned bytes)
{
    unsigned past_line = candidate.lines.items->offset % CACHE_LINE;
    const int64_t moves[] = {0, bytes, -(int64_t)past_line, CACHE_LINE / 2 - (int64_t)past_line};
    enum result result = PASSES;
    for (size_t i = 0; result == PASSES && i < (self->is_thorough ? COUNT_OF(moves) : 1); i++) {
        struct draft moved = copy_draft(&candidate);
        move_code(&moved, moves[i]);
        result = try_edit(self, moved);
        result = i && result == UNFAIR ? PASSES : result;
    }
    draft_free(&candidate);
    return result;
}

static enum result try_dropping(struct shrinker *self, const size_t *lines, size_t count)
{
    enum hoist last = self->is_thorough ? HOIST_LAST_VALUES : HOIST_FIRST_VALUES;
    enum result best = UNFAIR;
    unsigned bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += self->run->uses[lines[i]].length;
    for (enum hoist hoist = HOIST_NOTHING; best != KEPT && hoist <= last; hoist++) {
        enum result result =
            try_placements(self, without_lines(self->run, lines, count, hoist), bytes);
        best = result > best ? result : best;
    }
    return best;
}

/* Those just behind an executed one may be what a pipeline wrongly runs. */
static void drop_unexecuted(struct shrinker *self)
{
    for (size_t spared = 0; spared <= 3; spared += 3) {
        LIST(size_t) idle = {0};
        for (size_t i = 0, since = spared; i < self->code.count; i++) {
            since = self->run->uses[self->code.items[i]].runs ? 0 : since + 1;
            if (since > spared)
                APPEND(idle) = self->code.items[i];
        }
        if (idle.count)
            try_dropping(self, idle.items, idle.count);
        free(idle.items);
    }
}

/* From the end, where the checks are that hide nothing once the registers are compared. */
static void drop_groups(struct shrinker *self, size_t size)
{
    bool slides = size <= LONGEST_SLIDING_GROUP && self->code.count <= 2 * (size_t)SMALL;
    for (size_t end = self->code.count; end >= size && may_go_on(self);) {
        bool dropped = try_dropping(self, self->code.items + end - size, size) == KEPT;
        end -= dropped || !slides ? size : 1;
    }
}

/* Skips the passes, and the part of a pass, before the one that goes wrong. */
static void start_later(struct shrinker *self)
{
    size_t stride = 1 + self->code.count / (self->is_thorough ? SMALL : 8);
    for (size_t i = self->code.count; i >= stride && may_go_on(self);) {
        size_t line = self->code.items[i -= stride];
        struct line_use use = self->run->uses[line];
        if ((use.last_step &&
             try_edit(self, starting_at(self->run, line, use.last_step)) == KEPT) ||
            (use.first_step &&
             try_edit(self, starting_at(self->run, line, use.first_step)) == KEPT))
            return;
    }
}

static bool frames_others(const struct shrinker *self, size_t line)
{
    const struct line_use *use = &self->run->uses[line];
    return use->runs && use->form != PTO_NO_FORM &&
           form_is(&forms[use->form], FORM_COMMITS_BLOCK | FORM_SETS_CONDITION | FORM_SETS_TARGET |
                                          FORM_JUMPS | FORM_MOVES_FRAME | FORM_SETS_RETURN);
}

/* A start and its stop, or a call and its return, can only go together. */
static bool drop_framing(struct shrinker *self, size_t first)
{
    size_t lines[LONGEST_SLIDING_GROUP], count = 0;
    for (size_t i = first; i < self->code.count && count < COUNT_OF(lines); i++) {
        if (!frames_others(self, self->code.items[i]))
            continue;
        lines[count++] = self->code.items[i];
        if (count > 1 && try_dropping(self, lines, count) == KEPT)
            return true;
        if (count > 2 && try_dropping(self, (size_t[]){lines[0], lines[count - 1]}, 2) == KEPT)
            return true;
    }
    return false;
}

static void drop_all_framing(struct shrinker *self)
{
    for (size_t i = 0; i < self->code.count && may_go_on(self);)
        i += !frames_others(self, self->code.items[i]) || !drop_framing(self, i);
}

/* A push cannot go while another line reads its entry. */
static void read_registers_for_queues(struct shrinker *self)
{
    for (size_t i = 0; i < self->code.count; i++) {
        struct draft changed;
        for (unsigned nth = 0;
             without_queue_source(self->run, self->code.items[i], nth, &self->arena, &changed);)
            nth += try_edit(self, changed) != KEPT;
    }
}

static void shrink_once(struct shrinker *self)
{
    start_later(self);
    drop_unexecuted(self);
    for (size_t size = self->code.count / 2; size && may_go_on(self);
         size = size > LONGEST_SLIDING_GROUP ? (size + 1) / 2 : size - 1)
        drop_groups(self, size);
    drop_all_framing(self);
    if (self->code.count <= 2 * (size_t)SMALL)
        read_registers_for_queues(self);
    try_edit(self, pruned(self->run));
}

static void shrink_lines(struct shrinker *self)
{
    while (may_go_on(self)) {
        uint64_t before = self->successes;
        shrink_once(self);
        if (self->successes == before && (self->is_thorough || self->code.count > SMALL))
            return;
        self->is_thorough |= self->successes == before;
    }
}

/* Keeps only the settings and the checks that the failure needs. */
static void tidy(struct shrinker *self)
{
    self->runs = self->steps = 0;
    try_edit(self, without_unnamed_registers(self->draft));
    try_edit(self, pruned(self->run));
    const char *subject = self->shrunk.answer.subject;
    int gpr = subject ? gpr_by_name(subject) : -1;
    self->style.checked_gprs = gpr > 0 ? 1U << gpr : self->run->written;
    self->style.checks_memory = gpr <= 0;
    try_edit(self, copy_draft(self->draft));
}

static void describe(struct shrinker *self)
{
    self->shrunk.instructions = self->code.count;
    for (size_t i = 0; i < self->code.count; i++) {
        const struct line_use *use = &self->run->uses[self->code.items[i]];
        self->shrunk.traps |= use->traps;
        if (use->runs && use->form != PTO_NO_FORM)
            self->shrunk.has_form[use->form] = true;
    }
}

struct shrunk shrink_program(const struct shrink_request *request, struct tester *tester)
{
    struct shrinker self = {.request = request,
                            .tester = tester,
                            .style = {request->id, request->summary, UINT32_MAX, true},
                            .status = request->status,
                            .tried = allocated(json_object())};
    size_t last = find_last_episode(&self);
    if (self.draft) {
        drop_early_episodes(&self, last);
        shrink_lines(&self);
        tidy(&self);
        describe(&self);
    }
    discard(self.draft, self.run);
    free(self.code.items);
    json_decref(self.tried);
    arena_free(&self.arena);
    return self.shrunk;
}

void shrunk_free(struct shrunk *shrunk)
{
    free(shrunk->vector);
    answer_free(&shrunk->answer);
}
