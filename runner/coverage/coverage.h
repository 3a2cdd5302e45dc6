/* What cases, programs and traces exercise. It follows from the words that they step and the traps
 * that they take, not from any label. docs/coverage.md has the rules. */
#ifndef RUNNER_COVERAGE_COVERAGE_H
#define RUNNER_COVERAGE_COVERAGE_H

#include "isa/tile_operation.h"
#include "runner/coverage/hazards.h"
#include "suite/suite.h"

enum { COVERAGE_FORMAT = 1 };

/* A narrow field has the first two goals, as sets of values. A wide one has the others, as sets of
 * its bits that were seen clear and set. */
enum goal { GOAL_ASSIGNED, GOAL_RESERVED, GOAL_ZEROS, GOAL_ONES, GOAL_COUNT };
extern const char *const goal_names[GOAL_COUNT];

struct field_coverage {
    uint64_t wanted[GOAL_COUNT], seen[GOAL_COUNT];
};

struct form_coverage {
    size_t steps[FAULT_COUNT]; /* with no reserved field value, by the fault that they expect */
    struct field_coverage fields[FORM_MAX_FIELDS];
};

struct commits {
    size_t completed, refused;
};

struct coverage {
    size_t selected, counted;              /* cases */
    size_t programs, traces, instructions; /* the last are those of both */
    size_t merged;                         /* files of counts */
    size_t steps[FAULT_COUNT];
    size_t unknown_words;
    struct form_coverage forms[FORM_COUNT];
    struct commits operations[TILE_OP_COUNT][TYPE_CODES]; /* by the type of the block's start */
    struct hazards hazards;                               /* of programs and traces */
};

/* The caller frees it. */
struct coverage *new_coverage(void);

/* A zeroed one is no tile block. */
struct open_block {
    struct commits *commits;
    bool binds_no_pe, binds_a_pe;
};

void count_step(struct coverage *coverage, struct open_block *block, struct instruction instruction,
                enum fault fault);

void count_case(struct coverage *coverage, const struct test_case *test);

/* Unlike a mnemonic, this names one form: "BSTART_STD_COND". */
const char *form_name(enum form_id form);

static inline uint64_t missing(const struct field_coverage *field, enum goal goal)
{
    return field->wanted[goal] & ~field->seen[goal];
}

/* `in_full` lists the field values and data types that were left out, besides counting them. */
void print_coverage(FILE *stream, const struct coverage *coverage, bool in_full);

void write_coverage_json(FILE *stream, const struct coverage *coverage);

/* Adds the counts of such a file. False after a complaint. */
bool merge_coverage(struct coverage *coverage, const char *path);

static inline bool has_runs(const struct coverage *coverage)
{
    return coverage->programs || coverage->traces;
}

#endif
