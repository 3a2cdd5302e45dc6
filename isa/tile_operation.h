/* The tile operations, and the block starts that select them. */
#ifndef ISA_TILE_OPERATION_H
#define ISA_TILE_OPERATION_H

#include "isa/form.h"

/* TILE_OP_TADD, TILE_OP_MGATHER_CAS, TILE_OP_TMATMUL_MX_BIAS and so on. */
enum tile_operation_id {
#define OPERATION(name, ...) TILE_OP_##name,
#include "isa/tile_operations.def"
    TILE_OP_COUNT
};

/* The space in which a selector is looked up. */
enum tile_family { TILE_FAMILY_TEPL, TILE_FAMILY_TLSU, TILE_FAMILY_CUBE };

enum tile_engine { TILE_ENGINE_VEC, TILE_ENGINE_SFU, TILE_ENGINE_TLSU, TILE_ENGINE_CUBE };

enum tile_property {
    TILE_TAKES_SCALAR = 1 << 0, /* in place of its last source */
    TILE_REDUCES = 1 << 1,      /* each row or each column */
    TILE_EXPANDS = 1 << 2,      /* one value along each of them */
    TILE_PARTIAL = 1 << 3,      /* its sources may differ in shape */
    TILE_SCALED = 1 << 4,
    TILE_BIASED = 1 << 5,
    TILE_ACCUMULATES = 1 << 6
};

struct tile_operation {
    enum tile_operation_id id;
    enum tile_family family;
    enum tile_engine engine;
    enum basic_operation basic_operation;
    unsigned properties; /* enum tile_property */
    unsigned selector;   /* TEPL: Mode * 32 + Function. Others: the function */
    char name[20];
};

extern const struct tile_operation tile_operations[TILE_OP_COUNT];

/* NULL for a reserved selector. */
const struct tile_operation *tile_operation_by_selector(enum tile_family family, unsigned selector);

/* Ignores letter case. NULL for an unknown name. */
const struct tile_operation *tile_operation_by_name(const char *name);

bool form_starts_tile_block(const struct form *form);

/* The operation that a word of this form starts; for a variant of BSTART.TMOV or BSTART.TSTORE,
 * that of the form. NULL if it starts no tile block, or its TEPL selector is reserved. */
const struct tile_operation *tile_operation_started(const struct form *form, uint64_t word);

/* The selector as a tile block's start encodes it, which tells the variants apart. */
static inline unsigned tile_selector(uint64_t word)
{
    return word >> 20 & 0x7f;
}

/* The word that starts the operation on a DataType code. */
struct instruction tile_operation_start(const struct tile_operation *operation, unsigned data_type);

#endif
