/* The fast paths against the exact routines, which mpfr.c holds to MPFR. An argument multiplies the
 * number of rounds. */
#include <fenv.h>
#include <stdlib.h>
#include <string.h>

#include "model/numeric/lanes.h"
#include "model/tile/rule.h"
#include "t/numeric/operands.h"

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

enum { MOST_ELEMENTS = 2048, FAILURES_SHOWN = 10, SENTINEL = 0xa5 };

static uint64_t seed = 1;
static unsigned rounds = 1, failures;

static unsigned below(unsigned limit)
{
    return next_random(&seed) % limit;
}

/* Ordinary values are finite and near 1, and must not need the exact routine. */
enum flavour { ORDINARY, WILD, RAW, FLAVOURS };

static uint64_t draw(enum data_type type, enum flavour flavour)
{
    const struct layout *layout = layout_of(type);
    if (flavour == RAW) /* TADD does not look at reserved bits */
        return next_random(&seed) >> (64 - data_type_bits(type));
    if (flavour == WILD)
        return below(4) ? random_operand(layout, &seed) : edge_operand(layout, below(EDGES));
    uint64_t between_1_and_2 = 0x3f800000 | below(1 << 23);
    struct numeric_context mode = {.rounding = ROUND_NEAREST_EVEN};
    return numeric_convert(&mode, type, TYPE_FP32, between_1_and_2 + (below(2) << 23));
}

static bool agree(const char *what, const struct element_function *function,
                  const uint64_t operands[MOST_OPERANDS], struct numeric_context mode,
                  uint64_t observed, uint64_t expected)
{
    if (observed != expected && failures++ < FAILURES_SHOWN)
        printf("# %s of operation %d, %s to %s, RMode %d, Sat %d, on 0x%" PRIx64 " 0x%" PRIx64
               " 0x%" PRIx64 ": observed 0x%" PRIx64 ", expected 0x%" PRIx64 "\n",
               what, function->operation, data_type_name(function->from),
               data_type_name(function->to), mode.rounding, mode.saturate, operands[0], operands[1],
               operands[2], observed, expected);
    return observed == expected;
}

static void report(const char *name)
{
    tap_ok(!failures, "%s", name);
    failures = 0;
}

/* Dense, padded, transposed, or one row, column or element repeated. Exactly as large as it needs
 * to be, so that a sanitizer sees a stray access. */
static struct array random_array(enum data_type type, size_t rows, size_t columns,
                                 enum flavour flavour)
{
    const size_t steps[][2] = {{columns, 1}, {columns, 1}, {columns, 1}, {columns + 3, 1},
                               {1, rows},    {0, 1},       {1, 0},       {0, 0}};
    const size_t *step = steps[below(sizeof steps / sizeof *steps)];
    struct array array = array_of(type, NULL, step[0], step[1]);
    size_t count = (rows - 1) * array.down + (columns - 1) * array.across + 1;
    array.elements = malloc(count * array.bytes);
    for (size_t i = 0; i < count; i++)
        element_store((char *)array.elements + i * array.bytes, array.bytes, draw(type, flavour));
    return array;
}

/* What the tile operations refuse: an integer divisor of 0, and a scale that is not positive. */
static void make_legal(const struct element_function *function, const struct array_map *map)
{
    enum element_operation operation = function->operation;
    bool divides = operation == OP_DIVIDE || operation == OP_REMAINDER;
    bool scales = operation == OP_QUANTIZE || operation == OP_DEQUANTIZE;
    const struct array *second = &map->operands[1];
    for (size_t row = 0; row < map->rows; row++)
        for (size_t column = 0; column < map->columns; column++) {
            uint64_t value = array_get(second, row, column);
            if (scales)
                value %= 0x7f800000;
            if (scales || (divides && !data_type_is_float(second->type)))
                element_store(array_at(second, row, column), second->bytes, value ? value : 1);
        }
}

/* A last operand that all but cancels the others, or lies at a tie of their last place. */
static void make_close(const struct element_function *function, const struct array_map *map)
{
    enum element_operation operation = function->operation;
    enum data_type type = function->from;
    bool fused = operation == OP_MULTIPLY_ADD;
    if (!data_type_is_float(type) || !(fused || operation == OP_ADD || operation == OP_REMAINDER))
        return;
    struct numeric_context cut = {.rounding = ROUND_TOWARD_ZERO};
    uint64_t near = array_get(&map->operands[0], 0, 0);
    if (fused)
        near = float_multiply(&cut, type, near, array_get(&map->operands[1], 0, 0));
    const struct float_format *format = float_format(type);
    uint64_t rank = float_decode(type, near).rank + below(3) - 1;
    if (below(2))
        rank += ((uint64_t)below(60) - 30) << format->fraction_bits;
    const struct array *last = &map->operands[1 + fused];
    if (rank <= format->largest_rank)
        element_store(last->elements, last->bytes, float_encode(type, below(2), rank));
}

/* A value that the scale takes to within a rounding error of an integer or a half. */
static void make_near_half(const struct array_map *map)
{
    struct numeric_context any = {.rounding = ROUND_NEAREST_EVEN};
    uint64_t halves = numeric_convert(&any, TYPE_FP32, TYPE_S8, below(256));
    uint64_t scale = array_get(&map->operands[1], 0, 0);
    element_store(map->operands[0].elements, map->operands[0].bytes,
                  float_divide(&any, TYPE_FP32, halves, float_add(&any, TYPE_FP32, scale, scale)));
}

static void check_map(const struct element_function *function, struct numeric_context mode,
                      size_t rows, size_t columns, enum flavour flavour)
{
    struct array_map map = {function->operation, function->parameter, .rows = rows,
                            .columns = columns};
    for (unsigned i = 0; i < MOST_OPERANDS; i++)
        map.operands[i] = random_array(operand_type(function, i), rows, columns, flavour);
    if (below(2))
        make_close(function, &map);
    make_legal(function, &map);
    if (function->operation == OP_QUANTIZE && below(2))
        make_near_half(&map);
    map.result = array_of(function->to, NULL, columns + below(2), 1);
    size_t bytes = rows * map.result.down * map.result.bytes;
    map.result.elements = memset(malloc(bytes), SENTINEL, bytes);

    struct numeric_context fast = mode, exact = mode;
    array_map(&fast, &map);
    uint64_t operands[MOST_OPERANDS] = {0};
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            for (unsigned i = 0; i < MOST_OPERANDS; i++)
                operands[i] = array_get(&map.operands[i], row, column);
            agree("a result", function, operands, mode, array_get(&map.result, row, column),
                  element_evaluate(&exact, function, operands));
        }
        if (map.result.down > columns)
            agree("the padding", function, operands, mode,
                  (uint8_t)array_get(&map.result, row, columns), SENTINEL);
    }
    agree("the flags", function, operands, mode, fast.flags, exact.flags);
    for (unsigned i = 0; i < MOST_OPERANDS; i++)
        free(map.operands[i].elements);
    free(map.result.elements);
}

/* Returns false if the floating-point kernel takes the function, but not ordinary values. */
static bool keeps_ordinary_lanes(const struct element_function *function,
                                 struct numeric_context mode, unsigned *taken)
{
    const struct float_unit *unit = host_float_unit();
    struct float_plan plan;
    struct lane_tables tables;
    if (!unit || type_in(SIXTY_FOUR_BIT, function->from) || type_in(SIXTY_FOUR_BIT, function->to) ||
        integer_lanes_take(function) || !float_lanes_plan(&plan, &tables, function, &mode))
        return true;
    uint32_t lanes[1 + MOST_OPERANDS][GROUP_LANES];
    struct batch batch = {GROUP_LANES, {lanes[0], lanes[1], lanes[2]}, lanes[3], {0}};
    for (unsigned i = 0; i < MOST_OPERANDS * GROUP_LANES; i++)
        lanes[i / GROUP_LANES][i % GROUP_LANES] =
            draw(operand_type(function, i / GROUP_LANES), ORDINARY);
    unsigned environment = unit->enter();
    unit->map(&plan, &batch, &mode.flags);
    unit->leave(environment);
    ++*taken;
    return batch.deferred[0] != 0xff;
}

static unsigned planned, useless;

/* Few elements show the flags of each, and many the seams of groups and batches. */
static void check_function(struct element_function function, struct numeric_context mode,
                           unsigned singles)
{
    for (unsigned i = 0; i < singles * rounds; i++) {
        check_map(&function, mode, 1, i % 4 ? 1 : 1 + below(9), i % 8 ? WILD : RAW);
        if (i % 40 == 0)
            check_map(&function, mode, 1 + below(3), singles < 40 ? 1 + below(24) : 1 + below(300),
                      below(FLAVOURS));
    }
    useless += !keeps_ordinary_lanes(&function, mode, &planned);
}

static const struct numeric_context nearest = {.rounding = ROUND_NEAREST_EVEN};

static uint32_t types_taken(enum element_operation operation)
{
    if (operation >= OP_EXP && operation <= OP_RSQRT)
        return FLOATS;
    if (operation == OP_NOT || (operation >= OP_AND && operation <= OP_SHIFT_RIGHT))
        return INTEGERS;
    if (operation == OP_EXP_DIFFERENCE)
        return COMMON_FLOATS;
    return operation == OP_SCALE || takes_any_mode(operation) ? 0 : ARITHMETIC;
}

static void check_arithmetic(enum data_type type)
{
    for (enum element_operation operation = OP_COPY; operation <= OP_SELECT; operation++) {
        struct element_function function = {operation, type, type, 0};
        if (!type_in(types_taken(operation), type))
            continue;
        if (operation == OP_COMPARE) {
            function.to = TYPE_U8;
            for (function.parameter = 1; function.parameter < 16; function.parameter++)
                check_function(function, nearest, 40);
            continue;
        }
        check_function(function, nearest, type_in(COMMON_FLOATS, type) ? 2000 : 240);
        function.to = TYPE_FP32;
        if (operation == OP_EXP_DIFFERENCE)
            check_function(function, nearest, 240);
    }
}

static void check_conversions(enum data_type from)
{
    for (unsigned i = 0; i < 2 * ROUND_NEAREST_UP; i++) {
        struct numeric_context mode = {ROUND_NEAREST_EVEN + i / 2, i % 2, 0};
        for (const struct layout *to = layouts; to < layouts + LAYOUTS; to++)
            check_function((struct element_function){OP_CONVERT, to->type, from, 0}, mode, 6);
        for (unsigned j = 0; type_in(INTEGERS_8, from) && j < 8; j++) {
            int zero = (int)below(256) + (from == TYPE_S8 ? INT8_MIN : 0);
            check_function((struct element_function){OP_QUANTIZE, from, TYPE_FP32, zero}, mode, 80);
            check_function((struct element_function){OP_DEQUANTIZE, TYPE_FP32, from, zero}, mode,
                           40);
        }
    }
}

static void check_reduction(enum element_operation operation, enum data_type type)
{
    size_t rows = 1 + below(12), columns = 1 + below(below(8) ? 9 : 300);
    struct array source = random_array(type, rows, columns, below(RAW));
    uint64_t totals[MOST_ELEMENTS], operands[MOST_OPERANDS] = {0};
    struct numeric_context fast = nearest, exact = nearest;
    struct element_function function = {operation, type, type, 0};
    array_reduce(&fast, operation, source, rows, columns, array_of(TYPE_U64, totals, 0, 1));
    for (size_t column = 0; column < columns; column++) {
        uint64_t total = operation == OP_ADD        ? 0
                         : operation == OP_MULTIPLY ? element_one(type)
                                                    : array_get(&source, 0, column);
        for (size_t row = 0; row < rows; row++)
            total = element_apply(&exact, operation, type, total, array_get(&source, row, column));
        agree("a total", &function, operands, nearest, totals[column], total);
    }
    agree("the flags of totals", &function, operands, nearest, fast.flags, exact.flags);
    free(source.elements);
}

static void check_reductions(enum data_type type)
{
    const enum element_operation operations[] = {OP_ADD, OP_MULTIPLY, OP_MAXIMUM, OP_MINIMUM};
    for (unsigned i = 0; i < 120 * rounds && type_in(ARITHMETIC, type); i++)
        check_reduction(operations[i % 4], type);
}

static struct array_factor random_factor(enum data_type type, size_t rows, size_t columns,
                                         bool scaled)
{
    struct array_factor factor = {.values = random_array(type, rows, columns, below(FLAVOURS))};
    if (scaled)
        factor.scales = random_array(TYPE_E8M0, rows, columns, below(4) ? ORDINARY : RAW);
    return factor;
}

static uint32_t add_term(struct numeric_context *mode, const struct product *product, uint32_t sum,
                         const struct array_factor *left, const struct array_factor *right,
                         size_t row, size_t column, size_t k)
{
    struct matrix_factor a = {left->values.type, array_get(&left->values, row, k), UNIT_SCALE};
    struct matrix_factor b = {right->values.type, array_get(&right->values, k, column), UNIT_SCALE};
    if (product->type != TYPE_FP32)
        return sum + numeric_convert(mode, TYPE_U64, a.type, a.bits) *
                         numeric_convert(mode, TYPE_U64, b.type, b.bits);
    if (left->scales.elements)
        a.scale = array_get(&left->scales, row, k / SCALE_BLOCK);
    if (right->scales.elements)
        b.scale = array_get(&right->scales, k / SCALE_BLOCK, column);
    return matrix_accumulate(mode, sum, a, b);
}

static void check_product(enum data_type left_type, enum data_type right_type)
{
    uint32_t sums[MOST_ELEMENTS], starts[MOST_ELEMENTS];
    bool is_float = data_type_is_float(left_type);
    enum flavour flavour = below(RAW);
    struct product product = {1 + below(3), 1 + below(below(4) ? 9 : 70),
                              1 + below(below(2) ? 3 : 70), is_float ? TYPE_FP32 : TYPE_S32, sums};
    struct array_factor left = random_factor(left_type, product.m, product.k, is_float && below(2));
    struct array_factor right =
        random_factor(right_type, product.k, product.n, is_float && below(2));
    for (size_t i = 0; i < (size_t)product.m * product.n; i++)
        starts[i] = below(2) ? 0 : draw(product.type, flavour);
    struct array start = array_of(product.type, starts, product.n, 1);
    struct element_function function = {OP_MULTIPLY_ADD, right_type, left_type, 0};
    uint64_t sizes[] = {product.m, product.n, product.k};
    struct numeric_context exact = nearest;
    unsigned flags;
    failures += !array_multiply(&product, start, &left, &right, &flags);
    for (size_t i = 0; i < (size_t)product.m * product.n; i++) {
        uint32_t sum = starts[i];
        for (size_t k = 0; k < product.k; k++)
            sum = add_term(&exact, &product, sum, &left, &right, i / product.n, i % product.n, k);
        agree("a product", &function, sizes, nearest, sums[i], sum);
    }
    if (flags == FLAGS_UNKNOWN)
        flags = array_multiply_exactly(&product, start, &left, &right);
    agree("the flags of a product", &function, sizes, nearest, flags, exact.flags);
    free(left.values.elements);
    free(left.scales.elements);
    free(right.values.elements);
    free(right.scales.elements);
}

static void check_products(enum data_type left)
{
    const uint32_t never = SIXTY_FOUR_BIT | TYPES(E8M0);
    for (unsigned i = 0; i < 6 * LAYOUTS * rounds; i++) {
        enum data_type right = layouts[i % LAYOUTS].type;
        if (!type_in(never, left) && !type_in(never, right) &&
            data_type_is_float(left) == data_type_is_float(right))
            check_product(left, right);
    }
}

static void for_each_type(void (*check)(enum data_type), const char *name)
{
    for (const struct layout *layout = layouts; layout < layouts + LAYOUTS; layout++)
        check(layout->type);
    report(name);
}

/* Rounding up, with one flag raised; on x86-64 also flushing subnormals, and trapping the rest. */
static void check_environment(void)
{
    fesetround(FE_UPWARD);
    feclearexcept(FE_ALL_EXCEPT);
    feraiseexcept(FE_DIVBYZERO);
#ifdef __x86_64__
    enum { FLUSH_AND_ZERO = 0x8040, MASKS_BUT_DIVIDE = 0x1d80 };
    _mm_setcsr((_mm_getcsr() | FLUSH_AND_ZERO) & ~MASKS_BUT_DIVIDE);
    unsigned control = _mm_getcsr();
#endif
    const enum data_type types[] = {TYPE_FP32, TYPE_FP16};
    for (unsigned i = 0; i < 2; i++) {
        check_arithmetic(types[i]);
        check_conversions(types[i]);
        check_reductions(types[i]);
        check_products(types[i]);
    }
    bool kept = fegetround() == FE_UPWARD && fetestexcept(FE_ALL_EXCEPT) == FE_DIVBYZERO;
#ifdef __x86_64__
    kept &= _mm_getcsr() == control;
#endif
    fesetenv(FE_DFL_ENV);
    report("the caller's floating-point environment does not matter");
    tap_ok(kept, "and is left as it was");
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    for_each_type(check_arithmetic, "elementwise operations");
    for_each_type(check_conversions, "conversions, TQUANT and TDEQUANT");
    for_each_type(check_reductions, "reductions");
    for_each_type(check_products, "products");
    if (host_float_unit())
        tap_ok(planned > 4000 && !useless, "the host computes ordinary values of %u functions",
               planned - useless);
    else
        tap_ok(true, "# SKIP this host has no floating-point kernels");
    check_environment();
    return tap_done();
}
