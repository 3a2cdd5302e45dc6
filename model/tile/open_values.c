/* What the specification leaves open in a commit, for the step's record. docs/numerics.md lists the
 * numeric cases. */
#include <stdlib.h>

#include "model/tile/run.h"

enum { ASL_TILE_ELEMENTS = 32768 };

/* The source may be one row or one column. */
static struct float_value operand_at(const struct tile *source, unsigned row, unsigned column)
{
    const struct shape *shape = &source->shape;
    return float_decode(shape->type, tile_get(source, shape->valid_rows == 1 ? 0 : row,
                                              shape->valid_columns == 1 ? 0 : column));
}

/* Whether the function is taken of a zero, an infinity or a NaN. */
static bool has_special_argument(const struct run *run, unsigned row, unsigned column)
{
    struct float_value left = operand_at(run->source[0], row, column);
    if (run->rule->operation != OP_EXP_DIFFERENCE)
        return left.kind != FLOAT_FINITE;
    struct float_value right = operand_at(run->source[1], row, column);
    return left.kind > FLOAT_FINITE || right.kind > FLOAT_FINITE ||
           (left.rank == right.rank && (left.negative == right.negative || !left.rank));
}

/* The finite results that must be exact are all 0 or 1, as exp(0) and log(1) are. */
static void mark_exact_results(struct run *run)
{
    struct tile *result = run->result[0].tile;
    uint64_t one = element_one(result->shape.type);
    FOR_VALID (row, column, result) {
        uint64_t bits = tile_get(result, row, column);
        if (run->rule->operation == OP_LOG
                ? !bits
                : (!bits || bits == one) && has_special_argument(run, row, column))
            result->defined[tile_place(result, row, column)] = DEFINED_EXACTLY;
    }
}

bool tile_element_is_exact(const struct tile_file *file, unsigned slot, unsigned row,
                           unsigned column)
{
    const struct tile *tile = tile_at(file, slot);
    return tile->defined[tile_place(tile, row, column)] == DEFINED_EXACTLY;
}

/* A core may be one step off, and so at the ends of the range may raise other flags. */
static void note_approximation(struct run *run)
{
    if (!tile_holds_class(run->source[0], FLOAT_FINITE) &&
        (run->source_count == 1 || !tile_holds_class(run->source[1], FLOAT_FINITE)))
        return;
    run->open |= PTO_OPEN_ACCURACY;
    run->open_flags |= FLAG_OVERFLOW | FLAG_UNDERFLOW | FLAG_INEXACT;
    mark_exact_results(run);
}

static bool may_round_inward(enum rounding rounding)
{
    return rounding != ROUND_NEAREST_EVEN && rounding != ROUND_NEAREST_AWAY;
}

static void note_float_conversion(struct run *run, enum data_type to)
{
    const struct numeric_context *numeric = &run->numeric;
    const struct tile *source = run->source[0];
    bool by_parity = numeric->rounding == ROUND_NEAREST_EVEN || numeric->rounding == ROUND_ODD;
    if (((numeric->saturate || !float_format(to)->canonical_nan) &&
         tile_holds_class(source, FLOAT_QUIET_NAN)) ||
        ((to == TYPE_E4M3 || to == TYPE_HIF8) && numeric->flags & FLAG_OVERFLOW &&
         !numeric->saturate && may_round_inward(numeric->rounding)) ||
        (to == TYPE_HIF8 && numeric->flags & FLAG_UNDERFLOW && by_parity))
        run->open |= PTO_OPEN_NUMERIC;
    if (numeric->flags & FLAG_OVERFLOW && tile_holds_class(source, FLOAT_INFINITE))
        run->open_flags |= FLAG_INVALID | FLAG_OVERFLOW | FLAG_INEXACT;
    if (numeric->flags & FLAG_INEXACT && (to == TYPE_HIF8 || type_in(FOUR_BIT, to)))
        run->open_flags |= FLAG_UNDERFLOW;
}

static void note_conversion(struct run *run, enum data_type to)
{
    if (!data_type_is_float(to) && run->numeric.flags & FLAG_OVERFLOW)
        run->open_flags |= FLAG_INVALID | FLAG_OVERFLOW | FLAG_INEXACT;
    if (data_type_is_float(to) && to != TYPE_E8M0)
        note_float_conversion(run, to);
}

static void note_arithmetic(struct run *run)
{
    switch (run->rule->operation) {
    case OP_EXP:
    case OP_LOG:
    case OP_RSQRT:
    case OP_EXP_DIFFERENCE:
        note_approximation(run);
        break;
    case OP_CONVERT:
    case OP_QUANTIZE:
        note_conversion(run, run->block.type);
        break;
    case OP_MULTIPLY_ADD: /* zero times infinity, plus a quiet NaN */
        if (run->numeric.flags & FLAG_INVALID && tile_holds_class(run->source[2], FLOAT_QUIET_NAN))
            run->open_flags |= FLAG_INVALID;
        break;
    default:
        break;
    }
}

void inherit_open_values(struct run *run)
{
    for (unsigned i = 0; i < run->source_count; i++)
        if (run->source[i]->open)
            run->open |= PTO_OPEN_SOURCE;
    for (unsigned i = 0; i < run->header->shared_count; i++)
        if (!run->header->shared[i].size_code && shared_tile(run, i)->open)
            run->open |= PTO_OPEN_SOURCE;
}

static bool raises_flags(const struct run *run)
{
    const struct rule *rule = run->rule;
    return rule->kernel == multiply_matrices || rule->kernel == sort_groups ||
           rule->kernel == merge_rows ||
           (rule->operation != OP_COPY &&
            (data_type_is_float(run->type) || data_type_is_float(run->block.type)));
}

void find_open_values(struct run *run)
{
    note_arithmetic(run);
    if (run->open & ~(PTO_OPEN_ACCURACY | PTO_OPEN_NUMERIC) && raises_flags(run))
        run->open_flags = ALL_FLAGS;
}

void report_tile(struct run *run, unsigned slot)
{
    struct tile *tile = run->machine->tiles.slot[slot];
    tile->open |= run->open;
    note_tile_made(run->machine, slot, tile->open, tile->open & PTO_OPEN_ACCURACY ? 1 : 0);
    if (tile->shape.rows * tile->shape.columns > ASL_TILE_ELEMENTS)
        note_open(run->machine, PTO_OPEN_CAPACITY);
}

void note_unwritten_words(struct run *run, const struct tile *tile, unsigned top, unsigned left,
                          unsigned rows, unsigned columns)
{
    if (!tile->allocated || !tile_all_defined(tile, top, left, rows, columns))
        run->open |= PTO_OPEN_PADDING;
}

static int by_address(const void *a, const void *b)
{
    uint64_t left = ((const struct span *)a)->address, right = ((const struct span *)b)->address;
    return (left > right) - (left < right);
}

static bool rise_apart(const struct span *spans, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (spans[i].address < spans[i - 1].address ||
            spans[i].address - spans[i - 1].address < spans[i - 1].size)
            return false;
    return true;
}

void note_shared_addresses(struct run *run, struct span *spans, size_t count)
{
    if (rise_apart(spans, count))
        return;
    qsort(spans, count, sizeof *spans, by_address);
    if (!rise_apart(spans, count))
        run->open |= PTO_OPEN_ORDER;
}
