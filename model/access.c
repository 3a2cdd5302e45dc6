/* An instruction's accesses: their faults, their side effects, and their entries in the record. */
#include "model/block/undo.h"
#include "model/port.h"

enum fault access_fault(const struct machine *m, uint64_t address, uint64_t size,
                        unsigned alignment)
{
    if (address % alignment)
        return FAULT_DATA_ALIGNMENT;
    uint64_t highest = m->memory_limit - 1; /* no limit wraps to the top of memory */
    bool outside = address > highest || size - 1 > highest - address;
    return outside || meets_hole(m, address, size) ? FAULT_DATA_PAGE : FAULT_NONE;
}

bool check_access(struct machine *m, uint64_t address, uint64_t size, unsigned alignment)
{
    enum fault fault = access_fault(m, address, size, alignment);
    return fault == FAULT_NONE ? true : fail_at(m, fault, address);
}

static void write_through_port(struct machine *m, uint64_t address, const void *bytes, size_t size)
{
    uint64_t granule = m->reservation.address / RESERVATION_BYTES;
    if (address / RESERVATION_BYTES <= granule &&
        granule <= (address + size - 1) / RESERVATION_BYTES)
        m->reservation.valid = false;
    if (address == m->finisher)
        m->ending.unusual = m->ending.stored_to_finisher = true;
    if (m->undo.active)
        log_memory(m, address, size);
    if (!port_write_bytes(m, address, bytes, size, PTO_BY_INSTRUCTION))
        give_up(m, MEMORY_FULL);
}

uint64_t load_slowly(struct machine *m, uint64_t address, unsigned size)
{
    uint64_t value = port_read(m, address, size, PTO_BY_INSTRUCTION);
    record_access(m,
                  (struct pto_access){address, value, size, false, meets_device(m, address, size)});
    return value;
}

void store_slowly(struct machine *m, uint64_t address, unsigned size, uint64_t value)
{
    uint64_t bytes = htole64(value);
    write_through_port(m, address, &bytes, size);
    record_access(m,
                  (struct pto_access){address, value, size, true, meets_device(m, address, size)});
}

/* A copy reads and writes in turn, so either of the last two ranges may be the one to go on. */
static bool extend_range(struct machine *m, struct pto_range more)
{
    uint32_t count = m->record.range_count;
    for (uint32_t back = 1; more.address && back <= 2 && back <= count; back++) {
        struct pto_range *range = &m->ranges[count - back];
        if (range->store == more.store && range->address + range->size == more.address) {
            range->size += more.size;
            return true;
        }
    }
    return false;
}

static void record_range(struct machine *m, struct pto_range range)
{
    if (extend_range(m, range))
        return;
    if (m->record.range_count == m->range_room) {
        struct pto_range *ranges = grown(m->ranges, &m->range_room, sizeof *ranges);
        if (!ranges) {
            give_up(m, "the host has no memory for the record");
            return;
        }
        m->record.ranges = m->ranges = ranges;
    }
    m->ranges[m->record.range_count++] = range;
}

void read_bytes(struct machine *m, uint64_t address, void *bytes, size_t size)
{
    if (!size)
        return;
    port_read_bytes(m, address, bytes, size, PTO_BY_INSTRUCTION);
    record_range(m, (struct pto_range){.address = address, .size = size});
}

void write_bytes(struct machine *m, uint64_t address, const void *bytes, size_t size)
{
    if (!size)
        return;
    write_through_port(m, address, bytes, size);
    record_range(m, (struct pto_range){.address = address, .size = size, .store = true});
}

uint64_t read_data(struct machine *m, uint64_t address, unsigned size)
{
    uint64_t value = 0;
    read_bytes(m, address, &value, size);
    return le64toh(value);
}

void write_data(struct machine *m, uint64_t address, unsigned size, uint64_t value)
{
    value = htole64(value);
    write_bytes(m, address, &value, size);
}

void note_stores_open(struct machine *m)
{
    for (uint32_t i = 0; i < m->record.range_count; i++)
        m->ranges[i].open = m->ranges[i].store;
}

static void widen(struct stored_span *span, uint64_t address, uint64_t size)
{
    if (!span->bytes || address < span->first)
        span->first = address;
    if (address + size - 1 > span->last)
        span->last = address + size - 1;
    span->bytes += size;
}

struct stored_span stored_span(const struct pto_record *record)
{
    struct stored_span span = {0};
    for (unsigned i = 0; i < record->access_count; i++)
        if (record->accesses[i].store)
            widen(&span, record->accesses[i].address, record->accesses[i].size);
    for (uint32_t i = 0; i < record->range_count; i++)
        if (record->ranges[i].store)
            widen(&span, record->ranges[i].address, record->ranges[i].size);
    return span;
}
