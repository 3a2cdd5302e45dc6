/* Fetching, and the cache of what has been fetched and decoded. */
#ifndef MODEL_FETCH_H
#define MODEL_FETCH_H

#include "model/decoded.h"

enum { DECODED_ENTRIES = 1 << 14 };

/* The machine's `decoded` must have been allocated. */
static inline struct decoded *decoded_entry(const struct machine *m, uint64_t address)
{
    return &m->decoded[address / 2 % DECODED_ENTRIES];
}

/* Fills the entry for TPC. It stays valid only if all its bytes are in RAM. */
void fetch_into(struct machine *m, struct decoded *entry);

static inline const struct decoded *fetch(struct machine *m)
{
    struct decoded *entry = decoded_entry(m, m->tpc);
    if (RARELY(entry->tpc != m->tpc || entry->epoch != m->decoded_epoch))
        fetch_into(m, entry);
    return entry;
}

/* Drops the entries that were decoded from any of those bytes. Their routines may still finish. */
void drop_decoded(struct machine *m, uint64_t address, size_t size);

static inline void drop_all_decoded(struct machine *m)
{
    m->decoded_epoch++;
}

#endif
