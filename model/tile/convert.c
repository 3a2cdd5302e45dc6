/* TCVT, TQUANT and TDEQUANT. */
#include "model/tile/run.h"

bool plan_conversion(struct run *run)
{
    return require(run, run->source[0]->shape.layout == layout_converted_from(run->header) &&
                            (run->block.type != TYPE_E8M0 || type_in(COMMON_FLOATS, run->type)));
}

bool convert_elements(struct run *run)
{
    if (!run->header->data.rounding_mode && !data_type_is_float(run->block.type))
        run->numeric.rounding = ROUND_TOWARD_ZERO; /* erratum 9 */
    map_region(run, (struct array_map){OP_CONVERT, .operands = {tile_array(run->source[0])}});
    return true;
}

/* In either direction. */
bool quantize_elements(struct run *run)
{
    union element room;
    uint64_t scale = run->header->scalars.present ? scalar(run, 0) : element_one(TYPE_FP32);
    map_region(run, (struct array_map){run->rule->operation, (int)scalar(run, 1),
                                       .operands = {tile_array(run->source[0]),
                                                    array_repeating(TYPE_FP32, &room, scale)}});
    return true;
}
