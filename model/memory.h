/* Little-endian memory, sparse over all 64 address bits. A byte never written reads as zero. */
#ifndef REFERENCE_MEMORY_H
#define REFERENCE_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MEMORY_PAGE_BYTES = 1024,
    MEMORY_MAX_PAGES = 65536, /* what one case may write to: 64 MiB */
    MEMORY_BUCKET_BITS = 12
};

#define MEMORY_FULL "the model holds at most 64 MiB of written memory"

/* All zero is an empty memory. */
struct memory {
    struct memory_page *buckets[1 << MEMORY_BUCKET_BITS];
    struct memory_page *used;  /* every page in the buckets */
    struct memory_page *spare; /* pages of earlier cases */
    unsigned page_count;
};

/* A size is 1 to 8 bytes, at any alignment. */
uint64_t memory_read(const struct memory *memory, uint64_t address, unsigned size);

/* Returns false if there is no room for another page. */
bool memory_write(struct memory *memory, uint64_t address, unsigned size, uint64_t value);

/* Zeroes every byte, at a cost that follows the pages written since the last call. */
void memory_clear(struct memory *memory);

void memory_free(struct memory *memory);

#endif
