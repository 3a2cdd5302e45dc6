#include "model/trap.h"

#include <string.h>

#include "model/block/block.h"
#include "model/block/undo.h"
#include "model/readings.h"
#include "model/system_register.h"

/* The lowest bit of each field of EBARG0. Bits 3:0 are the ring that trapped. */
enum {
    CONTEXT_VALID = 4,
    CONTEXT_ACTIVE = 5,
    CONTEXT_IN_BODY = 6,
    CONTEXT_KIND = 7,
    CONTEXT_TRANSFER = 11,
    CONTEXT_TAKEN = 14,
    CONTEXT_BITS = 15
};

enum { SERVICE_TYPES = 3, SERVICE_OF_RING_1 = 1 };
enum { QUEUE_BYTES = 2 * QUEUE_DEPTH * sizeof(uint64_t) /* T and then U, here and there */ };

static const uint64_t in_body_bit = UINT64_C(1) << CORE_STATE_IN_BODY;

/* ACRE will go on at `resume`, in that block. */
static void save_context(struct machine *m, unsigned ring, const struct block *block,
                         uint64_t resume)
{
    *ring_register(m, ring, SSR_ECSTATE) =
        (m->core_state & ~in_body_bit) | (block->in_body ? in_body_bit : 0);
    *ring_register(m, ring, SSR_EBARG0) =
        current_ring(m) | 1 << CONTEXT_VALID | block->active << CONTEXT_ACTIVE |
        block->in_body << CONTEXT_IN_BODY | block->kind << CONTEXT_KIND |
        block->transfer << CONTEXT_TRANSFER | block->taken << CONTEXT_TAKEN;
    *ring_register(m, ring, SSR_EBARG_BPC_CUR) = block->start;
    *ring_register(m, ring, SSR_EBARG_BPC_TGT) = block->target;
    *ring_register(m, ring, SSR_EBARG_TPC) = resume;
    *ring_register(m, ring, SSR_EBARG_LRA) = m->return_address;
    memcpy(ring_register(m, ring, SSR_EBARG_TQ0), &m->gpr[0][NEWEST_OF_T], QUEUE_BYTES);
    *ring_register(m, ring, SSR_EBARG_LB) = *ring_register(m, ring, SSR_EBARG_LC) = 0;
    if (!m->ending.keeps_context)
        m->saved[ring] = (struct saved_context){.valid = true,
                                                .queue_valid = m->queue_valid,
                                                .open_core_state = m->open_core_state,
                                                .block = *block,
                                                .copy = m->copy,
                                                .frame = m->frame};
}

static void report_trap(struct machine *m, unsigned ring)
{
    struct pto_trap *trap = &m->record.trap;
    bool is_interrupt = trap->fault == FAULT_INTERRUPT;
    trap->number = fault_trap_number(trap->fault);
    *ring_register(m, ring, SSR_TRAPNO) = (uint64_t)is_interrupt << TRAPNO_ASYNCHRONOUS |
                                          UINT64_C(1) << TRAPNO_HAS_ARGUMENT |
                                          (uint64_t)trap->cause << TRAPNO_CAUSE | trap->number;
    *ring_register(m, ring, SSR_TRAPARG0) = m->trap_argument = trap->argument;
    if (is_interrupt)
        *ring_register(m, ring, SSR_IPENDING) |= UINT64_C(1) << trap->argument;
    m->trap_class = trap->fault;
}

static void enter_handler(struct machine *m, unsigned ring)
{
    if (m->block.active) {
        m->record.block_events |= PTO_BLOCK_TRAPPED;
        if (reading(m, READING_TRAP_SUSPENDS_BLOCK))
            m->block = (struct block){0};
    }
    if (m->frame.active && reading(m, READING_TRAP_SUSPENDS_FRAME))
        m->frame.active = false;
    m->undo.active = false;
    set_ring(m, ring);
    uint64_t handler = *ring_register(m, ring, SSR_EVBASE);
    if (handler)
        m->tpc = handler;
    else if (m->record.trap.fault != FAULT_INTERRUPT)
        m->tpc = m->record.trap.argument;
}

/* A service request has done what it was for, so it undoes nothing and is not made again. A block
 * that was undone starts again. */
void take_trap(struct machine *m)
{
    const struct pto_trap *trap = &m->record.trap;
    bool service = trap->fault == FAULT_SERVICE_REQUEST;
    bool undoes = m->undo.active && !service && reading(m, READING_ATOMIC_ROLLS_BACK);
    if (undoes && !undo_block(m))
        return;
    unsigned ring = service ? trap->cause == SERVICE_OF_RING_1 : current_ring(m) != 0;
    if (undoes)
        save_context(m, ring, &(struct block){0}, m->block.start);
    else
        save_context(m, ring, &m->block, service ? m->record.next_tpc : m->tpc);
    report_trap(m, ring);
    enter_handler(m, ring);
}

bool request_service(struct machine *m, unsigned type)
{
    unsigned serving_ring = type == SERVICE_OF_RING_1;
    if (type >= SERVICE_TYPES || current_ring(m) <= serving_ring)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    m->block.closing = true;
    m->record.trap.cause = type;
    return fail(m, FAULT_SERVICE_REQUEST);
}

/* The saved block, with what the handler may have changed in the registers. */
static struct block block_to_resume(struct machine *m, unsigned ring)
{
    uint64_t control = *ring_register(m, ring, SSR_EBARG0);
    struct block block = m->saved[ring].block;
    block.active = control >> CONTEXT_ACTIVE & 1;
    block.in_body = control >> CONTEXT_IN_BODY & 1;
    block.kind = zero_extended(control >> CONTEXT_KIND, 4);
    block.transfer = zero_extended(control >> CONTEXT_TRANSFER, 3);
    block.taken = control >> CONTEXT_TAKEN & 1;
    block.start = *ring_register(m, ring, SSR_EBARG_BPC_CUR);
    block.target = *ring_register(m, ring, SSR_EBARG_BPC_TGT);
    return block;
}

static bool can_resume(struct machine *m, unsigned ring, const struct block *block)
{
    uint64_t control = *ring_register(m, ring, SSR_EBARG0);
    bool kind_assigned = block->kind <= BLOCK_SYSTEM ||
                         (block->kind >= BLOCK_TILE_ELEMENT && block->kind <= BLOCK_FRAME);
    return control >> CONTEXT_VALID & 1 && !(control >> CONTEXT_BITS) &&
           control % RING_COUNT == *ring_register(m, ring, SSR_ECSTATE) % RING_COUNT &&
           kind_assigned && block->transfer <= TRANSFER_INDIRECT_CALL &&
           (block->active || !block->in_body) && block->start % 2 == 0 &&
           *ring_register(m, ring, SSR_EBARG_TPC) % 2 == 0;
}

static void restore_context(struct machine *m, unsigned ring, const struct block *block)
{
    struct saved_context *saved = &m->saved[ring];
    m->block = *block;
    m->copy = saved->copy;
    m->frame = saved->frame;
    m->core_state = *ring_register(m, ring, SSR_ECSTATE);
    m->open_core_state = saved->open_core_state | in_body_bit;
    m->record.next_tpc = *ring_register(m, ring, SSR_EBARG_TPC);
    m->return_address = *ring_register(m, ring, SSR_EBARG_LRA);
    memcpy(&m->gpr[0][NEWEST_OF_T], ring_register(m, ring, SSR_EBARG_TQ0), QUEUE_BYTES);
    m->queue_valid = saved->queue_valid;
    *ring_register(m, ring, SSR_EBARG0) &= ~(UINT64_C(1) << CONTEXT_VALID);
    saved->valid = false;
    if (block->active)
        m->record.block_events |= PTO_BLOCK_RESUMED;
}

bool return_from_trap(struct machine *m)
{
    unsigned ring = current_ring(m);
    if (ring >= TRAP_RINGS || !m->saved[ring].valid)
        return fail(m, FAULT_EXECUTION_STATE);
    struct block block = block_to_resume(m, ring);
    if (can_resume(m, ring, &block) ? commit_block(m, m->block.after_start)
                                    : fail(m, FAULT_EXECUTION_STATE)) {
        restore_context(m, ring, &block);
        return true;
    }
    m->ending.keeps_context = true;
    return false;
}
