/* What the parts of the loader share while they turn one case into actions. */
#ifndef SUITE_BUILDER_H
#define SUITE_BUILDER_H

#include "suite/case_program.h"
#include "suite/fields.h"
#include "suite/suite.h"

enum { LIMIT_RUN_PROGRAM_BYTES = 512 << 20 };

/* What a key of a set, expect or probe names. */
struct place {
    enum state state; /* for a tile, its `allocated`; for mem16 and mem32, mem64 */
    uint64_t index;
    unsigned bits;
    bool whole_tile;
    const struct node *key;
};

struct builder {
    struct suite *suite;
    struct input_error *error;
    unsigned format; /* that the file is taken to have, for the units of its assembly */
    struct test_case test;
    LIST(struct action) actions, path; /* the path of its program goes in last */
    LIST(struct case_part) parts;
    struct node first_of_format_2; /* key in the file; line 0 if there is none */
    LIST(struct place) places;     /* of the mapping in hand */
    struct node first_ulp;         /* line 0 if the case has none */
    size_t kept_actions;           /* of the case in hand, over all its outcomes */
    bool swept;

    /* Among the typed values of the key in hand. */
    bool has_float;
    const struct node *float_as_integer;
};

/* steps.c */
bool add_steps(struct builder *builder, const struct node *steps);

/* Checks the actions as a whole, and gives them to `builder->test`. */
bool finish_steps(struct builder *builder, const struct node *where);

/* outcomes.c: in place of finish_steps, once the shared steps are added. */
bool add_outcomes(struct builder *builder, const struct node *list);

/* Likewise, for a case that gives a result only under some readings. */
bool add_needs(struct builder *builder, const struct node *readings, const struct node *steps);

/* Once the case has its place and all that it inherits. */
void adopt_outcomes(struct test_case *test);

/* run_step.c. The program comes first, so that any step can use its labels. */
bool assemble_run(struct builder *builder, const struct node *steps);
bool add_run_step(struct builder *builder, const struct node *run, const struct node *instructions);

/* As parse_number, and the program's labels are terms too. */
bool read_case_number(struct builder *builder, const struct node *node, const char *text,
                      unsigned bits, struct number *number);

/* program_path.c: fills `builder->path`. */
bool find_path(struct builder *builder);

/* place.c */
bool read_place(struct builder *builder, const struct node *key, struct place *place);

/* values.c */
bool add_state_mapping(struct builder *builder, enum action_kind kind, const struct node *mapping);
struct action *add_action(struct builder *builder, struct action action);

/* Adds `action` with the value of `node`, which in a check may be a mapping. */
bool add_value(struct builder *builder, struct action action, unsigned bits,
               const struct node *node);
bool allow_ulp(struct builder *builder, const struct node *ulp, struct action *action);

/* tile.c */
bool add_tile(struct builder *builder, enum action_kind kind, const struct place *place,
              const struct node *mapping);

static inline void note_first_key(const struct node *value, struct node *first)
{
    if (value && !first->line)
        *first = (struct node){.line = value[-1].line, .column = value[-1].column};
}

/* A sweep may leave a value out for some of its cases. */
static inline bool left_out(const struct node *node)
{
    return !node || (node->kind == NODE_NULL && node->from_variable);
}

#endif
