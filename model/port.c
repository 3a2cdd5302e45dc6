/* Routing an access to RAM or to a device. */
#include "model/port.h"

#include "model/fetch.h"

static bool is_hole(const struct pto_device *device)
{
    return !device->read && !device->write;
}

/* The bytes may wrap past the last address. */
static bool overlaps(const struct pto_device *device, uint64_t address, uint64_t size)
{
    return address - device->first <= device->last - device->first ||
           device->first - address < size;
}

static const struct pto_device *device_in(const struct machine *m, uint64_t address, uint64_t size)
{
    for (unsigned i = 0; i < m->device_count; i++)
        if (overlaps(&m->devices[i], address, size))
            return &m->devices[i];
    return NULL;
}

bool meets_device(const struct machine *m, uint64_t address, uint64_t size)
{
    return device_in(m, address, size);
}

bool meets_hole(const struct machine *m, uint64_t address, uint64_t size)
{
    for (unsigned i = 0; m->hole_count && i < m->device_count; i++)
        if (is_hole(&m->devices[i]) && overlaps(&m->devices[i], address, size))
            return true;
    return false;
}

static size_t least(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

/* How many of the bytes can go in one piece: to one page of RAM, or in one call to the device. */
static size_t piece_size(const struct machine *m, const struct pto_device *device, uint64_t address,
                         size_t size)
{
    if (device)
        return least(least(size, sizeof(uint64_t)) - 1, device->last - address) + 1;
    size = least(size, MEMORY_PAGE_BYTES - address % MEMORY_PAGE_BYTES);
    while ((device = device_in(m, address, size)))
        size = device->first - address;
    return size;
}

static void read_device(const struct pto_device *device, uint64_t address, void *bytes, size_t size,
                        enum pto_requester by)
{
    uint64_t value = device->read ? htole64(device->read(device->context, address, size, by)) : 0;
    memcpy(bytes, &value, size);
}

static void write_device(const struct pto_device *device, uint64_t address, const void *bytes,
                         size_t size, enum pto_requester by)
{
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    if (device->write)
        device->write(device->context, address, size, le64toh(value), by);
}

static void read_ram(const struct machine *m, uint64_t address, void *bytes, size_t size)
{
    const struct memory_page *page = memory_page(&m->memory, address);
    if (page)
        memcpy(bytes, page->bytes + address % MEMORY_PAGE_BYTES, size);
    else
        memset(bytes, 0, size);
}

static void mark_if_shared(const struct machine *m, struct memory_page *page)
{
    if (meets_device(m, page->number * MEMORY_PAGE_BYTES, MEMORY_PAGE_BYTES))
        page->marks |= PAGE_MEETS_DEVICE;
}

static bool write_ram(struct machine *m, uint64_t address, const void *bytes, size_t size)
{
    struct memory_page *page = memory_page(&m->memory, address);
    if (!page) {
        if (!(page = memory_add_page(&m->memory, address)))
            return false;
        mark_if_shared(m, page);
    }
    if (page->marks & PAGE_HOLDS_CODE)
        drop_decoded(m, address, size);
    memcpy(page->bytes + address % MEMORY_PAGE_BYTES, bytes, size);
    return true;
}

void port_read_bytes(struct machine *m, uint64_t address, void *bytes, size_t size,
                     enum pto_requester by)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        const struct pto_device *device = device_in(m, address, 1);
        piece = piece_size(m, device, address, size - done);
        if (device)
            read_device(device, address, (char *)bytes + done, piece, by);
        else
            read_ram(m, address, (char *)bytes + done, piece);
    }
}

bool port_write_bytes(struct machine *m, uint64_t address, const void *bytes, size_t size,
                      enum pto_requester by)
{
    for (size_t done = 0, piece; done < size; done += piece, address += piece) {
        const struct pto_device *device = device_in(m, address, 1);
        piece = piece_size(m, device, address, size - done);
        if (device)
            write_device(device, address, (const char *)bytes + done, piece, by);
        else if (!write_ram(m, address, (const char *)bytes + done, piece))
            return false;
    }
    return true;
}

uint64_t port_read(struct machine *m, uint64_t address, unsigned size, enum pto_requester by)
{
    uint64_t value = 0;
    port_read_bytes(m, address, &value, size, by);
    return le64toh(value);
}

bool port_write(struct machine *m, uint64_t address, unsigned size, uint64_t value,
                enum pto_requester by)
{
    value = htole64(value);
    return port_write_bytes(m, address, &value, size, by);
}

enum pto_result pto_attach(struct pto_machine *machine, const struct pto_device *device)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (!device || device->first > device->last)
        return refuse_call(m, PTO_BAD_ARGUMENT, "a device needs one address or more");
    for (unsigned i = 0; i < m->device_count; i++)
        if (device->first <= m->devices[i].last && m->devices[i].first <= device->last)
            return refuse_call(m, PTO_BAD_ARGUMENT, "the device overlaps another");
    if (m->device_count == PTO_MAX_DEVICES)
        return refuse_call(m, PTO_EXHAUSTED, "a machine has at most 16 devices");
    m->devices[m->device_count++] = *device;
    m->hole_count += is_hole(device);
    for (struct memory_page *page = m->memory.used; page; page = page->next)
        mark_if_shared(m, page);
    drop_all_decoded(m);
    return PTO_SUCCESS;
}

static enum pto_result check_bytes(struct pto_machine *machine, uint64_t address, const void *bytes,
                                   size_t size)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    if (size && (!bytes || size - 1 > UINT64_MAX - address))
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT,
                           "the bytes are missing, or run past the last address");
    return PTO_SUCCESS;
}

enum pto_result pto_read_memory(struct pto_machine *machine, uint64_t address, void *bytes,
                                size_t size)
{
    enum pto_result result = check_bytes(machine, address, bytes, size);
    if (result == PTO_SUCCESS)
        port_read_bytes(&machine->state, address, bytes, size, PTO_BY_CALLER);
    return result;
}

enum pto_result pto_write_memory(struct pto_machine *machine, uint64_t address, const void *bytes,
                                 size_t size)
{
    enum pto_result result = check_bytes(machine, address, bytes, size);
    if (result == PTO_SUCCESS &&
        !port_write_bytes(&machine->state, address, bytes, size, PTO_BY_CALLER))
        return refuse_call(&machine->state, PTO_EXHAUSTED, MEMORY_FULL);
    return result;
}
