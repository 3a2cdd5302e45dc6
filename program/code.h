/* Writes the few instructions that images are made of. docs/images.md lists them. */
#ifndef PROGRAM_CODE_H
#define PROGRAM_CODE_H

#include "isa/data_type.h"
#include "isa/state.h"
#include "program/footprint.h"
#include "program/program.h"

/* LDI and SDI take their addresses from the last two GPRs, which any access may change. */
enum { ZERO = 0, A0 = 2, A1, A2, A3, BASE_COUNT = 2, FIRST_BASE = GPR_COUNT - BASE_COUNT };

/* Instructions grow upward from the origin, and their constants downward from the pool's end. */
struct code {
    uint64_t origin, pool_end;
    bool pc_relative; /* accesses are HL.LD.PCR and HL.SD.PCR, which need no base */
    unsigned spacing; /* as in the board */
    unsigned queue;   /* PUSH_TO_T or PUSH_TO_U while that holds the base, in place of a GPR */
    struct base {
        uint64_t address;
        bool is_set;
    } bases[BASE_COUNT];
    unsigned latest_base;
    LIST(uint8_t) bytes;
    LIST(uint64_t) constants;
};

static inline uint64_t here(const struct code *code)
{
    return code->origin + code->bytes.count;
}

/* The source that names what was last written to a destination. */
static inline unsigned source_of(unsigned destination)
{
    return destination == PUSH_TO_T   ? NEWEST_OF_T
           : destination == PUSH_TO_U ? NEWEST_OF_U
                                      : destination;
}

struct field_setting {
    enum field_name name;
    uint64_t value;
};

struct instruction encode_form(enum form_id id, const struct field_setting *operands, size_t count);

/* ENCODE(FORM_JR, {FIELD_SrcL, A0}). Other fields are zero. */
#define ENCODE(id, ...)                                                                            \
    encode_form(id, (struct field_setting[]){__VA_ARGS__},                                         \
                COUNT_OF(((struct field_setting[]){__VA_ARGS__})))

/* J reaches this far either way. */
enum { JUMP_REACH = (1 << 22) - 2 };

struct instruction jump_instruction(uint64_t from, uint64_t to);

/* A tile binding that selects no PE. */
struct instruction empty_binding(void);

/* A TLOAD into a hand, or a TSTORE of a source, of the one element that the GPR points at. */
enum { TILE_TRANSFER_LENGTH = 4, SMALLEST_TILE = 1, LARGEST_TILE = 10, HAND_TILES = 16 };
struct tile_transfer {
    struct instruction steps[TILE_TRANSFER_LENGTH];
};
struct tile_transfer tile_load(enum data_type type, unsigned gpr, unsigned hand,
                               unsigned size_code);
struct tile_transfer tile_store(enum data_type type, unsigned gpr, unsigned source);

/* With no gap after it. Each emit_ below leaves one after each of its instructions. */
void emit(struct code *code, struct instruction instruction);

/* If the code is spaced, instructions that do nothing, up to where the next one belongs. */
void emit_gap(struct code *code);

/* As many of those as fit before the address, and then zeros. */
void emit_nops(struct code *code, uint64_t end);

/* Fills the gap with zeros. */
void skip_to(struct code *code, uint64_t address);

/* Marks a place that is reached from elsewhere, and returns its address. */
uint64_t label(struct code *code);

/* From here on the base is pushed to that queue; with 0, it is in a GPR again. */
void address_through(struct code *code, unsigned queue);

void emit_plain(struct code *code, enum form_id id);
void emit_jump(struct code *code, uint64_t to);

/* JR or SETC.TGT. */
void emit_with_source(struct code *code, enum form_id id, unsigned source);

/* Of 64 bits, at a multiple of 8. */
void emit_load(struct code *code, unsigned gpr, uint64_t address);
void emit_store(struct code *code, unsigned gpr, uint64_t address);

void emit_load_32(struct code *code, unsigned gpr, unsigned base, unsigned offset);
void emit_store_32(struct code *code, unsigned gpr, unsigned base, unsigned offset);
void emit_add(struct code *code, unsigned gpr, unsigned source, unsigned immediate);
void emit_shift_left(struct code *code, unsigned gpr, unsigned source, unsigned bits);
void emit_get_system(struct code *code, unsigned gpr, unsigned address);
void emit_set_system(struct code *code, unsigned gpr, unsigned address);

/* SUB, AND, OR or CMP.LTU. */
void emit_operation(struct code *code, enum form_id id, unsigned gpr, unsigned left,
                    unsigned right);

/* With no use of a base: by LUI and ADDI, and past 32 bits by SLLI or HL.LD.PCR. */
void emit_address(struct code *code, unsigned gpr, uint64_t value);

/* The most that it emits for any address that is as high. */
size_t address_bytes(uint64_t value);

/* By LUI and ADDI if the value is 32 bits, sign-extended; otherwise from the pool. A base may be
 * set so only after the last access. */
void emit_constant(struct code *code, unsigned gpr, uint64_t value);

/* Jumps to the address that the first of two words holds, and copies the second over that. It
 * uses only U. */
void emit_two_way_jump(struct code *code, uint64_t words);

/* Returns the constant's index, so that it can be changed later. */
size_t emit_pooled(struct code *code, unsigned gpr, uint64_t value);

/* Stores the register to the finisher and waits there. Uses `scratch`. */
void emit_finish(struct code *code, unsigned gpr, unsigned scratch, uint64_t finisher);

/* These free the code. */
void move_into_program(struct code *code, struct program *program);
void move_into_cells(struct code *code, footprint *cells);

#endif
