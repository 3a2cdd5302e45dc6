/* All that one step of the model did, read through the adapter ABI. */
#ifndef RUNNER_TRACE_STEP_H
#define RUNNER_TRACE_STEP_H

#include "runner/image/simulator.h"

enum { MOST_EFFECTS = GPR_COUNT };

struct model_step {
    struct commit commit;
    const struct form *form; /* NULL for a word of no form */
    bool trapped;
    uint64_t trap_argument;

    unsigned write_count, access_count;
    struct step_write {
        uint64_t selector, value;
    } writes[MOST_EFFECTS];
    struct step_access {
        uint64_t address, size, data;
        bool store;
    } accesses[MOST_EFFECTS];
};

/* Fills in the rest from the commit, which is the simulator's latest. */
void read_step_effects(const struct simulator *simulator, struct model_step *step);

/* Whether the form, which may be NULL, has a mnemonic that holds this text. */
bool mnemonic_has(const struct form *form, const char *text);

/* FENTRY, FEXIT and the FRETs. */
bool is_frame_command(const struct form *form);

/* FRET.RA, and the starts of RET blocks. */
bool reads_return_address(const struct form *form, uint64_t word);

/* A conversion to a DstType that the specification gives a width and no format. */
bool has_unknown_format(const struct form *form, uint64_t word);

static inline bool discards_result(uint64_t selector)
{
    return selector == 0 || (selector >= GPR_COUNT && selector < PUSH_TO_U);
}

#endif
