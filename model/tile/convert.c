/* TCVT, TQUANT and TDEQUANT. */
#include "model/tile/run.h"

bool plan_conversion(struct run *run)
{
    return require(run, run->source[0]->shape.layout == layout_converted_from(run->header) &&
                            (run->block.type != TYPE_E8M0 || type_in(COMMON_FLOATS, run->type)));
}

/* Canonicalize makes a signaling NaN quiet first. In a type with NaNs, only that is invalid. */
bool convert_elements(struct run *run)
{
    enum data_type to = run->block.type;
    if (!run->header->data.rounding_mode && !data_type_is_float(to))
        run->numeric.rounding = ROUND_TOWARD_ZERO; /* erratum 9 */
    map_region(run, (struct array_map){OP_CONVERT, .operands = {tile_array(run->source[0])}});
    if (run->header->data.canonicalize && data_type_is_float(to) && to != TYPE_E8M0 &&
        float_format(to)->canonical_nan)
        run->numeric.flags &= ~FLAG_INVALID;
    return true;
}

/* A NaN or an infinity gives what it would with Sat. */
static void quantize_clamping(struct run *run, uint64_t scale, int zero_point)
{
    struct tile *result = run->result[0].tile;
    FOR_VALID (row, column, result) {
        uint64_t value = tile_get(run->source[0], row, column);
        run->numeric.saturate = float_decode(TYPE_FP32, value).kind >= FLOAT_INFINITE;
        tile_put(result, row, column,
                 numeric_quantize(&run->numeric, run->block.type, value, scale, zero_point));
    }
}

/* In either direction. Only a NaN or an infinity is invalid. */
bool quantize_elements(struct run *run)
{
    union element room;
    uint64_t scale = run->header->scalars.present ? scalar(run, 0) : element_one(TYPE_FP32);
    int zero_point = (int)scalar(run, 1);
    map_region(run, (struct array_map){run->rule->operation, zero_point,
                                       .operands = {tile_array(run->source[0]),
                                                    array_repeating(TYPE_FP32, &room, scale)}});
    if (run->numeric.flags & FLAG_INVALID && !run->numeric.saturate &&
        reading(run->machine, READING_TQUANT_CLAMPS)) {
        run->numeric.flags = 0;
        quantize_clamping(run, scale, zero_point);
    }
    return true;
}
