/* Integer TADD and TMATMUL on the largest legal tiles, against plain C loops that do the same sums.
 * The model's time is that of the whole block, and of releasing its result. Then the heap that a
 * tile takes and gives back. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "adapters/reference/reference.h"
#include "isa/assembler.h"
#include "isa/data_type.h"
#include "isa/state.h"

/* Each tile takes 64 KiB on one PE, but for the 4 KiB of the product's left factor. */
enum { SIDE = 128, M = 32, N = 512, K = 128, RESULT = 16, ROUNDS = 15, MOST_STEPS = 8 };
static const double speed_goal = 5;

static uint32_t augend[SIDE * SIDE], addend[SIDE * SIDE], sums[SIDE * SIDE];
static int8_t left[M * K], right[K * N];

static void plain_add(void)
{
    for (int i = 0; i < SIDE * SIDE; i++)
        sums[i] = augend[i] + addend[i];
}

static void plain_multiply(void)
{
    for (int i = 0; i < M * N; i++)
        sums[i] = 0;
    for (int row = 0; row < M; row++)
        for (int k = 0; k < K; k++)
            for (int column = 0; column < N; column++)
                sums[row * N + column] += left[row * K + k] * right[k * N + column];
}

static void insist(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "bench/tile: %s failed\n", what);
        exit(2);
    }
}

static void set(void *model, const char *name, uint64_t index, uint64_t value)
{
    insist(reference_adapter.set(model, name, index, value).status == PTO_OK, name);
}

/* Fills the tile and the array, which holds S32 or S8, with the same scattered values. */
static void make_tile(void *model, unsigned tile, enum tile_layout layout, unsigned rows,
                      unsigned columns, void *array)
{
    bool wide = layout == LAYOUT_ROW_MAJOR;
    set(model, "tile.type", tile, wide ? TYPE_S32 : TYPE_S8);
    set(model, "tile.layout", tile, layout);
    set(model, "tile.capacity", tile, rows * columns * (wide ? 4 : 1));
    set(model, "tile.columns", tile, columns);
    set(model, "tile.valid_rows", tile, rows);
    set(model, "tile.valid_columns", tile, columns);
    set(model, "tile.pe_mask", tile, 8);
    set(model, "tile.allocated", tile, 1);
    for (unsigned i = 0; i < rows * columns; i++) {
        uint32_t value = (i * i + tile) * 0x9e3779b9 >> (wide ? 0 : 24);
        if (wide)
            ((uint32_t *)array)[i] = value;
        else
            ((uint8_t *)array)[i] = value;
        set(model, "tile.element", element_index(tile, i / columns, i % columns), value);
    }
}

struct contest {
    const char *name;
    void (*volatile plain)(void);
    unsigned repeats, columns;
    const char *block[MOST_STEPS];
};

static double time_model(void *model, const struct contest *contest)
{
    struct instruction block[MOST_STEPS];
    unsigned steps = 0;
    for (struct assembly_error error; contest->block[steps]; steps++)
        insist(assemble(contest->block[steps], &block[steps], &error), contest->block[steps]);
    clock_t start = clock();
    for (unsigned i = 0; i < contest->repeats; i++) {
        set(model, "tile.allocated", RESULT, 0);
        for (unsigned step = 0; step < steps; step++)
            insist(reference_adapter.step(model, block[step].length, block[step].word).status ==
                       PTO_OK,
                   contest->block[step]);
    }
    return (double)(clock() - start);
}

static double time_plain(const struct contest *contest)
{
    clock_t start = clock();
    for (unsigned i = 0; i < contest->repeats; i++)
        contest->plain();
    return (double)(clock() - start);
}

static int report(const char *name, double ratio, double goal)
{
    printf("%s: %.2f (goal at most %g)\n", name, ratio, goal);
    return ratio > goal;
}

static int compare(void *model, const struct contest *contest)
{
    double best[2] = {0, 0};
    for (unsigned round = 0; round < 2 * ROUNDS; round++) {
        double time = round % 2 ? time_model(model, contest) : time_plain(contest);
        if (round < 2 || time < best[round % 2])
            best[round % 2] = time;
    }
    for (unsigned i = 0; i < sizeof sums / sizeof *sums; i++) {
        uint64_t index = element_index(RESULT, i / contest->columns, i % contest->columns);
        insist(reference_adapter.get(model, "tile.element", index).value == sums[i],
               "the comparison of the results");
    }
    return report(contest->name, best[1] / best[0], speed_goal);
}

static double heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static int compare_memory(void)
{
    void *model = reference_adapter.open();
    double fresh = heap_in_use();
    make_tile(model, 0, LAYOUT_ROW_MAJOR, SIDE, SIDE, augend);
    double with_tile = heap_in_use();
    reference_adapter.reset(model);
    double emptied = heap_in_use();
    reference_adapter.close(model);
    int missed = report("heap for a 64 KiB tile of S32 over its size",
                        (with_tile - fresh) / sizeof augend, 1.5);
    return missed | report("heap that a reset leaves of that tile over its size",
                           (emptied - fresh) / sizeof augend, 0.01);
}

int main(void)
{
    static const struct contest add = {"TADD of 128 x 128 S32 over a plain loop",
                                       plain_add,
                                       1000,
                                       SIDE,
                                       {"BSTART.VEC TADD, S32", "B.DIM zero, 128, ->LB0",
                                        "B.DIM zero, 128, ->LB1",
                                        "B.IOT T#1, T#2, mask=1000, last, ->U<10>", "BSTOP"}};
    static const struct contest multiply = {
        "TMATMUL of 32 x 128 by 128 x 512 S8 over a plain loop",
        plain_multiply,
        10,
        N,
        {"BSTART.TMATMUL S8", "B.FPATR 0, 0, 0, 0, 0, 0, 0, 0, 0", "B.DIM zero, 32, ->LB0",
         "B.DIM zero, 512, ->LB1", "B.DIM zero, 128, ->LB2",
         "B.IOT T#1, T#2, mask=1000, last, ->U<10>", "BSTOP"}};
    void *model = reference_adapter.open();
    make_tile(model, 0, LAYOUT_ROW_MAJOR, SIDE, SIDE, augend);
    make_tile(model, 1, LAYOUT_ROW_MAJOR, SIDE, SIDE, addend);
    int missed = compare(model, &add);
    make_tile(model, 0, LAYOUT_CUBE_M32, M, K, left);
    make_tile(model, 1, LAYOUT_CUBE_N8, K, N, right);
    missed |= compare(model, &multiply);
    reference_adapter.close(model);
    return missed | compare_memory();
}
