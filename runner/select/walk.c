#include "runner/select/walk.h"

#include <string.h>

enum { QUEUE_ENTRIES = NEWEST_OF_U - NEWEST_OF_T };

void begin_walk(struct case_walk *walk, const struct test_case *test)
{
    *walk = (struct case_walk){.next = test->actions, .end = test->actions + test->action_count};
    walk->registers[0].is_known = true;
}

static bool pushes_unasked(const struct form *form)
{
    return form->length == 2 && form->family != FAMILY_CMD && form->id != FORM_C_EBREAK &&
           !form_is(form, FORM_STORES | FORM_SETS_CONDITION | FORM_SETS_TARGET | FORM_SETS_RETURN);
}

unsigned form_destinations(const struct form *form, uint64_t word, uint8_t selectors[2])
{
    unsigned count = 0;
    for (unsigned i = 0; i < form->field_count && count < 2; i++)
        if (form_field_at(form, i)->role == FIELD_IS_DESTINATION)
            selectors[count++] = field_bits(form_field_at(form, i), word);
    if (!count && pushes_unasked(form))
        selectors[count++] = PUSH_TO_T;
    return count;
}

static void note_write(struct case_walk *walk, unsigned selector)
{
    if (selector == PUSH_TO_T || selector == PUSH_TO_U) {
        selector = selector == PUSH_TO_T ? NEWEST_OF_T : NEWEST_OF_U;
        memmove(&walk->registers[selector + 1], &walk->registers[selector],
                (QUEUE_ENTRIES - 1) * sizeof *walk->registers);
    } else if (!selector || selector >= GPR_COUNT) {
        return;
    }
    walk->registers[selector] = (struct walked_register){walk->form, walk->step, false, 0};
}

static const struct walked_register *operand(const struct case_walk *walk, enum field_name name)
{
    return &walk->registers[form_value(walk->form, walk->action->value, name) % WALK_REGISTERS];
}

static void note_dimension(struct case_walk *walk)
{
    const struct form *form = walk->form;
    uint64_t word = walk->action->value;
    uint64_t *dimensions[] = {&walk->block.columns, &walk->block.rows,
                              &walk->block.physical_columns};
    uint64_t which = form->id == FORM_C_B_DIMI ? form_value(form, word, FIELD_LoopNest)
                                               : form->id - FORM_B_DIM_LB0;
    const struct walked_register *base = operand(walk, FIELD_RegSrc);
    if (which < COUNT_OF(dimensions))
        *dimensions[which] =
            base->is_known ? base->value + field_bits(form_immediate(form), word) : 0;
}

static void note_header(struct case_walk *walk)
{
    struct walked_block *block = &walk->block;
    if (block->header_count < WALK_HEADER_WORDS)
        block->header[block->header_count++] =
            (struct walked_word){walk->form, walk->action->value};
    if (form_is(walk->form, FORM_SETS_DIMENSION))
        note_dimension(walk);
    if (form_is(walk->form, FORM_BINDS_SCALARS)) {
        block->has_address =
            operand(walk, FIELD_RegSrc0)->is_known && operand(walk, FIELD_RegSrc1)->is_known;
        block->address = operand(walk, FIELD_RegSrc0)->value;
        block->stride = operand(walk, FIELD_RegSrc1)->value;
    }
}

static void note_step(struct case_walk *walk)
{
    const struct form *form = walk->form;
    uint64_t word = walk->action->value;
    if (walk_commits(walk))
        walk->block.operation = NULL;
    if (form_starts_tile_block(form))
        walk->block = (struct walked_block){.operation = tile_operation_started(form, word),
                                            .type = form_value(form, word, FIELD_DataType)};
    if (walk->block.operation && form->family == FAMILY_CMD)
        note_header(walk);
    uint8_t destinations[2];
    unsigned count = form->family == FAMILY_CMD ? 0 : form_destinations(form, word, destinations);
    for (unsigned i = 0; i < count; i++)
        note_write(walk, destinations[i]);
}

static void take_action(struct case_walk *walk)
{
    const struct action *action = walk->action;
    if (action->kind == ACTION_SET && action->state == STATE_GPR && action->index)
        walk->registers[action->index] =
            (struct walked_register){.is_known = true, .value = action->value};
    if (walk->form && action->fault == FAULT_NONE)
        note_step(walk);
    else if (walk_commits(walk))
        walk->block.operation = NULL;
    walk->step += action->kind == ACTION_EXEC;
}

bool walk_on(struct case_walk *walk)
{
    if (walk->action)
        take_action(walk);
    if (walk->next == walk->end)
        return false;
    const struct action *action = walk->action = walk->next++;
    walk->form = action->kind == ACTION_EXEC
                     ? decode((struct instruction){action->value, action->index})
                     : NULL;
    return true;
}
