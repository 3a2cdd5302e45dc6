/* Writes the few instructions that images are made of. docs/images.md lists them. */
#ifndef PROGRAM_CODE_H
#define PROGRAM_CODE_H

#include "program/footprint.h"
#include "runner/image/program.h"

enum { ZERO = 0, A0 = 2, A1, A2, A3, A4 };

/* Instructions grow upward from the origin, and their constants downward from the pool's end. */
struct code {
    uint64_t origin, pool_end;
    LIST(uint8_t) bytes;
    LIST(uint64_t) constants;
};

static inline uint64_t here(const struct code *code)
{
    return code->origin + code->bytes.count;
}

struct instruction jump_instruction(uint64_t from, uint64_t to);

void emit(struct code *code, struct instruction instruction);

/* Fills the gap with zeros. */
void skip_to(struct code *code, uint64_t address);

void emit_plain(struct code *code, enum form_id id);
void emit_jump(struct code *code, uint64_t to);
void emit_jump_to_register(struct code *code, unsigned gpr);
void emit_load(struct code *code, unsigned gpr, uint64_t address);
void emit_store(struct code *code, unsigned gpr, uint64_t address);
void emit_load_32(struct code *code, unsigned gpr, unsigned base, unsigned offset);
void emit_store_32(struct code *code, unsigned gpr, unsigned base, unsigned offset);
void emit_add(struct code *code, unsigned gpr, unsigned source, unsigned immediate);
void emit_get_system(struct code *code, unsigned gpr, unsigned address);
void emit_set_system(struct code *code, unsigned gpr, unsigned address);

/* SUB, AND, OR or CMP.LTU. */
void emit_operation(struct code *code, enum form_id id, unsigned gpr, unsigned left,
                    unsigned right);

/* By LUI and ADDI if the value is 32 bits, sign-extended; otherwise from the pool. */
void emit_constant(struct code *code, unsigned gpr, uint64_t value);

/* Returns the constant's index, so that it can be changed later. */
size_t emit_pooled(struct code *code, unsigned gpr, uint64_t value);

/* Stores the register to the finisher and waits there. Uses `scratch`. */
void emit_finish(struct code *code, unsigned gpr, unsigned scratch, uint64_t finisher);

/* These free the code. */
void move_into_program(struct code *code, struct program *program);
void move_into_cells(struct code *code, footprint *cells);

#endif
