#include "model/memory.h"

#include <stdlib.h>
#include <string.h>

struct memory_page *memory_add_page(struct memory *memory, uint64_t address)
{
    uint64_t number = address / MEMORY_PAGE_BYTES;
    if (memory->page_count == MEMORY_MAX_PAGES)
        return NULL;
    struct memory_page *page = memory->spare;
    if (page)
        memory->spare = page->next;
    else if (!(page = malloc(sizeof *page)))
        return NULL;
    memset(page->bytes, 0, sizeof page->bytes);
    page->number = number;
    page->marks = 0;
    page->next_in_bucket = memory->buckets[memory_bucket(number)];
    page->next = memory->used;
    memory->used = memory->buckets[memory_bucket(number)] = page;
    memory->page_count++;
    return page;
}

bool memory_copy(struct memory *to, const struct memory *from)
{
    for (const struct memory_page *page = from->used; page; page = page->next) {
        struct memory_page *copy = memory_add_page(to, page->number * MEMORY_PAGE_BYTES);
        if (!copy)
            return false;
        copy->marks = page->marks & ~PAGE_HOLDS_CODE;
        memcpy(copy->bytes, page->bytes, sizeof copy->bytes);
    }
    return true;
}

void memory_clear(struct memory *memory)
{
    while (memory->used) {
        struct memory_page *page = memory->used;
        memory->used = page->next;
        memory->buckets[memory_bucket(page->number)] = NULL;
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
