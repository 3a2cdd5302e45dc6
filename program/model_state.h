/* What programs need to know of the model's state. */
#ifndef PROGRAM_MODEL_STATE_H
#define PROGRAM_MODEL_STATE_H

#include "isa/errata.h"
#include "isa/state.h"
#include "isa/system_register.h"
#include "model/pto.h"

enum { TRAP_RING_COUNT = 2, QUEUE_ENTRIES = 4 };

/* Values of block.kind. */
enum { SYSTEM_BLOCK_KIND = 2 };

static inline unsigned ring_register(unsigned ring, unsigned address)
{
    return ring * SSR_RING_STRIDE + address;
}

/* Destroy it with pto_destroy. */
struct pto_machine *open_model(void);

/* Takes a whole set. */
void give_readings(struct pto_machine *model, struct readings whole);

/* 0 if the model has no such state. */
uint64_t model_state(struct pto_machine *model, enum state state, uint64_t index);

#endif
