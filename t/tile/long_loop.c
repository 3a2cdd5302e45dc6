/* A kernel of 10,000 tile products, by the default readings, in a heap that does not grow. */
#include <malloc.h>
#include <stdlib.h>

#include "isa/assembler.h"
#include "isa/release.h"
#include "model/pto.h"
#include "t/lib/tap.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#include <sanitizer/allocator_interface.h>
#define heap_in_use __sanitizer_get_current_allocated_bytes
#endif
#endif
#ifndef heap_in_use
static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
#endif

enum { PRODUCTS = 10000, CODE = 0x1000, ONES = 0x10000, RESULT = 0x20000, A0 = 2 };

#define SQUARE "B.DIM zero, 32, ->lb0", "B.DIM zero, 32, ->lb1"
#define FACTORS                                                                                    \
    "BSTART.TLOAD FP16", "B.DATR {ND2M32, DTYPE_NONE, Null, EQ, Default, 0, 0}", SQUARE,           \
        "B.IOR a0", "B.IOT mask=1111, last, ->T<5>", "BSTART.TLOAD FP16",                          \
        "B.DATR {ND2N8, DTYPE_NONE, Null, EQ, Default, 0, 0}", SQUARE, "B.IOR a0",                 \
        "B.IOT mask=1111, last, ->T<5>"
#define PRODUCT "B.FPATR 0, 0, 0, 0, 0, 0, 0, 0, 0", SQUARE, "B.DIM zero, 32, ->LB2"

/* Each term is 1, so every sum counts 32 for each product. The hands pass 256 KiB. */
static const char *const before[] = {FACTORS, "BSTART.TMATMUL FP16", PRODUCT,
                                     "B.IOT T#2, T#1, mask=1111, last, ->M<6>", NULL};
static const char *const loop[] = {FACTORS,
                                   "BSTART.TMATMUL.ACC FP16",
                                   PRODUCT,
                                   "B.IOT M#1, T#2, mask=1111",
                                   "B.IOT T#1, mask=1111, last, ->M<6>",
                                   NULL};
static const char *const after[] = {"subi a1, 1, ->a1",
                                    "setc.ne a1, zero",
                                    "BSTART.TSTORE FP32",
                                    "B.DATR {M322ND, DTYPE_NONE, Null, EQ, Default, 0, 0}",
                                    SQUARE,
                                    "B.IOR a2",
                                    "B.IOT M#1, mask=1111, last",
                                    "BSTART.STD FALL",
                                    "swi a3, [a4, 0]",
                                    NULL};

static struct pto_machine *machine;

static uint64_t place(uint64_t address, const char *const *lines)
{
    for (; *lines; lines++) {
        struct instruction instruction;
        struct assembly_error error;
        if (!assemble(*lines, &instruction, &error)) {
            printf("Bail out! %s: %s\n", *lines, error.message);
            exit(2);
        }
        pto_set(machine, pto_state("mem64"), address, instruction.word);
        address += instruction.length;
    }
    return address;
}

int main(void)
{
    if (pto_create(bundled_release.name, NULL, &machine, NULL))
        return 2;
    uint64_t top = place(CODE, before), branch = place(top, loop);
    char start[32];
    snprintf(start, sizeof start, "BSTART.STD COND, %d", (int)(top - branch));
    place(place(branch, (const char *const[]){start, NULL}), after);
    for (unsigned offset = 0; offset < 64; offset += 8)
        pto_set(machine, pto_state("mem64"), ONES + offset, 0x3c003c003c003c00);
    const uint64_t arguments[] = {ONES, PRODUCTS - 1, RESULT, PTO_FINISH_PASS,
                                  PTO_DEFAULT_FINISHER};
    for (unsigned i = 0; i < 5; i++)
        pto_set(machine, pto_state("gpr"), A0 + i, arguments[i]);
    pto_set(machine, pto_state("tpc"), 0, CODE);

    enum pto_ending ending;
    pto_run(machine, 2000, &ending); /* by when the hands are full */
    size_t early = heap_in_use();
    pto_run(machine, 100 * PRODUCTS, &ending);
    size_t late = heap_in_use();
    uint64_t sums = 0;
    pto_get(machine, pto_state("mem64"), RESULT, &sums);
    tap_equal(ending, PTO_ENDED_FINISHED, "the loop ends");
    tap_equal((uint32_t)sums, 0x489c4000, "a sum is 320,000");
    tap_ok(early && late < early + 65536, "the heap goes from %zu to %zu bytes", early, late);
    pto_destroy(machine);
    return tap_done();
}
