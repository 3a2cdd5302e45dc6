/* Fetching, and the cache of what has been fetched and decoded. */
#ifndef MODEL_FETCH_H
#define MODEL_FETCH_H

#include "model/decoded.h"

/* The entries past the end are never filled: they are what follows the last ones. */
enum { DECODED_ENTRIES = 1 << 14, DECODED_ROOM = DECODED_ENTRIES + 4 };

/* The machine's `decoded` must have been allocated. */
static inline struct decoded *decoded_entry(const struct machine *m, uint64_t address)
{
    return &m->decoded[address / 2 % DECODED_ENTRIES];
}

/* Fills the entry for TPC. It stays valid only if all its bytes are in RAM. */
void fetch_into(struct machine *m, struct decoded *entry);

static inline bool is_at_tpc(const struct machine *m, const struct decoded *entry)
{
    return entry->tpc == m->tpc && entry->epoch == m->decoded_epoch;
}

static inline const struct decoded *fetch(struct machine *m)
{
    struct decoded *entry = decoded_entry(m, m->tpc);
    if (RARELY(!is_at_tpc(m, entry)))
        fetch_into(m, entry);
    return entry;
}

/* The same. It guesses that no branch was taken, so that the host need not wait for TPC. */
static inline const struct decoded *fetch_after(struct machine *m, const struct decoded *last)
{
    const struct decoded *next = last + last->length / 2;
    return RARELY(!is_at_tpc(m, next)) ? fetch(m) : next;
}

/* Drops the entries that were decoded from any of those bytes. Their routines may still finish. */
void drop_decoded(struct machine *m, uint64_t address, size_t size);

void drop_all_decoded(struct machine *m);

#endif
