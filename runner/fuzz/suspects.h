/* The forms and tile operations in a program that may be to blame for a difference. Where another
 * program holds all those of a shrunken one, its difference is taken to have the same cause. */
#ifndef RUNNER_FUZZ_SUSPECTS_H
#define RUNNER_FUZZ_SUSPECTS_H

#include "isa/tile_operation.h"
#include "runner/fuzz/program.h"
#include "support/text.h"

/* The forms, then the operations, then any word of no form. */
enum { UNKNOWN_WORD = FORM_COUNT + TILE_OP_COUNT, SUSPECT_COUNT };

struct suspects {
    uint8_t bits[(SUSPECT_COUNT + 7) / 8];
};

/* Everything in the first so many steps. */
struct suspects all_suspects(const struct fuzz_program *program, unsigned step_count);

/* Leaves out what only frames the rest: headers of tile blocks, and other starts and stops. Adds
 * the names of the others to the list. */
struct suspects chief_suspects(const struct fuzz_program *program, text_list *names);

bool suspects_include(const struct suspects *whole, const struct suspects *part);

#endif
