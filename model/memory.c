#include "model/memory.h"

#include <stdlib.h>
#include <string.h>

struct memory_page {
    uint64_t number;
    struct memory_page *next_in_bucket, *next;
    uint8_t bytes[MEMORY_PAGE_BYTES];
};

/* Fibonacci hashing, so that pages a power of two apart spread too. */
static unsigned bucket_of(uint64_t number)
{
    return number * 0x9e3779b97f4a7c15 >> (64 - MEMORY_BUCKET_BITS);
}

static struct memory_page *find_page(const struct memory *memory, uint64_t number)
{
    struct memory_page *page = memory->buckets[bucket_of(number)];
    while (page && page->number != number)
        page = page->next_in_bucket;
    return page;
}

static struct memory_page *add_page(struct memory *memory, uint64_t number)
{
    if (memory->page_count == MEMORY_MAX_PAGES)
        return NULL;
    struct memory_page *page = memory->spare;
    if (page)
        memory->spare = page->next;
    else if (!(page = malloc(sizeof *page)))
        return NULL;
    memset(page->bytes, 0, sizeof page->bytes);
    page->number = number;
    page->next_in_bucket = memory->buckets[bucket_of(number)];
    page->next = memory->used;
    memory->used = memory->buckets[bucket_of(number)] = page;
    memory->page_count++;
    return page;
}

uint64_t memory_read(const struct memory *memory, uint64_t address, unsigned size)
{
    const struct memory_page *page = NULL;
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++, address++) {
        if (i == 0 || address % MEMORY_PAGE_BYTES == 0)
            page = find_page(memory, address / MEMORY_PAGE_BYTES);
        if (page)
            value |= (uint64_t)page->bytes[address % MEMORY_PAGE_BYTES] << 8 * i;
    }
    return value;
}

bool memory_write(struct memory *memory, uint64_t address, unsigned size, uint64_t value)
{
    struct memory_page *page = NULL;
    for (unsigned i = 0; i < size; i++, address++) {
        if (i == 0 || address % MEMORY_PAGE_BYTES == 0)
            page = find_page(memory, address / MEMORY_PAGE_BYTES);
        if (!page && !(page = add_page(memory, address / MEMORY_PAGE_BYTES)))
            return false;
        page->bytes[address % MEMORY_PAGE_BYTES] = value >> 8 * i;
    }
    return true;
}

void memory_clear(struct memory *memory)
{
    while (memory->used) {
        struct memory_page *page = memory->used;
        memory->used = page->next;
        memory->buckets[bucket_of(page->number)] = NULL;
        page->next = memory->spare;
        memory->spare = page;
    }
    memory->page_count = 0;
}

void memory_free(struct memory *memory)
{
    memory_clear(memory);
    while (memory->spare) {
        struct memory_page *page = memory->spare;
        memory->spare = page->next;
        free(page);
    }
}
