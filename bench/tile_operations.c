/* Whole tile blocks on the model, against scalar C loops. The model's time is that of every word of
 * the block, with the making of its result and the freeing of the tile that this pushes out. An
 * argument keeps the lines whose names hold it. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/plain_loops.h"
#include "isa/assembler.h"
#include "isa/release.h"
#include "isa/state.h"
#include "isa/tile_operation.h"
#include "model/numeric/numeric.h"
#include "model/pto.h"

enum { ROUNDS = 15, REPEATS = 32, MOST_WORDS = 8, LINE = 96 };
enum { A0 = 2, A1, BASE = 0x10000 };

/* T#1 to T#3 hold values, T#4 a column of them, and M#1 a predicate. */
enum { COLUMN = 3, PREDICATE = 32 };

struct contest {
    const char *start;
    plain_loop *plain;
    const char *types;    /* of the start */
    const char *operands; /* of a B.IOT, or of two with ';' between them */
    const char *more;     /* another header command, or NULL */
};

#define FLOATS "FP32 FP16 BF16"
#define INTEGERS "S32 S16 U8"
#define TO(type, sat) "B.DATR {NORM, " #type ", Null, EQ, 0, " #sat ", 0}"

static const struct contest elementwise[] = {
    {"BSTART.VEC TADD,", plain_add, FLOATS, "T#1, T#2,", NULL},
    {"BSTART.VEC TMUL,", plain_multiply, FLOATS, "T#1, T#2,", NULL},
    {"BSTART.SFU TDIV,", plain_divide, FLOATS, "T#1, T#2,", NULL},
    {"BSTART.SFU TREM,", plain_remainder, FLOATS, "T#1, T#2,", NULL},
    {"BSTART.VEC TMAX,", plain_maximum, FLOATS, "T#1, T#2,", NULL},
    {"BSTART.VEC TFMA,", plain_multiply_add, FLOATS, "T#1, T#2,;T#3,", NULL},
    {"BSTART.VEC TADDS,", plain_add_scalar, FLOATS, "T#1,", "B.IOR a1"},
    {"BSTART.SFU TROWEXPANDADD,", plain_add_row_value, FLOATS, "T#1, T#4,", NULL},
    {"BSTART.VEC TNEG,", plain_negate, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TSQRT,", plain_sqrt, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TRSQRT,", plain_rsqrt, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TEXP,", plain_exp, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TLOG,", plain_log, FLOATS, "T#1,", NULL},
    {"BSTART.VEC TCMP,", plain_compare, FLOATS " " INTEGERS, "T#1, T#2,", NULL},
    {"BSTART.VEC TSEL,", plain_select, INTEGERS, "M#1, T#1,;T#2,", NULL},
    {"BSTART.VEC TADD,", plain_integer_add, INTEGERS, "T#1, T#2,", NULL},
    {"BSTART.VEC TMUL,", plain_integer_multiply, INTEGERS, "T#1, T#2,", NULL},
    {"BSTART.SFU TDIV,", plain_integer_divide, INTEGERS, "T#1, T#2,", NULL},
    {"BSTART.VEC TSHR,", plain_integer_shift, INTEGERS, "T#1, T#2,", NULL},
    {"BSTART.VEC TMAX,", plain_integer_maximum, INTEGERS, "T#1, T#2,", NULL},

    {"BSTART.VEC TCVT,", plain_narrow, "FP32", "T#1,", TO(FP16, 0)},
    {"BSTART.VEC TCVT,", plain_narrow, "FP32", "T#1,", TO(BF16, 0)},
    {"BSTART.VEC TCVT,", plain_narrow, "FP32 FP16", "T#1,", TO(E4M3, 1)},
    {"BSTART.VEC TCVT,", plain_narrow, "FP16 BF16 E4M3", "T#1,", TO(FP32, 0)},
    {"BSTART.VEC TCVT,", plain_to_integer, FLOATS, "T#1,", TO(S32, 0)},
    {"BSTART.VEC TCVT,", plain_from_integer, INTEGERS, "T#1,", TO(FP32, 0)},
    {"BSTART.VEC TCVT,", plain_clamp, "S32 S16", "T#1,", TO(S8, 1)},
    {"BSTART.SFU TQUANT,", plain_quantize, "FP32", "T#1,", "B.DATR {NORM, S8, Zero, EQ, 0, 1, 0}"},
    {"BSTART.SFU TDEQUANT,", plain_dequantize, "S8", "T#1,",
     "B.DATR {NORM, FP32, Zero, EQ, 0, 0, 0}"},

    {"BSTART.SFU TROWSUM,", plain_row_sum, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TCOLSUM,", plain_column_sum, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TROWMAX,", plain_row_maximum, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TCOLMAX,", plain_column_maximum, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TROWARGMAX,", plain_row_position, FLOATS, "T#1,", NULL},
    {"BSTART.SFU TROWSUM,", plain_integer_row_sum, INTEGERS, "T#1,", NULL},
    {"BSTART.SFU TCOLSUM,", plain_integer_column_sum, INTEGERS, "T#1,", NULL},

    {"BSTART.TLOAD", plain_copy, "FP32 FP16 E2M1X2", "", "B.IOR a0, a1"},
    {"BSTART.TSTORE", plain_copy, "FP32 FP16 E2M1X2", "T#1,", "B.IOR a0, a1"},
};

#define PLAIN_FPATR "B.FPATR 0, 0, 0, 0, 0, 0, 0, 0, 0"

static const struct contest products[] = {
    {"BSTART.TMATMUL", plain_product,
     "FP16 FP32 TF32 HF32 BF16 HiF8 E4M3 E5M2 E3M2 E2M3 E2M1X2 E1M2X2", "T#1, T#3,", PLAIN_FPATR},
    {"BSTART.TMATMULMX", plain_product, "E4M3 E2M1X2", "T#1, T#2,;T#3, T#4,", PLAIN_FPATR},
};

static struct pto_machine *machine;

static void insist(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "bench/tile_operations: %s failed\n", what);
        exit(2);
    }
}

static void set(const char *name, uint64_t index, uint64_t value)
{
    insist(!pto_set(machine, pto_state(name), index, value), name);
}

/* Scattered floats from 0.5 to 2, and integers that are not 0. */
static uint64_t value_at(enum data_type type, uint32_t place)
{
    uint32_t bits = (place * place + 1) * 0x9e3779b9;
    if (!data_type_is_float(type))
        return type == TYPE_NONE ? bits >> 31 : bits >> (32 - data_type_bits(type)) | 2;
    return numeric_convert(&(struct numeric_context){.rounding = ROUND_NEAREST_EVEN}, type,
                           TYPE_FP32, 0x3f000000 + (bits >> 8));
}

static unsigned capacity_of(enum data_type type, unsigned elements)
{
    return elements * (type == TYPE_NONE ? 8 : data_type_bits(type)) / 8;
}

static void make_tile(unsigned tile, enum data_type type, enum tile_layout layout, unsigned rows,
                      unsigned columns)
{
    set("tile.type", tile, type);
    set("tile.layout", tile, layout);
    set("tile.capacity", tile,
        capacity_of(type, rows * columns) < 128 ? 128 : capacity_of(type, rows * columns));
    set("tile.columns", tile, columns);
    set("tile.valid_rows", tile, rows);
    set("tile.valid_columns", tile, columns);
    set("tile.pe_mask", tile, 8);
    set("tile.allocated", tile, 1);
    for (unsigned i = 0; i < rows * columns; i++)
        set("tile.element", element_index(tile, i / columns, i % columns),
            value_at(type, i + tile * 77));
}

static void make_operands(enum data_type type, bool product)
{
    insist(!pto_reset(machine), "a reset");
    set("gpr", A0, BASE);
    set("gpr", A1, capacity_of(type, SIDE));
    if (product) {
        make_tile(0, type, LAYOUT_CUBE_M32, M, K);
        make_tile(1, TYPE_E8M0, LAYOUT_ROW_MAJOR, M, K / 32);
        make_tile(2, type, LAYOUT_CUBE_N8, K, N);
        make_tile(3, TYPE_E8M0, LAYOUT_ROW_MAJOR, K / 32, N);
        return;
    }
    for (unsigned tile = 0; tile < COLUMN; tile++)
        make_tile(tile, type, LAYOUT_ROW_MAJOR, SIDE, SIDE);
    make_tile(COLUMN, type, LAYOUT_ROW_MAJOR, SIDE, 1);
    make_tile(PREDICATE, TYPE_NONE, LAYOUT_ROW_MAJOR, SIDE, SIDE);
    for (uint32_t i = 0; i < SIDE * SIDE / 2; i++)
        set("mem64", BASE + 8 * i, i);
}

struct block {
    unsigned count;
    struct instruction words[MOST_WORDS];
};

#define ADD(block, ...)                                                                            \
    do {                                                                                           \
        char line[LINE];                                                                           \
        struct assembly_error error;                                                               \
        snprintf(line, sizeof line, __VA_ARGS__);                                                  \
        insist(assemble(line, &(block)->words[(block)->count++], &error), line);                   \
    } while (0)

/* The least that holds the result. */
static unsigned result_bytes(const struct contest *contest, enum data_type type, bool product,
                             bool reduces)
{
    char to[16];
    if (product)
        return M * N * 4;
    if (contest->more && sscanf(contest->more, "B.DATR {NORM, %15[^,]", to) == 1)
        type = data_type_by_name(to);
    if (contest->plain == plain_compare)
        type = TYPE_NONE;
    if (contest->plain == plain_row_position)
        type = TYPE_U32;
    return capacity_of(type, reduces ? SIDE : SIDE * SIDE);
}

static struct block build_block(const struct contest *contest, enum data_type type, bool product)
{
    struct block block = {0};
    ADD(&block, "%s %s", contest->start, data_type_name(type));
    const struct tile_operation *operation =
        tile_operation_started(decode(block.words[0]), block.words[0].word);
    bool reduces = operation->properties & TILE_REDUCES;
    if (contest->more)
        ADD(&block, "%s", contest->more);
    ADD(&block, "B.DIM zero, %d, ->LB0", product ? M : SIDE);
    ADD(&block, "B.DIM zero, %d, ->LB1", product ? N : SIDE);
    if (product)
        ADD(&block, "B.DIM zero, %d, ->LB2", K);
    const char *last = contest->operands, *second = strchr(last, ';');
    if (second) {
        ADD(&block, "B.IOT %.*s mask=1000", (int)(second - last), last);
        last = second + 1;
    }
    if (operation->id == TILE_OP_TSTORE)
        ADD(&block, "B.IOT %s mask=1000, last", last);
    else
        ADD(&block, "B.IOT %s mask=1000, last, ->U<%d>", last,
            __builtin_ctz(result_bytes(contest, type, product, reduces) / 64));
    ADD(&block, "BSTOP");
    return block;
}

static double time_model(const struct block *block, const char *name)
{
    clock_t start = clock();
    for (unsigned i = 0; i < REPEATS * block->count; i++) {
        const struct instruction *next = &block->words[i % block->count];
        const struct pto_record *record;
        insist(!pto_execute(machine, next->word, next->length, &record) && !record->trap.fault,
               name);
    }
    return (double)(clock() - start);
}

static double time_plain(plain_loop *plain)
{
    clock_t start = clock();
    for (unsigned i = 0; i < REPEATS; i++)
        plain();
    return (double)(clock() - start);
}

static bool misses(const struct contest *contest, enum data_type type, bool product,
                   const char *wanted)
{
    char name[LINE], to[16] = "";
    const char *operation = strrchr(contest->start, ' ');
    operation = operation ? operation + 1 : contest->start + strlen("BSTART.");
    if (contest->more)
        sscanf(contest->more, "B.DATR {NORM, %15[^,]", to);
    snprintf(name, sizeof name, "%.*s of %s%s%s", (int)strcspn(operation, ","), operation,
             data_type_name(type), *to ? " to " : "", to);
    if (!strstr(name, wanted))
        return false;
    make_operands(type, product);
    struct block block = build_block(contest, type, product);
    double best[2] = {0, 0};
    for (unsigned round = 0; round < 2 * ROUNDS; round++) {
        double time = round % 2 ? time_model(&block, name) : time_plain(contest->plain);
        if (round < 2 || time < best[round % 2])
            best[round % 2] = time;
    }
    double goal = product && type == TYPE_FP16 ? 3 : 5;
    printf("%s over a scalar loop: %.2f (goal at most %g)\n", name, best[1] / best[0], goal);
    return best[1] / best[0] > goal;
}

static bool any_misses(const struct contest *contests, size_t count, const char *wanted)
{
    bool missed = false;
    for (size_t i = 0; i < count; i++) {
        char type[16];
        int length;
        for (const char *at = contests[i].types; sscanf(at, "%15s%n", type, &length) == 1;
             at += length)
            missed |= misses(&contests[i], data_type_by_name(type), contests == products, wanted);
    }
    return missed;
}

int main(int argc, char **argv)
{
    const char *wanted = argc > 1 ? argv[1] : "";
    insist(!pto_create(bundled_release.name, &(struct pto_options){"default"}, &machine, NULL),
           "making a machine");
    plain_prepare();
    bool missed = any_misses(products, sizeof products / sizeof *products, wanted);
    missed |= any_misses(elementwise, sizeof elementwise / sizeof *elementwise, wanted);
    pto_destroy(machine);
    return missed;
}
