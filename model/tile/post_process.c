/* What B.FPATR does with the sums of a matrix product: maxima, then scaling and conversion. */
#include "model/tile/matrix.h"

enum parameter { FIXED, IN_SCALAR, IN_TILE };
enum relu { RELU_NONE, RELU_ZERO, RELU_SCALAR_SLOPE, RELU_TILE_SLOPES };

/* Where a parameter word has its fields. */
enum { SCALE_AT = 13, FP19_BITS = 19, SHIFT_AT = 32, SHIFT_BITS = 4, OFFSET_AT = 37 };

struct mode {
    enum data_type from, to;
    enum parameter parameter;
    unsigned offset_bits;
    enum rounding rounding; /* 0 if B.DATR chooses */
    bool shifts;
};

/* Most modes come as a pair: one takes its parameter from a scalar, the other from a tile. */
#define MODES(scalar_code, tile_code, source, result, ...)                                         \
    [scalar_code] = {TYPE_##source, TYPE_##result, IN_SCALAR, __VA_ARGS__}, [tile_code] = {        \
                                                                                TYPE_##source,     \
                                                                                TYPE_##result,     \
                                                                                IN_TILE,           \
                                                                                __VA_ARGS__}

/* By PreQuantMode. B.FPATR has refused the other codes. */
static const struct mode modes[] = {
    [1] = {TYPE_FP32, TYPE_FP16, .rounding = ROUND_NEAREST_EVEN},
    [16] = {TYPE_FP32, TYPE_BF16, .rounding = ROUND_NEAREST_EVEN},
    MODES(17, 18, S32, S4X2, .offset_bits = 5),
    MODES(3, 2, S32, S8, .offset_bits = 9),
    MODES(19, 20, S32, S16, .offset_bits = 17),
    MODES(13, 12, S32, S16, .shifts = true),
    MODES(5, 4, S32, FP16, .rounding = 0),
    MODES(35, 39, S32, BF16, .rounding = 0),
    MODES(24, 23, FP32, S8, .offset_bits = 9),
    MODES(25, 28, FP32, HIF8, .rounding = ROUND_NEAREST_UP),
    MODES(26, 37, FP32, E4M3, .rounding = ROUND_NEAREST_EVEN),
    MODES(32, 33, FP32, FP16, .rounding = ROUND_NEAREST_EVEN),
    MODES(34, 36, FP32, BF16, .rounding = ROUND_NEAREST_EVEN),
    MODES(27, 38, FP32, FP32, .rounding = 0),
};

static struct mode mode_of(const struct run *run, const struct product *product)
{
    unsigned code = run->header->fixed_point.pre_quant_mode;
    return code ? modes[code] : (struct mode){.from = product->type, .to = product->type};
}

static unsigned group_columns(const struct run *run)
{
    unsigned code = run->header->fixed_point.group_n_code;
    return code == 1 ? 8 : 16 * (code - 1);
}

static bool is_positive_normal_fp19(uint64_t value)
{
    uint64_t sign_and_exponent = value >> 10;
    return sign_and_exponent >= 1 && sign_and_exponent < 0xff;
}

static bool slope_legal(uint64_t word)
{
    return !word || is_positive_normal_fp19(word);
}

static bool parameter_legal(const struct mode *mode, uint64_t word)
{
    if (mode->shifts)
        return word == zero_extended(word >> SHIFT_AT, SHIFT_BITS) << SHIFT_AT;
    uint64_t scale = zero_extended(word >> SCALE_AT, FP19_BITS);
    uint64_t offset_field = ((UINT64_C(1) << mode->offset_bits) - 1) << OFFSET_AT;
    return is_positive_normal_fp19(scale) && (word & ~offset_field) == scale << SCALE_AT;
}

static uint64_t parameter_word(const struct run *run, const struct post_operands *operands,
                               unsigned column)
{
    return operands->scales ? tile_get(operands->scales, 0, column) : scalar(run, 0);
}

static uint64_t slope_word(const struct run *run, const struct mode *mode,
                           const struct post_operands *operands, unsigned column)
{
    return operands->slopes ? tile_get(operands->slopes, 0, column)
                            : scalar(run, mode->parameter == IN_SCALAR);
}

/* Without B.IOR the ASL checks no scalar, and goes on with a scale of zero. */
static bool parameters_legal(const struct run *run, const struct mode *mode,
                             const struct post_operands *operands, unsigned columns)
{
    bool has_parameter = operands->scales || (mode->parameter && run->header->scalars.present);
    bool has_slope = run->header->fixed_point.relu_mode >= RELU_SCALAR_SLOPE;
    for (unsigned column = 0; column < columns; column++)
        if ((has_parameter && !parameter_legal(mode, parameter_word(run, operands, column))) ||
            (has_slope && !slope_legal(slope_word(run, mode, operands, column))))
            return false;
    return true;
}

/* The contract refuses an RMode or a Sat that the mode has no use for. */
static bool controls_legal(const struct run *run, const struct mode *mode)
{
    const struct data_attributes *data = &run->header->data;
    bool converts = run->header->fixed_point.pre_quant_mode && !mode->shifts;
    bool unused =
        (data->rounding_mode && (!converts || mode->rounding)) || (data->saturate && !converts);
    return !unused || reading(run->machine, READING_MATRIX_CONTROLS_IGNORED);
}

static void shape_result(struct shape *shape, const struct product *product, enum data_type type,
                         unsigned columns)
{
    shape->type = type;
    shape->valid_rows = product->m;
    shape->valid_columns = shape->columns = columns;
}

bool plan_post_process(struct run *run, const struct product *product, unsigned first,
                       struct post_operands *operands)
{
    const struct fixed_point_attributes *attributes = &run->header->fixed_point;
    struct mode mode = mode_of(run, product);
    unsigned sources = first, results = 0;
    if (attributes->row_max_init)
        operands->row_maxima = run->source[sources++];
    if (mode.parameter == IN_TILE)
        operands->scales = run->source[sources++];
    if (attributes->relu_mode == RELU_TILE_SLOPES)
        operands->slopes = run->source[sources++];

    shape_result(&run->result[results++].shape, product, mode.to, product->n);
    if (attributes->row_max)
        shape_result(&run->result[results++].shape, product, product->type, 1);
    if (attributes->group_max)
        shape_result(&run->result[results++].shape, product, product->type,
                     divide_up(product->n, group_columns(run)));

    unsigned scalars = (mode.parameter == IN_SCALAR) + (attributes->relu_mode == RELU_SCALAR_SLOPE);
    return mode.from == product->type && tiles_bound(run, sources, results) &&
           scalars_bound(run->header, scalars) &&
           (!operands->row_maxima ||
            is_plain_operand(operands->row_maxima, product->m, 1, product->type)) &&
           (!operands->scales || is_plain_operand(operands->scales, 1, product->n, TYPE_U64)) &&
           (!operands->slopes || is_plain_operand(operands->slopes, 1, product->n, TYPE_U64)) &&
           parameters_legal(run, &mode, operands, product->n) && controls_legal(run, &mode);
}

/* The value that competes for a maximum: with MaxAbsEn its magnitude, which saturates. */
static uint64_t candidate(struct run *run, enum data_type type, uint64_t value)
{
    if (!run->header->fixed_point.max_abs)
        return value;
    if (type == TYPE_S32 && value == (uint32_t)INT32_MIN) {
        run->numeric.flags |= FLAG_OVERFLOW;
        return INT32_MAX;
    }
    return element_apply(&run->numeric, OP_ABSOLUTE, type, value, 0);
}

static void raise_maximum(struct run *run, struct tile *maxima, unsigned row, unsigned group,
                          uint64_t value)
{
    enum data_type type = maxima->shape.type;
    value = candidate(run, type, value);
    if (tile_defined(maxima, row, group))
        value = element_apply(&run->numeric, OP_MAXIMUM, type, tile_get(maxima, row, group), value);
    tile_put(maxima, row, group, value);
}

static uint64_t shift_to_s16(struct numeric_context *numeric, uint32_t sum, uint64_t word)
{
    uint64_t shifted =
        element_apply(numeric, OP_SHIFT_RIGHT, TYPE_S32, sum, (word >> SHIFT_AT) + 1);
    int32_t value = (int32_t)shifted;
    if (value == (int16_t)value)
        return shifted;
    numeric->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    return value < 0 ? INT16_MIN : INT16_MAX;
}

static uint64_t convert_sum(struct run *run, const struct mode *mode,
                            const struct post_operands *operands, unsigned column, uint32_t sum)
{
    uint64_t word = parameter_word(run, operands, column);
    if (mode->shifts)
        return shift_to_s16(&run->numeric, sum, word);
    enum relu relu = run->header->fixed_point.relu_mode;
    struct post_process process = {
        .from = mode->from,
        .to = mode->to,
        .scale = mode->parameter ? zero_extended(word >> SCALE_AT, FP19_BITS) : FP19_ONE,
        .offset_bits = mode->offset_bits,
        .offset = mode->offset_bits ? (int)sign_extended(word >> OFFSET_AT, mode->offset_bits) : 0,
    };
    if (relu != RELU_ZERO)
        process.negative_scale = relu ? slope_word(run, mode, operands, column) : process.scale;
    return matrix_post_process(&run->numeric, &process, sum);
}

void post_process(struct run *run, const struct product *product,
                  const struct post_operands *operands)
{
    const struct fixed_point_attributes *attributes = &run->header->fixed_point;
    struct mode mode = mode_of(run, product);
    if (mode.rounding)
        run->numeric.rounding = mode.rounding;
    bool converts = attributes->pre_quant_mode || attributes->relu_mode;
    if (!converts)
        map_region(
            run, (struct array_map){
                     OP_COPY, .operands = {array_of(product->type, product->sums, product->n, 1)}});
    if (!converts && !attributes->row_max && !attributes->group_max)
        return;
    FOR_REGION (row, column, product->m, product->n) {
        uint32_t sum = product->sums[row * product->n + column];
        if (converts)
            tile_put(run->result[0].tile, row, column,
                     convert_sum(run, &mode, operands, column, sum));
        if (attributes->row_max)
            raise_maximum(run, run->result[1].tile, row, 0, sum);
        if (attributes->group_max)
            raise_maximum(run, run->result[run->result_count - 1].tile, row,
                          column / group_columns(run), sum);
    }
    if (operands->row_maxima)
        for (unsigned row = 0; row < product->m; row++)
            raise_maximum(run, run->result[1].tile, row, 0, tile_get(operands->row_maxima, row, 0));
}
