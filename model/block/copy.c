/* MCOPY and MSET. */
#include "model/decoded.h"
#include "model/port.h"

enum { MAX_FILL_BYTES = 63, MAX_COPY_BYTES = 16 << 20 /* the model's limit, for one step */ };

static bool begin_copy(struct machine *m, const struct decoded *d)
{
    uint64_t to = source(m, d, FIELD_RegSrc0), from = source(m, d, FIELD_RegSrc1);
    uint64_t length = source(m, d, FIELD_RegSrc2);
    uint64_t low = to < from ? to : from, high = to < from ? from : to;
    bool wraps = length > UINT64_MAX - high, overlaps = length > high - low;
    if (wraps || overlaps)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    m->copy = (struct copy){
        .active = true, .tpc = m->tpc, .destination = to, .source = from, .remaining = length};
    return true;
}

/* It moves up to 8 bytes at a time. After a fault, the MCOPY at the same address does the rest. */
static bool copy_memory(struct machine *m, const struct decoded *d)
{
    struct copy *copy = &m->copy;
    if (!copy->active && !begin_copy(m, d))
        return false;
    if (copy->tpc != m->tpc)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    for (uint64_t at_first = copy->remaining; copy->remaining;) {
        unsigned size = 8;
        while (size > copy->remaining)
            size /= 2;
        if (!check_access(m, copy->source, size, 1) || !check_access(m, copy->destination, size, 1))
            return false;
        if (at_first - copy->remaining >= MAX_COPY_BYTES)
            return give_up(m, "the model copies at most 16 MiB in one MCOPY");
        write_data(m, copy->destination, size, read_data(m, copy->source, size));
        copy->source += size;
        copy->destination += size;
        copy->remaining -= size;
    }
    copy->active = false;
    return true;
}

static bool fill_memory(struct machine *m, const struct decoded *d)
{
    uint64_t to = source(m, d, FIELD_RegSrc0), length = source(m, d, FIELD_RegSrc2);
    if (length > MAX_FILL_BYTES)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if (length && !check_access(m, to, length, 1))
        return false;
    for (unsigned i = 0; i < length; i++)
        write_data(m, to + i, 1, source(m, d, FIELD_RegSrc1));
    return true;
}

ROUTINE(MCOPY, copy_memory(m, d))
ROUTINE(MSET, fill_memory(m, d))
