#include "program/code.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The code of SrcRType that leaves the right source alone differs by family. */
enum { UNMODIFIED_IN_ALU = 3, UNMODIFIED_IN_COMPARE = 0 };

enum { LUI_SHIFT = 12, BASE_REACH = 0x4000, PE_MODE_ALL = 7, NOP_BYTES = 4 };

struct instruction encode_form(enum form_id id, const struct field_setting *operands, size_t count)
{
    struct instruction instruction = plain_instruction(id);
    for (size_t i = 0; i < count; i++)
        instruction = with_field(instruction, id, operands[i].name, operands[i].value);
    return instruction;
}

struct instruction jump_instruction(uint64_t from, uint64_t to)
{
    return ENCODE(FORM_J, {FIELD_simm22, (to - from) >> 1});
}

struct instruction empty_binding(void)
{
    return ENCODE(FORM_B_IOT_SRC, {FIELD_L, true});
}

static struct tile_transfer transfer(enum form_id start, enum data_type type,
                                     struct instruction binding, unsigned gpr)
{
    return (struct tile_transfer){{ENCODE(start, {FIELD_DataType, type}), binding,
                                   ENCODE(FORM_B_IOR, {FIELD_RegSrc0, gpr}),
                                   plain_instruction(FORM_C_BSTOP)}};
}

struct tile_transfer tile_load(enum data_type type, unsigned gpr, unsigned hand, unsigned size_code)
{
    return transfer(FORM_BSTART_TLOAD, type,
                    ENCODE(FORM_B_IOT_DST, {FIELD_L, true}, {FIELD_PEMode, PE_MODE_ALL},
                           {FIELD_DstTile, hand}, {FIELD_SizeCode, size_code}),
                    gpr);
}

struct tile_transfer tile_store(enum data_type type, unsigned gpr, unsigned source)
{
    return transfer(FORM_BSTART_TSTORE, type,
                    ENCODE(FORM_B_IOT_SRC, {FIELD_L, true}, {FIELD_PEMode, PE_MODE_ALL},
                           {FIELD_SrcTile0, source}),
                    gpr);
}

void emit(struct code *code, struct instruction instruction)
{
    for (; instruction.length--; instruction.word >>= 8)
        APPEND(code->bytes) = instruction.word;
}

void skip_to(struct code *code, uint64_t address)
{
    assert(here(code) <= address);
    while (here(code) < address)
        APPEND(code->bytes) = 0;
}

uint64_t label(struct code *code)
{
    memset(code->bases, 0, sizeof code->bases);
    return here(code);
}

void address_through(struct code *code, unsigned queue)
{
    label(code);
    code->queue = queue;
}

void emit_nops(struct code *code, uint64_t end)
{
    while (here(code) + NOP_BYTES <= end)
        emit(code, ENCODE(FORM_ADDI, {FIELD_RegDst, ZERO}));
    skip_to(code, end);
}

static uint64_t next_multiple(uint64_t address, unsigned step)
{
    return address / step * step + step;
}

/* The preamble has no short instruction that does nothing, so a jump gets back in step. */
void emit_gap(struct code *code)
{
    if (!code->spacing)
        return;
    if (here(code) % NOP_BYTES) {
        uint64_t aligned = next_multiple(here(code), code->spacing) + code->spacing;
        emit(code, jump_instruction(here(code), aligned));
        emit_nops(code, aligned);
    }
    emit_nops(code, next_multiple(here(code), code->spacing));
}

static void emit_spaced(struct code *code, struct instruction instruction)
{
    emit(code, instruction);
    emit_gap(code);
}

/* A store is in flight for longer than a result is. */
static void emit_draining(struct code *code, struct instruction store)
{
    emit_spaced(code, store);
    emit_gap(code);
}

void emit_plain(struct code *code, enum form_id id)
{
    emit_spaced(code, plain_instruction(id));
}

void emit_jump(struct code *code, uint64_t to)
{
    emit_spaced(code, jump_instruction(here(code), to));
}

void emit_with_source(struct code *code, enum form_id id, unsigned source)
{
    emit_spaced(code, ENCODE(id, {FIELD_SrcL, source}));
}

struct operand_address {
    unsigned base;
    uint64_t offset; /* in units of the access */
};

static bool covers(struct base base, uint64_t address)
{
    return base.is_set && address - base.address + BASE_REACH < UINT64_C(2) * BASE_REACH;
}

/* Sets the base that was not used last, unless one is near enough. */
static struct operand_address reach(struct code *code, uint64_t address)
{
    if (!code->queue && !covers(code->bases[code->latest_base], address))
        code->latest_base ^= 1;
    struct base *base = &code->bases[code->latest_base];
    unsigned holder = code->queue ? code->queue : FIRST_BASE + code->latest_base;
    if (!covers(*base, address)) {
        *base = (struct base){address >> LUI_SHIFT << LUI_SHIFT, true};
        emit_address(code, holder, base->address);
    }
    return (struct operand_address){source_of(holder), (address - base->address) / 8};
}

static uint64_t words_to(const struct code *code, uint64_t address)
{
    return address / 4 - here(code) / 4;
}

static void emit_load_at(struct code *code, unsigned gpr, struct operand_address at)
{
    emit_spaced(code, ENCODE(FORM_LDI, {FIELD_RegDst, gpr}, {FIELD_SrcL, at.base},
                             {FIELD_simm12, at.offset}));
}

void emit_load(struct code *code, unsigned gpr, uint64_t address)
{
    if (code->pc_relative) {
        emit_spaced(code, ENCODE(FORM_HL_LD_PCR, {FIELD_RegDst, gpr},
                                 {FIELD_simm, words_to(code, address)}));
    } else if (gpr >= FIRST_BASE && gpr < GPR_COUNT) {
        label(code);
        emit_address(code, gpr, address);
        emit_load_at(code, gpr, (struct operand_address){gpr, 0});
    } else {
        emit_load_at(code, gpr, reach(code, address));
    }
}

void emit_store(struct code *code, unsigned gpr, uint64_t address)
{
    if (code->pc_relative) {
        emit_draining(
            code, ENCODE(FORM_HL_SD_PCR, {FIELD_SrcL, gpr}, {FIELD_simm, words_to(code, address)}));
        return;
    }
    struct operand_address at = reach(code, address);
    emit_draining(code, ENCODE(FORM_SDI, {FIELD_SrcL, gpr}, {FIELD_SrcR, at.base},
                               {FIELD_simm12, at.offset}));
}

void emit_load_32(struct code *code, unsigned gpr, unsigned base, unsigned offset)
{
    emit_spaced(code, ENCODE(FORM_LWI, {FIELD_RegDst, gpr}, {FIELD_SrcL, base},
                             {FIELD_simm12, offset / 4}));
}

void emit_store_32(struct code *code, unsigned gpr, unsigned base, unsigned offset)
{
    emit_draining(
        code, ENCODE(FORM_SWI, {FIELD_SrcL, gpr}, {FIELD_SrcR, base}, {FIELD_simm12, offset / 4}));
}

void emit_add(struct code *code, unsigned gpr, unsigned source, unsigned immediate)
{
    emit_spaced(code, ENCODE(FORM_ADDI, {FIELD_RegDst, gpr}, {FIELD_SrcL, source},
                             {FIELD_uimm12, immediate}));
}

void emit_shift_left(struct code *code, unsigned gpr, unsigned source, unsigned bits)
{
    emit_spaced(code,
                ENCODE(FORM_SLLI, {FIELD_RegDst, gpr}, {FIELD_SrcL, source}, {FIELD_shamt, bits}));
}

void emit_get_system(struct code *code, unsigned gpr, unsigned address)
{
    emit_spaced(code, ENCODE(FORM_HL_SSRGET, {FIELD_RegDst, gpr}, {FIELD_SSR_ID, address}));
}

void emit_set_system(struct code *code, unsigned gpr, unsigned address)
{
    emit_spaced(code, ENCODE(FORM_HL_SSRSET, {FIELD_SrcL, gpr}, {FIELD_SSR_ID, address}));
}

void emit_operation(struct code *code, enum form_id id, unsigned gpr, unsigned left, unsigned right)
{
    unsigned modifier = forms[id].family == FAMILY_ALU ? UNMODIFIED_IN_ALU : UNMODIFIED_IN_COMPARE;
    emit_spaced(code, ENCODE(id, {FIELD_RegDst, gpr}, {FIELD_SrcL, left}, {FIELD_SrcR, right},
                             {FIELD_SrcRType, modifier}));
}

static bool fits_32_bits(uint64_t value)
{
    return value == (uint64_t)(int32_t)value;
}

static uint64_t upper_part(uint64_t value)
{
    return (int64_t)value >> LUI_SHIFT;
}

void emit_address(struct code *code, unsigned gpr, uint64_t value)
{
    uint64_t upper = upper_part(value), lower = value % (1 << LUI_SHIFT);
    if (fits_32_bits(value)) {
        if (upper)
            emit_spaced(code, ENCODE(FORM_LUI, {FIELD_RegDst, gpr}, {FIELD_imm20, upper}));
    } else if (code->pc_relative) {
        emit_pooled(code, gpr, value);
        return;
    } else {
        emit_address(code, gpr, upper);
        emit_shift_left(code, gpr, source_of(gpr), LUI_SHIFT);
    }
    if (lower || !upper)
        emit_add(code, gpr, upper ? source_of(gpr) : ZERO, lower);
}

size_t address_bytes(uint64_t value)
{
    return 8 + (fits_32_bits(value) ? 0 : address_bytes(upper_part(value)));
}

void emit_constant(struct code *code, unsigned gpr, uint64_t value)
{
    if (fits_32_bits(value))
        emit_address(code, gpr, value);
    else
        emit_pooled(code, gpr, value);
}

static uint64_t pool_start(const struct code *code)
{
    return code->pool_end - 8 * code->constants.count;
}

size_t emit_pooled(struct code *code, unsigned gpr, uint64_t value)
{
    APPEND(code->constants) = value;
    emit_load(code, gpr, pool_start(code));
    return code->constants.count - 1;
}

void emit_two_way_jump(struct code *code, uint64_t words)
{
    if (code->pc_relative) {
        emit_load(code, PUSH_TO_U, words);
        emit_load(code, PUSH_TO_U, words + 8);
        emit_store(code, NEWEST_OF_U, words);
    } else {
        emit_address(code, PUSH_TO_U, words);
        emit_load_at(code, PUSH_TO_U, (struct operand_address){NEWEST_OF_U, 0});
        emit_load_at(code, PUSH_TO_U, (struct operand_address){NEWEST_OF_U + 1, 1});
        emit_draining(code,
                      ENCODE(FORM_SDI, {FIELD_SrcL, NEWEST_OF_U}, {FIELD_SrcR, NEWEST_OF_U + 2}));
    }
    emit_with_source(code, FORM_JR, NEWEST_OF_U + 1);
}

void emit_finish(struct code *code, unsigned gpr, unsigned scratch, uint64_t finisher)
{
    emit_constant(code, scratch, finisher);
    emit_store_32(code, gpr, scratch, 0);
    emit_jump(code, here(code));
}

void move_into_program(struct code *code, struct program *program)
{
    size_t count = code->constants.count;
    assert(!count || here(code) <= pool_start(code));
    memcpy(program_add_segment(program, code->origin, code->bytes.count), code->bytes.items,
           code->bytes.count);
    uint8_t *pool = count ? program_add_segment(program, pool_start(code), 8 * count) : NULL;
    for (size_t i = 0; i < count; i++)
        put_64(pool + 8 * i, code->constants.items[count - 1 - i]);
    free(code->bytes.items);
    free(code->constants.items);
}

void move_into_cells(struct code *code, footprint *cells)
{
    for (size_t i = 0; i < code->bytes.count; i++)
        place_data(cells, code->origin + i, 1, code->bytes.items[i]);
    for (size_t i = 0; i < code->constants.count; i++)
        place_data(cells, code->pool_end - 8 * (i + 1), 8, code->constants.items[i]);
    free(code->bytes.items);
    free(code->constants.items);
}
