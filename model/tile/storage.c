#include "model/tile/storage.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "isa/float_format.h"
#include "model/readings.h"

enum { MOST_ROWS = 65535, FRACTAL_ROWS = 16, FRACTAL_ROW_BITS = 256 };

/* A CUBE tile is whole cells. An M layout has one row of them. */
static bool fit_cube(struct shape *shape, unsigned bits)
{
    if (bits == 64 || shape->type == TYPE_HIF4X2)
        return false;
    unsigned cell_elements = 8 * CELL_BYTES / bits;
    unsigned cell_rows = shape->layout == LAYOUT_CUBE_M16   ? 16
                         : shape->layout == LAYOUT_CUBE_M32 ? 32
                                                            : cell_elements / 8;
    unsigned cell_columns = cell_elements / cell_rows;
    uint32_t down = divide_up(shape->valid_rows, cell_rows);
    uint32_t across = divide_up(shape->valid_columns, cell_columns);
    shape->rows = down * cell_rows;
    shape->columns = across * cell_columns;
    return (down == 1 || shape->layout == LAYOUT_CUBE_N8) &&
           down * across <= shape->capacity / CELL_BYTES;
}

bool shape_fit(struct shape *shape)
{
    unsigned bits = data_type_bits(shape->type);
    if (layout_is_cube(shape->layout))
        return fit_cube(shape, bits);
    if (shape->predicate)
        return shape->rows * shape->columns <= 8 * shape->capacity;
    if (!power_of_two(shape->columns))
        return false;
    shape->rows = 8 * shape->capacity / (shape->columns * bits);
    return shape->rows * shape->columns * bits == 8 * shape->capacity && shape->rows <= MOST_ROWS &&
           shape->valid_rows <= shape->rows && shape->valid_columns <= shape->columns;
}

bool shape_usable(struct machine *machine, const struct shape *shape)
{
    /* The ASL allocates a predicate by its bits, then holds it to a byte for each. */
    if (shape->predicate)
        return shape->rows * shape->columns <= shape->capacity ||
               reading(machine, READING_PREDICATE_NEEDS_BITS);
    if (shape->layout != LAYOUT_ZN && shape->layout != LAYOUT_NZ)
        return true;
    return shape->rows % FRACTAL_ROWS == 0 &&
           shape->columns * data_type_bits(shape->type) % FRACTAL_ROW_BITS == 0;
}

static uint32_t storage_order(const struct shape *shape, unsigned row, unsigned column)
{
    unsigned width = FRACTAL_ROW_BITS / data_type_bits(shape->type);
    switch (shape->layout) {
    case LAYOUT_ROW_MAJOR:
        return row * shape->columns + column;
    case LAYOUT_COLUMN_MAJOR:
        return column * shape->rows + row;
    case LAYOUT_ZN: /* bands of 16 rows, each stored by columns */
        return (row / FRACTAL_ROWS * shape->columns + column) * FRACTAL_ROWS + row % FRACTAL_ROWS;
    default: /* NZ: strips of 256 bits, each stored by rows */
        return (column / width * shape->rows + row) * width + column % width;
    }
}

unsigned shape_owner(const struct shape *shape, unsigned row, unsigned column)
{
    return 4 * storage_order(shape, row, column) / (shape->rows * shape->columns);
}

/* In every layout, owners only rise along a row. */
unsigned shape_owner_end(const struct shape *shape, unsigned row, unsigned column, unsigned end)
{
    unsigned owner = shape_owner(shape, row, column);
    if (shape_owner(shape, row, end - 1) == owner)
        return end;
    while (end - column > 1) {
        unsigned middle = (column + end) / 2;
        *(shape_owner(shape, row, middle) == owner ? &column : &end) = middle;
    }
    return end;
}

struct tile *tile_create(const struct shape *shape)
{
    size_t count = (size_t)shape->rows * shape->columns;
    unsigned bits = data_type_bits(shape->type), bytes = divide_up(bits, 8);
    struct tile *tile = calloc(1, sizeof *tile + count * (bytes + 1));
    if (tile)
        *tile = (struct tile){.shape = *shape,
                              .allocated = true,
                              .element_bits = bits,
                              .element_bytes = bytes,
                              .elements = tile + 1,
                              .defined = (uint8_t *)(tile + 1) + count * bytes};
    return tile;
}

bool predicate_get(const struct tile *tile, unsigned row, unsigned column)
{
    size_t place = tile_place(tile, row, column);
    return ((const uint8_t *)tile->elements)[place / 8] >> place % 8 & 1;
}

void predicate_put(struct tile *tile, unsigned row, unsigned column, bool value)
{
    size_t place = tile_place(tile, row, column);
    uint8_t *byte = (uint8_t *)tile->elements + place / 8;
    *byte ^= (predicate_get(tile, row, column) ^ value) << place % 8;
    tile->defined[place] = true;
}

static size_t predicate_octets(const struct tile *tile)
{
    return divide_up(tile_place(tile, tile->shape.valid_rows, 0), 8);
}

uint8_t *predicate_bytes(const struct tile *tile)
{
    return calloc(predicate_octets(tile), 8);
}

/* Each byte gets a copy of the octet and keeps its own bit, which the sum then carries to the top.
 */
void predicate_unpack(const struct tile *tile, uint8_t *bytes)
{
    const uint8_t *octets = tile->elements;
    const uint64_t ones = UINT64_MAX / 0xff;
    for (size_t i = 0, count = predicate_octets(tile); i < count; i++) {
        uint64_t spread =
            htole64(((octets[i] * ones & 0x8040201008040201) + 0x7f * ones) >> 7 & ones);
        memcpy(bytes + 8 * i, &spread, 8);
    }
}

/* The product has the low bits of the eight bytes side by side at its top. */
void predicate_pack(struct tile *tile, const uint8_t *bytes)
{
    uint8_t *octets = tile->elements;
    for (size_t i = 0, count = predicate_octets(tile); i < count; i++) {
        uint64_t spread;
        memcpy(&spread, bytes + 8 * i, 8);
        octets[i] = le64toh(spread) * 0x0102040810204080 >> 56;
    }
    tile_define(tile, 0, 0, tile->shape.valid_rows, tile->shape.valid_columns);
}

/* The types that no arithmetic operation takes have no true extremes: the ASL gives all ones or 0.
 */
uint64_t pad_element(enum pad_value pad, enum data_type type)
{
    if (pad == PAD_ZERO || pad == PAD_NULL)
        return 0;
    bool lowest = pad == PAD_MIN;
    uint64_t ones = zero_extended(UINT64_MAX, data_type_bits(type));
    if (type <= TYPE_E5M2 && type != TYPE_HIF8)
        return float_encode(type, lowest, float_format(type)->largest_rank);
    if (data_type_is_signed_integer(type) && type != TYPE_S4X2)
        return ones / 2 + lowest;
    return lowest ? 0 : ones;
}

void tile_define(struct tile *tile, unsigned top, unsigned left, unsigned rows, unsigned columns)
{
    if (columns == tile->shape.columns)
        memset(tile->defined + tile_place(tile, top, 0), true, (size_t)rows * columns);
    else
        for (unsigned row = top; row < top + rows; row++)
            memset(tile->defined + tile_place(tile, row, left), true, columns);
}

/* From this corner to the tile's last column, and down to the row before `bottom`. */
static void fill_from(struct tile *tile, unsigned top, unsigned left, unsigned bottom,
                      uint64_t value)
{
    unsigned rows = bottom - top, columns = tile->shape.columns - left;
    if (tile->shape.predicate) {
        FOR_REGION (row, column, rows, columns)
            predicate_put(tile, top + row, left + column, value);
    } else if (rows && columns) {
        union element room;
        struct array padding =
            array_repeating(tile->shape.type, &room, zero_extended(value, tile->element_bits));
        array_map(&(struct numeric_context){0},
                  &(struct array_map){OP_COPY, .rows = rows, .columns = columns,
                                      .result = array_from(tile_array(tile), top, left),
                                      .operands = {padding}});
        tile_define(tile, top, left, rows, columns);
    }
}

void tile_complete(struct tile *tile, enum pad_value pad)
{
    const struct shape *shape = &tile->shape;
    tile->complete = true;
    if (pad == PAD_NULL)
        return;
    uint64_t value = pad_element(pad, shape->type);
    fill_from(tile, 0, shape->valid_columns, shape->valid_rows, value);
    fill_from(tile, shape->valid_rows, 0, shape->rows, value);
}

void tile_fill(struct tile *tile, uint64_t value)
{
    fill_from(tile, 0, 0, tile->shape.rows, value);
}

void tile_paste(struct tile *to, const struct tile *part, unsigned top, unsigned left)
{
    const struct shape *shape = &part->shape;
    for (unsigned row = 0; row < shape->valid_rows; row++)
        memcpy(tile_element(to, top + row, left), tile_element(part, row, 0),
               (size_t)shape->valid_columns * part->element_bytes);
    tile_define(to, top, left, shape->valid_rows, shape->valid_columns);
}

void tile_copy(struct tile *to, const struct tile *from)
{
    size_t count = tile_place(from, from->shape.rows, 0);
    memcpy(to->elements, from->elements, count * from->element_bytes);
    memcpy(to->defined, from->defined, count);
}

const struct tile absent_tile = {.allocated = false};

uint32_t shape_charge(const struct shape *shape)
{
    return shape->capacity * __builtin_popcount(shape->pe_mask);
}

uint32_t tile_charge(const struct tile *tile)
{
    return tile && tile->allocated ? shape_charge(&tile->shape) : 0;
}

void tile_install(struct tile_file *file, unsigned slot, struct tile *tile)
{
    uint32_t *bytes = slot < LOCAL_TILES ? &file->local_bytes : &file->shared_bytes;
    *bytes += tile_charge(tile) - tile_charge(file->slot[slot]);
    free(file->slot[slot]);
    file->slot[slot] = tile;
    file->used[slot / 64] |= UINT64_C(1) << slot % 64;
}

void tile_file_reset(struct tile_file *file)
{
    for (unsigned word = 0; word < TILE_SLOTS / 64; word++)
        for (uint64_t *used = &file->used[word]; *used; *used &= *used - 1) {
            struct tile **slot = &file->slot[64 * word + __builtin_ctzll(*used)];
            free(*slot);
            *slot = NULL;
        }
    file->local_bytes = file->shared_bytes = 0;
}

static struct tile *tile_duplicate(const struct tile *from)
{
    struct tile *to = from->allocated ? tile_create(&from->shape) : calloc(1, sizeof *to);
    if (!to)
        return NULL;
    struct tile fresh = *to;
    *to = *from;
    to->elements = fresh.elements;
    to->defined = fresh.defined;
    if (from->allocated)
        tile_copy(to, from);
    return to;
}

bool tile_file_copy(struct tile_file *to, const struct tile_file *from)
{
    bool copied = true;
    *to = *from;
    for (unsigned slot = 0; slot < TILE_SLOTS; slot++)
        if (from->slot[slot] && !(to->slot[slot] = tile_duplicate(from->slot[slot])))
            copied = false;
    return copied;
}
