#include "model/scalar/scalar.h"

#include "model/block/block.h"

static bool in_its_place(const struct block *block, const struct form *form)
{
    if (block->closing)
        return false;
    if (sets_condition(form))
        return block->active && block->transfer == TRANSFER_CONDITIONAL && !block->condition_set;
    switch (form->id) {
    case FORM_C_SETC_TGT:
        return block_has_target(block) && !block->target_set;
    case FORM_SETC_TGT:
        return block_has_target(block);
    case FORM_LSRGET:
        return block->active;
    default:
        return form->family != FAMILY_SYS || (block->active && block->kind == BLOCK_SYSTEM);
    }
}

static bool sources_readable(const struct machine *m, const struct decoded *d)
{
    static const bool is_source[FIELD_NAME_COUNT] = {
        [FIELD_SrcA] = true, [FIELD_SrcD] = true, [FIELD_SrcD1] = true,
        [FIELD_SrcL] = true, [FIELD_SrcP] = true, [FIELD_SrcR] = true,
    };
    /* C.CMP.EQI and C.CMP.NEI read T#1 too, but the ASL does not check it for them. */
    static const bool needs_t1[FORM_COUNT] = {
        [FORM_C_SDI] = true, [FORM_C_SWI] = true, [FORM_C_SLLI] = true, [FORM_C_SRLI] = true};

    for (unsigned i = 0; i < d->form->field_count; i++) {
        const struct field *operand = form_field_at(d->form, i);
        if (is_source[operand->name] && !register_readable(m, field_bits(operand, d->word)))
            return false;
    }
    return !needs_t1[d->form->id] || register_readable(m, SOURCE_T1);
}

bool execute_scalar(struct machine *m, const struct decoded *d)
{
    static executor *const families[] = {
        [FAMILY_ALU] = execute_alu, [FAMILY_AGU] = execute_agu, [FAMILY_BRU] = execute_bru,
        [FAMILY_AMO] = execute_amo, [FAMILY_FSU] = execute_fsu, [FAMILY_SYS] = execute_sys,
    };
    m->block.in_body = m->block.active; /* erratum 1 */
    if (!in_its_place(&m->block, d->form))
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (!form_fields_assigned(d->form, d->word) || !sources_readable(m, d))
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);

    /* The catalog files these three under ALU and SYS, away from their kin. */
    enum form_id id = d->form->id;
    if (id == FORM_C_SETRET || id == FORM_C_SETC_TGT || id == FORM_SETC_TGT)
        return execute_bru(m, d);
    return families[d->form->family](m, d);
}
