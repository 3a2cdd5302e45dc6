#include "model/machine.h"

#include <stdlib.h>

#include "model/readings.h"

bool fail_at(struct machine *m, enum fault fault, uint64_t argument)
{
    m->record.trap.fault = fault;
    m->record.trap.argument = argument;
    return false;
}

bool fail(struct machine *m, enum fault fault)
{
    return fail_at(m, fault, m->tpc);
}

bool give_up(struct machine *m, const char *reason)
{
    m->ending.unusual = true;
    m->ending.refusal = reason;
    return false;
}

enum pto_result refuse_call(struct machine *m, enum pto_result result, const char *why)
{
    m->why = why;
    return result;
}

void *grown(void *items, uint32_t *room, size_t item_size)
{
    uint32_t more = *room ? 2 * *room : 64;
    items = realloc(items, more * item_size);
    if (items)
        *room = more;
    return items;
}

void set_return_address(struct machine *m, uint64_t address)
{
    m->return_address = address;
    write_register(m, REGISTER_RA, address);
}

uint64_t return_target(struct machine *m)
{
    uint64_t ra = read_register(m, REGISTER_RA);
    return ra != m->return_address && reading(m, READING_RETURN_READS_RA) ? ra : m->return_address;
}

void raise_float_flags(struct machine *m, unsigned flags, unsigned open)
{
    uint64_t certain = (m->core_state & ~m->open_core_state) | (uint64_t)(flags & ~open)
                                                                   << CORE_STATE_FLAGS;
    m->open_core_state = (m->open_core_state | (uint64_t)open << CORE_STATE_FLAGS) & ~certain;
    m->core_state |= (uint64_t)flags << CORE_STATE_FLAGS;
    m->record.flags |= flags;
    m->record.open_flags |= open;
    if (open)
        note_open(m, PTO_OPEN_FLAGS);
}

void note_result_open(struct machine *m, unsigned why, uint64_t bits)
{
    note_open(m, why);
    if (m->record.write_count)
        m->record.writes[m->record.write_count - 1].open_bits = bits;
}

void note_tile_made(struct machine *m, unsigned slot, unsigned why, unsigned steps)
{
    note_open(m, why);
    m->record.tiles[m->record.tile_count++] = (struct pto_tile_made){slot, why, steps};
}
