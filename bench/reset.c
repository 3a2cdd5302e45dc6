/* A reset costs what the last case touched, however much memory and how many tiles the model has
 * held before. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "adapters/reference/reference.h"
#include "isa/data_type.h"
#include "isa/state.h"

enum { CASES = 20000, ROUNDS = 9 };
static const double goal = 1.5;

static void set(void *model, const char *name, uint64_t index, uint64_t value)
{
    struct pto_reply reply = reference_adapter.set(model, name, index, value);
    if (reply.status != PTO_OK) {
        fprintf(stderr, "cannot set %s: %s\n", name, reply.text);
        exit(2);
    }
}

/* 64 MiB, spread over all 64 address bits. */
static void fill_memory(void *model)
{
    for (uint64_t page = 0; page < 65536; page++)
        set(model, "mem8", page << 48, 1);
}

/* All 64 tiles, which share the file's 256 KiB. */
static void fill_tiles(void *model)
{
    for (unsigned tile = 0; tile < 64; tile++) {
        set(model, "tile.type", tile, TYPE_U32);
        set(model, "tile.layout", tile, LAYOUT_ROW_MAJOR);
        set(model, "tile.capacity", tile, 4096);
        set(model, "tile.columns", tile, 32);
        set(model, "tile.valid_rows", tile, 32);
        set(model, "tile.valid_columns", tile, 32);
        set(model, "tile.pe_mask", tile, 8);
        set(model, "tile.allocated", tile, 1);
        set(model, "tile.element", element_index(tile, 31, 31), 1);
    }
}

static double time_small_cases(void *model)
{
    clock_t start = clock();
    for (unsigned i = 0; i < CASES; i++) {
        set(model, "mem64", 0x100, i);
        reference_adapter.reset(model);
    }
    return (double)(clock() - start);
}

static int compare(const char *name, void (*fill)(void *model))
{
    void *fresh = reference_adapter.open(), *used = reference_adapter.open();
    fill(used);
    reference_adapter.reset(used);
    double best[2] = {0, 0};
    for (unsigned round = 0; round < 2 * ROUNDS; round++) {
        double time = time_small_cases(round % 2 ? used : fresh);
        if (round < 2 || time < best[round % 2])
            best[round % 2] = time;
    }
    reference_adapter.close(fresh);
    reference_adapter.close(used);
    printf("%s: %.2f (goal at most %.1f)\n", name, best[1] / best[0], goal);
    return best[1] / best[0] > goal;
}

/* A reset that always swept everything would pass the comparisons above, but not this one. */
static int compare_with_a_sweep(void)
{
    static char file[256 << 10];
    void *(*volatile sweep)(void *, int, size_t) = memset;
    void *model = reference_adapter.open();
    clock_t start = clock();
    for (unsigned i = 0; i < CASES; i++)
        sweep(file, 0, sizeof file);
    double sweeps = (double)(clock() - start), ratio = time_small_cases(model) / sweeps;
    reference_adapter.close(model);
    printf("reset over zeroing the tile file's 256 KiB: %.2f (goal at most 0.5)\n", ratio);
    return ratio > 0.5;
}

int main(void)
{
    int missed = compare("reset after 64 MiB of memory, over a fresh model's", fill_memory);
    missed |= compare("reset after a full tile file, over a fresh model's", fill_tiles);
    return missed | compare_with_a_sweep();
}
