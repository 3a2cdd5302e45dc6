/* Cuts arrays into batches for the fast paths, and gives the exact routine what they leave. */
#include <string.h>

#include "model/numeric/lanes.h"

/* Few enough lines that a strided walk keeps them all in the first cache. */
enum { STRIDED_LINES = 64 };

struct job {
    struct numeric_context *numeric;
    struct element_function function;
    enum { PATH_EXACT, PATH_INTEGER, PATH_FLOAT } path;
    const struct float_unit *unit;
    unsigned environment;
    struct float_plan plan;
    struct lane_tables tables;
};

static void start_job(struct job *job, struct numeric_context *numeric,
                      struct element_function function)
{
    job->numeric = numeric;
    job->function = function;
    job->unit = host_float_unit();
    bool fits = data_type_bits(function.from) <= 32 && data_type_bits(function.to) <= 32;
    if (fits && integer_lanes_take(&function))
        job->path = PATH_INTEGER;
    else if (fits && job->unit && float_lanes_plan(&job->plan, &job->tables, &function, numeric))
        job->path = PATH_FLOAT;
    else
        job->path = PATH_EXACT;
    job->environment = job->path == PATH_FLOAT ? job->unit->enter() : 0;
}

static void finish_job(const struct job *job)
{
    if (job->path == PATH_FLOAT)
        job->unit->leave(job->environment);
}

static void settle_deferred(const struct job *job, struct batch *batch)
{
    for (size_t group = 0; group < batch->count / GROUP_LANES; group++)
        for (unsigned lanes = batch->deferred[group]; lanes; lanes &= lanes - 1) {
            size_t lane = group * GROUP_LANES + __builtin_ctz(lanes);
            uint64_t operands[MOST_OPERANDS];
            for (unsigned i = 0; i < MOST_OPERANDS; i++)
                operands[i] = batch->operands[i][lane];
            batch->results[lane] = element_evaluate(job->numeric, &job->function, operands);
        }
}

static void run_batch(const struct job *job, struct batch *batch)
{
    if (job->path == PATH_INTEGER)
        integer_lanes(&job->function, job->numeric->saturate, batch);
    else if (job->unit->map(&job->plan, batch, &job->numeric->flags))
        settle_deferred(job, batch);
}

static size_t whole_groups(size_t count)
{
    return (count + GROUP_LANES - 1) / GROUP_LANES * GROUP_LANES;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool is_lanes(const struct array *array, size_t count)
{
    return array->bytes == 4 && array->across == 1 && count % GROUP_LANES == 0;
}

/* Inlined, so that each width and a step of 1 get a loop of their own. */
static inline __attribute__((always_inline)) void widen(uint32_t *restrict lanes, const char *from,
                                                        unsigned bytes, size_t step, size_t count)
{
    if (step == 1)
        for (size_t i = 0; i < count; i++)
            lanes[i] = element_load(from + i * bytes, bytes);
    else
#pragma GCC unroll 4
        for (size_t i = 0; i < count; i++)
            lanes[i] = element_load(from + i * step * bytes, bytes);
}

/* The lanes that fill the last group repeat the first, and so raise no flag of their own. */
static const uint32_t *load_lanes(const struct array *array, size_t row, size_t column,
                                  size_t count, uint32_t *restrict lanes)
{
    const void *from = array_at(array, row, column);
    if (is_lanes(array, count))
        return from;
    size_t loaded = array->across ? count : 0;
    if (array->bytes == 1)
        widen(lanes, from, 1, array->across, loaded);
    else if (array->bytes == 2)
        widen(lanes, from, 2, array->across, loaded);
    else
        widen(lanes, from, 4, array->across, loaded);
    uint32_t first = element_load(from, array->bytes);
    for (size_t i = loaded; i < whole_groups(count); i++)
        lanes[i] = first;
    return lanes;
}

static void store_lanes(void *restrict to, unsigned bytes, const uint32_t *lanes, size_t count)
{
    if (bytes == 1)
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)to)[i] = lanes[i];
    else if (bytes == 2)
        for (size_t i = 0; i < count; i++)
            ((uint16_t *)to)[i] = lanes[i];
    else
        memcpy(to, lanes, count * sizeof *lanes);
}

static void map_batch(const struct job *job, const struct array_map *map, size_t row, size_t column,
                      size_t count)
{
    _Alignas(32) uint32_t operands[MOST_OPERANDS][BATCH_LANES], results[BATCH_LANES];
    struct batch batch = {.count = whole_groups(count)};
    for (unsigned i = 0; i < MOST_OPERANDS; i++)
        batch.operands[i] = i < operand_count(map->operation)
                                ? load_lanes(&map->operands[i], row, column, count, operands[i])
                                : batch.operands[0];
    void *to = array_at(&map->result, row, column);
    batch.results = is_lanes(&map->result, count) && to != batch.operands[0] ? to : results;
    run_batch(job, &batch);
    if (batch.results != to)
        store_lanes(to, map->result.bytes, results, count);
}

static void map_exactly(const struct job *job, const struct array_map *map, size_t row,
                        size_t columns)
{
    uint64_t operands[MOST_OPERANDS] = {0};
    for (size_t column = 0; column < columns; column++) {
        for (unsigned i = 0; i < operand_count(map->operation); i++)
            operands[i] = array_get(&map->operands[i], row, column);
        element_store(array_at(&map->result, row, column), map->result.bytes,
                      element_evaluate(job->numeric, &job->function, operands));
    }
}

/* Whether each row starts where the one before it ends, so that all of them make one long row. */
static bool is_seamless(const struct array_map *map)
{
    bool seamless = map->result.down == map->columns;
    for (unsigned i = 0; i < operand_count(map->operation); i++)
        seamless &= map->operands[i].down == map->columns * map->operands[i].across;
    return seamless;
}

void array_map(struct numeric_context *numeric, const struct array_map *map)
{
    struct job job;
    start_job(&job, numeric,
              (struct element_function){map->operation, map->result.type, map->operands[0].type,
                                        map->parameter});
    bool seamless = is_seamless(map);
    size_t rows = seamless ? 1 : map->rows, columns = map->columns * (seamless ? map->rows : 1);
    for (size_t row = 0; row < rows; row++) {
        if (job.path == PATH_EXACT)
            map_exactly(&job, map, row, columns);
        else
            for (size_t column = 0; column < columns; column += BATCH_LANES)
                map_batch(&job, map, row, column, smaller(BATCH_LANES, columns - column));
    }
    finish_job(&job);
}

/* A column to a lane, so that each is still taken in order. */
static void reduce_batch(const struct job *job, struct array start, struct array source,
                         size_t rows, size_t count, struct array totals)
{
    _Alignas(32) uint32_t running[2][BATCH_LANES] = {{0}}, next[BATCH_LANES];
    struct batch batch = {.count = whole_groups(count)};
    batch.operands[0] = load_lanes(&start, 0, 0, count, running[1]);
    for (size_t row = 0; row < rows; row++) {
        batch.operands[1] = batch.operands[2] = load_lanes(&source, row, 0, count, next);
        batch.results = running[row % 2];
        run_batch(job, &batch);
        batch.operands[0] = batch.results;
    }
    for (size_t i = 0; i < count; i++)
        element_store(array_at(&totals, 0, i), totals.bytes, batch.operands[0][i]);
}

static void reduce_exactly(const struct job *job, struct array start, struct array source,
                           size_t rows, struct array totals)
{
    uint64_t total = array_get(&start, 0, 0);
    for (size_t row = 0; row < rows; row++)
        total = element_apply(job->numeric, job->function.operation, source.type, total,
                              array_get(&source, row, 0));
    element_store(totals.elements, totals.bytes, total);
}

void array_reduce(struct numeric_context *numeric, enum element_operation operation,
                  struct array source, size_t rows, size_t columns, struct array totals)
{
    union element identity = {0};
    struct array start = source;
    if (operation == OP_ADD || operation == OP_MULTIPLY)
        start = array_repeating(source.type, &identity,
                                operation == OP_ADD ? 0 : element_one(source.type));
    struct job job;
    start_job(&job, numeric, (struct element_function){operation, source.type, source.type, 0});
    size_t width = job.path == PATH_EXACT ? 1 : source.across == 1 ? BATCH_LANES : STRIDED_LINES;
    for (size_t column = 0; column < columns; column += width) {
        struct array first = array_from(start, 0, column), lines = array_from(source, 0, column);
        if (job.path == PATH_EXACT)
            reduce_exactly(&job, first, lines, rows, array_from(totals, 0, column));
        else
            reduce_batch(&job, first, lines, rows, smaller(width, columns - column),
                         array_from(totals, 0, column));
    }
    finish_job(&job);
}
