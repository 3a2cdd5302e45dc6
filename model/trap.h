/* Entering a trap handler and returning from it. */
#ifndef MODEL_TRAP_H
#define MODEL_TRAP_H

#include "model/machine.h"

/* Takes the trap for the fault of a failed step. It may give up. */
void take_trap(struct machine *m);

/* ACRC. It always fails: with a service request, or as an illegal instruction. */
bool request_service(struct machine *m, unsigned type);

/* ACRE */
bool return_from_trap(struct machine *m);

#endif
