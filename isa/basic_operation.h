/* What a form or a tile operation does, whatever its length and the kind of its operands: ADD for
 * C.ADDI, ADDW and TROWEXPANDADD alike. A core is likely to have one circuit for them. */
#ifndef ISA_BASIC_OPERATION_H
#define ISA_BASIC_OPERATION_H

/* clang-format off */
enum basic_operation {
    BASIC_OWN, /* no other mnemonic shares it */

    /* Commands. */
    BASIC_BSTART, BASIC_BSTOP, BASIC_DIM, BASIC_FRET,

    /* Arithmetic, scalar or on tiles. */
    BASIC_ADD, BASIC_SUB, BASIC_AND, BASIC_OR, BASIC_XOR, BASIC_MIN, BASIC_MAX, BASIC_MUL,
    BASIC_MULU, BASIC_MADD, BASIC_DIV, BASIC_DIVU, BASIC_REM, BASIC_REMU,

    /* Other integer forms. */
    BASIC_SLL, BASIC_SRL, BASIC_SRA, BASIC_SEXT, BASIC_ZEXT, BASIC_CCAT, BASIC_BIT_FIELD, BASIC_LUI,
    BASIC_ADDTPC, BASIC_SETRET, BASIC_SET_TARGET,

    /* The relations of CMP and SETC, and of the FSU. */
    BASIC_EQ, BASIC_NE, BASIC_LT, BASIC_LTU, BASIC_GE, BASIC_GEU, BASIC_FEQ, BASIC_FNE, BASIC_FLT,
    BASIC_FGE,

    /* Accesses, by any address and alone or in pairs. */
    BASIC_LB, BASIC_LBU, BASIC_LH, BASIC_LHU, BASIC_LW, BASIC_LWU, BASIC_LD, BASIC_SB, BASIC_SH,
    BASIC_SW, BASIC_SD, BASIC_PRF,

    /* Atomics. An update is such as LD.ADD or SW.OR. */
    BASIC_LR, BASIC_SC, BASIC_CAS, BASIC_SWAP, BASIC_UPDATE,

    /* System forms. */
    BASIC_SSRGET, BASIC_SSRSET, BASIC_EBREAK, BASIC_FENCE, BASIC_BC, BASIC_DC, BASIC_IC, BASIC_TLB,

    /* Tile operations. */
    BASIC_SHL, BASIC_SHR, BASIC_CMP, BASIC_SEL, BASIC_EXP, BASIC_EXPDIF, BASIC_LOG, BASIC_SUM,
    BASIC_PROD, BASIC_EXPAND, BASIC_SORT, BASIC_GATHER, BASIC_SCATTER, BASIC_MATMUL, BASIC_GEMV,
};
/* clang-format on */

#endif
