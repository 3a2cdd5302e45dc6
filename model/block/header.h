/* What a block's start and its header commands have latched. All zero is an empty header. */
#ifndef MODEL_BLOCK_HEADER_H
#define MODEL_BLOCK_HEADER_H

#include <stdbool.h>
#include <stdint.h>

#include "isa/data_type.h"

enum { DIMENSION_COUNT = 3, MAX_TILE_BINDINGS = 16, MAX_SHARED_BINDINGS = 4 };

/* The values are the codes that LSRGET and the EBARG0 register show. */
enum block_kind {
    BLOCK_STANDARD = 0,
    BLOCK_FLOATING = 1,
    BLOCK_SYSTEM = 2,
    BLOCK_TILE_ELEMENT = 5,
    BLOCK_TILE_MEMORY = 6,
    BLOCK_TILE_MATRIX = 7,
    BLOCK_FRAME = 8 /* no start gives it, but a trap handler may */
};

/* The values are the codes of B.DATR's pad field. */
enum pad_value { PAD_ZERO, PAD_MAX, PAD_MIN, PAD_NULL };

/* B.CATR */
struct control_attributes {
    bool present;
    bool trap, atomic, acquire, release, far, dimension_reduction;
};

/* B.DATR, as encoded. Without one every field is 0, but the pad value is then Null. */
struct data_attributes {
    bool present;
    uint8_t type; /* enum data_type; may be TYPE_NONE */
    uint8_t layout;
    uint8_t pad; /* or the byte ID */
    uint8_t compare_mode;
    uint8_t rounding_mode;
    bool saturate, canonicalize;
};

/* B.FPATR. Its fields have been checked against each other. */
struct fixed_point_attributes {
    bool present;
    uint8_t pre_quant_mode, relu_mode, group_n_code;
    bool row_max, group_max, row_max_init, max_abs, transpose_a, transpose_b;
};

/* B.IOR: register numbers, which the commit reads. Without one they are all 0. */
struct scalar_binding {
    bool present;
    uint8_t destination;
    uint8_t source[3];
};

/* B.IOT */
struct tile_binding {
    bool has_source[2];
    uint8_t source[2]; /* 0..63 */
    uint8_t hand;      /* of the destination: 0..3 */
    uint8_t size_code; /* of the destination: 1..10, or 0 if there is none */
    bool last;
};

/* B.IOS */
struct shared_binding {
    uint8_t id;
    uint8_t size_code; /* 1..12 for a destination, 0 for a source */
};

struct header {
    bool has_start;       /* false in the block that B.HINT TRACE opens */
    enum block_kind kind; /* of the operation; the block's own kind can differ from it */

    /* From the start of a tile block, which has checked that they name an operation. */
    uint8_t operation;   /* enum tile_operation_id */
    uint16_t selector;   /* Mode << 5 | Function. The Shared forms of TMOV and TSTORE keep theirs */
    enum data_type type; /* TYPE_NONE for TMOV only */

    bool has_dimension[DIMENSION_COUNT];
    uint16_t dimension[DIMENSION_COUNT]; /* LB0..LB2; 0 if absent */

    struct control_attributes control;
    struct data_attributes data;
    struct fixed_point_attributes fixed_point;
    bool has_hint;

    struct scalar_binding scalars;
    struct tile_binding tiles[MAX_TILE_BINDINGS];
    struct shared_binding shared[MAX_SHARED_BINDINGS];
    uint8_t tile_count, shared_count;

    /* A B.IOT or B.IOS that selects no PE binds nothing and only sets `saw_empty_mask`. All B.IOT
     * share one mask, as do all B.IOS. The two differ only if a B.IOT came after the last B.IOS. */
    uint8_t tile_mask, shared_mask; /* 8 is PE0 and 1 is PE3; 0 without a binding */
    bool saw_empty_mask;
};

static inline enum pad_value header_pad(const struct header *header)
{
    return header->data.present ? (enum pad_value)header->data.pad : PAD_NULL;
}

#endif
