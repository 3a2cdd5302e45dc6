#include "model/trap.h"

#include <string.h>

#include "model/bits.h"
#include "model/block/block.h"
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

enum { ECSTATE_IN_BODY = 4, SERVICE_TYPES = 3, SERVICE_OF_RING_1 = 1 };

static void save_registers(const struct machine *m, uint64_t *registers, uint64_t resume)
{
    const struct block *block = &m->block;
    registers[ECSTATE] =
        (m->core_state & ~((uint64_t)1 << ECSTATE_IN_BODY)) | block->in_body << ECSTATE_IN_BODY;
    registers[EBARG0] = current_ring(m) | 1 << CONTEXT_VALID | block->active << CONTEXT_ACTIVE |
                        block->in_body << CONTEXT_IN_BODY | block->kind << CONTEXT_KIND |
                        block->transfer << CONTEXT_TRANSFER | block->taken << CONTEXT_TAKEN;
    registers[EBARG_BPC_CUR] = block->start;
    registers[EBARG_BPC_TGT] = block->target;
    registers[EBARG_TPC] = resume;
    registers[EBARG_LRA] = m->return_address;
    memcpy(&registers[EBARG_TQ0], m->queues[QUEUE_T].value, sizeof m->queues->value);
    memcpy(&registers[EBARG_UQ0], m->queues[QUEUE_U].value, sizeof m->queues->value);
    registers[EBARG_LB] = registers[EBARG_LC] = 0;
}

/* The block stays as it was, for the handler's first start to commit (erratum 11). */
unsigned take_trap(struct machine *m)
{
    const struct step *step = &m->step;
    bool service = step->fault == FAULT_SERVICE_REQUEST;
    unsigned ring = service ? step->cause == SERVICE_OF_RING_1 : current_ring(m) != 0;
    unsigned number = fault_trap_number(step->fault);
    uint64_t *registers = m->ring_registers[ring];

    save_registers(m, registers, service ? step->next_tpc : m->tpc);
    if (!step->keeps_context)
        m->saved[ring] = (struct saved_context){
            .valid = true,
            .queue_valid = {m->queues[QUEUE_T].valid, m->queues[QUEUE_U].valid},
            .block = m->block,
            .copy = m->copy,
            .frame = m->frame,
        };
    registers[TRAPNO] = (uint64_t)1 << TRAPNO_HAS_ARGUMENT_SHIFT |
                        (uint64_t)step->cause << TRAPNO_CAUSE_SHIFT | number;
    registers[TRAPARG0] = m->trap_argument = step->fault_argument;
    m->trap_class = step->fault;
    set_ring(m, ring);
    m->tpc = registers[EVBASE] ? registers[EVBASE] : step->fault_argument;
    return number;
}

bool request_service(struct machine *m, unsigned type)
{
    unsigned serving_ring = type == SERVICE_OF_RING_1;
    if (type >= SERVICE_TYPES || current_ring(m) <= serving_ring)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    m->block.closing = true;
    m->step.cause = type;
    return fail(m, FAULT_SERVICE_REQUEST);
}

/* The saved block, with what the handler may have changed in the registers. */
static struct block block_to_resume(const struct saved_context *saved, const uint64_t *registers)
{
    struct block block = saved->block;
    block.active = registers[EBARG0] >> CONTEXT_ACTIVE & 1;
    block.in_body = registers[EBARG0] >> CONTEXT_IN_BODY & 1;
    block.kind = low_bits(registers[EBARG0] >> CONTEXT_KIND, 4);
    block.transfer = low_bits(registers[EBARG0] >> CONTEXT_TRANSFER, 3);
    block.taken = registers[EBARG0] >> CONTEXT_TAKEN & 1;
    block.start = registers[EBARG_BPC_CUR];
    block.target = registers[EBARG_BPC_TGT];
    return block;
}

static bool can_resume(const struct block *block, const uint64_t *registers)
{
    uint64_t control = registers[EBARG0];
    bool kind_assigned = block->kind <= BLOCK_SYSTEM ||
                         (block->kind >= BLOCK_TILE_ELEMENT && block->kind <= BLOCK_FRAME);
    return control >> CONTEXT_VALID & 1 && !(control >> CONTEXT_BITS) &&
           control % RING_COUNT == registers[ECSTATE] % RING_COUNT && kind_assigned &&
           block->transfer <= TRANSFER_INDIRECT_CALL && (block->active || !block->in_body) &&
           block->start % 2 == 0 && registers[EBARG_TPC] % 2 == 0;
}

bool return_from_trap(struct machine *m)
{
    unsigned ring = current_ring(m);
    if (ring >= TRAP_RINGS || !m->saved[ring].valid)
        return fail(m, FAULT_EXECUTION_STATE);
    struct saved_context *saved = &m->saved[ring];
    uint64_t *registers = m->ring_registers[ring];
    struct block block = block_to_resume(saved, registers);

    m->step.keeps_context = true;
    if (!can_resume(&block, registers))
        return fail(m, FAULT_EXECUTION_STATE);
    if (!commit_block(m, m->block.after_start))
        return false;

    m->block = block;
    m->copy = saved->copy;
    m->frame = saved->frame;
    m->core_state = registers[ECSTATE];
    m->step.next_tpc = registers[EBARG_TPC];
    m->return_address = registers[EBARG_LRA];
    for (unsigned queue = QUEUE_T; queue <= QUEUE_U; queue++) {
        memcpy(m->queues[queue].value, &registers[EBARG_TQ0 + queue * QUEUE_DEPTH],
               sizeof m->queues->value);
        m->queues[queue].valid = saved->queue_valid[queue];
    }
    registers[EBARG0] &= ~((uint64_t)1 << CONTEXT_VALID);
    saved->valid = false;
    return true;
}
