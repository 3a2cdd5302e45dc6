#include "runner/fuzz/edit.h"

#include "isa/bits.h"

static void add_edit(edit_list *edits, enum edit_kind kind, unsigned first, unsigned end,
                     uint64_t mask)
{
    APPEND(*edits) = (struct edit){.kind = kind, .first = first, .end = end, .to = mask};
}

/* Short runs overlap, so that a start and its stop can go together wherever they stand. */
static void list_runs_of_steps(const struct fuzz_program *program, unsigned size, edit_list *edits)
{
    unsigned stride = size > 2 ? size : 1;
    for (unsigned first = 0; first + size <= program->step_count; first += stride)
        add_edit(edits, DROP_STEPS, first, first + size, 0);
}

/* A tile block goes whole, since a part of a header may be one that only the ASL takes. */
static void list_blocks(const struct fuzz_program *program, unsigned unused, edit_list *edits)
{
    (void)unused;
    for (unsigned first = program->step_count, end = first; first-- > 0;)
        if (form_starts_tile_block(decode(program->steps[first]))) {
            add_edit(edits, DROP_STEPS, first, end, 0);
            end = first;
        }
}

static void list_hoists(const struct fuzz_program *program, unsigned unused, edit_list *edits)
{
    (void)unused;
    for (unsigned i = 0; i + 1 < program->step_count; i++)
        add_edit(edits, HOIST_STEP, i, i + 1, 0);
}

/* 0 unless the step gives a dimension. */
static uint64_t size_given(struct instruction step, int *dimension)
{
    const struct form *form = decode(step);
    if (!form_is(form, FORM_SETS_DIMENSION))
        return 0;
    *dimension = form->id == FORM_C_B_DIMI ? (int)form_value(form, step.word, FIELD_LoopNest)
                                           : (int)(form->id - FORM_B_DIM_LB0);
    return field_value(form_immediate(form), step.word);
}

static void add_new_edit(edit_list *edits, struct edit edit)
{
    for (size_t i = 0; i < edits->count; i++) {
        const struct edit *old = &edits->items[i];
        if (old->from == edit.from && old->to == edit.to && old->dimension == edit.dimension)
            return;
    }
    APPEND(*edits) = edit;
}

/* Blocks must agree on their shapes, so a size changes wherever it stands. */
static void list_dimensions(const struct fuzz_program *program, unsigned largest, edit_list *edits)
{
    for (unsigned i = 0; i < program->step_count; i++) {
        int dimension = 0;
        uint64_t size = size_given(program->steps[i], &dimension);
        for (uint64_t to = 1; to < size && to <= largest; to++)
            for (int any = 0; any < 2; any++)
                add_new_edit(edits, (struct edit){SHRINK_DIMENSION, 0, program->step_count, size,
                                                  to, any ? -1 : dimension});
    }
}

static void list_runs_of_state(const struct fuzz_program *program, unsigned size, edit_list *edits)
{
    for (unsigned place = 0, set = 0; place < PLACE_COUNT; place++) {
        if (!is_set(program->state[place]))
            continue;
        if (set++ % size == 0)
            add_edit(edits, MASK_STATE, place, place, 0);
        edits->items[edits->count - 1].end = place + 1;
    }
}

/* Clears a field, or all of an immediate but the bits of `small`. */
static void list_fields(const struct fuzz_program *program, unsigned small, edit_list *edits)
{
    for (unsigned i = 0; i < program->step_count; i++) {
        uint64_t word = program->steps[i].word;
        const struct form *form = decode(program->steps[i]);
        for (unsigned k = 0; form && k < form->field_count; k++) {
            const struct field *field = form_field_at(form, k);
            uint64_t mask = field_insert(field, UINT64_MAX, 0);
            if (word & ~mask)
                add_edit(edits, CLEAR_FIELD, i, i + 1, mask);
            if (field == form_immediate(form) && field_bits(field, word) > small)
                add_edit(edits, CLEAR_FIELD, i, i + 1, field_insert(field, UINT64_MAX, small));
        }
    }
}

/* Clears so many bits of a value at a time. */
static void list_values(const struct fuzz_program *program, unsigned bits, edit_list *edits)
{
    for (unsigned place = 0; place < PLACE_COUNT; place++)
        for (unsigned shift = 64; shift > 0 && !program->state[place].in_ram;) {
            shift -= bits;
            uint64_t part = low_bits(bits) << shift;
            if (program->state[place].bits & part)
                add_edit(edits, MASK_STATE, place, place + 1, ~part);
        }
}

enum { SCALAR = 1, TILE = 2 };

static const struct {
    void (*list)(const struct fuzz_program *program, unsigned size, edit_list *edits);
    unsigned size, programs;
} passes[PASS_COUNT] = {
    {list_blocks, 0, TILE},
    {list_dimensions, 2, TILE},
    {list_runs_of_steps, 4, SCALAR},
    {list_runs_of_steps, 1, SCALAR},
    {list_runs_of_steps, 2, SCALAR},
    {list_hoists, 0, SCALAR},
    {list_runs_of_state, 16, SCALAR | TILE},
    {list_runs_of_state, 4, SCALAR | TILE},
    {list_runs_of_state, 1, SCALAR | TILE},
    {list_fields, 3, SCALAR},
    {list_values, 16, SCALAR | TILE},
    {list_values, 4, SCALAR | TILE},
};

void list_edits(const struct fuzz_program *program, unsigned pass, edit_list *edits)
{
    edits->count = 0;
    if (passes[pass].programs & (program->of_tiles ? TILE : SCALAR))
        passes[pass].list(program, passes[pass].size, edits);
}

/* Sets beforehand what the step writes. */
static void hoist_step(struct fuzz_program *program, unsigned step,
                       const struct fuzz_case *original, uint64_t ram)
{
    for (unsigned i = 0, steps = 0; i < original->test.action_count; i++) {
        const struct action *action = &original->test.actions[i];
        steps += action->kind == ACTION_EXEC;
        if (steps == step + 1 && action->kind == ACTION_EXPECT && action->state != STATE_TPC)
            program->state[place_of_action(action, ram)] = original->annotations[i].value;
    }
    program->steps[step].length = 0;
}

static void shrink_dimension(struct instruction *step, const struct edit *edit)
{
    int dimension = 0;
    if (size_given(*step, &dimension) == edit->from &&
        (edit->dimension < 0 || edit->dimension == dimension))
        step->word = field_insert(form_immediate(decode(*step)), step->word, edit->to);
}

void apply_edit(struct fuzz_program *program, const struct edit *edit,
                const struct fuzz_case *original, uint64_t ram)
{
    for (unsigned i = edit->first; i < edit->end; i++)
        switch (edit->kind) {
        case DROP_STEPS:
            program->steps[i].length = 0;
            break;
        case HOIST_STEP:
            hoist_step(program, i, original, ram);
            break;
        case SHRINK_DIMENSION:
            shrink_dimension(&program->steps[i], edit);
            break;
        case CLEAR_FIELD:
            program->steps[i].word &= edit->to;
            break;
        case MASK_STATE:
            program->state[i] = (struct value){program->state[i].bits & edit->to, false};
            break;
        }
}

void remove_dropped_steps(struct fuzz_program *program)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < program->step_count; i++)
        if (program->steps[i].length)
            program->steps[kept++] = program->steps[i];
    program->step_count = kept;
}
