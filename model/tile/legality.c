/* Holds a header and its sources to a rule. */
#include "model/tile/run.h"

enum { LAYOUT_CODES = 32, LARGEST_DIAGONAL = 65535 };

/* By B.DATR's layout code. ND is RowMajor, which is 0, and DN is ColumnMajor. */
static const struct {
    uint8_t from, to;
} conversions[LAYOUT_CODES] = {
    [1] = {.to = LAYOUT_COLUMN_MAJOR},
    [3] = {.to = LAYOUT_ZN},
    [4] = {.to = LAYOUT_NZ},
    [6] = {.from = LAYOUT_COLUMN_MAJOR},
    [8] = {LAYOUT_COLUMN_MAJOR, LAYOUT_ZN},
    [9] = {LAYOUT_COLUMN_MAJOR, LAYOUT_NZ},
    [17] = {.from = LAYOUT_ZN},
    [18] = {LAYOUT_ZN, LAYOUT_COLUMN_MAJOR},
    [20] = {LAYOUT_ZN, LAYOUT_NZ},
    [21] = {.to = LAYOUT_CUBE_M32},
    [22] = {.to = LAYOUT_CUBE_M16},
    [23] = {.to = LAYOUT_CUBE_N8},
    [24] = {.from = LAYOUT_CUBE_M32},
    [25] = {.from = LAYOUT_CUBE_M16},
    [26] = {.from = LAYOUT_CUBE_N8},
    [27] = {.from = LAYOUT_NZ},
    [28] = {LAYOUT_NZ, LAYOUT_COLUMN_MAJOR},
    [30] = {LAYOUT_NZ, LAYOUT_ZN},
};

enum tile_layout layout_converted_from(const struct header *header)
{
    return conversions[header->data.layout].from;
}

enum tile_layout layout_converted_to(const struct header *header)
{
    return conversions[header->data.layout].to;
}

bool tiles_bound(const struct run *run, unsigned sources, unsigned results)
{
    const struct header *header = run->header;
    return run->source_count == sources && run->result_count == results &&
           (!header->tile_count || header->tiles[header->tile_count - 1].last);
}

bool scalars_bound(const struct header *header, unsigned count)
{
    for (unsigned unused = count; unused < sizeof header->scalars.source; unused++)
        if (header->scalars.source[unused])
            return false;
    return !header->scalars.destination;
}

static unsigned scalars_taken(const struct run *run)
{
    const struct rule *rule = run->rule;
    if (rule->scalars[0] == SCALAR_OFFSET &&
        (scalars_bound(run->header, 0) || !reading(run->machine, READING_OFFSETS_FROM_GPRS)))
        return 0;
    return !!rule->scalars[0] + !!rule->scalars[1];
}

/* A B.IOR that comes this far for an operation with no scalars is all zero. */
static bool ior_legal(const struct run *run)
{
    unsigned rule = run->rule->header;
    if (!run->header->scalars.present)
        return !(rule & NEEDS_IOR);
    return !(rule & NO_IOR) || reading(run->machine, READING_ZERO_IOR_ACCEPTED);
}

static bool arrangement_legal(const struct run *run)
{
    const struct header *header = run->header;
    const struct rule *rule = run->rule;
    if (header->shared_count)
        return !header->shared[0].size_code == !(rule->header & WRITES_SHARED) &&
               (!header->tile_count || header->tile_mask == header->shared_mask);
    const struct tile_binding *first = &header->tiles[0];
    bool fewest = rule->sources <= 2
                      ? header->tile_count == 1
                      : header->tile_count == 2 && first->has_source[1] && !first->size_code;
    return (fewest || !(rule->header & FEWEST_BINDINGS)) && ior_legal(run);
}

static enum fault bindings_fault(const struct run *run)
{
    const struct rule *rule = run->rule;
    bool shared = rule->header & (READS_SHARED | WRITES_SHARED);
    if (run->header->shared_count != shared)
        return FAULT_TILE_LEGALITY;
    bool tiles = tiles_bound(run, rule->sources, rule->results);
    bool scalars = scalars_bound(run->header, scalars_taken(run));
    if (!(scalars && (tiles || shared)) && !(rule->header & MISBINDING_IS_ILLEGAL))
        return FAULT_BUNDLE_CONTROL;
    return tiles && scalars && arrangement_legal(run) ? FAULT_NONE : FAULT_TILE_LEGALITY;
}

static bool attributes_legal(const struct run *run)
{
    const struct data_attributes *data = &run->header->data;
    unsigned allowed = run->rule->attributes;
    if (allowed & ATTRIBUTE_BYTE_ID)
        allowed |= ATTRIBUTE_PAD;
    unsigned used = (data->layout ? ATTRIBUTE_LAYOUT : 0) | (data->pad ? ATTRIBUTE_PAD : 0) |
                    (data->compare_mode ? ATTRIBUTE_COMPARE : 0) |
                    (data->rounding_mode ? ATTRIBUTE_ROUNDING : 0) |
                    (data->saturate ? ATTRIBUTE_SATURATE : 0) |
                    (data->canonicalize ? ATTRIBUTE_CANONICALIZE : 0);
    if (used & ~allowed || (data->present && run->rule->header & NO_DATR) ||
        (data->canonicalize && !reading(run->machine, READING_CANONICALIZE_NANS)))
        return false;
    return !data->type || allowed & ATTRIBUTE_TYPE ||
           (data->type == TYPE_NONE && reading(run->machine, READING_DTYPE_NONE_ACCEPTED));
}

/* The tile whose shape and type stand in for those that the header leaves out, or NULL. */
static const struct shape *inherited_shape(const struct run *run)
{
    if (!run->source_count && !run->header->shared_count)
        return NULL;
    const struct tile *tile = run->source_count ? run->source[0] : shared_tile(run, 0);
    if (!tile->allocated)
        return NULL;
    /* A CUBE tile counts only if it would also be a plain tile of its capacity. */
    struct shape plain = tile->shape;
    plain.layout = LAYOUT_ROW_MAJOR;
    return shape_fit(&plain) && plain.rows == tile->shape.rows ? &tile->shape : NULL;
}

static uint32_t given_or(uint32_t given, uint32_t otherwise)
{
    return given ? given : otherwise;
}

static bool zero_is_absent(const struct run *run)
{
    unsigned rule = run->rule->dimensions;
    return rule & ZERO_IS_ABSENT &&
           !(rule & ZERO_IS_DISPUTED && reading(run->machine, READING_ZERO_COLUMNS_REFUSED));
}

static bool resolve_dimensions(struct run *run, const struct shape *inherited)
{
    const struct header *header = run->header;
    unsigned rule = run->rule->dimensions;
    for (unsigned i = 0; i < DIMENSION_COUNT; i++) {
        if (rule & (header->has_dimension[i] ? NO_LB0 : NEEDS_LB0) << i)
            return false;
        if (header->has_dimension[i] && !header->dimension[i] && !zero_is_absent(run))
            return false;
    }
    struct shape *block = &run->block;
    bool inherits = inherited && rule & INHERITED;
    block->valid_columns = given_or(header->dimension[0], inherits ? inherited->valid_columns : 1);
    block->valid_rows = given_or(header->dimension[1], inherits ? inherited->valid_rows : 1);
    block->columns =
        given_or(header->dimension[2],
                 inherits && !(rule & OWN_COLUMNS) ? inherited->columns : block->valid_columns);
    return (!(rule & FITS) || block->valid_columns <= block->columns) &&
           (!(rule & POWER_OF_TWO) || power_of_two(block->columns));
}

static bool types_allow(uint32_t types, enum data_type type)
{
    return !types || type_in(types, type);
}

/* A B.DATR whose type field has to be 0 still names a type by it: FP64. */
static bool resolve_types(struct run *run, const struct shape *inherited)
{
    const struct data_attributes *data = &run->header->data;
    if (run->type == TYPE_NONE) {
        if (!inherited)
            return false;
        run->type = inherited->type;
    }
    run->block.type = data->present && data->type != TYPE_NONE ? data->type : run->type;
    return types_allow(run->rule->start_types, run->type) &&
           types_allow(run->rule->result_types, run->block.type);
}

static bool scalar_legal(const struct run *run, unsigned position)
{
    uint64_t value = scalar(run, position);
    switch (run->rule->scalars[position]) {
    case SCALAR_FLAG:
        return value <= 1;
    case SCALAR_DIAGONAL:
        return value + LARGEST_DIAGONAL <= 2 * LARGEST_DIAGONAL;
    case SCALAR_DIVISOR:
        if (!data_type_is_float(run->type))
            return zero_extended(value, data_type_bits(run->type));
        /* fall through */
    case SCALAR_ELEMENT:
        return float_encoding_valid(run->type, value);
    case SCALAR_SCALE: {
        struct float_value scale = float_decode(TYPE_FP32, value);
        return !run->header->scalars.present || (scale.kind == FLOAT_FINITE && !scale.negative);
    }
    case SCALAR_ZERO_POINT:
        if (run->type == TYPE_S8 || run->block.type == TYPE_S8)
            value -= INT8_MIN;
        return value <= UINT8_MAX;
    case SCALAR_PEER:
        for (unsigned pe = 1; pe < PE_COUNT; pe++)
            value |= pe_scalar(run, pe, position);
        return value < PE_COUNT;
    default:
        return true;
    }
}

/* Resolves the type and the block's shape on the way. */
static enum fault header_fault(struct run *run)
{
    enum fault fault = bindings_fault(run);
    if (fault)
        return fault;
    const struct shape *inherited = inherited_shape(run);
    bool legal = attributes_legal(run) && resolve_dimensions(run, inherited) &&
                 resolve_types(run, inherited) && scalar_legal(run, 0) && scalar_legal(run, 1);
    return legal ? FAULT_NONE : FAULT_TILE_LEGALITY;
}

static bool same_dimensions(const struct shape *a, const struct shape *b)
{
    return a->valid_rows == b->valid_rows && a->valid_columns == b->valid_columns &&
           a->columns == b->columns;
}

/* Both readings of erratum 16 are tried, so that a step depends on it only if they differ. */
bool header_legal(struct run *run)
{
    const struct rule *by_asl = run->rule, by_contract = rule_by_contract(by_asl);
    run->rule = &by_contract;
    enum fault contract_fault = header_fault(run);
    struct shape contract_block = run->block;
    run->rule = by_asl;
    enum fault fault = header_fault(run);
    if ((fault != contract_fault || (!fault && !same_dimensions(&run->block, &contract_block))) &&
        reading(run->machine, READING_LEGALITY_BY_CONTRACT)) {
        fault = contract_fault;
        run->block = contract_block;
    }
    return !fault || fail(run->machine, fault);
}

bool encodings_valid(const struct tile *tile)
{
    uint64_t reserved = float_reserved_bits(tile->shape.type);
    return !reserved || !tile_holds(tile, reserved, 1, reserved);
}

static bool elements_legal(const struct tile *tile, unsigned rule)
{
    if (data_type_is_float(tile->shape.type))
        return !(rule & ENCODED) || encodings_valid(tile);
    return !(rule & NONZERO) || !tile_holds(tile, UINT64_MAX, 0, 0);
}

/* Every source_rule that the tile's descriptor meets. */
static unsigned descriptor_meets(const struct run *run, const struct tile *tile)
{
    const struct shape *shape = &tile->shape, *block = &run->block, *result = &run->result[0].shape;
    return (tile->complete ? DEFINED : 0) | (shape->predicate ? PREDICATE : NUMERIC) |
           (shape->type == run->type ? START_TYPE : 0) |
           (shape->type == result->type ? RESULT_TYPE : 0) |
           (data_type_is_float(shape->type) ? 0 : BYTE_OFFSETS) |
           (type_in(INTEGERS_16_32 | INTEGERS_64, shape->type) ? ROW_NUMBERS : 0) |
           (shape->layout == block->layout ? BLOCK_LAYOUT : 0) |
           (has_region(tile, block->valid_rows, block->valid_columns) ? BLOCK_REGION : 0) |
           (shape->columns == block->columns ? BLOCK_COLUMNS : 0) |
           (shape->valid_rows == block->valid_rows && shape->columns == 1 ? ONE_PER_ROW : 0) |
           (has_region(tile, 1, block->valid_columns) ? ONE_PER_COLUMN : 0) |
           (shape->rows == run->source[0]->shape.rows ? FIRST_ROWS : 0) |
           (shape->rows == result->rows && shape->columns == result->columns &&
                    has_region(tile, result->valid_rows, result->valid_columns)
                ? RESULT_SHAPE
                : 0);
}

static bool source_legal(const struct run *run, const struct tile *tile, unsigned rule)
{
    return tile->allocated && !layout_is_cube(tile->shape.layout) &&
           !(rule & ~(descriptor_meets(run, tile) | ENCODED | NONZERO)) &&
           elements_legal(tile, rule) &&
           (!tile->shape.predicate || rule & PREDICATE ||
            reading(run->machine, READING_PREDICATE_READ_AS_U8));
}

bool sources_legal(struct run *run, const uint16_t rules[RULE_SOURCES])
{
    for (unsigned i = 0; i < run->source_count; i++)
        if (rules[i] && !require(run, source_legal(run, run->source[i], rules[i])))
            return false;
    return true;
}

bool operands_legal(struct run *run)
{
    const struct shape *result = &run->result[0].shape;
    enum data_type type = run->source_count ? run->source[0]->shape.type : result->type;
    return require(run, types_allow(run->rule->data_types, type) &&
                            (!run->result_count || shape_usable(run->machine, result))) &&
           sources_legal(run, run->rule->after);
}
