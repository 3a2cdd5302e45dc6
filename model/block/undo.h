/* Undoing an atomic block (erratum 41). The log is kept under either reading, so that only a trap
 * in such a block depends on which is taken. */
#ifndef MODEL_BLOCK_UNDO_H
#define MODEL_BLOCK_UNDO_H

#include "model/machine.h"

void begin_undo_log(struct machine *m);

/* While the log is active, call these before a write. What a device was told cannot be undone. */
void log_memory(struct machine *m, uint64_t address, size_t size);
void log_system_register(struct machine *m, unsigned address);

/* Puts registers and memory back as they were when the log began. False after `give_up`. */
bool undo_block(struct machine *m);

#endif
