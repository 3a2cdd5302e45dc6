/* What the runner asks of a format: a value to print, and a distance for tolerances. */
#include "t/numeric/operands.h"

#include <math.h>

static bool same_double(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void test_values(const struct layout *layout)
{
    uint64_t seed = 1, wrong = 0;
    for (uint64_t index = 0; index < 65536; index++) {
        uint64_t bits = layout->bits <= 16 ? encoding(layout, index)
                        : index < EDGES    ? edge_operand(layout, index)
                                           : random_operand(layout, &seed);
        wrong += !same_double(float_to_double(layout->type, bits), oracle_value(layout, bits)) ||
                 !float_encoding_valid(layout->type, bits);
    }
    tap_ok(!wrong, "values of %s", data_type_name(layout->type));
}

/* Counts the distinct values that lie above the lower end, up to the higher one. */
static void test_steps(const struct layout *layout)
{
    unsigned codes = 1U << layout->bits, wrong = 0;
    double values[256];
    for (unsigned code = 0; code < codes; code++)
        values[code] = oracle_value(layout, code);
    for (unsigned pair = 0; pair < codes * codes; pair++) {
        double a = values[pair / codes], b = values[pair % codes];
        double low = fmin(a, b), high = fmax(a, b);
        uint64_t expected = 0, steps = 0;
        for (unsigned code = 0; code < codes; code++)
            expected +=
                low < values[code] && values[code] <= high && !same_double(values[code], -0.0);
        bool measured = float_steps_apart(layout->type, pair / codes, pair % codes, &steps);
        wrong += measured != (isfinite(a) && isfinite(b)) || (measured && steps != expected);
    }
    tap_ok(!wrong, "steps between any two of %s", data_type_name(layout->type));
}

static uint64_t steps_apart(enum data_type type, uint64_t a, uint64_t b)
{
    uint64_t steps = 0;
    return float_steps_apart(type, a, b, &steps) ? steps : UINT64_MAX;
}

int main(void)
{
    for (const struct layout *layout = layouts; layout < layouts + FLOAT_LAYOUTS; layout++) {
        test_values(layout);
        if (layout->bits <= 8)
            test_steps(layout);
    }
    tap_equal(steps_apart(TYPE_TF32, 0x3f800000, 0x3f802000), 1, "a TF32 step spans its padding");
    tap_equal(steps_apart(TYPE_TF32, 0x3f800000, 0x3f800001), UINT64_MAX,
              "an invalid encoding is near nothing");
    tap_equal(steps_apart(TYPE_FP16, 0x3c00, 0x13c00), UINT64_MAX,
              "nor is a value with bits above its width");
    tap_equal(steps_apart(TYPE_FP64, 0xffefffffffffffff, 0x7fefffffffffffff), 0xffdffffffffffffe,
              "the whole range of FP64");
    tap_ok(!float_encoding_valid(TYPE_TF32, 0x1000) && !float_encoding_valid(TYPE_HF32, 0x800) &&
               !float_encoding_valid(TYPE_E3M2, 0x40) && !float_encoding_valid(TYPE_E2M3, 0x80),
           "bits that must be zero");
    return tap_done();
}
