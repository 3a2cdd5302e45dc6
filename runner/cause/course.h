/* A program's steps on the model, when nothing goes wrong. */
#ifndef RUNNER_CAUSE_COURSE_H
#define RUNNER_CAUSE_COURSE_H

#include "model/pto.h"
#include "suite/suite.h"

struct course_step {
    uint64_t tpc, next_tpc;
    struct instruction instruction;
    const struct form *form; /* NULL for a word that is no instruction */
    bool traps;
    bool writes, accesses; /* one register, and memory once */
    struct pto_write write;
    struct pto_access access;
    uint64_t overwritten; /* what the register or the store's doubleword held before */
    uint32_t recurrence;  /* the next step at this address, or 0 */
};

typedef LIST(struct course_step) course;

/* Whether an operand that is wrong could make it run for very long. */
static inline bool is_unbounded(const struct form *form)
{
    return form_is(form, FORM_MOVES_BYTES | FORM_STARTS_TILE_BLOCK);
}

/* Resets the model, and gives it the case's readings and state. */
void reset_to_program(struct pto_machine *model, const struct test_case *test);

/* Empty if the program has a step that is unbounded, or the case has steps outside it. Free its
 * items. */
course course_of(struct pto_machine *model, const struct test_case *test);

#endif
