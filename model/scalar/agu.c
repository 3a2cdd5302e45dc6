/* Loads, stores and prefetches. */
#include "model/decoded.h"
#include "model/port.h"
#include "model/scalar/integer.h"

enum action { LOAD, LOAD_SIGNED, STORE, PREFETCH };

/* Both indexed modes also write base + offset to a register. A pair moves two adjacent values. */
enum mode { PLAIN, PC_RELATIVE, PRE_INDEX, POST_INDEX, PAIR };

/* A form has an index register or an immediate, and the other is zero. */
ALWAYS_INLINE uint64_t offset_of(const struct machine *m, const struct decoded *d)
{
    uint64_t index = modified(source(m, d, FIELD_SrcR), field(d, FIELD_SrcRType), false);
    return (index << field(d, FIELD_shamt)) + immediate(d);
}

ALWAYS_INLINE uint64_t load_value(struct machine *m, enum action action, uint64_t address,
                                  unsigned size)
{
    uint64_t value = load(m, address, size);
    return action == LOAD_SIGNED ? sign_extended(value, 8 * size) : value;
}

/* The size is that of one value. The scale shifts the offset left, as does a shamt field. */
ALWAYS_INLINE bool access_memory(struct machine *m, const struct decoded *d, enum action action,
                                 enum mode mode, unsigned size, unsigned scale)
{
    uint64_t base = mode == PC_RELATIVE ? m->tpc & ~(uint64_t)3 : source(m, d, FIELD_SrcL);
    uint64_t sum = base + (offset_of(m, d) << scale);
    uint64_t address = mode == POST_INDEX ? base : sum, second = address + size;
    bool indexed = mode == PRE_INDEX || mode == POST_INDEX;

    if (action != PREFETCH && !check_aligned(m, address, size))
        return false;
    if (mode == PAIR && !check_aligned(m, second, size))
        return false;

    if (action == LOAD || action == LOAD_SIGNED) {
        uint64_t value = load_value(m, action, address, size);
        if (mode == PAIR)
            write_results(m, d, value, load_value(m, action, second, size));
        else if (indexed)
            write_results(m, d, value, sum);
        else
            write_result(m, d, value);
        return true;
    }
    if (action == STORE)
        store(m, address, size, source(m, d, FIELD_SrcD));
    if (mode == PAIR)
        store(m, second, size, source(m, d, FIELD_SrcD1));
    if (indexed)
        write_result(m, d, sum);
    return true;
}

ROUTINE(C_LDI, access_memory(m, d, LOAD, PLAIN, 8, 3))
ROUTINE(C_LWI, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 2))
ROUTINE(HL_LBI, access_memory(m, d, LOAD_SIGNED, PLAIN, 1, 0))
ROUTINE(HL_LBUI, access_memory(m, d, LOAD, PLAIN, 1, 0))
ROUTINE(HL_LDI, access_memory(m, d, LOAD, PLAIN, 8, 3))
ROUTINE(HL_LDI_U, access_memory(m, d, LOAD, PLAIN, 8, 0))
ROUTINE(HL_LHI, access_memory(m, d, LOAD_SIGNED, PLAIN, 2, 1))
ROUTINE(HL_LHI_U, access_memory(m, d, LOAD_SIGNED, PLAIN, 2, 0))
ROUTINE(HL_LHUI, access_memory(m, d, LOAD, PLAIN, 2, 1))
ROUTINE(HL_LHUI_U, access_memory(m, d, LOAD, PLAIN, 2, 0))
ROUTINE(HL_LWI, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 2))
ROUTINE(HL_LWI_U, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 0))
ROUTINE(HL_LWUI, access_memory(m, d, LOAD, PLAIN, 4, 2))
ROUTINE(HL_LWUI_U, access_memory(m, d, LOAD, PLAIN, 4, 0))
ROUTINE(LB, access_memory(m, d, LOAD_SIGNED, PLAIN, 1, 0))
ROUTINE(LBI, access_memory(m, d, LOAD_SIGNED, PLAIN, 1, 0))
ROUTINE(LBU, access_memory(m, d, LOAD, PLAIN, 1, 0))
ROUTINE(LBUI, access_memory(m, d, LOAD, PLAIN, 1, 0))
ROUTINE(LD, access_memory(m, d, LOAD, PLAIN, 8, 0))
ROUTINE(LDI, access_memory(m, d, LOAD, PLAIN, 8, 3))
ROUTINE(LDI_U, access_memory(m, d, LOAD, PLAIN, 8, 0))
ROUTINE(LH, access_memory(m, d, LOAD_SIGNED, PLAIN, 2, 0))
ROUTINE(LHI, access_memory(m, d, LOAD_SIGNED, PLAIN, 2, 1))
ROUTINE(LHI_U, access_memory(m, d, LOAD_SIGNED, PLAIN, 2, 0))
ROUTINE(LHU, access_memory(m, d, LOAD, PLAIN, 2, 0))
ROUTINE(LHUI, access_memory(m, d, LOAD, PLAIN, 2, 1))
ROUTINE(LHUI_U, access_memory(m, d, LOAD, PLAIN, 2, 0))
ROUTINE(LW, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 0))
ROUTINE(LWI, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 2))
ROUTINE(LWI_U, access_memory(m, d, LOAD_SIGNED, PLAIN, 4, 0))
ROUTINE(LWU, access_memory(m, d, LOAD, PLAIN, 4, 0))
ROUTINE(LWUI, access_memory(m, d, LOAD, PLAIN, 4, 2))
ROUTINE(LWUI_U, access_memory(m, d, LOAD, PLAIN, 4, 0))

ROUTINE(HL_LB_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 1, 2))
ROUTINE(HL_LBU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 1, 2))
ROUTINE(HL_LD_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 8, 2))
ROUTINE(HL_LH_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 2, 2))
ROUTINE(HL_LHU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 2, 2))
ROUTINE(HL_LW_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 4, 2))
ROUTINE(HL_LWU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 4, 2))
ROUTINE(LB_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 1, 2))
ROUTINE(LBU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 1, 2))
ROUTINE(LD_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 8, 2))
ROUTINE(LH_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 2, 2))
ROUTINE(LHU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 2, 2))
ROUTINE(LW_PCR, access_memory(m, d, LOAD_SIGNED, PC_RELATIVE, 4, 2))
ROUTINE(LWU_PCR, access_memory(m, d, LOAD, PC_RELATIVE, 4, 2))

ROUTINE(HL_LB_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 1, 0))
ROUTINE(HL_LBI_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 1, 0))
ROUTINE(HL_LBU_PR, access_memory(m, d, LOAD, PRE_INDEX, 1, 0))
ROUTINE(HL_LBUI_PR, access_memory(m, d, LOAD, PRE_INDEX, 1, 0))
ROUTINE(HL_LD_PR, access_memory(m, d, LOAD, PRE_INDEX, 8, 0))
ROUTINE(HL_LDI_PR, access_memory(m, d, LOAD, PRE_INDEX, 8, 3))
ROUTINE(HL_LDI_UPR, access_memory(m, d, LOAD, PRE_INDEX, 8, 0))
ROUTINE(HL_LH_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 2, 0))
ROUTINE(HL_LHI_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 2, 1))
ROUTINE(HL_LHI_UPR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 2, 0))
ROUTINE(HL_LHU_PR, access_memory(m, d, LOAD, PRE_INDEX, 2, 0))
ROUTINE(HL_LHUI_PR, access_memory(m, d, LOAD, PRE_INDEX, 2, 1))
ROUTINE(HL_LHUI_UPR, access_memory(m, d, LOAD, PRE_INDEX, 2, 0))
ROUTINE(HL_LW_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 4, 0))
ROUTINE(HL_LWI_PR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 4, 2))
ROUTINE(HL_LWI_UPR, access_memory(m, d, LOAD_SIGNED, PRE_INDEX, 4, 0))
ROUTINE(HL_LWU_PR, access_memory(m, d, LOAD, PRE_INDEX, 4, 0))
ROUTINE(HL_LWUI_PR, access_memory(m, d, LOAD, PRE_INDEX, 4, 2))
ROUTINE(HL_LWUI_UPR, access_memory(m, d, LOAD, PRE_INDEX, 4, 0))

ROUTINE(HL_LB_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 1, 0))
ROUTINE(HL_LBI_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 1, 0))
ROUTINE(HL_LBU_PO, access_memory(m, d, LOAD, POST_INDEX, 1, 0))
ROUTINE(HL_LBUI_PO, access_memory(m, d, LOAD, POST_INDEX, 1, 0))
ROUTINE(HL_LD_PO, access_memory(m, d, LOAD, POST_INDEX, 8, 0))
ROUTINE(HL_LDI_PO, access_memory(m, d, LOAD, POST_INDEX, 8, 3))
ROUTINE(HL_LDI_UPO, access_memory(m, d, LOAD, POST_INDEX, 8, 0))
ROUTINE(HL_LH_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 2, 0))
ROUTINE(HL_LHI_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 2, 1))
ROUTINE(HL_LHI_UPO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 2, 0))
ROUTINE(HL_LHU_PO, access_memory(m, d, LOAD, POST_INDEX, 2, 0))
ROUTINE(HL_LHUI_PO, access_memory(m, d, LOAD, POST_INDEX, 2, 1))
ROUTINE(HL_LHUI_UPO, access_memory(m, d, LOAD, POST_INDEX, 2, 0))
ROUTINE(HL_LW_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 4, 0))
ROUTINE(HL_LWI_PO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 4, 2))
ROUTINE(HL_LWI_UPO, access_memory(m, d, LOAD_SIGNED, POST_INDEX, 4, 0))
ROUTINE(HL_LWU_PO, access_memory(m, d, LOAD, POST_INDEX, 4, 0))
ROUTINE(HL_LWUI_PO, access_memory(m, d, LOAD, POST_INDEX, 4, 2))
ROUTINE(HL_LWUI_UPO, access_memory(m, d, LOAD, POST_INDEX, 4, 0))

ROUTINE(HL_LBIP, access_memory(m, d, LOAD_SIGNED, PAIR, 1, 0))
ROUTINE(HL_LBP, access_memory(m, d, LOAD_SIGNED, PAIR, 1, 0))
ROUTINE(HL_LBUIP, access_memory(m, d, LOAD, PAIR, 1, 0))
ROUTINE(HL_LBUP, access_memory(m, d, LOAD, PAIR, 1, 0))
ROUTINE(HL_LDIP, access_memory(m, d, LOAD, PAIR, 8, 3))
ROUTINE(HL_LDIP_U, access_memory(m, d, LOAD, PAIR, 8, 0))
ROUTINE(HL_LDP, access_memory(m, d, LOAD, PAIR, 8, 0))
ROUTINE(HL_LHIP, access_memory(m, d, LOAD_SIGNED, PAIR, 2, 1))
ROUTINE(HL_LHIP_U, access_memory(m, d, LOAD_SIGNED, PAIR, 2, 0))
ROUTINE(HL_LHP, access_memory(m, d, LOAD_SIGNED, PAIR, 2, 0))
ROUTINE(HL_LHUIP, access_memory(m, d, LOAD, PAIR, 2, 1))
ROUTINE(HL_LHUIP_U, access_memory(m, d, LOAD, PAIR, 2, 0))
ROUTINE(HL_LHUP, access_memory(m, d, LOAD, PAIR, 2, 0))
ROUTINE(HL_LWIP, access_memory(m, d, LOAD_SIGNED, PAIR, 4, 2))
ROUTINE(HL_LWIP_U, access_memory(m, d, LOAD_SIGNED, PAIR, 4, 0))
ROUTINE(HL_LWP, access_memory(m, d, LOAD_SIGNED, PAIR, 4, 0))
ROUTINE(HL_LWUIP, access_memory(m, d, LOAD, PAIR, 4, 2))
ROUTINE(HL_LWUIP_U, access_memory(m, d, LOAD, PAIR, 4, 0))
ROUTINE(HL_LWUP, access_memory(m, d, LOAD, PAIR, 4, 0))

ROUTINE(HL_PRF, access_memory(m, d, PREFETCH, PLAIN, 0, 0))
ROUTINE(HL_PRFI_U, access_memory(m, d, PREFETCH, PLAIN, 0, 0))
ROUTINE(PRF, access_memory(m, d, PREFETCH, PLAIN, 0, 0))
ROUTINE(PRFI_U, access_memory(m, d, PREFETCH, PLAIN, 0, 0))
ROUTINE(HL_PRF_A, access_memory(m, d, PREFETCH, PRE_INDEX, 0, 0))
ROUTINE(HL_PRFI_UA, access_memory(m, d, PREFETCH, PRE_INDEX, 0, 0))

ROUTINE(C_SDI, access_memory(m, d, STORE, PLAIN, 8, 3))
ROUTINE(C_SWI, access_memory(m, d, STORE, PLAIN, 4, 2))
ROUTINE(HL_SBI, access_memory(m, d, STORE, PLAIN, 1, 0))
ROUTINE(HL_SDI, access_memory(m, d, STORE, PLAIN, 8, 3))
ROUTINE(HL_SDI_U, access_memory(m, d, STORE, PLAIN, 8, 0))
ROUTINE(HL_SHI, access_memory(m, d, STORE, PLAIN, 2, 1))
ROUTINE(HL_SHI_U, access_memory(m, d, STORE, PLAIN, 2, 0))
ROUTINE(HL_SWI, access_memory(m, d, STORE, PLAIN, 4, 2))
ROUTINE(HL_SWI_U, access_memory(m, d, STORE, PLAIN, 4, 0))
ROUTINE(SB, access_memory(m, d, STORE, PLAIN, 1, 0))
ROUTINE(SBI, access_memory(m, d, STORE, PLAIN, 1, 0))
ROUTINE(SD, access_memory(m, d, STORE, PLAIN, 8, 3))
ROUTINE(SD_U, access_memory(m, d, STORE, PLAIN, 8, 0))
ROUTINE(SDI, access_memory(m, d, STORE, PLAIN, 8, 3))
ROUTINE(SDI_U, access_memory(m, d, STORE, PLAIN, 8, 0))
ROUTINE(SH, access_memory(m, d, STORE, PLAIN, 2, 1))
ROUTINE(SH_U, access_memory(m, d, STORE, PLAIN, 2, 0))
ROUTINE(SHI, access_memory(m, d, STORE, PLAIN, 2, 1))
ROUTINE(SHI_U, access_memory(m, d, STORE, PLAIN, 2, 0))
ROUTINE(SW, access_memory(m, d, STORE, PLAIN, 4, 2))
ROUTINE(SW_U, access_memory(m, d, STORE, PLAIN, 4, 0))
ROUTINE(SWI, access_memory(m, d, STORE, PLAIN, 4, 2))
ROUTINE(SWI_U, access_memory(m, d, STORE, PLAIN, 4, 0))

ROUTINE(HL_SB_PCR, access_memory(m, d, STORE, PC_RELATIVE, 1, 2))
ROUTINE(HL_SD_PCR, access_memory(m, d, STORE, PC_RELATIVE, 8, 2))
ROUTINE(HL_SH_PCR, access_memory(m, d, STORE, PC_RELATIVE, 2, 2))
ROUTINE(HL_SW_PCR, access_memory(m, d, STORE, PC_RELATIVE, 4, 2))
ROUTINE(SB_PCR, access_memory(m, d, STORE, PC_RELATIVE, 1, 2))
ROUTINE(SD_PCR, access_memory(m, d, STORE, PC_RELATIVE, 8, 2))
ROUTINE(SH_PCR, access_memory(m, d, STORE, PC_RELATIVE, 2, 2))
ROUTINE(SW_PCR, access_memory(m, d, STORE, PC_RELATIVE, 4, 2))

ROUTINE(HL_SB_PR, access_memory(m, d, STORE, PRE_INDEX, 1, 0))
ROUTINE(HL_SBI_PR, access_memory(m, d, STORE, PRE_INDEX, 1, 0))
ROUTINE(HL_SD_PR, access_memory(m, d, STORE, PRE_INDEX, 8, 3))
ROUTINE(HL_SD_UPR, access_memory(m, d, STORE, PRE_INDEX, 8, 0))
ROUTINE(HL_SDI_PR, access_memory(m, d, STORE, PRE_INDEX, 8, 3))
ROUTINE(HL_SDI_UPR, access_memory(m, d, STORE, PRE_INDEX, 8, 0))
ROUTINE(HL_SH_PR, access_memory(m, d, STORE, PRE_INDEX, 2, 1))
ROUTINE(HL_SH_UPR, access_memory(m, d, STORE, PRE_INDEX, 2, 0))
ROUTINE(HL_SHI_PR, access_memory(m, d, STORE, PRE_INDEX, 2, 1))
ROUTINE(HL_SHI_UPR, access_memory(m, d, STORE, PRE_INDEX, 2, 0))
ROUTINE(HL_SW_PR, access_memory(m, d, STORE, PRE_INDEX, 4, 2))
ROUTINE(HL_SW_UPR, access_memory(m, d, STORE, PRE_INDEX, 4, 0))
ROUTINE(HL_SWI_PR, access_memory(m, d, STORE, PRE_INDEX, 4, 2))
ROUTINE(HL_SWI_UPR, access_memory(m, d, STORE, PRE_INDEX, 4, 0))

ROUTINE(HL_SB_PO, access_memory(m, d, STORE, POST_INDEX, 1, 0))
ROUTINE(HL_SBI_PO, access_memory(m, d, STORE, POST_INDEX, 1, 0))
ROUTINE(HL_SD_PO, access_memory(m, d, STORE, POST_INDEX, 8, 3))
ROUTINE(HL_SD_UPO, access_memory(m, d, STORE, POST_INDEX, 8, 0))
ROUTINE(HL_SDI_PO, access_memory(m, d, STORE, POST_INDEX, 8, 3))
ROUTINE(HL_SDI_UPO, access_memory(m, d, STORE, POST_INDEX, 8, 0))
ROUTINE(HL_SH_PO, access_memory(m, d, STORE, POST_INDEX, 2, 1))
ROUTINE(HL_SH_UPO, access_memory(m, d, STORE, POST_INDEX, 2, 0))
ROUTINE(HL_SHI_PO, access_memory(m, d, STORE, POST_INDEX, 2, 1))
ROUTINE(HL_SHI_UPO, access_memory(m, d, STORE, POST_INDEX, 2, 0))
ROUTINE(HL_SW_PO, access_memory(m, d, STORE, POST_INDEX, 4, 2))
ROUTINE(HL_SW_UPO, access_memory(m, d, STORE, POST_INDEX, 4, 0))
ROUTINE(HL_SWI_PO, access_memory(m, d, STORE, POST_INDEX, 4, 2))
ROUTINE(HL_SWI_UPO, access_memory(m, d, STORE, POST_INDEX, 4, 0))

ROUTINE(HL_SBIP, access_memory(m, d, STORE, PAIR, 1, 0))
ROUTINE(HL_SBP, access_memory(m, d, STORE, PAIR, 1, 0))
ROUTINE(HL_SDIP, access_memory(m, d, STORE, PAIR, 8, 3))
ROUTINE(HL_SDIP_U, access_memory(m, d, STORE, PAIR, 8, 0))
ROUTINE(HL_SDP, access_memory(m, d, STORE, PAIR, 8, 3))
ROUTINE(HL_SDP_U, access_memory(m, d, STORE, PAIR, 8, 0))
ROUTINE(HL_SHIP, access_memory(m, d, STORE, PAIR, 2, 1))
ROUTINE(HL_SHIP_U, access_memory(m, d, STORE, PAIR, 2, 0))
ROUTINE(HL_SHP, access_memory(m, d, STORE, PAIR, 2, 1))
ROUTINE(HL_SHP_U, access_memory(m, d, STORE, PAIR, 2, 0))
ROUTINE(HL_SWIP, access_memory(m, d, STORE, PAIR, 4, 2))
ROUTINE(HL_SWIP_U, access_memory(m, d, STORE, PAIR, 4, 0))
ROUTINE(HL_SWP, access_memory(m, d, STORE, PAIR, 4, 2))
ROUTINE(HL_SWP_U, access_memory(m, d, STORE, PAIR, 4, 0))
