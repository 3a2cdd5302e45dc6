/* Registers and tiles as a comparison or a log shows them. */
#ifndef MODEL_COMPARE_SHOWN_STATE_H
#define MODEL_COMPARE_SHOWN_STATE_H

#include "isa/data_type.h"
#include "isa/state.h"
#include "model/pto.h"

/* 0 if the machine has none. */
static inline uint64_t state_of(struct pto_machine *machine, enum state state, uint64_t index)
{
    uint64_t value = 0;
    pto_get(machine, state, index, &value);
    return value;
}

static inline const char *destination_name(unsigned selector)
{
    return selector == PTO_PUSH_T ? "t" : selector == PTO_PUSH_U ? "u" : gpr_name(selector);
}

/* The valid part of a Local or a Shared tile. */
struct tile_shape {
    enum state elements;
    unsigned number;     /* among those of its kind */
    enum data_type type; /* TYPE_NONE for a predicate */
    uint64_t rows, columns, size;
};

/* The names of both kinds list their members in one order. */
static inline struct tile_shape tile_shape_of(struct pto_machine *machine, unsigned tile)
{
    bool is_shared = tile >= PTO_FIRST_SHARED_TILE;
    unsigned kind = is_shared ? STATE_SHARED_TYPE - STATE_TILE_TYPE : 0;
    unsigned number = is_shared ? tile - PTO_FIRST_SHARED_TILE : tile;
    uint64_t rows = state_of(machine, STATE_TILE_VALID_ROWS + kind, number);
    uint64_t columns = state_of(machine, STATE_TILE_VALID_COLUMNS + kind, number);
    return (struct tile_shape){STATE_TILE_ELEMENT + kind,
                               number,
                               state_of(machine, STATE_TILE_TYPE + kind, number),
                               rows,
                               columns,
                               rows * columns};
}

static inline unsigned element_bits_of(enum data_type type)
{
    return type == TYPE_NONE ? 1 : data_type_bits(type);
}

static inline const char *element_type_name(enum data_type type)
{
    return type == TYPE_NONE ? "predicate" : data_type_name(type);
}

/* Its index in `elements`, counting row by row. */
static inline uint64_t nth_element(const struct tile_shape *shape, uint64_t n)
{
    return element_index(shape->number, n / shape->columns, n % shape->columns);
}

#endif
