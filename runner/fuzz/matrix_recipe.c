/* The operands and the header of TMATMUL and TGEMV in all their forms. B.FPATR gets a random mode
 * and a random kind of parameter, and the model says whether they go together. */
#include "runner/fuzz/tile_recipes.h"

enum { SCALE_BLOCK = 32, SCALE_AT = 13, SHIFT_AT = 32, OFFSET_AT = 37, MAXIMA_CAPACITY = 256 };
enum { RELU_SCALAR_SLOPE = 2, RELU_TILE_SLOPES = 3, PRE_QUANT_CODES = 64 };

struct product {
    struct tile_writer *writer;
    struct sample_block block;
    unsigned m, n, k;
    enum data_type sum_type;
};

static void set_field(struct product *product, enum field_name name, uint64_t value)
{
    product->block.post_process =
        with_field(product->block.post_process, FORM_B_FPATR, name, value);
}

static void load_operand(struct product *product, struct sample_tile *tile, bool shared)
{
    if (tile->layout == LAYOUT_ROW_MAJOR)
        tile->physical_columns = power_of_two_from(tile->columns);
    if (shared)
        load_into_shared(product->writer, tile, NULL);
    else
        load_local(product->writer, tile);
}

static void load_factor(struct product *product, enum data_type type, enum tile_layout layout,
                        bool shared)
{
    struct tile_writer *writer = product->writer;
    bool left = layout != LAYOUT_CUBE_N8, transposed = shared && one_in(writer->rng, 2);
    unsigned rows = left ? product->m : product->k, columns = left ? product->k : product->n;
    struct sample_tile tile;
    set_field(product, left ? FIELD_TransA : FIELD_TransB, transposed);
    draw_tile(writer, &tile, type, transposed ? columns : rows, transposed ? rows : columns);
    if (!shared)
        make_cube(&tile, layout);
    load_operand(product, &tile, shared);
    if (!OPERATION_IS(writer, TILE_OP_TMATMUL_MX, TILE_OP_TMATMUL_MX_BIAS, TILE_OP_TMATMUL_MX_ACC,
                      TILE_OP_TGEMV_MX, TILE_OP_TGEMV_MX_BIAS, TILE_OP_TGEMV_MX_ACC) ||
        data_type_bits(type) > 8)
        return;
    unsigned blocks = (product->k + SCALE_BLOCK - 1) / SCALE_BLOCK;
    draw_tile(writer, &tile, TYPE_E8M0, left ? rows : blocks, left ? blocks : columns);
    load_operand(product, &tile, shared);
}

static uint64_t random_fp19(struct rng *rng)
{
    return (random_element(rng, TYPE_TF32, FLAVOUR_MODERATE) & INT32_MAX) >> SCALE_AT;
}

/* A slope if `offset_bits` is negative, and a shift if it is 1. */
static uint64_t random_parameter(struct rng *rng, int offset_bits)
{
    if (offset_bits < 0)
        return random_fp19(rng);
    if (offset_bits == 1)
        return below(rng, 16) << SHIFT_AT;
    uint64_t offset = below(rng, UINT64_C(1) << offset_bits);
    return offset << OFFSET_AT | random_fp19(rng) << SCALE_AT;
}

static void add_parameter(struct product *product, bool in_tile, int offset_bits)
{
    struct sample_tile words;
    draw_tile(product->writer, &words, TYPE_U64, 1, product->n);
    for (unsigned i = 0; i < words.columns; i++)
        words.data[i] = random_parameter(product->writer->rng, offset_bits);
    if (in_tile)
        load_operand(product, &words, false);
    else
        add_block_scalar(&product->block, words.data[0]);
}

static void add_maxima(struct product *product)
{
    struct rng *rng = product->writer->rng;
    bool of_rows = one_in(rng, 2);
    set_field(product, of_rows ? FIELD_RowMaxEn : FIELD_GroupMaxEn, 1);
    set_field(product, FIELD_GroupNCode, of_rows ? 0 : ONE_OF(rng, 1, 1, 2));
    set_field(product, FIELD_MaxAbsEn, one_in(rng, 2));
    product->block.results[1] = MAXIMA_CAPACITY;
    if (!of_rows || one_in(rng, 2))
        return;
    struct sample_tile earlier;
    set_field(product, FIELD_RowMaxInit, 1);
    draw_tile(product->writer, &earlier, product->sum_type, product->m, 1);
    load_operand(product, &earlier, false);
}

/* The ASL also runs a mode that lacks its scalar, so only those with no parameter go without. */
static void add_post_process(struct product *product)
{
    struct rng *rng = product->writer->rng;
    uint64_t mode = one_in(rng, 16) ? 0 : below(rng, PRE_QUANT_CODES);
    uint64_t relu = ONE_OF(rng, 0, 0, 1, 2, 3);
    while (!field_assigns(form_field(&forms[FORM_B_FPATR], FIELD_PreQuantMode), mode))
        mode = below(rng, PRE_QUANT_CODES);
    set_field(product, FIELD_PreQuantMode, mode);
    set_field(product, FIELD_ReluMode, relu);
    if (one_in(rng, 3))
        add_maxima(product);
    if (mode > 1 && mode != 16) {
        bool in_tile = one_in(rng, 2);
        add_parameter(product, in_tile, ONE_OF(rng, 0, 0, 1, 5, 9, 17));
    }
    if (relu >= RELU_SCALAR_SLOPE)
        add_parameter(product, relu == RELU_TILE_SLOPES, -1);
}

static struct product draw_product(struct tile_writer *writer, bool shared)
{
    struct rng *rng = writer->rng;
    struct product product = {.writer = writer, .m = writer->rows, .n = writer->columns};
    product.k = one_in(rng, 16) ? SCALE_BLOCK + 2 : 1 + below(rng, 6);
    if (OPERATION_IS(writer, TILE_OP_TGEMV, TILE_OP_TGEMV_BIAS, TILE_OP_TGEMV_ACC, TILE_OP_TGEMV_MX,
                     TILE_OP_TGEMV_MX_BIAS, TILE_OP_TGEMV_MX_ACC))
        product.m = 1;
    if (shared) {
        product.m = power_of_two_from(product.m);
        product.n = power_of_two_from(product.n);
        product.k = power_of_two_from(product.k);
    }
    if (one_in(rng, 2))
        writer->second_type = writer->type;
    product.sum_type = data_type_is_float(writer->type)            ? TYPE_FP32
                       : data_type_is_signed_integer(writer->type) ? TYPE_S32
                                                                   : TYPE_U32;
    product.block = (struct sample_block){.type = writer->type,
                                          .has_attributes = writer->second_type != writer->type,
                                          .attributes.type = writer->second_type,
                                          .post_process = plain_instruction(FORM_B_FPATR),
                                          .dimensions = {product.m, product.n, product.k}};
    return product;
}

void write_matrix_product(struct tile_writer *writer)
{
    unsigned shared = ONE_OF(writer->rng, 0, 0, 0, 1, 2); /* B, or both factors */
    enum tile_layout layout = ONE_OF(writer->rng, LAYOUT_CUBE_M16, LAYOUT_CUBE_M32);
    struct product product = draw_product(writer, shared);
    struct sample_tile sums;
    draw_tile(writer, &sums, product.sum_type, product.m, product.n);
    make_cube(&sums, layout);
    product.block.results[0] = sums.capacity;
    if (OPERATION_IS(writer, TILE_OP_TMATMUL_ACC, TILE_OP_TMATMUL_MX_ACC, TILE_OP_TGEMV_ACC,
                     TILE_OP_TGEMV_MX_ACC))
        load_local(writer, &sums);
    load_factor(&product, writer->type, layout, shared == 2);
    load_factor(&product, writer->second_type, LAYOUT_CUBE_N8, shared);
    if (OPERATION_IS(writer, TILE_OP_TMATMUL_BIAS, TILE_OP_TMATMUL_MX_BIAS, TILE_OP_TGEMV_BIAS,
                     TILE_OP_TGEMV_MX_BIAS)) {
        draw_tile(writer, &sums, product.sum_type, 1, product.n);
        load_operand(&product, &sums, false);
    }
    if (writer->is_elaborate)
        add_post_process(&product);
    write_block(writer, &product.block);
}
