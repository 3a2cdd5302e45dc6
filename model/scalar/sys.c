/* System registers, breakpoints, maintenance, and the requests that change ring. */
#include "model/bits.h"
#include "model/block/block.h"
#include "model/scalar/scalar.h"
#include "model/system_register.h"
#include "model/trap.h"

enum { LSR_START, LSR_TARGET, LSR_CONTROL };

static bool move_system_register(struct machine *m, const struct decoded *d, unsigned access)
{
    unsigned address = field(d, d->form->id == FORM_C_SSRGET ? FIELD_SSRID : FIELD_SSR_ID);
    if (access & ~system_register_access(address, current_ring(m)))
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    uint64_t value = source(m, d, FIELD_SrcL);
    if (access & MAY_READ)
        write_result(m, d, read_system_register(m, address));
    if (access & MAY_WRITE)
        write_system_register(m, address, value);
    return true;
}

static uint64_t control_word(const struct block *block)
{
    const struct control_attributes *control = &block->header.control;
    unsigned branch = block_has_target(block) ? block->transfer << 4 | block->taken << 7 : 0;
    return block->kind | branch | control->atomic << 8 | control->acquire << 9 |
           control->release << 10 | control->far << 11 | control->dimension_reduction << 12;
}

static bool get_block_register(struct machine *m, const struct decoded *d)
{
    unsigned id = field(d, FIELD_LSR_ID);
    if (id == LSR_START)
        write_result(m, d, m->block.start);
    else if (id == LSR_TARGET && block_has_target(&m->block))
        write_result(m, d, m->block.target);
    else if (id == LSR_CONTROL)
        write_result(m, d, control_word(&m->block));
    else
        return fail(m, FAULT_BUNDLE_CONTROL);
    return true;
}

static bool invalidate_translations(struct machine *m, const struct decoded *d)
{
    uint64_t operand = source(m, d, FIELD_SrcL); /* zero for TLB.IALL */
    if (current_ring(m) != 0)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if (d->form->id == FORM_TLB_IA)
        return operand == low_bits(operand, 16) ? true : fail(m, FAULT_ILLEGAL_INSTRUCTION);
    return operand == sign_extended(operand, 48) ? true : fail_at(m, FAULT_DATA_PAGE, operand);
}

bool execute_sys(struct machine *m, const struct decoded *d)
{
    switch (d->form->id) {
    case FORM_SSRGET:
    case FORM_C_SSRGET:
    case FORM_HL_SSRGET:
        return move_system_register(m, d, MAY_READ);
    case FORM_SSRSET:
    case FORM_HL_SSRSET:
        return move_system_register(m, d, MAY_WRITE);
    case FORM_SSRSWAP:
        return move_system_register(m, d, MAY_READ | MAY_WRITE);
    case FORM_LSRGET:
        return get_block_register(m, d);
    case FORM_ACRC:
        return request_service(m, field(d, FIELD_RST_Type));
    case FORM_ACRE:
        return return_from_trap(m);
    case FORM_ASSERT:
        return source(m, d, FIELD_SrcL) ? true : fail(m, FAULT_ASSERT);
    case FORM_EBREAK:
    case FORM_C_EBREAK:
        m->step.cause = immediate(d);
        return fail(m, FAULT_SOFTWARE_BREAKPOINT);
    case FORM_FENCE_D:
    case FORM_FENCE_I:
        m->reserved = false;
        return true;
    case FORM_TLB_IA:
    case FORM_TLB_IALL:
    case FORM_TLB_IAV:
    case FORM_TLB_IV:
        return invalidate_translations(m, d);
    default:
        /* Cache maintenance, even DC.ZVA, and the event and wait requests change no state. */
        return true;
    }
}
