#include "runner/fuzz/tile_recipes.h"

#include "isa/float_format.h"

enum { COMPARE_MODES = 6, ROUNDING_MODES = 8, BINS = 256 };

bool operation_is_among(const struct tile_writer *writer, const enum tile_operation_id *ids)
{
    while (*ids != TILE_OP_COUNT && *ids != writer->operation->id)
        ids++;
    return *ids != TILE_OP_COUNT;
}

/* A block with one result, of the writer's shape and type. */
static struct sample_block usual_block(const struct tile_writer *writer)
{
    return (struct sample_block){
        .type = writer->type,
        .dimensions = {writer->columns, writer->rows, writer->physical_columns},
        .results = {plain_capacity(writer, writer->type, writer->rows, writer->physical_columns)}};
}

static void reshape(const struct tile_writer *writer, struct sample_block *block, unsigned rows,
                    unsigned columns, unsigned physical_columns)
{
    block->dimensions[0] = columns;
    block->dimensions[1] = rows;
    block->dimensions[2] = physical_columns;
    block->results[0] = plain_capacity(writer, writer->type, rows, physical_columns);
}

void drop_dimensions(struct sample_block *block)
{
    memset(block->dimensions, 0, sizeof block->dimensions);
}

void add_block_scalar(struct sample_block *block, uint64_t bits)
{
    block->scalars[block->scalar_count++].bits = bits;
}

static void add_element(struct tile_writer *writer, struct sample_block *block)
{
    add_block_scalar(block, random_element(writer->rng, block->type, writer->flavour));
}

static void load_random(struct tile_writer *writer, unsigned rows, unsigned columns)
{
    struct sample_tile tile;
    draw_tile(writer, &tile, writer->type, rows, columns);
    load_local(writer, &tile);
}

void load_usual(struct tile_writer *writer, unsigned count)
{
    while (count-- > 0)
        load_random(writer, writer->rows, writer->columns);
}

void add_operand(struct tile_writer *writer, unsigned hand)
{
    writer->operands[writer->operand_count++] = hand;
}

unsigned write_comparison(struct tile_writer *writer, enum data_type type, uint64_t scalar)
{
    struct sample_block block = usual_block(writer);
    bool with_scalar = writer->operand_count == 1;
    block.start = with_scalar ? "BSTART.TEPL TCMPS," : "BSTART.TEPL TCMP,";
    block.type = type;
    block.has_attributes = true;
    block.attributes.compare = below(writer->rng, COMPARE_MODES);
    block.results[0] = plain_capacity(writer, TYPE_U8, writer->rows, writer->physical_columns);
    if (with_scalar)
        add_block_scalar(&block, scalar);
    write_block(writer, &block);
    return writer->first_result;
}

/* Only a comparison makes a predicate, and only a selection shows one. */
static void compare_and_select(struct tile_writer *writer, struct sample_block *block)
{
    bool with_scalar = OPERATION_IS(writer, TILE_OP_TCMPS, TILE_OP_TSELS);
    struct sample_tile left, right;
    draw_tile(writer, &left, writer->type, writer->rows, writer->columns);
    draw_tile(writer, &right, writer->type, writer->rows, writer->columns);
    for (unsigned i = 0; i < writer->rows * writer->columns; i += 3)
        right.data[i] = left.data[i];
    load_local(writer, &left);
    if (!with_scalar)
        load_local(writer, &right);
    add_operand(writer, write_comparison(writer, writer->type, left.data[writer->columns / 2]));
    add_operand(writer, 0);
    if (with_scalar)
        add_element(writer, block);
    else
        add_operand(writer, 1);
    block->start = with_scalar ? "BSTART.TEPL TSELS," : "BSTART.TEPL TSEL,";
}

static void with_one_tile(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    load_usual(writer, 1);
}

static void with_tiles(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    load_usual(writer, OPERATION_IS(writer, TILE_OP_TFMA) ? 3 : 2);
}

static void with_scalar(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, !OPERATION_IS(writer, TILE_OP_TEXPANDS));
    add_element(writer, block);
}

static void reduce(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    block->results[0] = plain_capacity(writer,
                                       OPERATION_IS(writer, TILE_OP_TROWARGMAX, TILE_OP_TROWARGMIN,
                                                    TILE_OP_TCOLARGMAX, TILE_OP_TCOLARGMIN)
                                           ? TYPE_U32
                                           : writer->type,
                                       writer->rows, writer->physical_columns);
}

static void expand(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    bool by_row = writer->operation->id < TILE_OP_TCOLEXPAND;
    struct sample_tile line;
    load_usual(writer, !OPERATION_IS(writer, TILE_OP_TROWEXPAND, TILE_OP_TCOLEXPAND));
    draw_tile(writer, &line, writer->type, by_row ? writer->rows : 1, by_row ? 1 : writer->columns);
    line.physical_columns = by_row ? 1 : writer->physical_columns;
    load_local(writer, &line);
}

static void load_part(struct tile_writer *writer)
{
    unsigned rows = 1 + below(writer->rng, writer->rows);
    load_random(writer, rows, 1 + below(writer->rng, writer->columns));
}

static void combine_part(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    bool whole_first = one_in(writer->rng, 2);
    load_usual(writer, whole_first);
    load_part(writer);
    load_usual(writer, !whole_first);
}

static void convert(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    block->has_attributes = true;
    block->attributes.type = writer->second_type;
    block->attributes.rounding = below(writer->rng, ROUNDING_MODES);
    block->attributes.saturate = one_in(writer->rng, 2);
    block->results[0] =
        plain_capacity(writer, writer->second_type, writer->rows, writer->physical_columns);
    if (writer->operation->id == TILE_OP_TCVT && writer->is_elaborate)
        block->attributes.layout = "ND2DN";
}

static void quantize(struct tile_writer *writer, struct sample_block *block)
{
    enum data_type integer = ONE_OF(writer->rng, TYPE_S8, TYPE_U8);
    bool inverse = OPERATION_IS(writer, TILE_OP_TDEQUANT);
    writer->type = block->type = inverse ? integer : TYPE_FP32;
    writer->second_type = inverse ? TYPE_FP32 : integer;
    convert(writer, block);
    add_block_scalar(block, random_element(writer->rng, TYPE_FP32, FLAVOUR_MODERATE));
    add_block_scalar(block, below(writer->rng, 256) - (integer == TYPE_S8 ? 128 : 0));
}

static void make_pattern(struct tile_writer *writer, struct sample_block *block)
{
    if (writer->operation->id == TILE_OP_TCI) {
        block->dimensions[1] = 1;
        add_element(writer, block);
    } else {
        add_block_scalar(block, below(writer->rng, 9) - 4);
    }
    add_block_scalar(block, below(writer->rng, 2));
}

/* The filter is the first element's upper bytes, so that something is counted. */
static void count_bytes(struct tile_writer *writer, struct sample_block *block)
{
    unsigned bytes = data_type_bits(writer->type) / 8;
    struct sample_tile source, filter;
    draw_tile(writer, &source, writer->type, 1, writer->columns);
    draw_tile(writer, &filter, TYPE_U8, 3, 1);
    for (unsigned i = 0; i < filter.rows && i < bytes; i++)
        filter.data[i] = source.data[0] >> 8 * (bytes - 1 - i) & UINT8_MAX;
    load_local(writer, &source);
    load_local(writer, &filter);
    drop_dimensions(block);
    block->has_attributes = true;
    block->attributes.type = TYPE_U32;
    block->attributes.pad = below(writer->rng, PAD_VALUES);
    block->results[0] = BINS * sizeof(uint32_t);
}

static void sort(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    drop_dimensions(block);
    block->dimensions[0] = ONE_OF(writer->rng, 0, 1, 2, 3, 4, 64);
    add_block_scalar(block, below(writer->rng, 2));
    block->results[1] = plain_capacity(writer, TYPE_U32, writer->rows, writer->physical_columns);
}

static void load_sorted(struct tile_writer *writer, bool descending)
{
    struct sample_tile row;
    draw_tile(writer, &row, writer->type, 1, 1 + below(writer->rng, writer->columns));
    for (unsigned end = 1; data_type_is_float(row.type) && end < row.columns; end++)
        for (uint64_t *at = row.data + end; at > row.data; at--) {
            double before = float_to_double(row.type, at[-1]), own = float_to_double(row.type, *at);
            if (descending ? before >= own : before <= own)
                break;
            uint64_t moved = *at;
            *at = at[-1];
            at[-1] = moved;
        }
    load_local(writer, &row);
}

static void merge(struct tile_writer *writer, struct sample_block *block)
{
    bool descending = one_in(writer->rng, 2);
    load_sorted(writer, descending);
    load_sorted(writer, descending);
    drop_dimensions(block);
    add_block_scalar(block, descending);
}

static void concatenate(struct tile_writer *writer, struct sample_block *block)
{
    unsigned more = 1 + below(writer->rng, 4), columns = writer->columns + more;
    load_usual(writer, 1);
    load_random(writer, writer->rows, more);
    reshape(writer, block, writer->rows, columns, power_of_two_from(columns));
}

/* The source repeats along the diagonal on which the two readings of the offsets lie. */
static void extract(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    unsigned side = writer->rows + writer->columns, period = writer->columns * side + writer->rows;
    struct sample_tile source;
    draw_tile(writer, &source, writer->type, side, side);
    for (unsigned i = period; i < source.rows * source.columns; i++)
        source.data[i] = source.data[i - period];
    load_local(writer, &source);
}

static void insert(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    load_part(writer);
    drop_dimensions(block);
}

static void transpose(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    reshape(writer, block, writer->columns, writer->rows, power_of_two_from(writer->rows));
}

static void fill_padding(struct tile_writer *writer, struct sample_block *block)
{
    load_usual(writer, 1);
    block->dimensions[0] = writer->physical_columns;
    block->dimensions[1]++;
    block->results[0] *= 2;
    add_element(writer, block);
}

/* Each column of row numbers is a rotation, so a scatter has no two elements for one place. */
static void permute_rows(struct tile_writer *writer, struct sample_block *block)
{
    (void)block;
    struct sample_tile numbers;
    load_usual(writer, 1);
    draw_tile(writer, &numbers, ONE_OF(writer->rng, TYPE_S32, TYPE_U32), writer->rows,
              writer->columns);
    for (unsigned i = 0; i < writer->rows * writer->columns; i++)
        numbers.data[i] =
            ((i < writer->columns ? numbers.data[i] : numbers.data[i - writer->columns]) + 1) %
            writer->rows;
    load_local(writer, &numbers);
}

/* A recipe serves the operations from its own to that of the next row. */
static const struct {
    enum tile_operation_id first;
    void (*prepare)(struct tile_writer *writer, struct sample_block *block);
} recipes[] = {
    {TILE_OP_TADD, with_tiles},
    {TILE_OP_TCMP, compare_and_select},
    {TILE_OP_TABS, with_one_tile},
    {TILE_OP_TSEL, compare_and_select},
    {TILE_OP_TCVT, convert},
    {TILE_OP_TFMA, with_tiles},
    {TILE_OP_TADDS, with_scalar},
    {TILE_OP_TCMPS, compare_and_select},
    {TILE_OP_TEXPANDS, with_scalar},
    {TILE_OP_TROWSUM, reduce},
    {TILE_OP_TROWEXPAND, expand},
    {TILE_OP_TROWARGMAX, reduce},
    {TILE_OP_TCOLEXPAND, expand},
    {TILE_OP_TCOLARGMAX, reduce},
    {TILE_OP_TCONCAT, concatenate},
    {TILE_OP_TEXTRACT, extract},
    {TILE_OP_TINSERT, insert},
    {TILE_OP_TIMG2COL, with_one_tile},
    {TILE_OP_TFILLPAD, fill_padding},
    {TILE_OP_TCI, make_pattern},
    {TILE_OP_THISTOGRAM, count_bytes},
    {TILE_OP_TQUANT, quantize},
    {TILE_OP_TSORT, sort},
    {TILE_OP_TMRGSORT, merge},
    {TILE_OP_TTRANS, transpose},
    {TILE_OP_TGATHER, permute_rows},
    {TILE_OP_TPARTADD, combine_part},
    {TILE_OP_TMOV, move_within_core},
    {TILE_OP_TPREFETCH, prefetch_memory},
    {TILE_OP_MGATHER, index_memory},
    {TILE_OP_GMOV, move_from_peer},
};

void write_operation(struct tile_writer *writer)
{
    enum tile_operation_id id = writer->operation->id;
    if (id == TILE_OP_TLOAD || id == TILE_OP_TSTORE) {
        load_and_store(writer);
    } else if (writer->operation->family == TILE_FAMILY_CUBE) {
        write_matrix_product(writer);
    } else {
        size_t row = COUNT_OF(recipes) - 1;
        while (recipes[row].first > id)
            row--;
        struct sample_block block = usual_block(writer);
        recipes[row].prepare(writer, &block);
        write_block(writer, &block);
    }
}
