/* Comparisons, jumps, and what sets a block's condition, target or return address. */
#include "model/bits.h"
#include "model/scalar/scalar.h"

enum use { OTHER, COMPARE, SET_CONDITION };

static const struct row {
    enum use use;
    enum operation operation;
} rows[FORM_COUNT] = {
    [FORM_CMP_EQ] = {COMPARE, EQ},
    [FORM_CMP_EQI] = {COMPARE, EQ},
    [FORM_HL_CMP_EQI] = {COMPARE, EQ},
    [FORM_C_CMP_EQI] = {COMPARE, EQ},
    [FORM_CMP_NE] = {COMPARE, NE},
    [FORM_CMP_NEI] = {COMPARE, NE},
    [FORM_HL_CMP_NEI] = {COMPARE, NE},
    [FORM_C_CMP_NEI] = {COMPARE, NE},
    [FORM_CMP_LT] = {COMPARE, LT},
    [FORM_CMP_LTI] = {COMPARE, LT},
    [FORM_HL_CMP_LTI] = {COMPARE, LT},
    [FORM_CMP_GE] = {COMPARE, GE},
    [FORM_CMP_GEI] = {COMPARE, GE},
    [FORM_HL_CMP_GEI] = {COMPARE, GE},
    [FORM_CMP_LTU] = {COMPARE, LTU},
    [FORM_CMP_LTUI] = {COMPARE, LTU},
    [FORM_HL_CMP_LTUI] = {COMPARE, LTU},
    [FORM_CMP_GEU] = {COMPARE, GEU},
    [FORM_CMP_GEUI] = {COMPARE, GEU},
    [FORM_HL_CMP_GEUI] = {COMPARE, GEU},
    [FORM_CMP_AND] = {COMPARE, AND},
    [FORM_CMP_ANDI] = {COMPARE, AND},
    [FORM_HL_CMP_ANDI] = {COMPARE, AND},
    [FORM_CMP_OR] = {COMPARE, OR},
    [FORM_CMP_ORI] = {COMPARE, OR},
    [FORM_HL_CMP_ORI] = {COMPARE, OR},

    [FORM_SETC_EQ] = {SET_CONDITION, EQ},
    [FORM_SETC_EQI] = {SET_CONDITION, EQ},
    [FORM_HL_SETC_EQI] = {SET_CONDITION, EQ},
    [FORM_C_SETC_EQ] = {SET_CONDITION, EQ},
    [FORM_SETC_NE] = {SET_CONDITION, NE},
    [FORM_SETC_NEI] = {SET_CONDITION, NE},
    [FORM_HL_SETC_NEI] = {SET_CONDITION, NE},
    [FORM_C_SETC_NE] = {SET_CONDITION, NE},
    [FORM_SETC_LT] = {SET_CONDITION, LT},
    [FORM_SETC_LTI] = {SET_CONDITION, LT},
    [FORM_HL_SETC_LTI] = {SET_CONDITION, LT},
    [FORM_SETC_GE] = {SET_CONDITION, GE},
    [FORM_SETC_GEI] = {SET_CONDITION, GE},
    [FORM_HL_SETC_GEI] = {SET_CONDITION, GE},
    [FORM_SETC_LTU] = {SET_CONDITION, LTU},
    [FORM_SETC_LTUI] = {SET_CONDITION, LTU},
    [FORM_HL_SETC_LTUI] = {SET_CONDITION, LTU},
    [FORM_SETC_GEU] = {SET_CONDITION, GEU},
    [FORM_SETC_GEUI] = {SET_CONDITION, GEU},
    [FORM_HL_SETC_GEUI] = {SET_CONDITION, GEU},
    [FORM_SETC_AND] = {SET_CONDITION, AND},
    [FORM_SETC_ANDI] = {SET_CONDITION, AND},
    [FORM_HL_SETC_ANDI] = {SET_CONDITION, AND},
    [FORM_SETC_OR] = {SET_CONDITION, OR},
    [FORM_SETC_ORI] = {SET_CONDITION, OR},
    [FORM_HL_SETC_ORI] = {SET_CONDITION, OR},
};

bool sets_condition(const struct form *form)
{
    return rows[form->id].use == SET_CONDITION;
}

static uint64_t right_operand(const struct machine *m, const struct decoded *d, bool logical)
{
    if (!has_field(d, FIELD_SrcR))
        return immediate(d) << field(d, FIELD_shamt);
    enum modifier modifier = field(d, FIELD_SrcRType);
    if (modifier == INVERTED && !logical)
        modifier = UNMODIFIED;
    return modified(source(m, d, FIELD_SrcR), modifier, true);
}

static bool holds(const struct machine *m, const struct decoded *d)
{
    enum operation operation = rows[d->form->id].operation;
    return operate(operation, 64, left_operand(m, d), right_operand(m, d, is_logical(operation)));
}

static bool jump_to_register(struct machine *m, const struct decoded *d)
{
    m->step.next_tpc = source(m, d, FIELD_SrcL) + 2 * immediate(d);
    return check_target(m, m->step.next_tpc);
}

bool execute_bru(struct machine *m, const struct decoded *d)
{
    switch (d->form->id) {
    case FORM_J:
        m->step.next_tpc = m->tpc + 2 * immediate(d);
        break;
    case FORM_JR:
        return jump_to_register(m, d);
    case FORM_ADDTPC:
    case FORM_HL_ADDTPC: {
        uint64_t pages = sign_extended(immediate(d), field_width(form_immediate(d->form)));
        write_result(m, d, m->tpc + (pages << 12));
        break;
    }
    case FORM_SETRET:
    case FORM_C_SETRET:
    case FORM_HL_SETRET:
        set_return_address(m, m->tpc + 2 * immediate(d));
        break;
    case FORM_C_SETC_TGT:
    case FORM_SETC_TGT:
        m->block.target = source(m, d, FIELD_SrcL);
        m->block.target_set |= d->form->id == FORM_C_SETC_TGT;
        break;
    default:
        if (sets_condition(d->form)) {
            m->block.taken = holds(m, d);
            m->block.condition_set = true;
        } else {
            write_result(m, d, holds(m, d));
        }
    }
    return true;
}
