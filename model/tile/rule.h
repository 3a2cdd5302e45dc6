/* The vocabulary of rules.c, where each operation's whole rule is one row. */
#ifndef MODEL_TILE_RULE_H
#define MODEL_TILE_RULE_H

#include <stdbool.h>
#include <stdint.h>

#include "isa/tile_operation.h"
#include "model/block/header.h"
#include "model/numeric/element.h"

/* Sets of data types. */
#define TYPES(name) (UINT32_C(1) << TYPE_##name)
#define INTEGERS_16_32 (TYPES(S16) | TYPES(S32) | TYPES(U16) | TYPES(U32))
#define INTEGERS_8 (TYPES(S8) | TYPES(U8))
#define INTEGERS_64 (TYPES(S64) | TYPES(U64))
#define INTEGERS (INTEGERS_8 | INTEGERS_16_32 | INTEGERS_64)
#define COMMON_FLOATS (TYPES(FP32) | TYPES(FP16) | TYPES(BF16))
#define FLOATS (COMMON_FLOATS | TYPES(FP64) | TYPES(TF32) | TYPES(HF32) | TYPES(E4M3) | TYPES(E5M2))
#define ARITHMETIC (INTEGERS | FLOATS)
#define COMMON_TYPES (COMMON_FLOATS | INTEGERS_8 | INTEGERS_16_32)
#define FOUR_BIT (TYPES(E2M1X2) | TYPES(E1M2X2) | TYPES(HIF4X2) | TYPES(S4X2) | TYPES(U4X2))
#define SIXTY_FOUR_BIT (INTEGERS_64 | TYPES(FP64))

static inline bool type_in(uint32_t types, enum data_type type)
{
    return types >> type & 1;
}

/* The fields of B.DATR that may be other than 0. */
enum attribute {
    ATTRIBUTE_TYPE = 1 << 0,
    ATTRIBUTE_LAYOUT = 1 << 1,
    ATTRIBUTE_PAD = 1 << 2,
    ATTRIBUTE_BYTE_ID = 1 << 3, /* the pad field, put to another use */
    ATTRIBUTE_COMPARE = 1 << 4,
    ATTRIBUTE_ROUNDING = 1 << 5,
    ATTRIBUTE_SATURATE = 1 << 6,
    ATTRIBUTE_CANONICALIZE = 1 << 7 /* by one reading of erratum 8 */
};

/* LB0 gives the valid columns, LB1 the valid rows and LB2 the physical columns. By default an
 * absent one is 1, 1 and LB0. */
enum dimension_rule {
    NEEDS_LB0 = 1 << 0,
    NEEDS_LB1 = 1 << 1,
    NEEDS_LB2 = 1 << 2,
    NO_LB0 = 1 << 3,
    NO_LB1 = 1 << 4,
    NO_LB2 = 1 << 5,
    ZERO_IS_ABSENT = 1 << 6,   /* otherwise a dimension of 0 is illegal */
    INHERITED = 1 << 7,        /* an absent one is that of the first source */
    FITS = 1 << 8,             /* the valid columns are among the physical ones */
    POWER_OF_TWO = 1 << 9,     /* as the physical columns must be */
    OWN_COLUMNS = 1 << 10,     /* with INHERITED: an absent LB2 is still LB0 */
    ZERO_IS_DISPUTED = 1 << 11 /* with ZERO_IS_ABSENT: by one reading of erratum 33 only */
};

enum header_rule {
    FEWEST_BINDINGS = 1 << 0, /* two sources to a B.IOT, and the destination on the last */
    NEEDS_IOR = 1 << 1,
    NO_IOR = 1 << 2, /* not even one that is all zero */
    NO_DATR = 1 << 3,
    MISBINDING_IS_ILLEGAL = 1 << 4, /* tile-legality, where others give bundle-control */
    READS_SHARED = 1 << 5,
    WRITES_SHARED = 1 << 6
};

/* What a register that B.IOR names must hold. */
enum scalar_rule {
    SCALAR_NONE,
    SCALAR_ANY,
    SCALAR_FLAG,
    SCALAR_DIAGONAL,
    SCALAR_ELEMENT, /* a valid encoding of the start's type, in its low bits */
    SCALAR_DIVISOR, /* the same, and not an integer zero */
    SCALAR_SCALE,   /* a positive finite FP32 */
    SCALAR_ZERO_POINT,
    SCALAR_OFFSET, /* anything, and by one reading of erratum 18 there is none */
    SCALAR_PEER    /* a PE's number, on every PE */
};

/* What a source must be. Any of these also asks that it exists, and is in no CUBE layout. */
enum source_rule {
    DEFINED = 1 << 0, /* all of its valid region */
    NUMERIC = 1 << 1, /* where this is left out, a predicate may pass for U8 (erratum 46) */
    PREDICATE = 1 << 2,
    START_TYPE = 1 << 3,
    RESULT_TYPE = 1 << 4,
    BYTE_OFFSETS = 1 << 5,  /* any integer type */
    ROW_NUMBERS = 1 << 6,   /* an integer type of 16 bits or more */
    BLOCK_LAYOUT = 1 << 7,  /* the layout that B.DATR leads to: RowMajor without one */
    BLOCK_REGION = 1 << 8,  /* the valid rows and columns of the dimensions */
    BLOCK_COLUMNS = 1 << 9, /* their physical columns */
    ONE_PER_ROW = 1 << 10,
    ONE_PER_COLUMN = 1 << 11,
    FIRST_ROWS = 1 << 12,   /* the physical rows of the first source */
    RESULT_SHAPE = 1 << 13, /* the physical and valid rows and columns of the result */
    ENCODED = 1 << 14,      /* no element has a reserved bit set */
    NONZERO = 1 << 15       /* no element is an integer zero */
};

/* What tells apart the operations that share a kernel. */
enum variant {
    BY_COLUMN = 1 << 0,
    POSITIONS = 1 << 1, /* a reduction gives where its value is */
    MASKED = 1 << 2,    /* the last source is a predicate that selects lanes */
    PUBLISHES = 1 << 3,
    WHOLE_CORE = 1 << 4, /* all four PEs must take part */
    WITH_BIAS = 1 << 5,
    ACCUMULATES = 1 << 6,
    SCALED = 1 << 7, /* the MX forms */
    ONE_ROW = 1 << 8
};

struct run;

/* False after a fault. */
typedef bool tile_step(struct run *run);

enum { RULE_SOURCES = 3, RULE_SCALARS = 2 };

/* In the order of a commit. A broken rule gives tile-legality, and so does allocation under another
 * class; only the class can tell whether a check is made before allocation or after it. */
struct rule {
    uint8_t sources, results;
    uint8_t header;
    uint8_t scalars[RULE_SCALARS];
    uint8_t attributes;
    uint16_t dimensions;
    uint32_t start_types;  /* of BSTART; here and below, 0 is any type */
    uint32_t result_types; /* of B.DATR, or else of BSTART */
    uint16_t before[RULE_SOURCES];
    tile_step *plan; /* further checks, and results of another shape than the block's */

    /* The results are allocated here. */

    uint32_t data_types; /* of the first source, or else of the result */
    uint16_t after[RULE_SOURCES];
    uint8_t operation; /* enum element_operation */
    uint16_t variant;
    tile_step *kernel;
};

/* NULL for a CUBE layout on a selector that is not one of TLSU's, which the ASL cannot decode. */
const struct rule *rule_of(const struct header *header);

/* NULL for the rule of a Shared or CUBE form. */
const struct tile_operation *rule_operation(const struct rule *rule);

#endif
