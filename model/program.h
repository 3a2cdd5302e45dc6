/* Which program a machine holds. */
#ifndef MODEL_PROGRAM_H
#define MODEL_PROGRAM_H

#include "model/pto.h"

/* False if the machine, or the one that its checkpoint is of, loaded a program with another entry,
 * segments or result region. The bytes are not compared, since a program may rewrite them. */
bool may_hold_program(const struct pto_machine *machine, const struct pto_program *program);

#endif
