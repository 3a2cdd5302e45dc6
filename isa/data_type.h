/* The tile data types and layouts. */
#ifndef ISA_DATA_TYPE_H
#define ISA_DATA_TYPE_H

#include <stdbool.h>

/* The values are the codes of the DataType field. */
enum data_type {
    TYPE_FP64,
    TYPE_FP32,
    TYPE_TF32,
    TYPE_HF32,
    TYPE_FP16,
    TYPE_BF16,
    TYPE_HIF8,
    TYPE_E4M3,
    TYPE_E5M2,
    TYPE_E3M2,
    TYPE_E2M3,
    TYPE_E2M1X2,
    TYPE_E1M2X2,
    TYPE_E8M0,
    TYPE_HIF4X2,
    TYPE_S64 = 16,
    TYPE_S32,
    TYPE_S16,
    TYPE_S8,
    TYPE_S4X2,
    TYPE_U64 = 24,
    TYPE_U32,
    TYPE_U16,
    TYPE_U8,
    TYPE_U4X2,
    TYPE_NONE = 31,
    TYPE_CODES
};

/* The values are those of tile.layout on the wire. */
enum tile_layout {
    LAYOUT_ROW_MAJOR,
    LAYOUT_COLUMN_MAJOR,
    LAYOUT_ZN,
    LAYOUT_NZ,
    LAYOUT_CUBE_M16,
    LAYOUT_CUBE_M32,
    LAYOUT_CUBE_N8,
    LAYOUT_COUNT
};

/* NULL for a reserved code. */
const char *data_type_name(unsigned code);

/* Ignores letter case. Returns -1 for an unknown name. */
int data_type_by_name(const char *name);

/* The storage width of one element: 4 for the packed pairs, 0 for a code that is not a type. */
unsigned data_type_bits(unsigned code);

static inline bool data_type_is_float(enum data_type type)
{
    return type <= TYPE_HIF4X2;
}

static inline bool data_type_is_signed_integer(enum data_type type)
{
    return type >= TYPE_S64 && type <= TYPE_S4X2;
}

const char *tile_layout_name(unsigned layout);

#endif
