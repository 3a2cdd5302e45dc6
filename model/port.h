/* The one way to memory and devices. Values are little-endian, and their sizes 1 to 8 bytes. */
#ifndef MODEL_PORT_H
#define MODEL_PORT_H

#include <endian.h>
#include <string.h>

#include "model/machine.h"

/* ---- With no check, and no entry in the record ---- */

void port_read_bytes(struct machine *m, uint64_t address, void *bytes, size_t size,
                     enum pto_requester by);
uint64_t port_read(struct machine *m, uint64_t address, unsigned size, enum pto_requester by);

/* False if RAM has no room for another page. */
bool port_write_bytes(struct machine *m, uint64_t address, const void *bytes, size_t size,
                      enum pto_requester by);
bool port_write(struct machine *m, uint64_t address, unsigned size, uint64_t value,
                enum pto_requester by);

/* Whether any of one or more bytes belongs to a device, a hole included, or to a hole. */
bool meets_device(const struct machine *m, uint64_t address, uint64_t size);
bool meets_hole(const struct machine *m, uint64_t address, uint64_t size);

/* ---- For instructions, which check an access before they make it ---- */

/* The fault that an access of one byte or more would give, or FAULT_NONE. */
enum fault access_fault(const struct machine *m, uint64_t address, uint64_t size,
                        unsigned alignment);

/* Fails the step with that fault. */
bool check_access(struct machine *m, uint64_t address, uint64_t size, unsigned alignment);

/* The record has these as ranges. A write breaks a reservation that it touches. */
void read_bytes(struct machine *m, uint64_t address, void *bytes, size_t size);
void write_bytes(struct machine *m, uint64_t address, const void *bytes, size_t size);
uint64_t read_data(struct machine *m, uint64_t address, unsigned size);
void write_data(struct machine *m, uint64_t address, unsigned size, uint64_t value);

/* Says that a correct core may have stored other bytes in all the step's ranges so far. */
void note_stores_open(struct machine *m);

/* The bytes that the step has stored, by accesses or ranges. All zero if there are none. */
struct stored_span {
    uint64_t bytes, first, last;
};
struct stored_span stored_span(const struct pto_record *record);

/* The record has the rest as accesses. Their addresses are multiples of their sizes. */

ALWAYS_INLINE bool check_aligned(struct machine *m, uint64_t address, unsigned size)
{
    return !RARELY(address % size | m->memory_limit | m->hole_count) ||
           check_access(m, address, size, size);
}

uint64_t load_slowly(struct machine *m, uint64_t address, unsigned size);
void store_slowly(struct machine *m, uint64_t address, unsigned size, uint64_t value);

ALWAYS_INLINE void record_access(struct machine *m, struct pto_access access)
{
    struct pto_access *entry = &m->record.accesses[m->record.access_count++];
    entry->address = access.address;
    entry->data = access.data;
    entry->size = access.size;
    entry->store = access.store;
    entry->device = access.device;
}

/* It zero-extends. */
ALWAYS_INLINE uint64_t load(struct machine *m, uint64_t address, unsigned size)
{
    const struct memory_page *page = memory_page(&m->memory, address);
    if (RARELY(!page || page->marks & PAGE_MEETS_DEVICE))
        return load_slowly(m, address, size);
    uint64_t value = 0;
    memcpy(&value, page->bytes + address % MEMORY_PAGE_BYTES, size);
    value = le64toh(value);
    record_access(m, (struct pto_access){address, value, size, false, false});
    return value;
}

ALWAYS_INLINE void store(struct machine *m, uint64_t address, unsigned size, uint64_t value)
{
    struct memory_page *page = memory_page(&m->memory, address);
    value = zero_extended(value, 8 * size);
    if (RARELY(!page || page->marks | m->reservation.valid | m->undo.active ||
               address == m->finisher)) {
        store_slowly(m, address, size, value);
        return;
    }
    uint64_t bytes = htole64(value);
    memcpy(page->bytes + address % MEMORY_PAGE_BYTES, &bytes, size);
    record_access(m, (struct pto_access){address, value, size, true, false});
}

#endif
