/* The rule of every tile operation. rule.h explains the words, and the order of the checks. */
#include "model/tile/run.h"

/* clang-format off */

#define NO_DIMENSIONS (NO_LB0 | NO_LB1 | NO_LB2)
#define ANY_DIMENSIONS (INHERITED | ZERO_IS_ABSENT)
#define LANES (NEEDS_LB0 | FITS | POWER_OF_TWO)

#define VALUES (DEFINED | NUMERIC)
#define LIKE_BLOCK (DEFINED | BLOCK_LAYOUT | BLOCK_REGION | BLOCK_COLUMNS)
#define OPERAND (LIKE_BLOCK | NUMERIC | START_TYPE)
#define VECTOR (VALUES | START_TYPE | BLOCK_LAYOUT | ENCODED)
#define MASK (LIKE_BLOCK | PREDICATE)
#define LIKE_RESULT (DEFINED | BLOCK_LAYOUT | RESULT_SHAPE | RESULT_TYPE)
#define TWIN (LIKE_RESULT | NUMERIC)
#define PIECE (VALUES | RESULT_TYPE)
#define OFFSETS (DEFINED | BYTE_OFFSETS | BLOCK_REGION)
#define LANE_VALUES (DEFINED | START_TYPE | BLOCK_REGION)
#define LANE_MASK (DEFINED | PREDICATE | BLOCK_REGION | BLOCK_LAYOUT)

/* One result with a pad value. The strict kind must state its shape; the other may inherit it. */
#define STRICT(count, more) .sources = (count), .results = 1, .header = FEWEST_BINDINGS | (more), \
    .dimensions = NEEDS_LB0
#define LOOSE(count) .sources = (count), .results = 1, .dimensions = ANY_DIMENSIONS
#define PADDED .attributes = ATTRIBUTE_PAD

#define BINARY(op, left, right) {STRICT(2, 0), PADDED, .start_types = ARITHMETIC, \
    .after = {TWIN | (left), TWIN | (right)}, .kernel = combine_tiles, .operation = OP_##op}
#define BITWISE(op) {LOOSE(2), PADDED, .data_types = INTEGERS, .after = {TWIN, TWIN}, \
    .kernel = combine_tiles, .operation = OP_##op}
#define UNARY(op, types) {STRICT(1, 0), PADDED, .start_types = (types), .data_types = (types), \
    .after = {TWIN | ENCODED}, .kernel = combine_elements, .operation = OP_##op}
#define FUNCTION(op) {LOOSE(1), PADDED, .data_types = FLOATS, .after = {TWIN | ENCODED}, \
    .kernel = combine_elements, .operation = OP_##op}
#define WITH_SCALAR(op, types, kind) {STRICT(1, 0), PADDED, .scalars = {SCALAR_##kind}, \
    .start_types = (types), .before = {OPERAND | ENCODED}, .after = {TWIN}, .kernel = combine_elements, \
    .operation = OP_##op}
#define REDUCTION(op, how, types) {STRICT(1, NO_IOR), PADDED, .start_types = ARITHMETIC, \
    .before = {OPERAND | ENCODED}, .plan = plan_reduction, .data_types = (types), \
    .kernel = reduce_lines, .operation = OP_##op, .variant = (how)}
#define BROADCAST(vector) {STRICT(1, NO_IOR), PADDED, .start_types = ARITHMETIC, \
    .before = {VECTOR | (vector)}, .after = {RESULT_TYPE}, .kernel = combine_elements, .operation = OP_COPY}
#define EXPANSION(op, vector) {STRICT(2, NO_IOR), PADDED, .start_types = ARITHMETIC, \
    .before = {OPERAND | ENCODED, VECTOR | (vector)}, .after = {TWIN}, .kernel = combine_elements, \
    .operation = OP_##op}
#define EXP_DIFFERENCE(vector) {STRICT(2, NO_IOR), .attributes = ATTRIBUTE_PAD | ATTRIBUTE_TYPE, \
    .start_types = COMMON_FLOATS, .before = {OPERAND, VECTOR | (vector)}, \
    .plan = plan_exp_difference, .after = {RESULT_SHAPE}, .kernel = combine_elements, \
    .operation = OP_EXP_DIFFERENCE}
#define PARTIAL(op) {.sources = 2, .results = 1, .header = NO_IOR | NO_DATR, \
    .dimensions = NEEDS_LB0 | FITS, .start_types = COMMON_TYPES, .before = {VECTOR, VECTOR}, \
    .plan = plan_partial, .kernel = combine_partial, .operation = OP_##op}
#define REARRANGEMENT(count, types) LOOSE(count), .attributes = ATTRIBUTE_LAYOUT, \
    .data_types = (types)
#define INDEXED(count, result_count, pad) .sources = (count), .results = (result_count), \
    .header = FEWEST_BINDINGS | NEEDS_IOR | MISBINDING_IS_ILLEGAL, .scalars = {SCALAR_ANY}, \
    .attributes = ATTRIBUTE_LAYOUT | (pad), .dimensions = LANES, .start_types = ~FOUR_BIT
#define WINDOW .scalars = {SCALAR_OFFSET, SCALAR_OFFSET}
#define STRIDED .scalars = {SCALAR_ANY, SCALAR_ANY}, .attributes = ATTRIBUTE_LAYOUT
#define MATRIX(how) {.kernel = multiply_matrices, .variant = (how)}

static const struct rule rules[TILE_OP_COUNT] = {
    [TILE_OP_TADD] = BINARY(ADD, 0, 0),
    [TILE_OP_TSUB] = BINARY(SUBTRACT, 0, 0),
    [TILE_OP_TMUL] = BINARY(MULTIPLY, 0, 0),
    [TILE_OP_TDIV] = BINARY(DIVIDE, 0, NONZERO),
    [TILE_OP_TREM] = BINARY(REMAINDER, 0, NONZERO),
    [TILE_OP_TMAX] = BINARY(MAXIMUM, ENCODED, ENCODED),
    [TILE_OP_TMIN] = BINARY(MINIMUM, ENCODED, ENCODED),
    [TILE_OP_TAND] = BITWISE(AND),
    [TILE_OP_TOR] = BITWISE(OR),
    [TILE_OP_TXOR] = BITWISE(XOR),
    [TILE_OP_TSHL] = BITWISE(SHIFT_LEFT),
    [TILE_OP_TSHR] = BITWISE(SHIFT_RIGHT),

    [TILE_OP_TABS] = UNARY(ABSOLUTE, ARITHMETIC),
    [TILE_OP_TNOT] = UNARY(NOT, INTEGERS),
    [TILE_OP_TNEG] = UNARY(NEGATE, ARITHMETIC),
    [TILE_OP_TRELU] = UNARY(RELU, ARITHMETIC),
    [TILE_OP_TEXP] = FUNCTION(EXP),
    [TILE_OP_TLOG] = FUNCTION(LOG),
    [TILE_OP_TRECIP] = FUNCTION(RECIPROCAL),
    [TILE_OP_TSQRT] = FUNCTION(SQRT),
    [TILE_OP_TRSQRT] = FUNCTION(RSQRT),

    [TILE_OP_TFMA] = {STRICT(3, NO_IOR), PADDED, .start_types = ARITHMETIC,
        .after = {LIKE_RESULT | ENCODED, LIKE_RESULT | ENCODED, LIKE_RESULT | ENCODED},
        .kernel = combine_elements, .operation = OP_MULTIPLY_ADD},
    [TILE_OP_TCMP] = {STRICT(2, NO_IOR), .attributes = ATTRIBUTE_PAD | ATTRIBUTE_COMPARE,
        .start_types = ARITHMETIC, .before = {OPERAND | ENCODED, OPERAND | ENCODED | FIRST_ROWS},
        .plan = plan_comparison, .kernel = compare_elements, .operation = OP_COMPARE},
    [TILE_OP_TCMPS] = {STRICT(1, 0), .attributes = ATTRIBUTE_PAD | ATTRIBUTE_COMPARE,
        .scalars = {SCALAR_ELEMENT}, .start_types = ARITHMETIC, .before = {OPERAND | ENCODED},
        .plan = plan_comparison, .kernel = compare_elements, .operation = OP_COMPARE},
    [TILE_OP_TSEL] = {STRICT(3, NO_IOR), PADDED, .start_types = ARITHMETIC,
        .before = {MASK, OPERAND | FIRST_ROWS, OPERAND | FIRST_ROWS}, .after = {0, TWIN},
        .kernel = select_elements},
    [TILE_OP_TSELS] = {STRICT(2, 0), PADDED, .scalars = {SCALAR_ANY}, .start_types = ARITHMETIC,
        .before = {MASK, OPERAND | FIRST_ROWS}, .plan = plan_scalar_selection, .after = {0, TWIN},
        .kernel = select_elements},

    [TILE_OP_TADDS] = WITH_SCALAR(ADD, ARITHMETIC, ELEMENT),
    [TILE_OP_TSUBS] = WITH_SCALAR(SUBTRACT, ARITHMETIC, ELEMENT),
    [TILE_OP_TMULS] = WITH_SCALAR(MULTIPLY, ARITHMETIC, ELEMENT),
    [TILE_OP_TDIVS] = WITH_SCALAR(DIVIDE, ARITHMETIC, DIVISOR),
    [TILE_OP_TREMS] = WITH_SCALAR(REMAINDER, ARITHMETIC, DIVISOR),
    [TILE_OP_TMAXS] = WITH_SCALAR(MAXIMUM, ARITHMETIC, ELEMENT),
    [TILE_OP_TMINS] = WITH_SCALAR(MINIMUM, ARITHMETIC, ELEMENT),
    [TILE_OP_TANDS] = WITH_SCALAR(AND, INTEGERS, ANY),
    [TILE_OP_TORS] = WITH_SCALAR(OR, INTEGERS, ANY),
    [TILE_OP_TXORS] = WITH_SCALAR(XOR, INTEGERS, ANY),
    [TILE_OP_TSHLS] = WITH_SCALAR(SHIFT_LEFT, INTEGERS, ANY),
    [TILE_OP_TSHRS] = WITH_SCALAR(SHIFT_RIGHT, INTEGERS, ANY),
    [TILE_OP_TEXPANDS] = {STRICT(0, 0), PADDED, .scalars = {SCALAR_ANY},
        .start_types = ARITHMETIC, .kernel = combine_elements, .operation = OP_COPY},

    [TILE_OP_TROWSUM] = REDUCTION(ADD, 0, 0),
    [TILE_OP_TROWPROD] = REDUCTION(MULTIPLY, 0, 0),
    [TILE_OP_TROWMAX] = REDUCTION(MAXIMUM, 0, 0),
    [TILE_OP_TROWMIN] = REDUCTION(MINIMUM, 0, 0),
    [TILE_OP_TROWARGMAX] = REDUCTION(MAXIMUM, POSITIONS, COMMON_TYPES),
    [TILE_OP_TROWARGMIN] = REDUCTION(MINIMUM, POSITIONS, COMMON_TYPES),
    [TILE_OP_TCOLSUM] = REDUCTION(ADD, BY_COLUMN, 0),
    [TILE_OP_TCOLPROD] = REDUCTION(MULTIPLY, BY_COLUMN, 0),
    [TILE_OP_TCOLMAX] = REDUCTION(MAXIMUM, BY_COLUMN, 0),
    [TILE_OP_TCOLMIN] = REDUCTION(MINIMUM, BY_COLUMN, 0),
    [TILE_OP_TCOLARGMAX] = REDUCTION(MAXIMUM, BY_COLUMN | POSITIONS, COMMON_TYPES),
    [TILE_OP_TCOLARGMIN] = REDUCTION(MINIMUM, BY_COLUMN | POSITIONS, COMMON_TYPES),

    [TILE_OP_TROWEXPAND] = BROADCAST(ONE_PER_ROW),
    [TILE_OP_TROWEXPANDADD] = EXPANSION(ADD, ONE_PER_ROW),
    [TILE_OP_TROWEXPANDSUB] = EXPANSION(SUBTRACT, ONE_PER_ROW),
    [TILE_OP_TROWEXPANDMUL] = EXPANSION(MULTIPLY, ONE_PER_ROW),
    [TILE_OP_TROWEXPANDDIV] = EXPANSION(DIVIDE, ONE_PER_ROW | NONZERO),
    [TILE_OP_TROWEXPANDMAX] = EXPANSION(MAXIMUM, ONE_PER_ROW),
    [TILE_OP_TROWEXPANDMIN] = EXPANSION(MINIMUM, ONE_PER_ROW),
    [TILE_OP_TROWEXPANDEXPDIF] = EXP_DIFFERENCE(ONE_PER_ROW),
    [TILE_OP_TCOLEXPAND] = BROADCAST(ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDADD] = EXPANSION(ADD, ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDSUB] = EXPANSION(SUBTRACT, ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDMUL] = EXPANSION(MULTIPLY, ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDDIV] = EXPANSION(DIVIDE, ONE_PER_COLUMN | BLOCK_COLUMNS | NONZERO),
    [TILE_OP_TCOLEXPANDMAX] = EXPANSION(MAXIMUM, ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDMIN] = EXPANSION(MINIMUM, ONE_PER_COLUMN | BLOCK_COLUMNS),
    [TILE_OP_TCOLEXPANDEXPDIF] = EXP_DIFFERENCE(ONE_PER_COLUMN | BLOCK_COLUMNS),

    [TILE_OP_TPARTADD] = PARTIAL(ADD),
    [TILE_OP_TPARTMUL] = PARTIAL(MULTIPLY),
    [TILE_OP_TPARTMAX] = PARTIAL(MAXIMUM),
    [TILE_OP_TPARTMIN] = PARTIAL(MINIMUM),

    [TILE_OP_TCVT] = {STRICT(1, NO_IOR),
        .attributes = ATTRIBUTE_TYPE | ATTRIBUTE_LAYOUT | ATTRIBUTE_PAD | ATTRIBUTE_ROUNDING |
                      ATTRIBUTE_SATURATE | ATTRIBUTE_CANONICALIZE,
        .before = {DEFINED | START_TYPE | ENCODED}, .plan = plan_conversion,
        .after = {RESULT_SHAPE}, .kernel = convert_elements, .operation = OP_CONVERT},
    [TILE_OP_TQUANT] = {STRICT(1, 0), .scalars = {SCALAR_SCALE, SCALAR_ZERO_POINT},
        .attributes = ATTRIBUTE_TYPE | ATTRIBUTE_ROUNDING | ATTRIBUTE_SATURATE,
        .start_types = TYPES(FP32), .result_types = INTEGERS_8, .before = {OPERAND},
        .kernel = quantize_elements, .operation = OP_QUANTIZE},
    [TILE_OP_TDEQUANT] = {STRICT(1, 0), .scalars = {SCALAR_SCALE, SCALAR_ZERO_POINT},
        .attributes = ATTRIBUTE_TYPE | ATTRIBUTE_ROUNDING,
        .start_types = INTEGERS_8, .result_types = TYPES(FP32), .before = {LIKE_BLOCK | START_TYPE},
        .after = {NUMERIC}, .kernel = quantize_elements, .operation = OP_DEQUANTIZE},

    [TILE_OP_TCI] = {.results = 1, .scalars = {SCALAR_ANY, SCALAR_FLAG},
        .dimensions = NEEDS_LB0 | FITS, .start_types = INTEGERS_16_32, .plan = plan_sequence,
        .data_types = INTEGERS_16_32, .kernel = fill_sequence},
    [TILE_OP_TTRI] = {.results = 1, .scalars = {SCALAR_DIAGONAL, SCALAR_FLAG},
        .dimensions = NEEDS_LB0 | FITS, .start_types = INTEGERS_16_32 | TYPES(FP32) | TYPES(FP16),
        .data_types = ~TYPES(FP64), .kernel = fill_triangle},
    [TILE_OP_THISTOGRAM] = {.sources = 2, .results = 1, .header = FEWEST_BINDINGS,
        .attributes = ATTRIBUTE_TYPE | ATTRIBUTE_BYTE_ID, .dimensions = NO_DIMENSIONS,
        .start_types = TYPES(U16) | TYPES(U32), .before = {DEFINED | BLOCK_LAYOUT, NUMERIC},
        .plan = plan_histogram, .kernel = count_bins},
    [TILE_OP_TSORT] = {.sources = 1, .results = 2, .scalars = {SCALAR_FLAG},
        .dimensions = NO_LB1 | NO_LB2 | ZERO_IS_ABSENT, .start_types = TYPES(FP32) | TYPES(FP16),
        .before = {VECTOR}, .plan = plan_sort, .after = {RESULT_SHAPE}, .kernel = sort_groups},
    [TILE_OP_TMRGSORT] = {.sources = 2, .results = 1, .scalars = {SCALAR_FLAG},
        .dimensions = NO_DIMENSIONS, .start_types = TYPES(FP32) | TYPES(FP16),
        .before = {VECTOR, VECTOR}, .plan = plan_merge, .kernel = merge_rows},

    [TILE_OP_TCONCAT] = {REARRANGEMENT(2, ~TYPES(HIF4X2)), .after = {PIECE, PIECE},
        .kernel = concatenate_tiles},
    [TILE_OP_TEXTRACT] = {REARRANGEMENT(1, ~TYPES(HIF4X2)), WINDOW, .after = {PIECE},
        .kernel = extract_region},
    [TILE_OP_TINSERT] = {REARRANGEMENT(2, ~TYPES(HIF4X2)), WINDOW, .after = {TWIN, PIECE},
        .kernel = insert_region},
    [TILE_OP_TTRANS] = {REARRANGEMENT(1, ~TYPES(HIF4X2)), .after = {PIECE}, .kernel = transpose_tile},
    [TILE_OP_TFILLPAD] = {REARRANGEMENT(1, ~(FOUR_BIT | SIXTY_FOUR_BIT)), .scalars = {SCALAR_ANY},
        .after = {PIECE}, .kernel = fill_pad},
    [TILE_OP_TGATHER] = {REARRANGEMENT(2, ~FOUR_BIT),
        .after = {NUMERIC | RESULT_TYPE, DEFINED | ROW_NUMBERS | BLOCK_REGION},
        .kernel = gather_rows},
    [TILE_OP_TSCATTER] = {REARRANGEMENT(2, ~FOUR_BIT), .after = {PIECE, DEFINED | ROW_NUMBERS},
        .kernel = scatter_rows},
    /* It needs a feature-map descriptor and a Matrix result, and no instruction gives either. */
    [TILE_OP_TIMG2COL] = {LOOSE(1), .kernel = refuse_always},

    [TILE_OP_TLOAD] = {.results = 1, STRIDED, .dimensions = ANY_DIMENSIONS | ZERO_IS_DISPUTED,
        .kernel = load_tile},
    [TILE_OP_TSTORE] = {.sources = 1, STRIDED, .dimensions = ANY_DIMENSIONS, .before = {DEFINED},
        .kernel = store_local},
    [TILE_OP_TPREFETCH] = {STRIDED, .header = MISBINDING_IS_ILLEGAL,
        .dimensions = FITS | POWER_OF_TWO, .start_types = ~SIXTY_FOUR_BIT, .kernel = prefetch_region},
    [TILE_OP_TMOV] = {REARRANGEMENT(1, 0), .after = {TWIN & ~DEFINED}, .kernel = move_local},
    [TILE_OP_GMOV] = {.sources = 1, .results = 1, .header = FEWEST_BINDINGS | MISBINDING_IS_ILLEGAL,
        .scalars = {SCALAR_PEER}, .attributes = ATTRIBUTE_LAYOUT,
        .dimensions = NO_DIMENSIONS | INHERITED, .start_types = ~SIXTY_FOUR_BIT,
        .before = {DEFINED | START_TYPE | BLOCK_LAYOUT}, .plan = plan_peer_move,
        .after = {RESULT_TYPE | RESULT_SHAPE}, .kernel = move_tile},
    [TILE_OP_MGATHER] = {INDEXED(1, 1, ATTRIBUTE_PAD), .before = {OFFSETS}, .plan = plan_gather,
        .kernel = gather_lanes},
    [TILE_OP_MGATHER_MASK] = {INDEXED(2, 1, ATTRIBUTE_PAD),
        .before = {OFFSETS | BLOCK_LAYOUT, LANE_MASK}, .plan = plan_gather, .kernel = gather_lanes,
        .variant = MASKED},
    [TILE_OP_MGATHER_CAS] = {INDEXED(3, 1, ATTRIBUTE_PAD),
        .before = {OFFSETS, LANE_VALUES, LANE_VALUES}, .plan = plan_gather,
        .kernel = gather_lanes},
    [TILE_OP_MSCATTER] = {INDEXED(2, 0, 0),
        .before = {LIKE_BLOCK | START_TYPE, OFFSETS | BLOCK_LAYOUT}, .plan = plan_scatter,
        .kernel = scatter_lanes},
    [TILE_OP_MSCATTER_MASK] = {INDEXED(3, 0, 0),
        .before = {LIKE_BLOCK | START_TYPE, OFFSETS | BLOCK_LAYOUT, LANE_MASK},
        .plan = plan_scatter, .kernel = scatter_lanes, .variant = MASKED},

    [TILE_OP_TMATMUL] = MATRIX(0),
    [TILE_OP_TMATMUL_BIAS] = MATRIX(WITH_BIAS),
    [TILE_OP_TMATMUL_ACC] = MATRIX(ACCUMULATES),
    [TILE_OP_TMATMUL_MX] = MATRIX(SCALED),
    [TILE_OP_TMATMUL_MX_BIAS] = MATRIX(SCALED | WITH_BIAS),
    [TILE_OP_TMATMUL_MX_ACC] = MATRIX(SCALED | ACCUMULATES),
    [TILE_OP_TGEMV] = MATRIX(ONE_ROW),
    [TILE_OP_TGEMV_BIAS] = MATRIX(ONE_ROW | WITH_BIAS),
    [TILE_OP_TGEMV_ACC] = MATRIX(ONE_ROW | ACCUMULATES),
    [TILE_OP_TGEMV_MX] = MATRIX(ONE_ROW | SCALED),
    [TILE_OP_TGEMV_MX_BIAS] = MATRIX(ONE_ROW | SCALED | WITH_BIAS),
    [TILE_OP_TGEMV_MX_ACC] = MATRIX(ONE_ROW | SCALED | ACCUMULATES),
};

/* The TLSU functions that have a Shared or a CUBE form. */
enum { LOAD, STORE, MOVE, INSERT = 9, PUBLISH, TO_ALL, EXTRACT, PEER_MOVE, STORE_PARTITION };

#define SHARED_STORE(how) {STRIDED, .header = READS_SHARED, .dimensions = INHERITED, \
    .kernel = store_shared, .variant = (how)}
#define TO_SHARED(how) {.sources = 1, .header = WRITES_SHARED, .attributes = ATTRIBUTE_LAYOUT, \
    .dimensions = ZERO_IS_ABSENT, .before = {DEFINED}, .kernel = move_to_shared, .variant = (how)}
#define FROM_SHARED(how) {REARRANGEMENT(0, 0), .header = READS_SHARED, \
    .plan = plan_move_from_shared, .kernel = move_from_shared, .variant = (how)}

static const struct rule shared_rules[] = {
    [LOAD] = {STRIDED, .header = WRITES_SHARED, .dimensions = NEEDS_LB0 | NEEDS_LB1 | NEEDS_LB2,
        .kernel = load_shared},
    [STORE] = SHARED_STORE(WHOLE_CORE),
    [STORE_PARTITION] = SHARED_STORE(0),
    [MOVE] = {.header = READS_SHARED, .kernel = refuse_always},
    [INSERT] = TO_SHARED(0),
    [PUBLISH] = TO_SHARED(PUBLISHES),
    [TO_ALL] = FROM_SHARED(WHOLE_CORE),
    [EXTRACT] = FROM_SHARED(0),
};

#define CUBE_TRANSFER .header = MISBINDING_IS_ILLEGAL, .scalars = {SCALAR_ANY, SCALAR_ANY}, \
    .attributes = ATTRIBUTE_TYPE | ATTRIBUTE_LAYOUT | ATTRIBUTE_PAD, \
    .dimensions = NEEDS_LB0 | NEEDS_LB1 | NO_LB2, .start_types = ~(SIXTY_FOUR_BIT | TYPES(HIF4X2))

static const struct rule cube_rules[] = {
    [LOAD] = {.results = 1, CUBE_TRANSFER, .plan = plan_cube_load, .kernel = load_tile},
    [STORE] = {.sources = 1, CUBE_TRANSFER, .plan = plan_cube_store, .kernel = store_tile},
    [MOVE] = {.header = MISBINDING_IS_ILLEGAL, .kernel = refuse_always},
};

/* clang-format on */

const struct rule *rule_of(const struct header *header)
{
    bool memory = header->kind == BLOCK_TILE_MEMORY;
    unsigned selector = header->selector;
    if (layout_is_cube(layout_converted_from(header)) ||
        layout_is_cube(layout_converted_to(header))) {
        if (memory)
            return &cube_rules[selector <= STORE ? selector : MOVE];
        return tile_operation_by_selector(TILE_FAMILY_TLSU, selector) ? &cube_rules[MOVE] : NULL;
    }
    if (memory && (selector <= MOVE ? header->shared_count : shared_rules[selector].header))
        return &shared_rules[selector];
    enum tile_family family = memory                              ? TILE_FAMILY_TLSU
                              : header->kind == BLOCK_TILE_MATRIX ? TILE_FAMILY_CUBE
                                                                  : TILE_FAMILY_TEPL;
    return &rules[tile_operation_by_selector(family, selector)->id];
}

const struct tile_operation *rule_operation(const struct rule *rule)
{
    uintptr_t id = ((uintptr_t)rule - (uintptr_t)rules) / sizeof *rules;
    return id < TILE_OP_COUNT ? &tile_operations[id] : NULL;
}
