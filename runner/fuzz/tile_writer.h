/* Writes tile blocks into a program, with data going in by TLOAD and out by TSTORE. */
#ifndef RUNNER_FUZZ_TILE_WRITER_H
#define RUNNER_FUZZ_TILE_WRITER_H

#include "isa/tile_operation.h"
#include "program/random/rng.h"
#include "runner/fuzz/program.h"

enum { MOST_ELEMENTS = 512, MOST_OPERANDS = 10, LEAST_CAPACITY = 128 };

struct sample_tile {
    enum data_type type;
    enum tile_layout layout;
    unsigned rows, columns, physical_columns, capacity;
    uint64_t data[MOST_ELEMENTS]; /* row after row */
};

/* A zeroed member is left out of the header. */
struct sample_block {
    const char *start; /* with no data type; the default is the writer's operation */
    enum data_type type;
    bool has_attributes;
    struct {
        const char *layout;
        unsigned type, pad, compare, rounding, saturate;
    } attributes;
    struct instruction post_process;
    unsigned dimensions[3];
    unsigned scalar_count;
    struct value scalars[2];
    const char *mask;
    unsigned shared_result; /* a capacity, as is each of the next */
    unsigned results[3];
};

/* What a program that is meant to trap may have wrong. */
enum damage { DAMAGE_NONE, DAMAGE_POINTER, DAMAGE_MISSING_TILE, DAMAGE_COUNT };

struct tile_writer {
    struct rng *rng;
    const struct tile_operation *operation;
    enum data_type type, second_type;
    enum flavour flavour;
    enum damage damage;
    unsigned rows, columns, physical_columns;
    bool is_elaborate; /* uses the operation's Shared, CUBE or B.FPATR form, if it has one */

    struct fuzz_program program;
    bool overflowed; /* it needs more steps, hands or data than there are */
    unsigned hands_used, shared_used, registers_used, bytes_used;

    /* What the next block binds as its sources. */
    unsigned operand_count, operands[MOST_OPERANDS];
    unsigned first_shared_operand;
    unsigned first_result; /* the hand of the last block's first result, and any after it */
};

unsigned power_of_two_from(unsigned least);

/* That of a plain tile. Those of the writer's shape have the same physical rows in any type. */
unsigned plain_capacity(const struct tile_writer *writer, enum data_type type, unsigned rows,
                        unsigned physical_columns);

/* A plain tile of random elements. */
void draw_tile(struct tile_writer *writer, struct sample_tile *tile, enum data_type type,
               unsigned rows, unsigned columns);

void make_cube(struct sample_tile *tile, enum tile_layout layout);

/* Puts the rows in RAM, and gives B.IOR's pointer and stride. */
void place_tile(struct tile_writer *writer, const struct sample_tile *tile,
                struct value scalars[2]);

/* Each makes the tile an operand of the next block. The mask may be NULL for all PEs. */
void load_local(struct tile_writer *writer, const struct sample_tile *tile);
void load_into_shared(struct tile_writer *writer, const struct sample_tile *tile, const char *mask);

/* Binds the operands, and forgets them. */
void write_block(struct tile_writer *writer, const struct sample_block *block);

/* Stores the operand, which has this shape, over the tile's data. `start` may be NULL. */
void store_operand(struct tile_writer *writer, const struct sample_tile *tile, const char *start,
                   const char *mask);

#endif
