#include "runner/fuzz/tile_writer.h"

#include <stdarg.h>
#include <stdio.h>

#include "isa/assembler.h"

enum { FIRST_REGISTER = 2, LARGEST_SHORT_DIMENSION = 255 };
static const char hands[] = "TUMN", all_pes[] = "1111";
static const char *const cube_loads[LAYOUT_COUNT] = {
    [LAYOUT_CUBE_M16] = "ND2M16", [LAYOUT_CUBE_M32] = "ND2M32", [LAYOUT_CUBE_N8] = "ND2N8"};
static const char *const cube_stores[LAYOUT_COUNT] = {
    [LAYOUT_CUBE_M16] = "M162ND", [LAYOUT_CUBE_M32] = "M322ND", [LAYOUT_CUBE_N8] = "N82ND"};

static unsigned larger(unsigned one, unsigned other)
{
    return one > other ? one : other;
}

static unsigned rounded_up(unsigned value, unsigned unit)
{
    return (value + unit - 1) / unit * unit;
}

unsigned power_of_two_from(unsigned least)
{
    unsigned power = 1;
    while (power < least)
        power *= 2;
    return power;
}

unsigned plain_capacity(const struct tile_writer *writer, enum data_type type, unsigned rows,
                        unsigned physical_columns)
{
    unsigned elements = larger(8 * LEAST_CAPACITY / data_type_bits(writer->type),
                               8 * LEAST_CAPACITY / data_type_bits(writer->second_type));
    elements = larger(elements, power_of_two_from(rows) * physical_columns);
    return larger(LEAST_CAPACITY, elements * data_type_bits(type) / 8);
}

void draw_tile(struct tile_writer *writer, struct sample_tile *tile, enum data_type type,
               unsigned rows, unsigned columns)
{
    unsigned physical =
        columns == writer->columns ? writer->physical_columns : power_of_two_from(columns);
    if (rows * columns > MOST_ELEMENTS) {
        writer->overflowed = true;
        rows = columns = 1;
    }
    tile->type = type;
    tile->layout = LAYOUT_ROW_MAJOR;
    tile->rows = rows;
    tile->columns = columns;
    tile->physical_columns = physical;
    tile->capacity = plain_capacity(writer, type, rows, physical);
    for (unsigned i = 0; i < rows * columns; i++)
        tile->data[i] = random_element(writer->rng, type, writer->flavour);
}

void make_cube(struct sample_tile *tile, enum tile_layout layout)
{
    unsigned bits = data_type_bits(tile->type);
    unsigned bytes = layout == LAYOUT_CUBE_N8
                         ? rounded_up(tile->rows * bits, 128) * rounded_up(tile->columns, 8) / 8
                         : (layout == LAYOUT_CUBE_M16 ? 16 : 32) * tile->columns * bits / 8;
    tile->layout = layout;
    tile->physical_columns = 0;
    tile->capacity = larger(LEAST_CAPACITY, power_of_two_from(bytes));
}

static void add_step(struct tile_writer *writer, struct instruction instruction)
{
    writer->overflowed |= writer->program.step_count == MOST_PROGRAM_STEPS;
    if (!writer->overflowed)
        writer->program.steps[writer->program.step_count++] = instruction;
}

__attribute__((format(printf, 2, 3))) static void emit(struct tile_writer *writer,
                                                       const char *pattern, ...)
{
    char text[DISASSEMBLY_SIZE];
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
    struct instruction instruction = {0};
    struct assembly_error error;
    writer->overflowed |= !assemble(text, &instruction, &error);
    add_step(writer, instruction);
}

static bool does_damage(struct tile_writer *writer, enum damage damage)
{
    return writer->damage == damage && one_in(writer->rng, 3);
}

void place_tile(struct tile_writer *writer, const struct sample_tile *tile, struct value scalars[2])
{
    unsigned bits = data_type_bits(tile->type), bytes = rounded_up(bits, 8) / 8;
    unsigned stride = rounded_up(tile->columns * bits, 8) / 8;
    stride += bytes * ONE_OF(writer->rng, 0, 0, 1, 3);
    unsigned start = DATA_START + writer->bytes_used + bytes * below(writer->rng, 2);
    writer->bytes_used = rounded_up(start + tile->rows * stride + 8, 64) - DATA_START;
    writer->overflowed |= DATA_START + writer->bytes_used > DATA_END;
    for (unsigned i = 0; !writer->overflowed && i < tile->rows * tile->columns; i++) {
        unsigned bit = 8 * (start + i / tile->columns * stride) + i % tile->columns * bits;
        writer->program.state[place_of_word(bit / 8)].bits |= tile->data[i] << bit % 64;
    }
    scalars[0] = (struct value){start + does_damage(writer, DAMAGE_POINTER), true};
    scalars[1] = (struct value){stride, false};
}

static unsigned register_with(struct tile_writer *writer, struct value value)
{
    unsigned gpr = FIRST_REGISTER + writer->registers_used++;
    writer->overflowed |= gpr >= GPR_COUNT;
    if (!writer->overflowed)
        writer->program.state[gpr] = value;
    return gpr;
}

static unsigned size_code(unsigned capacity)
{
    return __builtin_ctz(capacity / LEAST_CAPACITY) + 1;
}

static void write_attributes(struct tile_writer *writer, const struct sample_block *block)
{
    if (block->has_attributes)
        emit(writer, "B.DATR {%s, %u, %u, %u, %u, %u, 0}",
             block->attributes.layout ? block->attributes.layout : "NORM", block->attributes.type,
             block->attributes.pad, block->attributes.compare, block->attributes.rounding,
             block->attributes.saturate);
    if (block->post_process.length)
        add_step(writer, block->post_process);
    for (unsigned i = 0; i < COUNT_OF(block->dimensions); i++) {
        unsigned size = block->dimensions[i];
        if (size && size <= LARGEST_SHORT_DIMENSION && one_in(writer->rng, 2))
            emit(writer, "C.B.DIMI %u, ->LB%u", size, i);
        else if (size)
            emit(writer, "B.DIM zero, %u, ->LB%u", size, i);
    }
}

/* Two sources go on each B.IOT, and the first result on the last of those. */
static void bind_locals(struct tile_writer *writer, const unsigned *results, const char *mask)
{
    unsigned source = 0, result = 0, result_count = !!results[0] + !!results[1] + !!results[2];
    writer->first_result = writer->hands_used;
    while (source < writer->operand_count || result < result_count) {
        char sources[16] = "", destination[16] = "";
        for (size_t i = 0; i < 2 && source < writer->operand_count; i++)
            sprintf(sources + strlen(sources), "%c#1, ",
                    hands[writer->operands[source++] % HAND_COUNT]);
        if (source == writer->operand_count && result < result_count)
            sprintf(destination, ", ->%c<%u>", hands[writer->hands_used++ % HAND_COUNT],
                    size_code(results[result++]));
        bool last = source == writer->operand_count && result == result_count;
        emit(writer, "B.IOT %smask=%s%s%s", sources, mask, last ? ", last" : "", destination);
    }
    writer->operand_count = 0;
    writer->overflowed |= writer->hands_used > HAND_COUNT;
}

void write_block(struct tile_writer *writer, const struct sample_block *block)
{
    const char *mask = block->mask ? block->mask : all_pes;
    if (block->start)
        emit(writer, "%s %s", block->start, data_type_name(block->type));
    else
        add_step(writer, tile_operation_start(writer->operation, block->type));
    write_attributes(writer, block);
    if (block->scalar_count) {
        unsigned first = register_with(writer, block->scalars[0]);
        unsigned second = block->scalar_count > 1 ? register_with(writer, block->scalars[1]) : 0;
        emit(writer, "B.IOR r%u, r%u", first, second);
    }
    for (; writer->first_shared_operand < writer->shared_used; writer->first_shared_operand++)
        emit(writer, "B.IOS S%u, mask=%s", writer->first_shared_operand, mask);
    if (block->shared_result)
        emit(writer, "B.IOS mask=%s, ->S%u<%u>", mask, writer->shared_used++,
             size_code(block->shared_result));
    bind_locals(writer, block->results, mask);
    emit(writer, "BSTOP");
}

static struct sample_block transfer(struct tile_writer *writer, const struct sample_tile *tile,
                                    const char *start, const char *cube_layout)
{
    struct sample_block block = {.start = start,
                                 .type = tile->type,
                                 .has_attributes = cube_layout,
                                 .attributes = {.layout = cube_layout, .type = TYPE_NONE},
                                 .dimensions = {tile->columns, tile->rows, tile->physical_columns},
                                 .scalar_count = 2};
    place_tile(writer, tile, block.scalars);
    return block;
}

/* The operands so far belong to a later block. */
static void write_load(struct tile_writer *writer, const struct sample_block *block)
{
    unsigned operand_count = writer->operand_count, first_shared = writer->first_shared_operand;
    writer->operand_count = 0;
    writer->first_shared_operand = writer->shared_used;
    write_block(writer, block);
    writer->operand_count = operand_count;
    writer->first_shared_operand = first_shared;
}

void load_local(struct tile_writer *writer, const struct sample_tile *tile)
{
    struct sample_block block = transfer(writer, tile, "BSTART.TLOAD", cube_loads[tile->layout]);
    block.results[0] = tile->capacity;
    if (does_damage(writer, DAMAGE_MISSING_TILE))
        writer->hands_used++;
    else
        write_load(writer, &block);
    writer->operands[writer->operand_count++] = writer->hands_used - 1;
}

/* Only PE0's GPRs are core state, so the valid region lies in its quarter. */
void load_into_shared(struct tile_writer *writer, const struct sample_tile *tile, const char *mask)
{
    struct sample_block block = transfer(writer, tile, "BSTART.TLOAD", NULL);
    block.shared_result = 4 * tile->capacity;
    block.mask = mask;
    write_load(writer, &block);
}

void store_operand(struct tile_writer *writer, const struct sample_tile *tile, const char *start,
                   const char *mask)
{
    struct sample_block block =
        transfer(writer, tile, start ? start : "BSTART.TSTORE", cube_stores[tile->layout]);
    if (!block.has_attributes)
        memset(block.dimensions, 0, sizeof block.dimensions);
    block.dimensions[2] = 0;
    block.mask = mask;
    write_block(writer, &block);
}
