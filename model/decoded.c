#include "model/decoded.h"

#include "model/block/block.h"
#include "model/readings.h"

static routine *const routines[FORM_COUNT] = {
#define FORM(id, ...) execute_##id,
#include "isa/forms.def"
};

/* The scalar forms that have a place in some blocks only. SETC looks to its own. */
static bool is_confined(const struct form *form)
{
    return form_is(form, FORM_NEEDS_SYS | FORM_SETS_TARGET) || form->id == FORM_LSRGET;
}

static void decode_field(struct decoded *d, const struct field *field)
{
    uint64_t value = field_value(field, d->word);
    enum operand operand = operand_of(field->name);
    if (operand < OPERAND_COUNT) {
        d->operands[operand] = value;
        d->present |= 1 << operand;
    }
    if (field->role >= FIELD_IS_IMMEDIATE)
        d->immediate = value;
    if (field->role == FIELD_IS_SOURCE && d->is_scalar)
        d->needs |= queue_bit(value);
    if (field->assigned && !field_assigns(field, field_bits(field, d->word)))
        d->needs |= NEEDS_ADMISSION;
}

/* Gives a store with an immediate offset the operands of any other: the base in SrcL, the value in
 * SrcD, and no index. */
static void place_store_operands(struct decoded *d)
{
    uint8_t *operands = d->operands;
    if (!has_field(d, FIELD_SrcD))
        operands[OPERAND_DATA] = d->length == 2 ? NEWEST_OF_T : operands[OPERAND_LEFT];
    if (has_field(d, FIELD_SrcR))
        operands[OPERAND_LEFT] = operands[OPERAND_RIGHT];
    operands[OPERAND_RIGHT] = 0;
}

void decode_word(const struct release *release, struct instruction instruction, struct decoded *d)
{
    const struct form *form = release->decode(instruction);
    *d = (struct decoded){.form = form,
                          .word = instruction.word,
                          .id = PTO_NO_FORM,
                          .needs = !form || is_confined(form) ? NEEDS_ADMISSION : 0,
                          .length = instruction.length};
    if (!form)
        return;
    d->run = routines[form->id];
    d->id = form->id;
    d->is_scalar = form->family != FAMILY_CMD;
    if (form->length == 2)
        d->operands[OPERAND_RESULT] = PUSH_TO_T;
    if (form_is(form, FORM_READS_T1)) {
        d->operands[OPERAND_LEFT] = NEWEST_OF_T;
        d->needs |= queue_bit(NEWEST_OF_T);
    }
    for (unsigned i = form->field_count; i-- > 0;) /* so that the first immediate stands */
        decode_field(d, form_field_at(form, i));
    if (form->family == FAMILY_AGU && form_is(form, FORM_STORES) && form_immediate(form))
        place_store_operands(d);
}

static bool in_its_place(struct machine *m, const struct form *form)
{
    const struct block *block = &m->block;
    if (form_is(form, FORM_SETS_CONDITION))
        return block_awaits_condition(block);
    if (form_is(form, FORM_SETS_TARGET))
        return block_has_target(block) && !(form->id == FORM_C_SETC_TGT && block->target_set);
    if (!form_is(form, FORM_NEEDS_SYS))
        return block->active || form->id != FORM_LSRGET;
    return block->active &&
           (block->kind == BLOCK_SYSTEM ||
            (block->kind == BLOCK_STANDARD && form_is(form, FORM_COMPILED_IN_STD) &&
             reading(m, READING_SYSTEM_RUNS_IN_STD)));
}

static bool sources_readable(struct machine *m, const struct decoded *d)
{
    if (!(d->needs & ~NEEDS_ADMISSION & ~m->queue_valid))
        return true;
    return (d->id == FORM_C_CMP_EQI || d->id == FORM_C_CMP_NEI) &&
           reading(m, READING_EMPTY_COMPARE_READS_ZERO);
}

static bool may_follow_request(struct machine *m, const struct decoded *d)
{
    if (form_is(d->form, FORM_MOVES_FRAME))
        return reading(m, READING_FRAMES_COMMIT_BLOCK);
    if (d->id == FORM_ESAVE || d->id == FORM_ERCOV || d->id == FORM_XB)
        return reading(m, READING_ILLEGAL_FIRST);
    return form_is(d->form, FORM_COMMITS_BLOCK) && d->id != FORM_B_HINT_TRACE;
}

bool admit(struct machine *m, const struct decoded *d)
{
    if (!d->form)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if ((m->block.closing && !may_follow_request(m, d)) || !in_its_place(m, d->form))
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (!form_fields_assigned(d->form, d->word) || !sources_readable(m, d))
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    return true;
}

bool write_results(struct machine *m, const struct decoded *d, uint64_t first, uint64_t second)
{
    write_register(m, field(d, FIELD_RegDst0), first);
    write_register(m, field(d, FIELD_RegDst1), second);
    return true;
}
