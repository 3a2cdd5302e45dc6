/* Built without vector code. Each loop is in the order that suits a scalar processor best, and
 * every floating type is a float here: no loop pays for a narrow format. */
#include "bench/plain_loops.h"

#include <math.h>
#include <stdint.h>

enum { COUNT = SIDE * SIDE };

/* Not static, so that the compiler keeps every store. */
float plain_a[COUNT], plain_b[COUNT], plain_c[COUNT], plain_floats[COUNT];
int32_t plain_p[COUNT], plain_q[COUNT], plain_integers[COUNT];
double plain_doubles[COUNT];
uint8_t plain_bytes[COUNT];

#define A plain_a[i]
#define B plain_b[i]
#define P plain_p[i]
#define Q plain_q[i]

void plain_prepare(void)
{
    for (uint32_t i = 0; i < COUNT; i++) {
        P = (int32_t)((i * i + 1) * 0x9e3779b9 >> 8);
        Q = 1 + P % 100;
        plain_doubles[i] = A = 0.5F + (float)P / 0xc00000;
        plain_c[i] = B = 0.5F + (float)Q / 75;
    }
}

void plain_product(void)
{
    for (int i = 0; i < M * N; i++)
        plain_floats[i] = 0;
    for (int row = 0; row < M; row++)
        for (int k = 0; k < K; k++)
            for (int column = 0; column < N; column++)
                plain_floats[row * N + column] += plain_a[row * K + k] * plain_b[k * N + column];
}

#define MAP(name, results, expression)                                                             \
    void plain_##name(void)                                                                        \
    {                                                                                              \
        for (unsigned i = 0; i < COUNT; i++)                                                       \
            plain_##results[i] = (expression);                                                     \
    }

MAP(copy, integers, ~P) /* a bare copy would be compiled to memcpy */
MAP(add, floats, A + B)
MAP(add_scalar, floats, A + 1.5F)
MAP(add_row_value, floats, A + plain_b[i / SIDE])
MAP(multiply, floats, (A) * (B))
MAP(divide, floats, A / B)
MAP(remainder, floats, fmodf(A, B))
MAP(maximum, floats, A > B ? A : B)
MAP(multiply_add, floats, (A) * (B) + plain_c[i])
MAP(negate, floats, -A)
MAP(sqrt, floats, sqrtf(A))
MAP(rsqrt, floats, 1 / sqrtf(A))
MAP(exp, floats, expf(A))
MAP(log, floats, logf(A))
MAP(compare, bytes, A < B)
MAP(select, integers, Q ^ ((P ^ Q) & -plain_bytes[i]))
MAP(integer_add, integers, P + Q)
MAP(integer_multiply, integers, (P) * (Q))
MAP(integer_divide, integers, P / Q)
MAP(integer_shift, integers, P >> (Q & 31))
MAP(integer_maximum, integers, P > Q ? P : Q)
MAP(narrow, floats, (float)plain_doubles[i])
MAP(to_integer, integers, (int32_t)A)
MAP(from_integer, floats, (float)P)
MAP(clamp, bytes, P<-128 ? -128 : P> 127 ? 127 : P)
MAP(quantize, bytes, (int32_t)(A * 50 + 3))
MAP(dequantize, floats, (float)(plain_bytes[i] - 3) * 0.02F)

#define BY_ROW(name, type, results, step)                                                          \
    void plain_##name(void)                                                                        \
    {                                                                                              \
        for (int row = 0; row < SIDE; row++) {                                                     \
            type total = 0;                                                                        \
            for (int i = row * SIDE; i < (row + 1) * SIDE; i++)                                    \
                total = (step);                                                                    \
            plain_##results[row] = total;                                                          \
        }                                                                                          \
    }

#define BY_COLUMN(name, type, results, step)                                                       \
    void plain_##name(void)                                                                        \
    {                                                                                              \
        for (int row = 0; row < SIDE; row++)                                                       \
            for (int column = 0, i = row * SIDE; column < SIDE; column++, i++) {                   \
                type total = plain_##results[column];                                              \
                plain_##results[column] = (step);                                                  \
            }                                                                                      \
    }

BY_ROW(row_sum, float, floats, total + A)
BY_ROW(row_maximum, float, floats, A > total ? A : total)
BY_ROW(integer_row_sum, uint32_t, integers, total + P)
BY_COLUMN(column_sum, float, floats, total + A)
BY_COLUMN(column_maximum, float, floats, A > total ? A : total)
BY_COLUMN(integer_column_sum, uint32_t, integers, total + P)

void plain_row_position(void)
{
    for (int row = 0; row < SIDE; row++) {
        float greatest = 0;
        for (int i = row * SIDE; i < (row + 1) * SIDE; i++)
            if (A > greatest) {
                greatest = A;
                plain_integers[row] = i;
            }
    }
}
