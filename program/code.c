#include "program/code.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* The code of SrcRType that leaves the right source alone differs by family. */
enum { UNMODIFIED_IN_ALU = 3, UNMODIFIED_IN_COMPARE = 0 };

struct operand {
    enum field_name name;
    uint64_t value;
};

static struct instruction encode(enum form_id id, const struct operand *operands, size_t count)
{
    struct instruction instruction = plain_instruction(id);
    for (size_t i = 0; i < count; i++)
        instruction = with_field(instruction, id, operands[i].name, operands[i].value);
    return instruction;
}

#define ENCODE(id, ...)                                                                            \
    encode(id, (struct operand[]){__VA_ARGS__}, COUNT_OF(((struct operand[]){__VA_ARGS__})))

struct instruction jump_instruction(uint64_t from, uint64_t to)
{
    return ENCODE(FORM_J, {FIELD_simm22, (to - from) >> 1});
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

void emit_plain(struct code *code, enum form_id id)
{
    emit(code, plain_instruction(id));
}

void emit_jump(struct code *code, uint64_t to)
{
    emit(code, jump_instruction(here(code), to));
}

void emit_jump_to_register(struct code *code, unsigned gpr)
{
    emit(code, ENCODE(FORM_JR, {FIELD_SrcL, gpr}));
}

static uint64_t words_to(const struct code *code, uint64_t address)
{
    return address / 4 - here(code) / 4;
}

void emit_load(struct code *code, unsigned gpr, uint64_t address)
{
    emit(code, ENCODE(FORM_HL_LD_PCR, {FIELD_RegDst, gpr}, {FIELD_simm, words_to(code, address)}));
}

void emit_store(struct code *code, unsigned gpr, uint64_t address)
{
    emit(code, ENCODE(FORM_HL_SD_PCR, {FIELD_SrcL, gpr}, {FIELD_simm, words_to(code, address)}));
}

void emit_load_32(struct code *code, unsigned gpr, unsigned base, unsigned offset)
{
    emit(code,
         ENCODE(FORM_LWI, {FIELD_RegDst, gpr}, {FIELD_SrcL, base}, {FIELD_simm12, offset / 4}));
}

void emit_store_32(struct code *code, unsigned gpr, unsigned base, unsigned offset)
{
    emit(code, ENCODE(FORM_SWI, {FIELD_SrcL, gpr}, {FIELD_SrcR, base}, {FIELD_simm12, offset / 4}));
}

void emit_add(struct code *code, unsigned gpr, unsigned source, unsigned immediate)
{
    emit(code,
         ENCODE(FORM_ADDI, {FIELD_RegDst, gpr}, {FIELD_SrcL, source}, {FIELD_uimm12, immediate}));
}

void emit_get_system(struct code *code, unsigned gpr, unsigned address)
{
    emit(code, ENCODE(FORM_HL_SSRGET, {FIELD_RegDst, gpr}, {FIELD_SSR_ID, address}));
}

void emit_set_system(struct code *code, unsigned gpr, unsigned address)
{
    emit(code, ENCODE(FORM_HL_SSRSET, {FIELD_SrcL, gpr}, {FIELD_SSR_ID, address}));
}

void emit_operation(struct code *code, enum form_id id, unsigned gpr, unsigned left, unsigned right)
{
    unsigned modifier = forms[id].family == FAMILY_ALU ? UNMODIFIED_IN_ALU : UNMODIFIED_IN_COMPARE;
    emit(code, ENCODE(id, {FIELD_RegDst, gpr}, {FIELD_SrcL, left}, {FIELD_SrcR, right},
                      {FIELD_SrcRType, modifier}));
}

void emit_constant(struct code *code, unsigned gpr, uint64_t value)
{
    uint64_t upper = value >> 12, lower = value & 0xfff;
    if (value != (uint64_t)(int32_t)value) {
        emit_pooled(code, gpr, value);
        return;
    }
    if (upper)
        emit(code, ENCODE(FORM_LUI, {FIELD_RegDst, gpr}, {FIELD_imm20, upper}));
    if (lower || !upper)
        emit_add(code, gpr, upper ? gpr : ZERO, lower);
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
