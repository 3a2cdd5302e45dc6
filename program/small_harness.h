/* A harness of LUI, ADDI, LWI and SWI, for a core on which the usual one does not run. It has no
 * jump: the preamble lies just before the case and the epilogue just after. */
#ifndef PROGRAM_SMALL_HARNESS_H
#define PROGRAM_SMALL_HARNESS_H

#include "program/leg.h"
#include "program/path.h"
#include "program/program.h"

/* Returns why there is no room, or NULL. */
const char *make_room_for_small_harness(struct leg *leg, const struct path *path,
                                        const struct board *board);

/* It fills in the low halves of the seal and of the GPRs' slots, and the slots of memory. */
void add_small_harness(struct program *program, const struct leg *leg, const struct board *board,
                       uint64_t seal);

#endif
