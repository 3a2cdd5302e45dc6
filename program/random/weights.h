/* How often a random program does each kind of thing. schemas/weights.schema.json describes the
 * file. */
#ifndef PROGRAM_RANDOM_WEIGHTS_H
#define PROGRAM_RANDOM_WEIGHTS_H

#include <stdbool.h>

enum pattern {
    PATTERN_ARITHMETIC, /* the first five are also the kinds of single instructions */
    PATTERN_MULTIPLY,
    PATTERN_MEMORY,
    PATTERN_ATOMIC,
    PATTERN_FLOAT,
    PATTERN_BRANCH,
    PATTERN_LOOP,
    PATTERN_FAR,
    PATTERN_JUMP,
    PATTERN_CALL,
    PATTERN_FRAME,
    PATTERN_SYSTEM,
    PATTERN_TRAP,
    PATTERN_REWRITE,
    PATTERN_TILE,
    PATTERN_COUNT,

    INSTRUCTION_PATTERNS = PATTERN_BRANCH,
    LOCAL_PATTERNS = PATTERN_FAR /* those before it need nothing beside their own code */
};
extern const char *const pattern_names[PATTERN_COUNT + 1];

struct weights {
    unsigned of[PATTERN_COUNT];
};

/* Takes a preset's name, a file's path, or NULL for the default. False after a complaint. */
bool load_weights(const char *name, struct weights *weights);

#endif
