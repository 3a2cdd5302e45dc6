/* Most targets try one edit at a time. A batch target tries all the edits of a pass at once, and
 * then ever longer combinations of those that worked, so a pass costs it two batches. */
#include "runner/fuzz/shrink.h"

#include <stdlib.h>

#include "runner/fuzz/edit.h"

struct shrinker {
    struct oracle *oracle;
    struct examiner *examiner;
    enum status status;
    const struct fuzz_case *original; /* at the start of the pass */
    struct fuzz_program edited;       /* with the edits of the pass that were kept */
    bool changed, lost_target;
};

static void apply(const struct shrinker *self, struct fuzz_program *program,
                  const struct edit *edit)
{
    apply_edit(program, edit, self->original, self->oracle->profile->ram_base);
}

/* NULL if it is excluded, or nothing is left of it. */
static const struct test_case *case_of(const struct shrinker *self, struct fuzz_program program,
                                       struct arena *arena)
{
    remove_dropped_steps(&program);
    return program.step_count && oracle_run(self->oracle, &program)
               ? &oracle_case(self->oracle, arena)->test
               : NULL;
}

/* Tries each edit alone or, if `together`, with those before it. Says which keep the status. */
static bool *try_edits(struct shrinker *self, const struct edit *edits, size_t count, bool together)
{
    struct arena arena = {0};
    const struct test_case **cases = arena_take(&arena, count * sizeof(void *));
    struct case_result *results = arena_take(&arena, count * sizeof *results);
    bool *works = allocate(count, sizeof *works);
    size_t case_count = 0;
    struct fuzz_program candidate = self->edited;
    for (size_t i = 0; i < count; i++) {
        if (!together)
            candidate = self->edited;
        apply(self, &candidate, &edits[i]);
        cases[case_count] = case_of(self, candidate, &arena);
        works[i] = cases[case_count];
        case_count += works[i];
    }
    examine(self->examiner, cases, case_count, results, &arena);
    for (size_t i = 0; i < count; i++) {
        if (!works[i])
            continue;
        self->lost_target |= results->was_cut_off;
        works[i] = results++->status == self->status;
    }
    arena_free(&arena);
    return works;
}

static void keep_what_works(struct shrinker *self, struct edit *edits, size_t count)
{
    bool *works = try_edits(self, edits, count, false);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (works[i])
            edits[kept++] = edits[i];
    if (kept > 1) {
        free(works);
        works = try_edits(self, edits, kept, true);
        while (kept > 1 && !works[kept - 1])
            kept--;
    }
    for (size_t i = 0; i < kept; i++)
        apply(self, &self->edited, &edits[i]);
    self->changed |= kept;
    free(works);
}

static void run_pass(struct shrinker *self, unsigned pass)
{
    struct arena arena = {0};
    edit_list edits = {0};
    self->original = oracle_case(self->oracle, &arena);
    list_edits(&self->edited, pass, &edits);
    size_t width = self->examiner->kept->needs_batches ? edits.count : 1;
    for (size_t i = 0; i < edits.count && !self->lost_target; i += width)
        keep_what_works(self, edits.items + i, width);
    remove_dropped_steps(&self->edited);
    free(edits.items);
    arena_free(&arena);
}

/* An edit may bring a trap forward, and the oracle drops the steps after it. */
static void settle(struct shrinker *self)
{
    oracle_run(self->oracle, &self->edited);
    self->edited = self->oracle->program;
}

void shrink(struct fuzz_program *program, enum status status, struct oracle *oracle,
            struct examiner *examiner)
{
    struct shrinker self = {
        .oracle = oracle, .examiner = examiner, .status = status, .edited = *program};
    settle(&self);
    for (unsigned pass = 0, idle = 0; idle < PASS_COUNT && !self.lost_target; pass++) {
        self.changed = false;
        run_pass(&self, pass % PASS_COUNT);
        settle(&self);
        idle = self.changed ? 0 : idle + 1;
    }
    *program = self.edited;
}
