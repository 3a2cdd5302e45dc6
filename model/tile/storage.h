/* One tile: its shape, its elements and which of them are defined. */
#ifndef MODEL_TILE_STORAGE_H
#define MODEL_TILE_STORAGE_H

#include <stddef.h>

#include "isa/bits.h"
#include "model/block/header.h"
#include "model/numeric/array.h"
#include "model/tile/tile.h"

enum { CELL_BYTES = 128, LARGEST_LOCAL_BYTES = 65536, ALL_PES = 15 };

#define OUT_OF_TILE_MEMORY "the host has no memory for a tile"

struct shape {
    enum data_type type; /* U8 for a predicate, whose bits are packed into its first elements */
    bool predicate;
    enum tile_layout layout;
    uint32_t capacity; /* bytes on each PE */
    uint32_t rows, columns;
    uint32_t valid_rows, valid_columns;
    uint8_t pe_mask;
};

/* Elements are kept row by row whatever the layout, which shows only in who owns them. */
struct tile {
    struct shape shape;
    bool allocated;
    bool complete;          /* the valid region may be read */
    bool published;         /* of a Shared tile */
    uint32_t defined_count; /* of valid elements that were set from outside */
    uint16_t open;          /* enum pto_open: why a correct core's elements may differ */
    unsigned element_bits, element_bytes;
    void *elements;   /* a four-bit element takes a byte; one never written is 0 */
    uint8_t *defined; /* a byte to an element: false, true or DEFINED_EXACTLY */
};

/* An element that has no tolerance, in a tile that is marked PTO_OPEN_ACCURACY. */
enum { DEFINED_EXACTLY = 2 };

static inline bool layout_is_cube(enum tile_layout layout)
{
    return layout >= LAYOUT_CUBE_M16;
}

static inline uint32_t size_code_bytes(unsigned code)
{
    return CELL_BYTES / 2 << code;
}

static inline uint32_t divide_up(uint32_t value, uint32_t unit)
{
    return (value + unit - 1) / unit;
}

static inline bool power_of_two(uint32_t value)
{
    return __builtin_popcount(value) == 1;
}

static inline bool pe_selected(unsigned mask, unsigned pe)
{
    return mask << pe & 8;
}

static inline bool in_valid_region(const struct shape *shape, unsigned row, unsigned column)
{
    return row < shape->valid_rows && column < shape->valid_columns;
}

/* Derives the rows, and for a CUBE layout the columns; a predicate keeps both. False if the valid
 * region cannot be held that way. */
bool shape_fit(struct shape *shape);

/* A fitted shape may still be one that no operation can index. */
bool shape_usable(struct machine *machine, const struct shape *shape);

/* The PE whose quarter of the storage holds an element. Not for CUBE layouts. */
unsigned shape_owner(const struct shape *shape, unsigned row, unsigned column);

/* The column at which a row passes to the next PE, or `end` if that is sooner. */
unsigned shape_owner_end(const struct shape *shape, unsigned row, unsigned column, unsigned end);

/* Takes a fitted shape, and returns NULL if the host has no memory. `free` releases a tile. */
struct tile *tile_create(const struct shape *shape);

/* Lets the valid region be read, and writes the pad value around it unless that is Null. */
void tile_complete(struct tile *tile, enum pad_value pad);

/* Defines every element, valid or not. */
void tile_fill(struct tile *tile, uint64_t value);

/* Marks a rectangle whose elements have been written in place. */
void tile_define(struct tile *tile, unsigned top, unsigned left, unsigned rows, unsigned columns);

/* Copies the valid region of a tile of the same type, with its corner here. */
void tile_paste(struct tile *to, const struct tile *part, unsigned top, unsigned left);

/* Copies elements and their definedness between tiles of one shape. */
void tile_copy(struct tile *to, const struct tile *from);

uint64_t pad_element(enum pad_value pad, enum data_type type);

static inline size_t tile_place(const struct tile *tile, unsigned row, unsigned column)
{
    return (size_t)row * tile->shape.columns + column;
}

static inline struct array tile_array(const struct tile *tile)
{
    return (struct array){tile->shape.type, tile->element_bytes, tile->shape.columns, 1,
                          tile->elements};
}

static inline void *tile_element(const struct tile *tile, unsigned row, unsigned column)
{
    return (char *)tile->elements + tile_place(tile, row, column) * tile->element_bytes;
}

static inline uint64_t tile_get(const struct tile *tile, unsigned row, unsigned column)
{
    return element_load(tile_element(tile, row, column), tile->element_bytes);
}

/* Drops the bits above the element's width, and defines the element. */
static inline void tile_put(struct tile *tile, unsigned row, unsigned column, uint64_t value)
{
    element_store(tile_element(tile, row, column), tile->element_bytes,
                  zero_extended(value, tile->element_bits));
    tile->defined[tile_place(tile, row, column)] = true;
}

/* An integer element, extended to 64 bits as its type says. */
static inline uint64_t tile_integer(const struct tile *tile, unsigned row, unsigned column)
{
    uint64_t bits = tile_get(tile, row, column);
    return data_type_is_signed_integer(tile->shape.type) ? sign_extended(bits, tile->element_bits)
                                                         : bits;
}

static inline bool tile_defined(const struct tile *tile, unsigned row, unsigned column)
{
    return tile->defined[tile_place(tile, row, column)];
}

bool predicate_get(const struct tile *tile, unsigned row, unsigned column);
void predicate_put(struct tile *tile, unsigned row, unsigned column, bool value);

/* Room for a predicate's valid rows with a byte to a bit, all 0. NULL if the host has no memory. */
uint8_t *predicate_bytes(const struct tile *tile);
void predicate_unpack(const struct tile *tile, uint8_t *bytes);
void predicate_pack(struct tile *tile, const uint8_t *bytes); /* and defines the valid region */

/* Visits a region in row-major order. */
#define FOR_REGION(row, column, row_count, column_count)                                           \
    for (unsigned(row) = 0; (row) < (row_count); (row)++)                                          \
        for (unsigned(column) = 0; (column) < (column_count); (column)++)

#define FOR_VALID(row, column, tile)                                                               \
    FOR_REGION (row, column, (tile)->shape.valid_rows, (tile)->shape.valid_columns)

/* scan.c. Whether the bits of the mask, in some valid element, make a number in this range. */
bool tile_holds(const struct tile *tile, uint64_t mask, uint64_t least, uint64_t greatest);

/* For FLOAT_FINITE, FLOAT_INFINITE, or FLOAT_QUIET_NAN, which stands for any NaN. */
bool tile_holds_class(const struct tile *tile, enum float_class kind);

bool tile_all_defined(const struct tile *tile, unsigned top, unsigned left, unsigned rows,
                      unsigned columns);

extern const struct tile absent_tile;

/* Never NULL: an empty slot reads as a tile that is not allocated. */
static inline const struct tile *tile_at(const struct tile_file *file, unsigned slot)
{
    return file->slot[slot] ? file->slot[slot] : &absent_tile;
}

/* What a tile of this shape takes from the file. */
uint32_t shape_charge(const struct shape *shape);
uint32_t tile_charge(const struct tile *tile); /* 0 for none, or one that is not allocated */

/* Frees what the slot held, and takes ownership of the tile, which may be NULL. */
void tile_install(struct tile_file *file, unsigned slot, struct tile *tile);

#endif
