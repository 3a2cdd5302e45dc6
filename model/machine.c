#include "model/machine.h"

#include <string.h>

#include "model/bits.h"

bool fail_at(struct machine *m, enum fault fault, uint64_t argument)
{
    m->step.fault = fault;
    m->step.fault_argument = argument;
    return false;
}

bool fail(struct machine *m, enum fault fault)
{
    return fail_at(m, fault, m->tpc);
}

bool give_up(struct machine *m, enum pto_status status, const char *reason)
{
    m->step.refusal = status;
    m->step.reason = reason;
    return false;
}

bool check_target(struct machine *m, uint64_t address)
{
    return address % 2 == 0 ? true : fail_at(m, FAULT_INSTRUCTION_PC, address);
}

static const struct queue *source_queue(const struct machine *m, unsigned selector)
{
    return &m->queues[(selector - SOURCE_T1) / QUEUE_DEPTH];
}

bool register_readable(const struct machine *m, unsigned selector)
{
    return selector < GPR_COUNT || source_queue(m, selector)->valid >> selector % QUEUE_DEPTH & 1;
}

uint64_t read_register(const struct machine *m, unsigned selector)
{
    if (selector < GPR_COUNT)
        return m->gpr[0][selector];
    return source_queue(m, selector)->value[selector % QUEUE_DEPTH];
}

static void push(struct queue *queue, uint64_t value)
{
    memmove(queue->value + 1, queue->value, (QUEUE_DEPTH - 1) * sizeof value);
    queue->value[0] = value;
    queue->valid = queue->valid << 1 | 1;
}

void write_register(struct machine *m, unsigned selector, uint64_t value)
{
    if (selector >= PUSH_U)
        push(&m->queues[selector == PUSH_T ? QUEUE_T : QUEUE_U], value);
    else if (selector != 0 && selector < GPR_COUNT)
        m->gpr[0][selector] = value;
    else
        return;
    m->writes[m->step.write_count++] = (struct register_write){selector, value};
}

void set_return_address(struct machine *m, uint64_t address)
{
    m->return_address = address;
    write_register(m, REGISTER_RA, address);
}

enum fault access_fault(const struct machine *m, uint64_t address, uint64_t size,
                        unsigned alignment)
{
    if (address % alignment)
        return FAULT_DATA_ALIGNMENT;
    uint64_t highest = m->memory_limit - 1; /* no limit wraps to the top of memory */
    return address > highest || size - 1 > highest - address ? FAULT_DATA_PAGE : FAULT_NONE;
}

bool check_access(struct machine *m, uint64_t address, uint64_t size, unsigned alignment)
{
    enum fault fault = access_fault(m, address, size, alignment);
    return fault == FAULT_NONE ? true : fail_at(m, fault, address);
}

static void note_written(struct step *step, uint64_t first, uint64_t last)
{
    if (!step->written_bytes || first < step->written_first)
        step->written_first = first;
    if (last > step->written_last)
        step->written_last = last;
    step->written_bytes += last - first + 1;
}

void write_data(struct machine *m, uint64_t address, unsigned size, uint64_t value)
{
    uint64_t last = address + size - 1;
    if (!memory_write(&m->memory, address, size, value))
        give_up(m, PTO_ERROR, MEMORY_FULL);
    if (address / RESERVATION_BYTES == m->reserved_granule ||
        last / RESERVATION_BYTES == m->reserved_granule)
        m->reserved = false;
    note_written(&m->step, address, last);
}

uint64_t load(struct machine *m, uint64_t address, unsigned size)
{
    uint64_t value = memory_read(&m->memory, address, size);
    m->accesses[m->step.access_count++] = (struct access){address, value, size, false};
    return value;
}

void store(struct machine *m, uint64_t address, unsigned size, uint64_t value)
{
    write_data(m, address, size, value);
    m->accesses[m->step.access_count++] =
        (struct access){address, low_bits(value, 8 * size), size, true};
}
