/* Matrix products. The factors are widened to the type of the sums once, and not for each term. */
#include <stdlib.h>

#include "model/numeric/lanes.h"

/* The terms of a line run `down` in B, and across in A. Returns the flags: inexact if a scale
 * takes a value out of the range of FP32, where only the exact routine can follow it. */
static unsigned widen(const struct array_factor *factor, bool down, size_t lines, size_t terms,
                      struct array wide)
{
    struct numeric_context numeric = {.rounding = ROUND_NEAREST_EVEN};
    size_t block = factor->scales.elements ? SCALE_BLOCK : terms;
    for (size_t first = 0; first < terms; first += block) {
        size_t count = terms - first < block ? terms - first : block;
        size_t row = down ? first : 0, column = down ? 0 : first;
        struct array_map map = {OP_CONVERT, .rows = down ? count : lines,
                                .columns = down ? lines : count,
                                .result = array_from(wide, row, column),
                                .operands = {array_from(factor->values, row, column)}};
        if (factor->scales.elements) {
            map.operation = OP_SCALE;
            map.operands[1] = array_from(factor->scales, row / block, column / block);
            *(down ? &map.operands[1].down : &map.operands[1].across) = 0;
        }
        array_map(&numeric, &map);
    }
    return numeric.flags;
}

/* Integer sums wrap, so their order is free. This one lets the compiler work on whole rows. */
static void multiply_integers(struct product product, const uint32_t *left, const uint32_t *right,
                              size_t pitch)
{
    for (size_t row = 0; row < product.m; row++) {
        uint32_t *restrict sums = product.sums + row * product.n;
        for (size_t k = 0; k < product.k; k++) {
            uint32_t factor = left[row * product.k + k];
            for (size_t column = 0; column < product.n; column++)
                sums[column] += factor * right[k * pitch + column];
        }
    }
}

static struct matrix_factor term(const struct array_factor *factor, size_t row, size_t column,
                                 size_t scale_row, size_t scale_column)
{
    return (struct matrix_factor){
        factor->values.type, array_get(&factor->values, row, column),
        factor->scales.elements ? array_get(&factor->scales, scale_row, scale_column) : UNIT_SCALE};
}

static void start_sums(const struct product *product, struct array start)
{
    union element zero;
    array_map(&(struct numeric_context){0},
              &(struct array_map){
                  OP_COPY, .rows = product->m, .columns = product->n,
                  .result = array_of(product->type, product->sums, product->n, 1),
                  .operands = {start.elements ? start : array_repeating(product->type, &zero, 0)}});
}

unsigned array_multiply_exactly(const struct product *product, struct array start,
                                const struct array_factor *left, const struct array_factor *right)
{
    struct numeric_context numeric = {.rounding = ROUND_NEAREST_EVEN};
    start_sums(product, start);
    uint32_t *sum = product->sums;
    for (size_t row = 0; row < product->m; row++)
        for (size_t column = 0; column < product->n; column++, sum++)
            for (size_t k = 0; k < product->k; k++)
                *sum = matrix_accumulate(&numeric, *sum, term(left, row, k, row, k / SCALE_BLOCK),
                                         term(right, k, column, k / SCALE_BLOCK, column));
    return numeric.flags;
}

bool array_multiply(const struct product *product, struct array start,
                    const struct array_factor *left, const struct array_factor *right,
                    unsigned *flags)
{
    size_t m = product->m, n = product->n, k = product->k;
    size_t pitch = (n + STRIP_COLUMNS - 1) / STRIP_COLUMNS * STRIP_COLUMNS;
    uint32_t *wide_right = calloc(k * (pitch + m), sizeof *wide_right);
    if (!wide_right)
        return false;
    uint32_t *wide_left = wide_right + k * pitch;
    *flags = widen(left, false, m, k, array_of(product->type, wide_left, k, 1)) |
             widen(right, true, n, k, array_of(product->type, wide_right, pitch, 1));
    start_sums(product, start);
    const struct float_unit *unit = host_float_unit();
    if (product->type != TYPE_FP32) {
        multiply_integers(*product, wide_left, wide_right, pitch);
    } else if (unit && !(*flags & FLAG_INEXACT)) {
        unsigned environment = unit->enter();
        *flags = unit->multiply(product, wide_left, wide_right, pitch);
        unit->leave(environment);
    } else {
        *flags = array_multiply_exactly(product, start, left, right);
    }
    free(wide_right);
    return true;
}
