/* Loaded vectors. Sweeps are expanded, assembly is encoded and `ram` is resolved. */
#ifndef SUITE_SUITE_H
#define SUITE_SUITE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "isa/data_type.h"
#include "isa/errata.h"
#include "isa/fault.h"
#include "isa/state.h"
#include "suite/platform.h"
#include "suite/vector_info.h"
#include "support/text.h"

enum action_kind { ACTION_SET, ACTION_EXEC, ACTION_EXPECT, ACTION_PROBE };

/* What a check accepts, beyond its exact value. */
struct allowance {
    uint64_t mask;
    uint64_t ulp;
    size_t other_count;
    const uint64_t *others; /* the rest of an `any` */
};

/* One write, instruction or check. */
struct action {
    uint64_t index;                    /* as on the wire; for exec, the length in bytes */
    uint64_t value;                    /* for exec, the word */
    const struct allowance *allowance; /* NULL for an exact check */
    uint32_t line;
    enum action_kind kind : 2;
    enum state state : 8;
    enum fault fault : 5;
    enum data_type type : 6;  /* of a checked value; TYPE_NONE if not given */
    unsigned lane_bytes : 3;  /* mem16 and mem32: the check reads this much of a mem64... */
    unsigned lane_offset : 3; /* ...from this byte on */
    bool effects : 1;         /* a trapping exec may change GPRs and memory */
    bool in_program : 1;      /* a word on the path of a `run`, or TPC after it */
    bool starts_step : 1;
    bool starts_row : 1; /* the first element of a memory list or of a tile's row */
    bool needs_type : 1; /* a negative element, whose width only the tile's own type can give */
};

enum source { SOURCE_CONTRACT, SOURCE_ASLREF, SOURCE_MPFR, SOURCE_MODEL, SOURCE_COUNT };
extern const char *const source_names[SOURCE_COUNT + 1];

enum { LIMIT_OUTCOMES = 64 };

/* What a vector says for all its cases, and a case may say for itself. */
struct provenance {
    const char *disputed;
    const char *bound;
    const char *tolerance;
    unsigned sources; /* a bit for each enum source */
    unsigned unless;  /* the platform choices that lift the bound; it is NULL once they have */
};

/* Allowed readings under which a case has no fixed result. */
struct unspecified_outcome {
    struct readings readings;
    const char *why;
};

/* The actions of a step that has `part`. */
struct case_part {
    uint32_t first_action, end_action;
    const char *name;
};

struct test_case {
    const struct vector *vector;
    const char *name;
    const struct action *actions;
    uint32_t action_count;
    uint32_t exec_count;
    uint32_t line, column;
    struct provenance provenance;
    const struct case_program *program; /* NULL without a `run` step */
    const struct case_part *parts;
    uint32_t part_count;
    bool needs_inner_state; /* in a set or an expect */
    bool needs_ram_at_zero; /* it names memory by an address without `ram` */
    bool needs_unmapped;    /* it has the term `unmapped` */

    /* A case with outcomes is run once for each that gives a result. Its own actions are those of
     * the outcome that the default readings give, or else of the first. */
    const struct test_case *outcomes;
    const struct unspecified_outcome *unspecified;
    uint16_t outcome_count, unspecified_count;
    uint32_t shared_action_count; /* with which every outcome begins */

    /* Only in an outcome. */
    const struct test_case *parent;
    struct readings readings; /* under all of which it passes */
};

struct vector {
    struct vector_info info;
    unsigned format;
    uint32_t id_line, id_column;
    struct test_case *cases;
    size_t case_count;
};

struct suite {
    uint64_t ram_base;        /* these three are set before loading: see set_up_suite */
    struct readings declared; /* outcomes that these rule out are dropped */
    struct platform platform;
    LIST(struct vector *) vectors;
    atomic_size_t case_count, action_count, node_count, program_bytes;
    struct suite *whole;                /* that keeps those counts, if this is one thread's part */
    struct pto_machine *model;          /* finds the paths of programs */
    struct pto_machine *faulting_model; /* likewise, with the unmapped page */
    struct recent_line *recent_lines;   /* the loader's cache of assembly */
    struct arena arena;
};

static inline struct suite *whole_suite(struct suite *suite)
{
    return suite->whole ? suite->whole : suite;
}

/* What is put to a target for a case, each from reset: its outcomes, or else the case itself. */
static inline size_t case_run_count(const struct test_case *test)
{
    return test->outcomes ? test->outcome_count : 1;
}

static inline const struct test_case *case_run(const struct test_case *test, size_t index)
{
    return test->outcomes ? &test->outcomes[index] : test;
}

enum { STEPS_IN_A_DEADLINE = 10000 };

/* A program's deadline grows with its length. */
static inline double case_seconds(const struct test_case *test, double timeout)
{
    return timeout * (1 + (test->program ? (double)test->exec_count / STEPS_IN_A_DEADLINE : 0));
}

/* Why a mismatch in this case is not held against a target, or NULL. */
static inline const char *case_dispute(const struct test_case *test)
{
    return test->provenance.disputed ? test->provenance.disputed : test->provenance.bound;
}

static inline bool is_memory(enum state state)
{
    return state == STATE_MEM8 || state == STATE_MEM64;
}

/* Whether the step must be shown to leave the GPRs and the memory that the case set alone. */
static inline bool must_have_no_effect(const struct action *exec)
{
    return exec->fault != FAULT_NONE && exec->fault != FAULT_BUNDLE_POST_COMMIT && !exec->effects;
}

#endif
