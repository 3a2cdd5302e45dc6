/* TMATMUL and TGEMV in all their forms: D = A x B, from C or with a bias, with or without scales.
 * The sources are C, A, A's scales, B, B's scales and the bias. B's group, or both A's and B's,
 * may be Shared tiles. */
#include "model/tile/matrix.h"

#include <stdlib.h>

#define SCALED_TYPES (TYPES(E4M3) | TYPES(E5M2) | TYPES(E2M1X2) | TYPES(E1M2X2))
#define MX_TYPES (SCALED_TYPES | TYPES(FP16) | TYPES(BF16))
#define FLOAT_FACTORS                                                                              \
    (MX_TYPES | TYPES(FP32) | TYPES(TF32) | TYPES(HF32) | TYPES(HIF8) | TYPES(E3M2) | TYPES(E2M3))
#define SIGNED_FACTORS (TYPES(S16) | TYPES(S8) | TYPES(S4X2))
#define UNSIGNED_FACTORS (TYPES(U16) | TYPES(U8) | TYPES(U4X2))

struct factor {
    enum data_type type;
    bool scaled, shared, transposed;
    const struct tile *tile, *scales;
};

struct matrices {
    struct product product;
    struct factor left, right;
    const struct tile *start, *bias; /* NULL if the form has none */
    unsigned next_local, next_shared;
};

/* TYPE_NONE if the pair is not one that the operation takes. */
static enum data_type sum_type(bool mx, enum data_type left, enum data_type right)
{
    uint32_t pair = UINT32_C(1) << left | UINT32_C(1) << right;
    if (!(pair & ~(mx ? MX_TYPES : FLOAT_FACTORS)))
        return TYPE_FP32;
    if (mx)
        return TYPE_NONE;
    return !(pair & ~SIGNED_FACTORS)     ? TYPE_S32
           : !(pair & ~UNSIGNED_FACTORS) ? TYPE_U32
                                         : TYPE_NONE;
}

static bool is_operand(const struct tile *tile, unsigned rows, unsigned columns,
                       enum data_type type, enum tile_layout layout)
{
    return tile->complete && has_region(tile, rows, columns) && tile->shape.type == type &&
           tile->shape.layout == layout;
}

bool is_plain_operand(const struct tile *tile, unsigned rows, unsigned columns, enum data_type type)
{
    return is_operand(tile, rows, columns, type, LAYOUT_ROW_MAJOR);
}

static bool resolve_header(const struct run *run, struct matrices *matrices)
{
    const struct header *header = run->header;
    const struct data_attributes *data = &header->data;
    unsigned variant = run->rule->variant, size[DIMENSION_COUNT];
    for (unsigned i = 0; i < DIMENSION_COUNT; i++) {
        size[i] = header->has_dimension[i] ? header->dimension[i] : 1;
        if (header->shared_count ? !power_of_two(size[i]) : !size[i])
            return false;
    }
    struct factor *left = &matrices->left, *right = &matrices->right;
    left->type = run->type;
    right->type = data->present && data->type != TYPE_NONE ? data->type : run->type;
    left->scaled = variant & SCALED && type_in(SCALED_TYPES, left->type);
    right->scaled = variant & SCALED && type_in(SCALED_TYPES, right->type);
    right->shared = header->shared_count;
    left->shared = header->shared_count > 1 + right->scaled;
    left->transposed = header->fixed_point.transpose_a;
    right->transposed = header->fixed_point.transpose_b;
    matrices->product = (struct product){size[0], size[1], size[2],
                                         sum_type(variant & SCALED, left->type, right->type), NULL};

    unsigned shared = left->shared * (1 + left->scaled) + right->shared * (1 + right->scaled);
    if (shared && (header->shared_mask != header->tile_mask || variant & ONE_ROW))
        return false;
    return matrices->product.type != TYPE_NONE && header->shared_count == shared &&
           (size[0] == 1 || !(variant & ONE_ROW)) && !data->layout && !data->pad &&
           !data->compare_mode && !data->canonicalize;
}

/* These return NULL if the next binding is missing or is not such a tile. */
static const struct tile *take_local(const struct run *run, struct matrices *matrices,
                                     unsigned rows, unsigned columns, enum data_type type,
                                     enum tile_layout layout)
{
    const struct tile *tile = run->source[matrices->next_local++];
    return tile && is_operand(tile, rows, columns, type, layout) ? tile : NULL;
}

static const struct tile *take_shared(const struct run *run, struct matrices *matrices,
                                      unsigned rows, unsigned columns, enum data_type type)
{
    unsigned position = matrices->next_shared++;
    const struct tile *tile = shared_tile(run, position);
    const struct shape *shape = &tile->shape;
    bool legal = !run->header->shared[position].size_code && shared_tile_ready(tile) &&
                 shape->type == type && shape->layout == LAYOUT_ROW_MAJOR &&
                 shape->columns == columns && in_valid_region(shape, rows - 1, columns - 1);
    return legal ? tile : NULL;
}

static bool take_factor(const struct run *run, struct matrices *matrices, struct factor *factor,
                        enum tile_layout layout)
{
    const struct product *product = &matrices->product;
    bool left = factor == &matrices->left;
    unsigned rows = left ? product->m : product->k, columns = left ? product->k : product->n;
    if (!factor->shared)
        factor->tile = take_local(run, matrices, rows, columns, factor->type, layout);
    else if (factor->transposed)
        factor->tile = take_shared(run, matrices, columns, rows, factor->type);
    else
        factor->tile = take_shared(run, matrices, rows, columns, factor->type);
    if (factor->scaled) {
        *(left ? &columns : &rows) = divide_up(product->k, SCALE_BLOCK);
        factor->scales =
            factor->shared ? take_shared(run, matrices, rows, columns, TYPE_E8M0)
                           : take_local(run, matrices, rows, columns, TYPE_E8M0, LAYOUT_ROW_MAJOR);
    }
    return factor->tile && (factor->scales || !factor->scaled) &&
           (factor->shared || !factor->transposed);
}

/* D takes the layout of a Local C or A, whichever is the first source, or else the smallest. */
static enum tile_layout result_layout(const struct run *run, const struct matrices *matrices)
{
    if (run->source_count && (run->rule->variant & ACCUMULATES || !matrices->left.shared))
        return run->source[0]->shape.layout;
    return matrices->product.m <= 16 ? LAYOUT_CUBE_M16 : LAYOUT_CUBE_M32;
}

/* The ASL means to keep C from being D, but compares C's code with D's hand. */
static bool hand_legal(const struct run *run)
{
    const struct tile_binding *first = run->header->tiles;
    while (!first->has_source[0])
        first++;
    return first->source[0] != run->result[0].hand ||
           reading(run->machine, READING_ACCUMULATOR_HAND_ACCEPTED);
}

static bool take_start(const struct run *run, struct matrices *matrices, enum tile_layout layout)
{
    const struct product *product = &matrices->product;
    const struct result *result = &run->result[0];
    const struct tile *start =
        take_local(run, matrices, product->m, product->n, product->type, layout);
    matrices->start = start;
    return start &&
           (run->header->fixed_point.pre_quant_mode || start->shape.capacity == result->capacity) &&
           hand_legal(run);
}

static bool take_operands(struct run *run, struct matrices *matrices)
{
    const struct product *product = &matrices->product;
    enum tile_layout layout = result_layout(run, matrices);
    run->result[0].shape.layout = layout;
    if ((layout != LAYOUT_CUBE_M16 && layout != LAYOUT_CUBE_M32) || product->m > 32 ||
        (run->rule->variant & ACCUMULATES && !take_start(run, matrices, layout)) ||
        !take_factor(run, matrices, &matrices->left, layout) ||
        !take_factor(run, matrices, &matrices->right, LAYOUT_CUBE_N8))
        return false;
    if (!(run->rule->variant & WITH_BIAS))
        return true;
    matrices->bias = take_local(run, matrices, 1, product->n, product->type, LAYOUT_ROW_MAJOR);
    return matrices->bias;
}

/* Of a Shared factor, whose words may never have been written. */
static void note_unwritten(struct run *run, const struct factor *factor, const struct tile *tile)
{
    if (factor->shared && tile)
        note_unwritten_words(run, tile, 0, 0, tile->shape.valid_rows, tile->shape.valid_columns);
}

static struct array_factor take_values(struct run *run, const struct factor *factor)
{
    note_unwritten(run, factor, factor->tile);
    note_unwritten(run, factor, factor->scales);
    struct array values = tile_array(factor->tile);
    if (values.type == TYPE_S4X2 && tile_holds(factor->tile, 15, 8, 15) &&
        reading(run->machine, READING_S4_FACTORS_UNSIGNED))
        values.type = TYPE_U4X2;
    return (struct array_factor){factor->transposed ? array_transposed(values) : values,
                                 factor->scaled ? tile_array(factor->scales) : (struct array){0}};
}

/* The bias is added last, and like the terms to nearest. Where only the exact routine can tell the
 * flags, it is asked only if they are to be recorded. */
static bool multiply(struct run *run, const struct matrices *matrices)
{
    const struct product *product = &matrices->product;
    struct numeric_context numeric = {.rounding = ROUND_NEAREST_EVEN};
    struct array_factor left = take_values(run, &matrices->left);
    struct array_factor right = take_values(run, &matrices->right);
    struct array start = matrices->start ? tile_array(matrices->start) : (struct array){0};
    if (!array_multiply(product, start, &left, &right, &numeric.flags))
        return false;
    if (numeric.flags == FLAGS_UNKNOWN)
        numeric.flags = records_flags(run, ALL_FLAGS)
                            ? array_multiply_exactly(product, start, &left, &right)
                            : 0;
    if (matrices->bias) {
        struct array sums = array_of(product->type, product->sums, product->n, 1);
        struct array bias = tile_array(matrices->bias);
        bias.down = 0;
        array_map(&numeric, &(struct array_map){OP_ADD, .rows = product->m, .columns = product->n,
                                                .result = sums, .operands = {sums, bias}});
    }
    if (records_flags(run, numeric.flags)) {
        run->numeric.flags = numeric.flags;
        run->open_flags = numeric.flags & FLAG_INVALID; /* zero times infinity, plus a NaN */
    }
    return true;
}

bool multiply_matrices(struct run *run)
{
    if (!run->header->fixed_point.present)
        return fail(run->machine, FAULT_BUNDLE_CONTROL);
    struct matrices matrices = {0};
    struct product *product = &matrices.product;
    struct post_operands operands = {0};
    if (!require(run, resolve_header(run, &matrices) && take_operands(run, &matrices) &&
                          plan_post_process(run, product, matrices.next_local, &operands)) ||
        !allocate_results(run))
        return false;

    product->sums = calloc((size_t)product->m * product->n, sizeof *product->sums);
    bool multiplied = product->sums && multiply(run, &matrices);
    if (multiplied)
        post_process(run, product, &operands);
    free(product->sums);
    return multiplied || give_up(run->machine, OUT_OF_TILE_MEMORY);
}
