/* The pieces that episodes are made of. Each may find a FALL block open, and may leave one. */
#ifndef PROGRAM_RANDOM_PATTERNS_H
#define PROGRAM_RANDOM_PATTERNS_H

#include "program/random/writer.h"

/* patterns.c */

bool can_write(enum pattern pattern, const struct core_scope *scope,
               const struct repertoire *repertoire);

/* One of the patterns below `end`, by weight; arithmetic if none of them has any. */
enum pattern draw_pattern(struct writer *w, enum pattern end);

/* Draws a pattern, writes it and folds its results. */
void write_pattern(struct writer *w);

/* instructions.c */

/* The form, with random operands. */
void write_choice(struct writer *w, const choice_list *choices);

/* One instruction, with any that make its operands. */
void write_instruction(struct writer *w, enum pattern kind);

/* From none up to so many instructions of any kind. */
void write_some(struct writer *w, unsigned most);

/* Up to two of them, which put a consumer at distance 1 to 3. They push at most three times. */
void write_gap(struct writer *w);

void write_burst(struct writer *w, enum pattern kind);

/* accesses.c */
void write_access(struct writer *w, bool stores);
void write_atomic(struct writer *w);
void write_memory_run(struct writer *w);

/* The text of an SC or an LR of the first base, or NULL. */
const char *reservation_text(struct writer *w, bool stores);

/* shadow.c: instructions that are fetched and must have no effect. */
enum effect {
    EFFECT_PLAIN,
    EFFECT_STORE,
    EFFECT_RESERVATION,
    EFFECT_RETURN_ADDRESS,
    EFFECT_SYSTEM_REGISTER,
    EFFECT_FRAME,
    EFFECT_TRAP,
    EFFECT_CONTROL,
    EFFECT_COUNT
};

/* Chooses an effect, and gives a value to what it would change. */
enum effect prepare_shadow(struct writer *w);
void write_shadow(struct writer *w, enum effect effect);

/* Commits a block that goes elsewhere, so a start or a frame command that does so has no effect. */
void commit_taken(struct writer *w);

/* In a block, jumps over an instruction that would change the block or a system register. */
void jump_over(struct writer *w, const char *instruction);

/* Reads what the effect would have changed. */
void check_shadow(struct writer *w, enum effect effect);

/* control.c */
void write_condition(struct writer *w);
void write_branch(struct writer *w);
void write_loop(struct writer *w);
void write_jump(struct writer *w);
void write_far_piece(struct writer *w);

/* The start of a DIRECT block, or NULL. */
const char *direct_start(struct writer *w);

/* Counts the register down, and goes back to the label until it is 0. */
void close_loop(struct writer *w, const char *label, unsigned counter);

/* calls.c */
void write_call(struct writer *w);
void write_frame(struct writer *w);

/* system.c */
void write_system(struct writer *w);
void write_trap(struct writer *w);
void write_rewrite(struct writer *w);
void get_system_register(struct writer *w, const char *name, const char *destination);
void set_system_register(struct writer *w, const char *name, const char *source);

/* tiles.c */
bool has_tile_chains(const struct profile *profile);
void write_tile_chain(struct writer *w);

#endif
