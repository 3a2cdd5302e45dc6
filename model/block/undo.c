#include "model/block/undo.h"

#include "model/port.h"
#include "model/system_register.h"

enum { MAX_UNDO_ENTRIES = 1 << 18 };

void begin_undo_log(struct machine *m)
{
    m->undo = (struct undo_log){.active = true,
                                .queue_valid = m->queue_valid,
                                .return_address = m->return_address,
                                .core_state = m->core_state};
    memcpy(m->undo.registers, m->gpr[0], sizeof m->undo.registers);
}

static void append(struct machine *m, struct undo_entry entry)
{
    if (m->undo.count == m->undo_room) {
        struct undo_entry *entries = m->undo_room < MAX_UNDO_ENTRIES
                                         ? grown(m->undo_entries, &m->undo_room, sizeof *entries)
                                         : NULL;
        m->undo.incomplete |= !entries;
        if (!entries)
            return;
        m->undo_entries = entries;
    }
    m->undo_entries[m->undo.count++] = entry;
}

void log_memory(struct machine *m, uint64_t address, size_t size)
{
    for (size_t piece; size && !m->undo.incomplete; address += piece, size -= piece) {
        piece = size < sizeof(uint64_t) ? size : sizeof(uint64_t);
        if (meets_device(m, address, piece))
            piece = 1;
        if (!meets_device(m, address, piece))
            append(m, (struct undo_entry){address, port_read(m, address, piece, PTO_BY_CALLER),
                                          piece});
    }
}

void log_system_register(struct machine *m, unsigned address)
{
    append(m, (struct undo_entry){address, *system_register_storage(m, address), 0});
}

bool undo_block(struct machine *m)
{
    if (m->undo.incomplete)
        return give_up(m, "the model undoes at most 262,144 writes of an atomic block");
    while (m->undo.count) {
        const struct undo_entry *entry = &m->undo_entries[--m->undo.count];
        if (entry->size)
            port_write(m, entry->address, entry->size, entry->value, PTO_BY_CALLER);
        else
            *system_register_storage(m, entry->address) = entry->value;
    }
    memcpy(m->gpr[0], m->undo.registers, sizeof m->undo.registers);
    m->queue_valid = m->undo.queue_valid;
    m->return_address = m->undo.return_address;
    m->core_state = m->undo.core_state;
    m->reservation.valid = m->copy.active = m->frame.active = false;
    m->record.block_events |= PTO_BLOCK_UNDONE;
    return true;
}
