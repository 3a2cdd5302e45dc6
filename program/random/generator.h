/* Long random programs that always end and check themselves. docs/fuzzing.md describes them. */
#ifndef PROGRAM_RANDOM_GENERATOR_H
#define PROGRAM_RANDOM_GENERATOR_H

#include "program/program.h"
#include "program/random/lines.h"
#include "program/random/repertoire.h"

/* Threads may share one. */
struct generator {
    struct core_scope scope;
    struct repertoire repertoire;
    uint64_t seed, length;
};

struct data_word {
    uint64_t address, value;
};

typedef LIST(struct data_word) word_list;

/* Where an episode and its checkpoint lie among a program's lines. */
struct episode_span {
    size_t first_line, check_line, failing_line; /* the checkpoint ends with `j failed` */
    const char *next;                            /* the label at which it goes on */
    uint64_t address;
};

struct random_program {
    line_list lines; /* they lack the label `failed` */
    LIST(struct episode_span) episodes;
    word_list data;      /* that is not among the lines, by address */
    struct program code; /* the lines, assembled */
    uint64_t end;        /* the address after the last episode */
    uint64_t instructions, checksum;
    struct arena arena;
};

/* The generator comes with its seed and length, and its scope with all but the board. False after
 * a complaint. Close it either way. */
bool open_generator(struct generator *generator, const struct weights *weights);
void close_generator(struct generator *generator);

/* False after a complaint. Free the program either way. */
bool make_random_program(const struct generator *generator, uint64_t number,
                         struct random_program *program);
void random_program_free(struct random_program *program);

/* standalone.c. Writes STEM.s and STEM.elf, which end at the finisher. False after a complaint. */
bool write_standalone(const struct generator *generator, uint64_t number,
                      const struct random_program *program, const char *stem);

#endif
