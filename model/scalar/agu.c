/* Loads, stores and prefetches. */
#include "model/bits.h"
#include "model/scalar/scalar.h"

enum action { LOAD, LOAD_SIGNED, STORE, PREFETCH };

/* Both indexed modes also write base + offset to a register. A pair moves two adjacent values. */
enum mode { PLAIN, PC_RELATIVE, PRE_INDEX, POST_INDEX, PAIR };

static const struct row {
    uint8_t action, mode;
    uint8_t size;  /* of one value, in bytes */
    uint8_t scale; /* shifts the offset left, as does a shamt field */
} rows[FORM_COUNT] = {
    [FORM_C_LDI] = {LOAD, PLAIN, 8, 3},
    [FORM_C_LWI] = {LOAD_SIGNED, PLAIN, 4, 2},
    [FORM_HL_LBI] = {LOAD_SIGNED, PLAIN, 1, 0},
    [FORM_HL_LBUI] = {LOAD, PLAIN, 1, 0},
    [FORM_HL_LDI] = {LOAD, PLAIN, 8, 3},
    [FORM_HL_LDI_U] = {LOAD, PLAIN, 8, 0},
    [FORM_HL_LHI] = {LOAD_SIGNED, PLAIN, 2, 1},
    [FORM_HL_LHI_U] = {LOAD_SIGNED, PLAIN, 2, 0},
    [FORM_HL_LHUI] = {LOAD, PLAIN, 2, 1},
    [FORM_HL_LHUI_U] = {LOAD, PLAIN, 2, 0},
    [FORM_HL_LWI] = {LOAD_SIGNED, PLAIN, 4, 2},
    [FORM_HL_LWI_U] = {LOAD_SIGNED, PLAIN, 4, 0},
    [FORM_HL_LWUI] = {LOAD, PLAIN, 4, 2},
    [FORM_HL_LWUI_U] = {LOAD, PLAIN, 4, 0},
    [FORM_LB] = {LOAD_SIGNED, PLAIN, 1, 0},
    [FORM_LBI] = {LOAD_SIGNED, PLAIN, 1, 0},
    [FORM_LBU] = {LOAD, PLAIN, 1, 0},
    [FORM_LBUI] = {LOAD, PLAIN, 1, 0},
    [FORM_LD] = {LOAD, PLAIN, 8, 0},
    [FORM_LDI] = {LOAD, PLAIN, 8, 3},
    [FORM_LDI_U] = {LOAD, PLAIN, 8, 0},
    [FORM_LH] = {LOAD_SIGNED, PLAIN, 2, 0},
    [FORM_LHI] = {LOAD_SIGNED, PLAIN, 2, 1},
    [FORM_LHI_U] = {LOAD_SIGNED, PLAIN, 2, 0},
    [FORM_LHU] = {LOAD, PLAIN, 2, 0},
    [FORM_LHUI] = {LOAD, PLAIN, 2, 1},
    [FORM_LHUI_U] = {LOAD, PLAIN, 2, 0},
    [FORM_LW] = {LOAD_SIGNED, PLAIN, 4, 0},
    [FORM_LWI] = {LOAD_SIGNED, PLAIN, 4, 2},
    [FORM_LWI_U] = {LOAD_SIGNED, PLAIN, 4, 0},
    [FORM_LWU] = {LOAD, PLAIN, 4, 0},
    [FORM_LWUI] = {LOAD, PLAIN, 4, 2},
    [FORM_LWUI_U] = {LOAD, PLAIN, 4, 0},

    [FORM_HL_LB_PCR] = {LOAD_SIGNED, PC_RELATIVE, 1, 2},
    [FORM_HL_LBU_PCR] = {LOAD, PC_RELATIVE, 1, 2},
    [FORM_HL_LD_PCR] = {LOAD, PC_RELATIVE, 8, 2},
    [FORM_HL_LH_PCR] = {LOAD_SIGNED, PC_RELATIVE, 2, 2},
    [FORM_HL_LHU_PCR] = {LOAD, PC_RELATIVE, 2, 2},
    [FORM_HL_LW_PCR] = {LOAD_SIGNED, PC_RELATIVE, 4, 2},
    [FORM_HL_LWU_PCR] = {LOAD, PC_RELATIVE, 4, 2},
    [FORM_LB_PCR] = {LOAD_SIGNED, PC_RELATIVE, 1, 2},
    [FORM_LBU_PCR] = {LOAD, PC_RELATIVE, 1, 2},
    [FORM_LD_PCR] = {LOAD, PC_RELATIVE, 8, 2},
    [FORM_LH_PCR] = {LOAD_SIGNED, PC_RELATIVE, 2, 2},
    [FORM_LHU_PCR] = {LOAD, PC_RELATIVE, 2, 2},
    [FORM_LW_PCR] = {LOAD_SIGNED, PC_RELATIVE, 4, 2},
    [FORM_LWU_PCR] = {LOAD, PC_RELATIVE, 4, 2},

    [FORM_HL_LB_PR] = {LOAD_SIGNED, PRE_INDEX, 1, 0},
    [FORM_HL_LBI_PR] = {LOAD_SIGNED, PRE_INDEX, 1, 0},
    [FORM_HL_LBU_PR] = {LOAD, PRE_INDEX, 1, 0},
    [FORM_HL_LBUI_PR] = {LOAD, PRE_INDEX, 1, 0},
    [FORM_HL_LD_PR] = {LOAD, PRE_INDEX, 8, 0},
    [FORM_HL_LDI_PR] = {LOAD, PRE_INDEX, 8, 3},
    [FORM_HL_LDI_UPR] = {LOAD, PRE_INDEX, 8, 0},
    [FORM_HL_LH_PR] = {LOAD_SIGNED, PRE_INDEX, 2, 0},
    [FORM_HL_LHI_PR] = {LOAD_SIGNED, PRE_INDEX, 2, 1},
    [FORM_HL_LHI_UPR] = {LOAD_SIGNED, PRE_INDEX, 2, 0},
    [FORM_HL_LHU_PR] = {LOAD, PRE_INDEX, 2, 0},
    [FORM_HL_LHUI_PR] = {LOAD, PRE_INDEX, 2, 1},
    [FORM_HL_LHUI_UPR] = {LOAD, PRE_INDEX, 2, 0},
    [FORM_HL_LW_PR] = {LOAD_SIGNED, PRE_INDEX, 4, 0},
    [FORM_HL_LWI_PR] = {LOAD_SIGNED, PRE_INDEX, 4, 2},
    [FORM_HL_LWI_UPR] = {LOAD_SIGNED, PRE_INDEX, 4, 0},
    [FORM_HL_LWU_PR] = {LOAD, PRE_INDEX, 4, 0},
    [FORM_HL_LWUI_PR] = {LOAD, PRE_INDEX, 4, 2},
    [FORM_HL_LWUI_UPR] = {LOAD, PRE_INDEX, 4, 0},

    [FORM_HL_LB_PO] = {LOAD_SIGNED, POST_INDEX, 1, 0},
    [FORM_HL_LBI_PO] = {LOAD_SIGNED, POST_INDEX, 1, 0},
    [FORM_HL_LBU_PO] = {LOAD, POST_INDEX, 1, 0},
    [FORM_HL_LBUI_PO] = {LOAD, POST_INDEX, 1, 0},
    [FORM_HL_LD_PO] = {LOAD, POST_INDEX, 8, 0},
    [FORM_HL_LDI_PO] = {LOAD, POST_INDEX, 8, 3},
    [FORM_HL_LDI_UPO] = {LOAD, POST_INDEX, 8, 0},
    [FORM_HL_LH_PO] = {LOAD_SIGNED, POST_INDEX, 2, 0},
    [FORM_HL_LHI_PO] = {LOAD_SIGNED, POST_INDEX, 2, 1},
    [FORM_HL_LHI_UPO] = {LOAD_SIGNED, POST_INDEX, 2, 0},
    [FORM_HL_LHU_PO] = {LOAD, POST_INDEX, 2, 0},
    [FORM_HL_LHUI_PO] = {LOAD, POST_INDEX, 2, 1},
    [FORM_HL_LHUI_UPO] = {LOAD, POST_INDEX, 2, 0},
    [FORM_HL_LW_PO] = {LOAD_SIGNED, POST_INDEX, 4, 0},
    [FORM_HL_LWI_PO] = {LOAD_SIGNED, POST_INDEX, 4, 2},
    [FORM_HL_LWI_UPO] = {LOAD_SIGNED, POST_INDEX, 4, 0},
    [FORM_HL_LWU_PO] = {LOAD, POST_INDEX, 4, 0},
    [FORM_HL_LWUI_PO] = {LOAD, POST_INDEX, 4, 2},
    [FORM_HL_LWUI_UPO] = {LOAD, POST_INDEX, 4, 0},

    [FORM_HL_LBIP] = {LOAD_SIGNED, PAIR, 1, 0},
    [FORM_HL_LBP] = {LOAD_SIGNED, PAIR, 1, 0},
    [FORM_HL_LBUIP] = {LOAD, PAIR, 1, 0},
    [FORM_HL_LBUP] = {LOAD, PAIR, 1, 0},
    [FORM_HL_LDIP] = {LOAD, PAIR, 8, 3},
    [FORM_HL_LDIP_U] = {LOAD, PAIR, 8, 0},
    [FORM_HL_LDP] = {LOAD, PAIR, 8, 0},
    [FORM_HL_LHIP] = {LOAD_SIGNED, PAIR, 2, 1},
    [FORM_HL_LHIP_U] = {LOAD_SIGNED, PAIR, 2, 0},
    [FORM_HL_LHP] = {LOAD_SIGNED, PAIR, 2, 0},
    [FORM_HL_LHUIP] = {LOAD, PAIR, 2, 1},
    [FORM_HL_LHUIP_U] = {LOAD, PAIR, 2, 0},
    [FORM_HL_LHUP] = {LOAD, PAIR, 2, 0},
    [FORM_HL_LWIP] = {LOAD_SIGNED, PAIR, 4, 2},
    [FORM_HL_LWIP_U] = {LOAD_SIGNED, PAIR, 4, 0},
    [FORM_HL_LWP] = {LOAD_SIGNED, PAIR, 4, 0},
    [FORM_HL_LWUIP] = {LOAD, PAIR, 4, 2},
    [FORM_HL_LWUIP_U] = {LOAD, PAIR, 4, 0},
    [FORM_HL_LWUP] = {LOAD, PAIR, 4, 0},

    [FORM_HL_PRF] = {PREFETCH, PLAIN, 0, 0},
    [FORM_HL_PRFI_U] = {PREFETCH, PLAIN, 0, 0},
    [FORM_PRF] = {PREFETCH, PLAIN, 0, 0},
    [FORM_PRFI_U] = {PREFETCH, PLAIN, 0, 0},
    [FORM_HL_PRF_A] = {PREFETCH, PRE_INDEX, 0, 0},
    [FORM_HL_PRFI_UA] = {PREFETCH, PRE_INDEX, 0, 0},

    [FORM_C_SDI] = {STORE, PLAIN, 8, 3},
    [FORM_C_SWI] = {STORE, PLAIN, 4, 2},
    [FORM_HL_SBI] = {STORE, PLAIN, 1, 0},
    [FORM_HL_SDI] = {STORE, PLAIN, 8, 3},
    [FORM_HL_SDI_U] = {STORE, PLAIN, 8, 0},
    [FORM_HL_SHI] = {STORE, PLAIN, 2, 1},
    [FORM_HL_SHI_U] = {STORE, PLAIN, 2, 0},
    [FORM_HL_SWI] = {STORE, PLAIN, 4, 2},
    [FORM_HL_SWI_U] = {STORE, PLAIN, 4, 0},
    [FORM_SB] = {STORE, PLAIN, 1, 0},
    [FORM_SBI] = {STORE, PLAIN, 1, 0},
    [FORM_SD] = {STORE, PLAIN, 8, 3},
    [FORM_SD_U] = {STORE, PLAIN, 8, 0},
    [FORM_SDI] = {STORE, PLAIN, 8, 3},
    [FORM_SDI_U] = {STORE, PLAIN, 8, 0},
    [FORM_SH] = {STORE, PLAIN, 2, 1},
    [FORM_SH_U] = {STORE, PLAIN, 2, 0},
    [FORM_SHI] = {STORE, PLAIN, 2, 1},
    [FORM_SHI_U] = {STORE, PLAIN, 2, 0},
    [FORM_SW] = {STORE, PLAIN, 4, 2},
    [FORM_SW_U] = {STORE, PLAIN, 4, 0},
    [FORM_SWI] = {STORE, PLAIN, 4, 2},
    [FORM_SWI_U] = {STORE, PLAIN, 4, 0},

    [FORM_HL_SB_PCR] = {STORE, PC_RELATIVE, 1, 2},
    [FORM_HL_SD_PCR] = {STORE, PC_RELATIVE, 8, 2},
    [FORM_HL_SH_PCR] = {STORE, PC_RELATIVE, 2, 2},
    [FORM_HL_SW_PCR] = {STORE, PC_RELATIVE, 4, 2},
    [FORM_SB_PCR] = {STORE, PC_RELATIVE, 1, 2},
    [FORM_SD_PCR] = {STORE, PC_RELATIVE, 8, 2},
    [FORM_SH_PCR] = {STORE, PC_RELATIVE, 2, 2},
    [FORM_SW_PCR] = {STORE, PC_RELATIVE, 4, 2},

    [FORM_HL_SB_PR] = {STORE, PRE_INDEX, 1, 0},
    [FORM_HL_SBI_PR] = {STORE, PRE_INDEX, 1, 0},
    [FORM_HL_SD_PR] = {STORE, PRE_INDEX, 8, 3},
    [FORM_HL_SD_UPR] = {STORE, PRE_INDEX, 8, 0},
    [FORM_HL_SDI_PR] = {STORE, PRE_INDEX, 8, 3},
    [FORM_HL_SDI_UPR] = {STORE, PRE_INDEX, 8, 0},
    [FORM_HL_SH_PR] = {STORE, PRE_INDEX, 2, 1},
    [FORM_HL_SH_UPR] = {STORE, PRE_INDEX, 2, 0},
    [FORM_HL_SHI_PR] = {STORE, PRE_INDEX, 2, 1},
    [FORM_HL_SHI_UPR] = {STORE, PRE_INDEX, 2, 0},
    [FORM_HL_SW_PR] = {STORE, PRE_INDEX, 4, 2},
    [FORM_HL_SW_UPR] = {STORE, PRE_INDEX, 4, 0},
    [FORM_HL_SWI_PR] = {STORE, PRE_INDEX, 4, 2},
    [FORM_HL_SWI_UPR] = {STORE, PRE_INDEX, 4, 0},

    [FORM_HL_SB_PO] = {STORE, POST_INDEX, 1, 0},
    [FORM_HL_SBI_PO] = {STORE, POST_INDEX, 1, 0},
    [FORM_HL_SD_PO] = {STORE, POST_INDEX, 8, 3},
    [FORM_HL_SD_UPO] = {STORE, POST_INDEX, 8, 0},
    [FORM_HL_SDI_PO] = {STORE, POST_INDEX, 8, 3},
    [FORM_HL_SDI_UPO] = {STORE, POST_INDEX, 8, 0},
    [FORM_HL_SH_PO] = {STORE, POST_INDEX, 2, 1},
    [FORM_HL_SH_UPO] = {STORE, POST_INDEX, 2, 0},
    [FORM_HL_SHI_PO] = {STORE, POST_INDEX, 2, 1},
    [FORM_HL_SHI_UPO] = {STORE, POST_INDEX, 2, 0},
    [FORM_HL_SW_PO] = {STORE, POST_INDEX, 4, 2},
    [FORM_HL_SW_UPO] = {STORE, POST_INDEX, 4, 0},
    [FORM_HL_SWI_PO] = {STORE, POST_INDEX, 4, 2},
    [FORM_HL_SWI_UPO] = {STORE, POST_INDEX, 4, 0},

    [FORM_HL_SBIP] = {STORE, PAIR, 1, 0},
    [FORM_HL_SBP] = {STORE, PAIR, 1, 0},
    [FORM_HL_SDIP] = {STORE, PAIR, 8, 3},
    [FORM_HL_SDIP_U] = {STORE, PAIR, 8, 0},
    [FORM_HL_SDP] = {STORE, PAIR, 8, 3},
    [FORM_HL_SDP_U] = {STORE, PAIR, 8, 0},
    [FORM_HL_SHIP] = {STORE, PAIR, 2, 1},
    [FORM_HL_SHIP_U] = {STORE, PAIR, 2, 0},
    [FORM_HL_SHP] = {STORE, PAIR, 2, 1},
    [FORM_HL_SHP_U] = {STORE, PAIR, 2, 0},
    [FORM_HL_SWIP] = {STORE, PAIR, 4, 2},
    [FORM_HL_SWIP_U] = {STORE, PAIR, 4, 0},
    [FORM_HL_SWP] = {STORE, PAIR, 4, 2},
    [FORM_HL_SWP_U] = {STORE, PAIR, 4, 0},
};

static bool has_index_register(const struct decoded *d)
{
    return has_field(d, FIELD_SrcRType);
}

static uint64_t base_of(const struct machine *m, const struct decoded *d, const struct row *row)
{
    if (row->mode == PC_RELATIVE)
        return m->tpc & ~(uint64_t)3;
    /* A store with an immediate offset keeps its base in SrcR. */
    bool in_right = has_field(d, FIELD_SrcR) && !has_index_register(d);
    return source(m, d, in_right ? FIELD_SrcR : FIELD_SrcL);
}

static uint64_t offset_of(const struct machine *m, const struct decoded *d, const struct row *row)
{
    if (!has_index_register(d))
        return immediate(d) << row->scale;
    uint64_t index = modified(source(m, d, FIELD_SrcR), field(d, FIELD_SrcRType), false);
    return index << field(d, FIELD_shamt) << row->scale;
}

static uint64_t load_value(struct machine *m, const struct row *row, uint64_t address)
{
    uint64_t value = load(m, address, row->size);
    return row->action == LOAD_SIGNED ? sign_extended(value, 8 * row->size) : value;
}

static uint64_t value_to_store(const struct machine *m, const struct decoded *d)
{
    if (d->form->length == 2)
        return read_register(m, SOURCE_T1);
    return source(m, d, has_field(d, FIELD_SrcD) ? FIELD_SrcD : FIELD_SrcL);
}

bool execute_agu(struct machine *m, const struct decoded *d)
{
    const struct row *row = &rows[d->form->id];
    uint64_t base = base_of(m, d, row), sum = base + offset_of(m, d, row);
    uint64_t address = row->mode == POST_INDEX ? base : sum, second = address + row->size;
    bool indexed = row->mode == PRE_INDEX || row->mode == POST_INDEX;

    if (row->action != PREFETCH && !check_access(m, address, row->size, row->size))
        return false;
    if (row->mode == PAIR && !check_access(m, second, row->size, row->size))
        return false;

    if (row->action == LOAD || row->action == LOAD_SIGNED) {
        uint64_t value = load_value(m, row, address);
        if (row->mode == PAIR)
            write_results(m, d, value, load_value(m, row, second));
        else if (indexed)
            write_results(m, d, value, sum);
        else
            write_result(m, d, value);
        return true;
    }
    if (row->action == STORE)
        store(m, address, row->size, value_to_store(m, d));
    if (row->mode == PAIR)
        store(m, second, row->size, source(m, d, FIELD_SrcD1));
    if (indexed)
        write_result(m, d, sum);
    return true;
}
