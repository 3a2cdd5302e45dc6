/* A random program as a case: its lines, the state that it starts from, and what the model makes of
 * them. */
#ifndef RUNNER_FUZZ_LONG_DRAFT_H
#define RUNNER_FUZZ_LONG_DRAFT_H

#include "isa/state.h"
#include "program/random/generator.h"

/* With a label, the value moves with it. */
struct setting {
    uint64_t bits;
    const char *label;
};

/* It owns its lists, and not their text. Its lines have the labels _start and _end. */
struct draft {
    line_list lines;
    struct setting gprs[GPR_COUNT];
    word_list memory; /* by address */
};

enum { WRITES_KEPT = 2 };

struct line_use {
    uint64_t runs, first_step, last_step;
    uint8_t length, write_count;
    uint16_t form;
    struct pto_write first_writes[WRITES_KEPT], last_writes[WRITES_KEPT];
    uint64_t first_entries[2 * 4]; /* of T and U, as it first found them */
    bool traps;
};

struct draft_run {
    const struct draft *draft;
    struct assembly assembly;
    struct model_run run;
    struct pto_machine *before, *after;
    struct line_use *uses; /* by line */
    bool *is_touched;      /* by word of the draft's memory */
    uint32_t written;      /* a bit for each GPR */
    uint64_t entries[2 * 4];
    bool strays; /* from its own memory */
    struct arena arena;
};

/* Episodes `first` to `last` of the program, with the state that the program starts from. It ends
 * at the last one's checkpoint. With an arena, the others let any checksum go on, as edits need. */
struct draft draft_of_episodes(const struct random_program *program, size_t first, size_t last,
                               struct arena *unchecked);

struct draft copy_draft(const struct draft *draft);
void draft_free(struct draft *draft);

size_t instruction_count(const struct draft *draft);

/* False if it is no fair test of a core. Free the run either way; it refers to the draft. */
bool run_draft(const struct draft *draft, const struct core_scope *scope, uint64_t most_steps,
               struct draft_run *run);
void draft_run_free(struct draft_run *run);

struct setting setting_for(const struct draft_run *run, uint64_t value);

/* Gives a draft with the same memory the state that the run had after so many steps. */
void take_state(struct draft *draft, const struct draft_run *run, uint64_t steps);

/* vector.c */

struct vector_style {
    const char *id, *summary;
    uint32_t checked_gprs;
    bool checks_memory;
};

/* The caller frees the text. */
char *draft_vector(const struct draft_run *run, const struct vector_style *style);

#endif
