/* System registers, breakpoints, maintenance, and the requests that change ring. */
#include "model/block/block.h"
#include "model/system_register.h"
#include "model/trap.h"

enum { LSR_START, LSR_TARGET, LSR_CONTROL };

static void get_system_register(struct machine *m, const struct decoded *d, unsigned address)
{
    uint64_t open = open_register_bits(m, address);
    bool only_flags = !(open & ~((uint64_t)ALL_FLOAT_FLAGS << CORE_STATE_FLAGS));
    write_result(m, d, read_system_register(m, address));
    if (open)
        note_result_open(m, only_flags ? PTO_OPEN_FLAGS : PTO_OPEN_REGISTER, open);
}

static void set_system_register(struct machine *m, unsigned address, uint64_t value)
{
    write_system_register(m, address, value);
    m->record.wrote_system_register = true;
    m->record.system_register = address;
    m->record.system_register_value = value;
}

static bool move_system_register(struct machine *m, const struct decoded *d, unsigned access)
{
    unsigned address = field(d, d->id == FORM_C_SSRGET ? FIELD_SSRID : FIELD_SSR_ID);
    if (!system_register_allows(m, address, current_ring(m), access))
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    uint64_t value = source(m, d, FIELD_SrcL);
    if (access & SSR_READABLE)
        get_system_register(m, d, address);
    if (access & SSR_WRITABLE)
        set_system_register(m, address, value);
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
        return operand == zero_extended(operand, 16) ? true : fail(m, FAULT_ILLEGAL_INSTRUCTION);
    return operand == sign_extended(operand, 48) ? true : fail_at(m, FAULT_DATA_PAGE, operand);
}

static bool break_here(struct machine *m, const struct decoded *d)
{
    m->record.trap.cause = immediate(d);
    return fail(m, FAULT_SOFTWARE_BREAKPOINT);
}

static bool fence(struct machine *m)
{
    m->reservation.valid = false;
    return true;
}

ROUTINE(SSRGET, move_system_register(m, d, SSR_READABLE))
ROUTINE(C_SSRGET, move_system_register(m, d, SSR_READABLE))
ROUTINE(HL_SSRGET, move_system_register(m, d, SSR_READABLE))
ROUTINE(SSRSET, move_system_register(m, d, SSR_WRITABLE))
ROUTINE(HL_SSRSET, move_system_register(m, d, SSR_WRITABLE))
ROUTINE(SSRSWAP, move_system_register(m, d, SSR_READABLE | SSR_WRITABLE))
ROUTINE(LSRGET, get_block_register(m, d))
ROUTINE(ACRC, request_service(m, field(d, FIELD_RST_Type)))
ROUTINE(ACRE, return_from_trap(m))
ROUTINE(ASSERT, source(m, d, FIELD_SrcL) ? true : fail(m, FAULT_ASSERT))
ROUTINE(EBREAK, break_here(m, d))
ROUTINE(C_EBREAK, break_here(m, d))
ROUTINE(FENCE_D, fence(m))
ROUTINE(FENCE_I, fence(m))
ROUTINE(TLB_IA, invalidate_translations(m, d))
ROUTINE(TLB_IALL, invalidate_translations(m, d))
ROUTINE(TLB_IAV, invalidate_translations(m, d))
ROUTINE(TLB_IV, invalidate_translations(m, d))

/* Cache maintenance, even DC.ZVA, and the event and wait requests change no state. */
ROUTINE(BC_IALL, true)
ROUTINE(BC_IVA, true)
ROUTINE(DC_CISW, true)
ROUTINE(DC_CIVA, true)
ROUTINE(DC_CSW, true)
ROUTINE(DC_CVA, true)
ROUTINE(DC_IALL, true)
ROUTINE(DC_ISW, true)
ROUTINE(DC_IVA, true)
ROUTINE(DC_ZVA, true)
ROUTINE(IC_IALL, true)
ROUTINE(IC_IVA, true)
ROUTINE(BSE, true)
ROUTINE(BWE, true)
ROUTINE(BWI, true)
ROUTINE(BWT, true)
