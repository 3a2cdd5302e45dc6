/* What the parts of the harness share while one image is built. */
#ifndef PROGRAM_HARNESS_BUILDER_H
#define PROGRAM_HARNESS_BUILDER_H

#include "program/code.h"
#include "program/harness/harness.h"

/* What comes before the result region, from the start of the harness. */
enum {
    SAVED_GPRS = 0x00, /* those of `harness_gprs` */
    ARRIVAL = 0x18,
    CONTINUATION = 0x20, /* where an arrival goes on */
    ONWARD = 0x28,       /* where a self-check does */
    FAILURES = 0x30,
    UNFINISHED = 0x38,
    FILLER = 0x40,
    DOORS = 0x100, /* jumps at fixed addresses, since a leg is placed before its image is known */
    DOOR_BYTES = 8,
    SPACED_DOOR_BYTES = 32
};

static const unsigned harness_gprs[] = {A0, FIRST_BASE, FIRST_BASE + 1};

struct harness_builder {
    const struct board *board;
    struct code code;
    uint64_t finish;
    const footprint *used; /* memory that may not be zero */
    struct sharing earlier;
};

/* The finish, the arrivals and their doors. Sets `finish`. */
void add_common_code(struct harness_builder *self, struct program *program);

/* Saves the queues and the return address in the context of ring 1, or gets them back. */
void emit_renewal(struct code *code, bool is_saved);

/* Returns the address of its jump into the case. The epilogue must come next. */
uint64_t emit_preamble(struct harness_builder *self, const struct leg *leg, bool is_first);
void emit_epilogue(struct harness_builder *self, const struct image *image, size_t index,
                   uint64_t slots);

static inline void emit_put(struct code *code, uint64_t address, uint64_t value)
{
    if (value)
        emit_constant(code, A0, value);
    emit_store(code, value ? A0 : ZERO, address);
}

/* Returns the constant that must later be given the value. */
static inline size_t emit_put_label(struct code *code, uint64_t address)
{
    size_t constant = emit_pooled(code, A0, 0);
    emit_store(code, A0, address);
    return constant;
}

static inline void place_label(struct code *code, size_t constant)
{
    code->constants.items[constant] = label(code);
}

static inline void emit_copy(struct code *code, uint64_t to, uint64_t from)
{
    emit_load(code, A0, from);
    emit_store(code, A0, to);
}

static inline void emit_jump_through(struct code *code, uint64_t address)
{
    emit_load(code, A0, address);
    emit_with_source(code, FORM_JR, A0);
}

static inline uint64_t slot_address(uint64_t slots, uint32_t slot)
{
    return slots + UINT64_C(8) * slot;
}

static inline size_t harness_gpr_count(const struct board *board)
{
    return board->pc_relative ? 1 : COUNT_OF(harness_gprs);
}

#endif
