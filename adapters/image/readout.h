/* What legs left behind, as the replies that a stepped target would have given. */
#ifndef ADAPTERS_IMAGE_READOUT_H
#define ADAPTERS_IMAGE_READOUT_H

#include "program/leg.h"

/* What one run of a leg showed. */
struct evidence {
    enum { EVIDENCE_NONE, EVIDENCE_SLOTS, EVIDENCE_PASSED, EVIDENCE_FAILED } kind;
    uint64_t *slots;
    bool has_trap_slots;
    struct reply traced_number, traced_argument; /* of the last step's trap */
    bool has_traced_number, has_traced_argument;
    char *problem, *log; /* why there is none; NULL if the leg was not run */
};

/* Takes the leg's part of a result region. False unless it bears the seal. */
bool take_slots(struct evidence *evidence, const struct leg *leg, const uint8_t *bytes,
                uint64_t seal, const struct board *board);

/* Looks for the trap of the leg's last step, after the jump into the leg. Takes the stream. */
void take_trace(struct evidence *evidence, const struct leg *leg, FILE *trace, uint64_t departure);

void evidence_clear(struct evidence *evidence);

/* Gives the exchange of these legs, which are all of one case, its replies and its outcome. */
void answer_case(const struct leg *legs, const struct evidence *evidence, size_t count,
                 const struct board *board);

#endif
