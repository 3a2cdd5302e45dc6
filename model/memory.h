/* RAM, sparse over all 64 address bits. A byte never written reads as zero. Only the port uses it.
 */
#ifndef MODEL_MEMORY_H
#define MODEL_MEMORY_H

#include <stdbool.h>
#include <stdint.h>

enum {
    MEMORY_PAGE_BYTES = 1024,
    MEMORY_MAX_PAGES = 65536, /* 64 MiB */
    MEMORY_BUCKET_BITS = 12
};

#define MEMORY_FULL "the model holds at most 64 MiB of written memory"

/* Why an access cannot go straight to the bytes of a page. */
enum page_mark { PAGE_HOLDS_CODE = 1, PAGE_MEETS_DEVICE = 2 };

struct memory_page {
    uint64_t number;
    struct memory_page *next_in_bucket, *next;
    unsigned marks;
    _Alignas(8) uint8_t bytes[MEMORY_PAGE_BYTES];
};

/* All zero is an empty memory. */
struct memory {
    struct memory_page *buckets[1 << MEMORY_BUCKET_BITS];
    struct memory_page *used;  /* every page in the buckets */
    struct memory_page *spare; /* pages from before a reset */
    unsigned page_count;
};

/* Fibonacci hashing, so that pages a power of two apart spread too. */
static inline unsigned memory_bucket(uint64_t number)
{
    return number * 0x9e3779b97f4a7c15 >> (64 - MEMORY_BUCKET_BITS);
}

/* NULL if nothing has been written to the page of that address. */
static inline struct memory_page *memory_page(const struct memory *memory, uint64_t address)
{
    uint64_t number = address / MEMORY_PAGE_BYTES;
    struct memory_page *page = memory->buckets[memory_bucket(number)];
    while (page && __builtin_expect(page->number != number, 0))
        page = page->next_in_bucket;
    return page;
}

/* Adds a page of zeros for an address that has none. NULL if there is no room. */
struct memory_page *memory_add_page(struct memory *memory, uint64_t address);

/* Fills an empty memory. False if the host has no room. */
bool memory_copy(struct memory *to, const struct memory *from);

/* Zeroes every byte, at a cost that follows the pages written since the last call. */
void memory_clear(struct memory *memory);

void memory_free(struct memory *memory);

#endif
