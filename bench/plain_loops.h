/* The scalar C loops that bench/tile_operations.c holds the model to. */
#ifndef BENCH_PLAIN_LOOPS_H
#define BENCH_PLAIN_LOOPS_H

/* Elementwise work is on SIDE x SIDE elements, and a product is M x K by K x N. */
enum { SIDE = 128, M = 32, N = 32, K = 128 };

typedef void plain_loop(void);

plain_loop plain_prepare;
plain_loop plain_product, plain_copy, plain_add, plain_add_scalar, plain_multiply, plain_divide,
    plain_remainder, plain_maximum, plain_multiply_add, plain_negate, plain_sqrt, plain_rsqrt,
    plain_exp, plain_log, plain_compare, plain_select, plain_add_row_value;
plain_loop plain_integer_add, plain_integer_multiply, plain_integer_divide, plain_integer_shift,
    plain_integer_maximum;
plain_loop plain_narrow, plain_to_integer, plain_from_integer, plain_clamp, plain_quantize,
    plain_dequantize;
plain_loop plain_row_sum, plain_column_sum, plain_row_maximum, plain_column_maximum,
    plain_row_position, plain_integer_row_sum, plain_integer_column_sum;

#endif
