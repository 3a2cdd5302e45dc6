/* What MPFR says a result should be. It takes only names from the model, and calls none of it. */
#ifndef T_NUMERIC_ORACLE_H
#define T_NUMERIC_ORACLE_H

#include "model/numeric/numeric.h"

#include <mpfr.h>

/* Far more than any format needs, so that rounding to odd here changes no later rounding. */
enum { ORACLE_PRECISION = 192 };

struct layout {
    enum data_type type;
    int bits; /* that carry the value: the sign is the highest */
    int fraction_bits, bias, padding;
    bool has_infinity;
    double largest;
    uint64_t nan;
};

enum { LAYOUTS = 25, FLOAT_LAYOUTS = 15 };
extern const struct layout layouts[LAYOUTS];

const struct layout *layout_of(enum data_type type);

/* A float's expectation is a value, and an integer's is bits. */
struct expectation {
    double value;
    uint64_t bits;
    unsigned flags;
};

double oracle_value(const struct layout *layout, uint64_t bits);

/* Returns FLAG_INVALID for a signaling NaN. */
unsigned oracle_load(mpfr_t x, const struct layout *layout, uint64_t bits);

/* Turns a result that MPFR rounded in either direction into one that is rounded to odd. */
void oracle_make_odd(mpfr_t x, int ternary);

/* The result of arithmetic. */
struct expectation oracle_round(const struct layout *to, mpfr_t x, struct numeric_context mode);

struct expectation oracle_convert(const struct layout *to, const struct layout *from, uint64_t bits,
                                  struct numeric_context mode);

/* The integer part of x, modulo the width of an integer type. */
struct expectation oracle_wrap(const struct layout *to, mpfr_t x);

/* TQUANT of a finite value. */
struct expectation oracle_quantize(const struct layout *to, uint64_t value, uint64_t scale,
                                   int zero_point, struct numeric_context mode);

struct expectation oracle_dequantize(const struct layout *from, uint64_t value, uint64_t scale,
                                     int zero_point, struct numeric_context mode);

bool oracle_accepts(const struct layout *layout, struct expectation expected, uint64_t bits);

#endif
