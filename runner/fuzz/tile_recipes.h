/* The operands and the header that each operation's contract asks for. Which types and values it
 * takes is left for the model to say. */
#ifndef RUNNER_FUZZ_TILE_RECIPES_H
#define RUNNER_FUZZ_TILE_RECIPES_H

#include "runner/fuzz/tile_writer.h"

enum { PAD_VALUES = 4 };

/* The loads and the block of the writer's operation. */
void write_operation(struct tile_writer *writer);

/* What recipes share. */
#define OPERATION_IS(writer, ...)                                                                  \
    operation_is_among(writer, (const enum tile_operation_id[]){__VA_ARGS__, TILE_OP_COUNT})
bool operation_is_among(const struct tile_writer *writer, const enum tile_operation_id *ids);

void drop_dimensions(struct sample_block *block);
void add_block_scalar(struct sample_block *block, uint64_t bits);
void add_operand(struct tile_writer *writer, unsigned hand);

/* Loads so many tiles of the writer's shape and type. */
void load_usual(struct tile_writer *writer, unsigned count);

/* Compares the operands, or the one operand and the scalar. Returns the predicate's hand. */
unsigned write_comparison(struct tile_writer *writer, enum data_type type, uint64_t scalar);

/* memory_recipes.c. Those that take a block load its operands and adjust it. */
void index_memory(struct tile_writer *writer, struct sample_block *block);
void prefetch_memory(struct tile_writer *writer, struct sample_block *block);
void move_from_peer(struct tile_writer *writer, struct sample_block *block);
void move_within_core(struct tile_writer *writer, struct sample_block *block);
void load_and_store(struct tile_writer *writer);

/* matrix_recipe.c */
void write_matrix_product(struct tile_writer *writer);

#endif
