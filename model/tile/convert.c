/* TCVT, TQUANT and TDEQUANT. */
#include "model/tile/run.h"

bool plan_conversion(struct run *run)
{
    return require(run, run->source[0]->shape.layout == layout_converted_from(run->header) &&
                            (run->block.type != TYPE_E8M0 || type_in(COMMON_FLOATS, run->type)));
}

bool convert_elements(struct run *run)
{
    struct tile *result = run->result[0].tile;
    enum data_type to = result->shape.type;
    if (!run->header->data.rounding_mode && !data_type_is_float(to))
        run->numeric.rounding = ROUND_TOWARD_ZERO; /* erratum 9 */
    FOR_VALID (row, column, result)
        tile_put(
            result, row, column,
            numeric_convert(&run->numeric, to, run->type, tile_get(run->source[0], row, column)));
    return true;
}

typedef uint64_t affine_map(struct numeric_context *numeric, enum data_type integer_type,
                            uint64_t value, uint64_t scale, int zero_point);

static bool apply_affine(struct run *run, affine_map *map, enum data_type integer_type)
{
    struct tile *result = run->result[0].tile;
    uint64_t scale = run->header->scalars.present ? scalar(run, 0) : element_one(TYPE_FP32);
    FOR_VALID (row, column, result)
        tile_put(result, row, column,
                 map(&run->numeric, integer_type, tile_get(run->source[0], row, column), scale,
                     (int)scalar(run, 1)));
    return true;
}

bool quantize_elements(struct run *run)
{
    return apply_affine(run, numeric_quantize, run->block.type);
}

bool dequantize_elements(struct run *run)
{
    return apply_affine(run, numeric_dequantize, run->type);
}
