#include "isa/data_type.h"

#include <stddef.h>
#include <strings.h>

static const struct {
    const char *name;
    unsigned bits;
} types[TYPE_CODES] = {
    [TYPE_FP64] = {"FP64", 64},    [TYPE_FP32] = {"FP32", 32},      [TYPE_TF32] = {"TF32", 32},
    [TYPE_HF32] = {"HF32", 32},    [TYPE_FP16] = {"FP16", 16},      [TYPE_BF16] = {"BF16", 16},
    [TYPE_HIF8] = {"HiF8", 8},     [TYPE_E4M3] = {"E4M3", 8},       [TYPE_E5M2] = {"E5M2", 8},
    [TYPE_E3M2] = {"E3M2", 8},     [TYPE_E2M3] = {"E2M3", 8},       [TYPE_E2M1X2] = {"E2M1X2", 4},
    [TYPE_E1M2X2] = {"E1M2X2", 4}, [TYPE_E8M0] = {"E8M0", 8},       [TYPE_HIF4X2] = {"HiF4X2", 4},
    [TYPE_S64] = {"S64", 64},      [TYPE_S32] = {"S32", 32},        [TYPE_S16] = {"S16", 16},
    [TYPE_S8] = {"S8", 8},         [TYPE_S4X2] = {"S4X2", 4},       [TYPE_U64] = {"U64", 64},
    [TYPE_U32] = {"U32", 32},      [TYPE_U16] = {"U16", 16},        [TYPE_U8] = {"U8", 8},
    [TYPE_U4X2] = {"U4X2", 4},     [TYPE_NONE] = {"DTYPE_NONE", 0},
};

static const char *const layouts[LAYOUT_COUNT] = {
    "RowMajor", "ColumnMajor", "ZN", "NZ", "CUBE_M16", "CUBE_M32", "CUBE_N8",
};

const char *data_type_name(unsigned code)
{
    return code < TYPE_CODES ? types[code].name : NULL;
}

int data_type_by_name(const char *name)
{
    for (int code = 0; code < TYPE_CODES; code++)
        if (types[code].name && !strcasecmp(types[code].name, name))
            return code;
    return -1;
}

unsigned data_type_bits(unsigned code)
{
    return code < TYPE_CODES ? types[code].bits : 0;
}

const char *tile_layout_name(unsigned layout)
{
    return layout < LAYOUT_COUNT ? layouts[layout] : NULL;
}
