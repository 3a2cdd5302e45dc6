/* The fast paths of array.c. They work on a batch of elements of at most 32 bits, one to a lane. */
#ifndef MODEL_NUMERIC_LANES_H
#define MODEL_NUMERIC_LANES_H

#include "model/numeric/array.h"

enum { GROUP_LANES = 8, BATCH_LANES = 256 };

struct batch {
    size_t count;                            /* whole groups */
    const uint32_t *operands[MOST_OPERANDS]; /* zero-extended */
    uint32_t *results;                       /* likewise; they overlap no operand */

    /* The kernel sets a bit for each lane that it leaves to the exact routine. Of such a lane it
     * raises no flag that the exact routine would not. */
    uint8_t deferred[BATCH_LANES / GROUP_LANES];
};

/* integer_lanes.c: integer arithmetic, and what only moves bits. It defers no lane. */
bool integer_lanes_take(const struct element_function *function);
void integer_lanes(const struct element_function *function, bool saturate, struct batch *batch);

/* How a lane becomes a host double, or the reverse. */
struct lane_format {
    enum { LANE_INTEGER, LANE_WIDE_FLOAT, LANE_NARROW_FLOAT, LANE_TABLE } kind;

    int64_t least, greatest; /* of an integer */

    struct float_format format;
    unsigned exponent_bits;
    uint32_t overflowed[2]; /* what too large a result becomes, by its sign */

    uint32_t *table; /* every value as FP32, for a type that has no plain fields */
};

/* A function, made ready for the host's floating-point unit. */
struct float_plan {
    struct element_function function;
    enum rounding rounding;
    bool saturate;
    struct lane_format first, second, result; /* a third operand is like the first */
};

/* Arithmetic on tiles rounds to nearest, and the proofs in host_arithmetic.h rely on that. */
static inline bool takes_any_mode(enum element_operation operation)
{
    return operation == OP_CONVERT || operation == OP_QUANTIZE || operation == OP_DEQUANTIZE;
}

struct lane_tables {
    uint32_t first[256], second[256];
};

/* The plan may point into the tables. It is refused for a function or type that has no fast path.
 */
bool float_lanes_plan(struct float_plan *plan, struct lane_tables *tables,
                      const struct element_function *function,
                      const struct numeric_context *numeric);

enum { STRIP_COLUMNS = 4 * GROUP_LANES };

struct float_unit {
    /* The kernels run between these two, which set the host's default floating-point environment
     * and bring the caller's back. */
    unsigned (*enter)(void);
    void (*leave)(unsigned environment);

    /* Returns whether it deferred a lane. */
    bool (*map)(const struct float_plan *plan, struct batch *batch, unsigned *flags);

    /* Adds the terms of FP32 factors, and returns the flags or FLAGS_UNKNOWN. The rows of `right`
     * are `pitch` apart, which is whole strips. */
    unsigned (*multiply)(const struct product *product, const uint32_t *left, const uint32_t *right,
                         size_t pitch);
};

/* NULL on a host that has none that we can use. */
const struct float_unit *host_float_unit(void);

#endif
