/* Integer arithmetic, bit fields and constants. Nothing here can fault. */
#include "model/decoded.h"
#include "model/scalar/integer.h"

__extension__ typedef unsigned __int128 uint128;

ALWAYS_INLINE uint64_t right_operand(const struct machine *m, const struct decoded *d, bool logical)
{
    /* These forms number the modifiers differently from the comparisons and addresses. */
    static const enum modifier modifiers[] = {SIGNED_WORD, UNSIGNED_WORD, INVERTED, UNMODIFIED};
    if (!has_field(d, FIELD_SrcR))
        return has_field(d, FIELD_shamt) ? field(d, FIELD_shamt) : immediate(d);
    uint64_t value = source(m, d, FIELD_SrcR);
    if (has_field(d, FIELD_SrcRType))
        value = modified(value, modifiers[field(d, FIELD_SrcRType)], logical);
    return value << field(d, FIELD_shamt);
}

ALWAYS_INLINE bool binary(struct machine *m, const struct decoded *d,
                          enum integer_operation operation, unsigned width)
{
    uint64_t right = right_operand(m, d, is_logical(operation));
    return write_result(m, d, operate(operation, width, source(m, d, FIELD_SrcL), right));
}

/* The operation gives the first result, and its partner the second. */
static bool divide_pair(struct machine *m, const struct decoded *d,
                        enum integer_operation operation, unsigned width)
{
    static const enum integer_operation partner[] = {
        [DIV] = REM, [DIVU] = REMU, [REM] = DIV, [REMU] = DIVU};
    uint64_t left = source(m, d, FIELD_SrcL), right = source(m, d, FIELD_SrcR);
    return write_results(m, d, operate(operation, width, left, right),
                         operate(partner[operation], width, left, right));
}

static bool multiply_add(struct machine *m, const struct decoded *d, unsigned width)
{
    uint64_t product = source(m, d, FIELD_SrcL) * source(m, d, FIELD_SrcR);
    return write_result(m, d, operate(ADD, width, source(m, d, FIELD_SrcD), product));
}

static bool multiply_immediate(struct machine *m, const struct decoded *d,
                               enum integer_operation operation, unsigned width)
{
    uint64_t product = source(m, d, FIELD_SrcR) * immediate(d);
    return write_result(m, d, operate(operation, width, source(m, d, FIELD_SrcL), product));
}

/* The low half goes first. */
static bool write_halves(struct machine *m, const struct decoded *d, uint128 value, unsigned width)
{
    return write_results(m, d, sign_extended(value, width), sign_extended(value >> width, width));
}

static uint128 widened(uint64_t value, unsigned width)
{
    return (uint128)(int64_t)sign_extended(value, width);
}

/* HL.MUL has no SrcD, and so adds register zero. */
static bool multiply_pair(struct machine *m, const struct decoded *d, unsigned width)
{
    uint128 left = widened(source(m, d, FIELD_SrcL), width);
    uint128 right = widened(source(m, d, FIELD_SrcR), width);
    return write_halves(m, d, left * right + widened(source(m, d, FIELD_SrcD), width), width);
}

static bool multiply_pair_unsigned(struct machine *m, const struct decoded *d)
{
    return write_halves(m, d, (uint128)source(m, d, FIELD_SrcL) * source(m, d, FIELD_SrcR), 64);
}

static bool concatenate(struct machine *m, const struct decoded *d, unsigned width)
{
    uint128 high = zero_extended(source(m, d, FIELD_SrcL), width);
    uint128 both = high << width | zero_extended(source(m, d, FIELD_SrcR), width);
    return write_halves(m, d, both >> field(d, FIELD_shamt), width);
}

static uint64_t rotated_right(uint64_t value, unsigned amount)
{
    return value >> amount % 64 | value << -amount % 64;
}

static uint64_t rotated_left(uint64_t value, unsigned amount)
{
    return rotated_right(value, -amount);
}

/* A field may wrap from bit 63 round to bit 0. */
static uint64_t of_bit_field(enum form_id form, uint64_t value, unsigned offset, unsigned width)
{
    uint64_t bits = zero_extended(rotated_right(value, offset), width);
    uint64_t place = rotated_left(zero_extended(UINT64_MAX, width), offset);
    switch (form) {
    case FORM_BXS:
        return sign_extended(bits, width);
    case FORM_BIC:
        return value & ~place;
    case FORM_BIS:
        return value | place;
    case FORM_BCNT:
        return __builtin_popcountll(bits);
    case FORM_CLZ:
        return bits ? (unsigned)__builtin_clzll(bits) - (64 - width) : width;
    case FORM_CTZ:
        return bits ? (unsigned)__builtin_ctzll(bits) : width;
    case FORM_REV:
        return width % 8 ? 0 : __builtin_bswap64(bits) >> (64 - width);
    default:
        return bits;
    }
}

ALWAYS_INLINE bool bit_field(struct machine *m, const struct decoded *d, enum form_id form)
{
    unsigned offset = field(d, form == FORM_REV ? FIELD_immr : FIELD_imms);
    unsigned width = field(d, FIELD_imml) + 1;
    return write_result(m, d, of_bit_field(form, source(m, d, FIELD_SrcL), offset, width));
}

static bool insert_bits(struct machine *m, const struct decoded *d)
{
    unsigned first = field(d, FIELD_immr), width = (field(d, FIELD_imms) - first) % 64 + 1;
    uint64_t place = rotated_left(zero_extended(UINT64_MAX, width), first);
    uint64_t bits = rotated_left(source(m, d, FIELD_SrcR), first);
    return write_result(m, d, (source(m, d, FIELD_SrcL) & ~place) | (bits & place));
}

static bool select_by_predicate(struct machine *m, const struct decoded *d)
{
    uint64_t right = source(m, d, FIELD_SrcR);
    if (field(d, FIELD_SrcRType) == INVERTED)
        right = -right;
    return write_result(m, d, source(m, d, FIELD_SrcP) ? source(m, d, FIELD_SrcL) : right);
}

static bool zero_extend(struct machine *m, const struct decoded *d, unsigned width)
{
    return write_result(m, d, zero_extended(source(m, d, FIELD_SrcL), width));
}

static bool sign_extend(struct machine *m, const struct decoded *d, unsigned width)
{
    return write_result(m, d, sign_extended(source(m, d, FIELD_SrcL), width));
}

ROUTINE(ADD, binary(m, d, ADD, 64))
ROUTINE(ADDI, binary(m, d, ADD, 64))
ROUTINE(HL_ADDI, binary(m, d, ADD, 64))
ROUTINE(C_ADD, binary(m, d, ADD, 64))
ROUTINE(C_ADDI, binary(m, d, ADD, 64))
ROUTINE(ADDW, binary(m, d, ADD, 32))
ROUTINE(ADDIW, binary(m, d, ADD, 32))
ROUTINE(HL_ADDIW, binary(m, d, ADD, 32))

ROUTINE(SUB, binary(m, d, SUB, 64))
ROUTINE(SUBI, binary(m, d, SUB, 64))
ROUTINE(HL_SUBI, binary(m, d, SUB, 64))
ROUTINE(C_SUB, binary(m, d, SUB, 64))
ROUTINE(SUBW, binary(m, d, SUB, 32))
ROUTINE(SUBIW, binary(m, d, SUB, 32))
ROUTINE(HL_SUBIW, binary(m, d, SUB, 32))

ROUTINE(AND, binary(m, d, AND, 64))
ROUTINE(ANDI, binary(m, d, AND, 64))
ROUTINE(HL_ANDI, binary(m, d, AND, 64))
ROUTINE(C_AND, binary(m, d, AND, 64))
ROUTINE(ANDW, binary(m, d, AND, 32))
ROUTINE(ANDIW, binary(m, d, AND, 32))
ROUTINE(HL_ANDIW, binary(m, d, AND, 32))

ROUTINE(OR, binary(m, d, OR, 64))
ROUTINE(ORI, binary(m, d, OR, 64))
ROUTINE(HL_ORI, binary(m, d, OR, 64))
ROUTINE(C_OR, binary(m, d, OR, 64))
ROUTINE(ORW, binary(m, d, OR, 32))
ROUTINE(ORIW, binary(m, d, OR, 32))
ROUTINE(HL_ORIW, binary(m, d, OR, 32))

ROUTINE(XOR, binary(m, d, XOR, 64))
ROUTINE(XORI, binary(m, d, XOR, 64))
ROUTINE(HL_XORI, binary(m, d, XOR, 64))
ROUTINE(XORW, binary(m, d, XOR, 32))
ROUTINE(XORIW, binary(m, d, XOR, 32))
ROUTINE(HL_XORIW, binary(m, d, XOR, 32))

ROUTINE(SLL, binary(m, d, SHIFT_LEFT, 64))
ROUTINE(SLLI, binary(m, d, SHIFT_LEFT, 64))
ROUTINE(C_SLLI, binary(m, d, SHIFT_LEFT, 64))
ROUTINE(SLLW, binary(m, d, SHIFT_LEFT, 32))
ROUTINE(SLLIW, binary(m, d, SHIFT_LEFT, 32))
ROUTINE(SRL, binary(m, d, SHIFT_RIGHT, 64))
ROUTINE(SRLI, binary(m, d, SHIFT_RIGHT, 64))
ROUTINE(C_SRLI, binary(m, d, SHIFT_RIGHT, 64))
ROUTINE(SRLW, binary(m, d, SHIFT_RIGHT, 32))
ROUTINE(SRLIW, binary(m, d, SHIFT_RIGHT, 32))
ROUTINE(SRA, binary(m, d, SHIFT_RIGHT_SIGNED, 64))
ROUTINE(SRAI, binary(m, d, SHIFT_RIGHT_SIGNED, 64))
ROUTINE(SRAW, binary(m, d, SHIFT_RIGHT_SIGNED, 32))
ROUTINE(SRAIW, binary(m, d, SHIFT_RIGHT_SIGNED, 32))

ROUTINE(MIN, binary(m, d, MIN, 64))
ROUTINE(MINU, binary(m, d, MINU, 64))
ROUTINE(MAX, binary(m, d, MAX, 64))
ROUTINE(MAXU, binary(m, d, MAXU, 64))
ROUTINE(MUL, binary(m, d, MUL, 64))
ROUTINE(MULW, binary(m, d, MUL, 32))
ROUTINE(MULU, binary(m, d, MUL, 64))
ROUTINE(MULUW, binary(m, d, MUL, 32))
ROUTINE(DIV, binary(m, d, DIV, 64))
ROUTINE(DIVW, binary(m, d, DIV, 32))
ROUTINE(DIVU, binary(m, d, DIVU, 64))
ROUTINE(DIVUW, binary(m, d, DIVU, 32))
ROUTINE(REM, binary(m, d, REM, 64))
ROUTINE(REMW, binary(m, d, REM, 32))
ROUTINE(REMU, binary(m, d, REMU, 64))
ROUTINE(REMUW, binary(m, d, REMU, 32))

ROUTINE(HL_DIV, divide_pair(m, d, DIV, 64))
ROUTINE(HL_DIVW, divide_pair(m, d, DIV, 32))
ROUTINE(HL_DIVU, divide_pair(m, d, DIVU, 64))
ROUTINE(HL_DIVUW, divide_pair(m, d, DIVU, 32))
ROUTINE(HL_REM, divide_pair(m, d, REM, 64))
ROUTINE(HL_REMW, divide_pair(m, d, REM, 32))
ROUTINE(HL_REMU, divide_pair(m, d, REMU, 64))
ROUTINE(HL_REMUW, divide_pair(m, d, REMU, 32))
ROUTINE(MADD, multiply_add(m, d, 64))
ROUTINE(MADDW, multiply_add(m, d, 32))
ROUTINE(HL_MIADD, multiply_immediate(m, d, ADD, 64))
ROUTINE(HL_MISUB, multiply_immediate(m, d, SUB, 64))
ROUTINE(HL_MUL, multiply_pair(m, d, 64))
ROUTINE(HL_MADD, multiply_pair(m, d, 64))
ROUTINE(HL_MADDW, multiply_pair(m, d, 32))
ROUTINE(HL_MULU, multiply_pair_unsigned(m, d))
ROUTINE(HL_CCAT, concatenate(m, d, 64))
ROUTINE(HL_CCATW, concatenate(m, d, 32))

ROUTINE(BXS, bit_field(m, d, FORM_BXS))
ROUTINE(BXU, bit_field(m, d, FORM_BXU))
ROUTINE(BIC, bit_field(m, d, FORM_BIC))
ROUTINE(BIS, bit_field(m, d, FORM_BIS))
ROUTINE(BCNT, bit_field(m, d, FORM_BCNT))
ROUTINE(CLZ, bit_field(m, d, FORM_CLZ))
ROUTINE(CTZ, bit_field(m, d, FORM_CTZ))
ROUTINE(REV, bit_field(m, d, FORM_REV))
ROUTINE(HL_BFI, insert_bits(m, d))
ROUTINE(CSEL, select_by_predicate(m, d))

ROUTINE(LUI, write_result(m, d, sign_extended(immediate(d), 20) << 12))
ROUTINE(HL_LUI, write_result(m, d, immediate(d) << 32))
ROUTINE(HL_LIS, write_result(m, d, immediate(d)))
ROUTINE(HL_LIU, write_result(m, d, immediate(d)))
ROUTINE(C_MOVI, write_result(m, d, immediate(d)))
ROUTINE(C_MOVR, zero_extend(m, d, 64))
ROUTINE(C_ZEXT_B, zero_extend(m, d, 8))
ROUTINE(C_SEXT_B, sign_extend(m, d, 8))
ROUTINE(C_ZEXT_H, zero_extend(m, d, 16))
ROUTINE(C_SEXT_H, sign_extend(m, d, 16))
ROUTINE(C_ZEXT_W, zero_extend(m, d, 32))
ROUTINE(C_SEXT_W, sign_extend(m, d, 32))
