/* Integer arithmetic, bit fields and constants. Nothing here can fault. */
#include "model/bits.h"
#include "model/scalar/scalar.h"

__extension__ typedef unsigned __int128 uint128;

struct row {
    void (*run)(struct machine *m, const struct decoded *d, const struct row *row);
    enum operation operation;
    unsigned width;
};

static uint64_t right_operand(const struct machine *m, const struct decoded *d, bool logical)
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

static void binary(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t right = right_operand(m, d, is_logical(row->operation));
    write_result(m, d, operate(row->operation, row->width, left_operand(m, d), right));
}

/* The row's operation gives the first result, and its partner the second. */
static void divide_pair(struct machine *m, const struct decoded *d, const struct row *row)
{
    static const enum operation partner[] = {
        [DIV] = REM, [DIVU] = REMU, [REM] = DIV, [REMU] = DIVU};
    uint64_t left = source(m, d, FIELD_SrcL), right = source(m, d, FIELD_SrcR);
    write_results(m, d, operate(row->operation, row->width, left, right),
                  operate(partner[row->operation], row->width, left, right));
}

static void multiply_add(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t product = source(m, d, FIELD_SrcL) * source(m, d, FIELD_SrcR);
    write_result(m, d, operate(ADD, row->width, source(m, d, FIELD_SrcD), product));
}

static void multiply_immediate(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t product = source(m, d, FIELD_SrcR) * immediate(d);
    write_result(m, d, operate(row->operation, row->width, source(m, d, FIELD_SrcL), product));
}

/* The low half goes first. */
static void write_halves(struct machine *m, const struct decoded *d, uint128 value, unsigned width)
{
    write_results(m, d, sign_extended(value, width), sign_extended(value >> width, width));
}

static uint128 widened(uint64_t value, unsigned width)
{
    return (uint128)(int64_t)sign_extended(value, width);
}

/* HL.MUL has no SrcD, and so adds register zero. */
static void multiply_pair(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint128 left = widened(source(m, d, FIELD_SrcL), row->width);
    uint128 right = widened(source(m, d, FIELD_SrcR), row->width);
    write_halves(m, d, left * right + widened(source(m, d, FIELD_SrcD), row->width), row->width);
}

static void multiply_pair_unsigned(struct machine *m, const struct decoded *d,
                                   const struct row *row)
{
    (void)row;
    write_halves(m, d, (uint128)source(m, d, FIELD_SrcL) * source(m, d, FIELD_SrcR), 64);
}

static void concatenate(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint128 high = low_bits(source(m, d, FIELD_SrcL), row->width);
    uint128 both = high << row->width | low_bits(source(m, d, FIELD_SrcR), row->width);
    write_halves(m, d, both >> field(d, FIELD_shamt), row->width);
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
    uint64_t bits = low_bits(rotated_right(value, offset), width);
    uint64_t place = rotated_left(low_bits(UINT64_MAX, width), offset);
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

static void bit_field(struct machine *m, const struct decoded *d, const struct row *row)
{
    (void)row;
    unsigned offset = field(d, d->form->id == FORM_REV ? FIELD_immr : FIELD_imms);
    unsigned width = field(d, FIELD_imml) + 1;
    write_result(m, d, of_bit_field(d->form->id, source(m, d, FIELD_SrcL), offset, width));
}

static void insert_bits(struct machine *m, const struct decoded *d, const struct row *row)
{
    (void)row;
    unsigned first = field(d, FIELD_immr), width = (field(d, FIELD_imms) - first) % 64 + 1;
    uint64_t place = rotated_left(low_bits(UINT64_MAX, width), first);
    uint64_t bits = rotated_left(source(m, d, FIELD_SrcR), first);
    write_result(m, d, (source(m, d, FIELD_SrcL) & ~place) | (bits & place));
}

static void select_by_predicate(struct machine *m, const struct decoded *d, const struct row *row)
{
    (void)row;
    uint64_t right = source(m, d, FIELD_SrcR);
    if (field(d, FIELD_SrcRType) == INVERTED)
        right = -right;
    write_result(m, d, source(m, d, FIELD_SrcP) ? source(m, d, FIELD_SrcL) : right);
}

static void constant(struct machine *m, const struct decoded *d, const struct row *row)
{
    (void)row;
    uint64_t value = immediate(d);
    if (d->form->id == FORM_LUI)
        value = sign_extended(value, 20) << 12;
    if (d->form->id == FORM_HL_LUI)
        value <<= 32;
    write_result(m, d, value);
}

static void zero_extend(struct machine *m, const struct decoded *d, const struct row *row)
{
    write_result(m, d, low_bits(source(m, d, FIELD_SrcL), row->width));
}

static void sign_extend(struct machine *m, const struct decoded *d, const struct row *row)
{
    write_result(m, d, sign_extended(source(m, d, FIELD_SrcL), row->width));
}

static const struct row rows[FORM_COUNT] = {
    [FORM_ADD] = {binary, ADD, 64},
    [FORM_ADDI] = {binary, ADD, 64},
    [FORM_HL_ADDI] = {binary, ADD, 64},
    [FORM_C_ADD] = {binary, ADD, 64},
    [FORM_C_ADDI] = {binary, ADD, 64},
    [FORM_ADDW] = {binary, ADD, 32},
    [FORM_ADDIW] = {binary, ADD, 32},
    [FORM_HL_ADDIW] = {binary, ADD, 32},

    [FORM_SUB] = {binary, SUB, 64},
    [FORM_SUBI] = {binary, SUB, 64},
    [FORM_HL_SUBI] = {binary, SUB, 64},
    [FORM_C_SUB] = {binary, SUB, 64},
    [FORM_SUBW] = {binary, SUB, 32},
    [FORM_SUBIW] = {binary, SUB, 32},
    [FORM_HL_SUBIW] = {binary, SUB, 32},

    [FORM_AND] = {binary, AND, 64},
    [FORM_ANDI] = {binary, AND, 64},
    [FORM_HL_ANDI] = {binary, AND, 64},
    [FORM_C_AND] = {binary, AND, 64},
    [FORM_ANDW] = {binary, AND, 32},
    [FORM_ANDIW] = {binary, AND, 32},
    [FORM_HL_ANDIW] = {binary, AND, 32},

    [FORM_OR] = {binary, OR, 64},
    [FORM_ORI] = {binary, OR, 64},
    [FORM_HL_ORI] = {binary, OR, 64},
    [FORM_C_OR] = {binary, OR, 64},
    [FORM_ORW] = {binary, OR, 32},
    [FORM_ORIW] = {binary, OR, 32},
    [FORM_HL_ORIW] = {binary, OR, 32},

    [FORM_XOR] = {binary, XOR, 64},
    [FORM_XORI] = {binary, XOR, 64},
    [FORM_HL_XORI] = {binary, XOR, 64},
    [FORM_XORW] = {binary, XOR, 32},
    [FORM_XORIW] = {binary, XOR, 32},
    [FORM_HL_XORIW] = {binary, XOR, 32},

    [FORM_SLL] = {binary, SHIFT_LEFT, 64},
    [FORM_SLLI] = {binary, SHIFT_LEFT, 64},
    [FORM_C_SLLI] = {binary, SHIFT_LEFT, 64},
    [FORM_SLLW] = {binary, SHIFT_LEFT, 32},
    [FORM_SLLIW] = {binary, SHIFT_LEFT, 32},
    [FORM_SRL] = {binary, SHIFT_RIGHT, 64},
    [FORM_SRLI] = {binary, SHIFT_RIGHT, 64},
    [FORM_C_SRLI] = {binary, SHIFT_RIGHT, 64},
    [FORM_SRLW] = {binary, SHIFT_RIGHT, 32},
    [FORM_SRLIW] = {binary, SHIFT_RIGHT, 32},
    [FORM_SRA] = {binary, SHIFT_RIGHT_SIGNED, 64},
    [FORM_SRAI] = {binary, SHIFT_RIGHT_SIGNED, 64},
    [FORM_SRAW] = {binary, SHIFT_RIGHT_SIGNED, 32},
    [FORM_SRAIW] = {binary, SHIFT_RIGHT_SIGNED, 32},

    [FORM_MIN] = {binary, MIN, 64},
    [FORM_MINU] = {binary, MINU, 64},
    [FORM_MAX] = {binary, MAX, 64},
    [FORM_MAXU] = {binary, MAXU, 64},
    [FORM_MUL] = {binary, MUL, 64},
    [FORM_MULW] = {binary, MUL, 32},
    [FORM_MULU] = {binary, MUL, 64},
    [FORM_MULUW] = {binary, MUL, 32},
    [FORM_DIV] = {binary, DIV, 64},
    [FORM_DIVW] = {binary, DIV, 32},
    [FORM_DIVU] = {binary, DIVU, 64},
    [FORM_DIVUW] = {binary, DIVU, 32},
    [FORM_REM] = {binary, REM, 64},
    [FORM_REMW] = {binary, REM, 32},
    [FORM_REMU] = {binary, REMU, 64},
    [FORM_REMUW] = {binary, REMU, 32},

    [FORM_HL_DIV] = {divide_pair, DIV, 64},
    [FORM_HL_DIVW] = {divide_pair, DIV, 32},
    [FORM_HL_DIVU] = {divide_pair, DIVU, 64},
    [FORM_HL_DIVUW] = {divide_pair, DIVU, 32},
    [FORM_HL_REM] = {divide_pair, REM, 64},
    [FORM_HL_REMW] = {divide_pair, REM, 32},
    [FORM_HL_REMU] = {divide_pair, REMU, 64},
    [FORM_HL_REMUW] = {divide_pair, REMU, 32},
    [FORM_MADD] = {.run = multiply_add, .width = 64},
    [FORM_MADDW] = {.run = multiply_add, .width = 32},
    [FORM_HL_MIADD] = {multiply_immediate, ADD, 64},
    [FORM_HL_MISUB] = {multiply_immediate, SUB, 64},
    [FORM_HL_MUL] = {.run = multiply_pair, .width = 64},
    [FORM_HL_MADD] = {.run = multiply_pair, .width = 64},
    [FORM_HL_MADDW] = {.run = multiply_pair, .width = 32},
    [FORM_HL_MULU] = {.run = multiply_pair_unsigned},
    [FORM_HL_CCAT] = {.run = concatenate, .width = 64},
    [FORM_HL_CCATW] = {.run = concatenate, .width = 32},

    [FORM_BXS] = {.run = bit_field},
    [FORM_BXU] = {.run = bit_field},
    [FORM_BIC] = {.run = bit_field},
    [FORM_BIS] = {.run = bit_field},
    [FORM_BCNT] = {.run = bit_field},
    [FORM_CLZ] = {.run = bit_field},
    [FORM_CTZ] = {.run = bit_field},
    [FORM_REV] = {.run = bit_field},
    [FORM_HL_BFI] = {.run = insert_bits},
    [FORM_CSEL] = {.run = select_by_predicate},

    [FORM_LUI] = {.run = constant},
    [FORM_HL_LUI] = {.run = constant},
    [FORM_HL_LIS] = {.run = constant},
    [FORM_HL_LIU] = {.run = constant},
    [FORM_C_MOVI] = {.run = constant},
    [FORM_C_MOVR] = {.run = zero_extend, .width = 64},
    [FORM_C_ZEXT_B] = {.run = zero_extend, .width = 8},
    [FORM_C_SEXT_B] = {.run = sign_extend, .width = 8},
    [FORM_C_ZEXT_H] = {.run = zero_extend, .width = 16},
    [FORM_C_SEXT_H] = {.run = sign_extend, .width = 16},
    [FORM_C_ZEXT_W] = {.run = zero_extend, .width = 32},
    [FORM_C_SEXT_W] = {.run = sign_extend, .width = 32},
};

bool execute_alu(struct machine *m, const struct decoded *d)
{
    const struct row *row = &rows[d->form->id];
    row->run(m, d, row);
    return true;
}
