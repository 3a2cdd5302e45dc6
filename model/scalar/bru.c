/* Comparisons, jumps, and what sets a block's condition, target or return address. */
#include "model/block/block.h"
#include "model/scalar/integer.h"

ALWAYS_INLINE uint64_t right_operand(const struct machine *m, const struct decoded *d, bool logical)
{
    if (!has_field(d, FIELD_SrcR))
        return immediate(d) << field(d, FIELD_shamt);
    enum modifier modifier = field(d, FIELD_SrcRType);
    if (modifier == INVERTED && !logical)
        modifier = UNMODIFIED;
    return modified(source(m, d, FIELD_SrcR), modifier, true);
}

ALWAYS_INLINE bool holds(const struct machine *m, const struct decoded *d,
                         enum integer_operation operation)
{
    return operate(operation, 64, source(m, d, FIELD_SrcL),
                   right_operand(m, d, is_logical(operation)));
}

ALWAYS_INLINE bool set_condition(struct machine *m, const struct decoded *d,
                                 enum integer_operation operation)
{
    if (RARELY(!block_awaits_condition(&m->block)))
        return fail(m, FAULT_BUNDLE_CONTROL);
    m->block.taken = holds(m, d, operation);
    m->block.condition_set = true;
    return true;
}

static bool jump(struct machine *m, const struct decoded *d, uint64_t base)
{
    m->record.next_tpc = base + 2 * immediate(d);
    return true;
}

static bool add_pages(struct machine *m, const struct decoded *d, unsigned width)
{
    return write_result(m, d, m->tpc + (sign_extended(immediate(d), width) << 12));
}

static bool set_return(struct machine *m, const struct decoded *d)
{
    set_return_address(m, m->tpc + 2 * immediate(d));
    return true;
}

static bool set_target(struct machine *m, const struct decoded *d, bool only_once)
{
    m->block.target = source(m, d, FIELD_SrcL);
    m->block.target_set |= only_once;
    return true;
}

ROUTINE(J, jump(m, d, m->tpc))
ROUTINE(JR, jump(m, d, source(m, d, FIELD_SrcL)) && check_target(m, m->record.next_tpc))
ROUTINE(ADDTPC, add_pages(m, d, 20))
ROUTINE(HL_ADDTPC, add_pages(m, d, 32))
ROUTINE(SETRET, set_return(m, d))
ROUTINE(C_SETRET, set_return(m, d))
ROUTINE(HL_SETRET, set_return(m, d))
ROUTINE(SETC_TGT, set_target(m, d, false))
ROUTINE(C_SETC_TGT, set_target(m, d, true))

ROUTINE(CMP_EQ, write_result(m, d, holds(m, d, EQ)))
ROUTINE(CMP_EQI, write_result(m, d, holds(m, d, EQ)))
ROUTINE(HL_CMP_EQI, write_result(m, d, holds(m, d, EQ)))
ROUTINE(C_CMP_EQI, write_result(m, d, holds(m, d, EQ)))
ROUTINE(CMP_NE, write_result(m, d, holds(m, d, NE)))
ROUTINE(CMP_NEI, write_result(m, d, holds(m, d, NE)))
ROUTINE(HL_CMP_NEI, write_result(m, d, holds(m, d, NE)))
ROUTINE(C_CMP_NEI, write_result(m, d, holds(m, d, NE)))
ROUTINE(CMP_LT, write_result(m, d, holds(m, d, LT)))
ROUTINE(CMP_LTI, write_result(m, d, holds(m, d, LT)))
ROUTINE(HL_CMP_LTI, write_result(m, d, holds(m, d, LT)))
ROUTINE(CMP_GE, write_result(m, d, holds(m, d, GE)))
ROUTINE(CMP_GEI, write_result(m, d, holds(m, d, GE)))
ROUTINE(HL_CMP_GEI, write_result(m, d, holds(m, d, GE)))
ROUTINE(CMP_LTU, write_result(m, d, holds(m, d, LTU)))
ROUTINE(CMP_LTUI, write_result(m, d, holds(m, d, LTU)))
ROUTINE(HL_CMP_LTUI, write_result(m, d, holds(m, d, LTU)))
ROUTINE(CMP_GEU, write_result(m, d, holds(m, d, GEU)))
ROUTINE(CMP_GEUI, write_result(m, d, holds(m, d, GEU)))
ROUTINE(HL_CMP_GEUI, write_result(m, d, holds(m, d, GEU)))
ROUTINE(CMP_AND, write_result(m, d, holds(m, d, AND)))
ROUTINE(CMP_ANDI, write_result(m, d, holds(m, d, AND)))
ROUTINE(HL_CMP_ANDI, write_result(m, d, holds(m, d, AND)))
ROUTINE(CMP_OR, write_result(m, d, holds(m, d, OR)))
ROUTINE(CMP_ORI, write_result(m, d, holds(m, d, OR)))
ROUTINE(HL_CMP_ORI, write_result(m, d, holds(m, d, OR)))

ROUTINE(SETC_EQ, set_condition(m, d, EQ))
ROUTINE(SETC_EQI, set_condition(m, d, EQ))
ROUTINE(HL_SETC_EQI, set_condition(m, d, EQ))
ROUTINE(C_SETC_EQ, set_condition(m, d, EQ))
ROUTINE(SETC_NE, set_condition(m, d, NE))
ROUTINE(SETC_NEI, set_condition(m, d, NE))
ROUTINE(HL_SETC_NEI, set_condition(m, d, NE))
ROUTINE(C_SETC_NE, set_condition(m, d, NE))
ROUTINE(SETC_LT, set_condition(m, d, LT))
ROUTINE(SETC_LTI, set_condition(m, d, LT))
ROUTINE(HL_SETC_LTI, set_condition(m, d, LT))
ROUTINE(SETC_GE, set_condition(m, d, GE))
ROUTINE(SETC_GEI, set_condition(m, d, GE))
ROUTINE(HL_SETC_GEI, set_condition(m, d, GE))
ROUTINE(SETC_LTU, set_condition(m, d, LTU))
ROUTINE(SETC_LTUI, set_condition(m, d, LTU))
ROUTINE(HL_SETC_LTUI, set_condition(m, d, LTU))
ROUTINE(SETC_GEU, set_condition(m, d, GEU))
ROUTINE(SETC_GEUI, set_condition(m, d, GEU))
ROUTINE(HL_SETC_GEUI, set_condition(m, d, GEU))
ROUTINE(SETC_AND, set_condition(m, d, AND))
ROUTINE(SETC_ANDI, set_condition(m, d, AND))
ROUTINE(HL_SETC_ANDI, set_condition(m, d, AND))
ROUTINE(SETC_OR, set_condition(m, d, OR))
ROUTINE(SETC_ORI, set_condition(m, d, OR))
ROUTINE(HL_SETC_ORI, set_condition(m, d, OR))
