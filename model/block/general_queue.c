/* HL.QMT, HL.QPUSH and HL.QPOP. With one thread, their event and ordering flags change nothing. */
#include <stddef.h>

#include "model/decoded.h"
#include "model/readings.h"

/* Bits 63:62 of a result. HL.QMT answers REFUSED where the others answer MISSING. */
enum status { DONE, REFUSED, MISSING };

enum { ENTRY_BYTES = 8, QUEUES_IN_ASL = 4 };

static uint64_t result(enum status status, unsigned number)
{
    return (uint64_t)status << 62 | number;
}

static bool check_source(struct machine *m, const struct decoded *d, enum field_name name)
{
    return register_readable(m, field(d, name)) ? true : fail(m, FAULT_ILLEGAL_INSTRUCTION);
}

static bool check_destination(struct machine *m, const struct decoded *d, enum field_name name)
{
    bool names_an_entry = field(d, name) >= GPR_COUNT && field(d, name) < PUSH_TO_U;
    return names_an_entry && reading(m, READING_QUEUE_RESULT_REFUSED)
               ? fail(m, FAULT_ILLEGAL_INSTRUCTION)
               : true;
}

/* The queue whose address is in SrcL, or NULL. */
static struct general_queue *find_queue(struct machine *m, const struct decoded *d)
{
    for (unsigned i = 0; i < m->general_queue_count; i++)
        if (m->general_queues[i].address == source(m, d, FIELD_SrcL))
            return &m->general_queues[i];
    return NULL;
}

static unsigned room(const struct general_queue *queue)
{
    return queue->capacity - queue->count;
}

/* Makes the queue, or empties it if it exists. NULL if the model has no room. */
static struct general_queue *initialize_queue(struct machine *m, const struct decoded *d)
{
    struct general_queue *queue = find_queue(m, d);
    if (!queue) {
        if (m->general_queue_count == GENERAL_QUEUES)
            return NULL;
        if (m->general_queue_count >= QUEUES_IN_ASL)
            note_open(m, PTO_OPEN_CAPACITY);
        queue = &m->general_queues[m->general_queue_count++];
    }
    queue->address = source(m, d, FIELD_SrcL);
    queue->capacity = source(m, d, FIELD_SrcR) % GENERAL_QUEUE_ENTRIES;
    queue->count = 0;
    queue->suspended = false;
    return queue;
}

static bool manage_queue(struct machine *m, const struct decoded *d)
{
    bool initialize = field(d, FIELD_i), suspend = field(d, FIELD_s), restore = field(d, FIELD_r);
    if (suspend && restore)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if (!check_source(m, d, FIELD_SrcL) || (initialize && !check_source(m, d, FIELD_SrcR)) ||
        !check_destination(m, d, FIELD_RegDst))
        return false;
    struct general_queue *queue = initialize ? initialize_queue(m, d) : find_queue(m, d);
    if (!queue && initialize)
        return give_up(m, "the model holds at most 64 general queues");
    if (!queue) {
        write_result(m, d, result(REFUSED, 0));
        return true;
    }
    if (suspend || restore)
        queue->suspended = suspend;
    write_result(m, d, result(DONE, initialize ? room(queue) * ENTRY_BYTES : room(queue)));
    return true;
}

static uint64_t add_entry(struct general_queue *queue, uint64_t value, bool at_head)
{
    if (queue->suspended || !room(queue))
        return result(REFUSED, room(queue));
    unsigned place = at_head ? --queue->head : queue->head + queue->count;
    queue->entries[place % GENERAL_QUEUE_ENTRIES] = value;
    queue->count++;
    return result(DONE, room(queue));
}

static bool push_queue(struct machine *m, const struct decoded *d)
{
    if (!check_source(m, d, FIELD_SrcL) || !check_source(m, d, FIELD_SrcR) ||
        !check_destination(m, d, FIELD_RegDst))
        return false;
    struct general_queue *queue = find_queue(m, d);
    write_result(m, d,
                 queue ? add_entry(queue, source(m, d, FIELD_SrcR), field(d, FIELD_h))
                       : result(MISSING, 0));
    return true;
}

/* A suspended queue can still be emptied. */
static bool pop_queue(struct machine *m, const struct decoded *d)
{
    if (!check_source(m, d, FIELD_SrcL) || !check_destination(m, d, FIELD_RegDst0) ||
        !check_destination(m, d, FIELD_RegDst1))
        return false;
    struct general_queue *queue = find_queue(m, d);
    if (!queue || !queue->count) {
        write_results(m, d, 0, result(queue ? REFUSED : MISSING, 0));
        return true;
    }
    queue->count--;
    uint64_t value = queue->entries[queue->head++ % GENERAL_QUEUE_ENTRIES];
    write_results(m, d, value, result(DONE, queue->count));
    return true;
}

ROUTINE(HL_QMT, manage_queue(m, d))
ROUTINE(HL_QPUSH, push_queue(m, d))
ROUTINE(HL_QPOP, pop_queue(m, d))
