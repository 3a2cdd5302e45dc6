#include "support/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/exit_status.h"

enum { ARENA_BLOCK_BYTES = 60000, ARENA_ALIGNMENT = 8 };

struct arena_block {
    struct arena_block *previous;
    size_t size;
    char bytes[];
};

void *allocated(void *memory)
{
    if (memory)
        return memory;
    fputs("pto-avs: out of memory\n", stderr);
    _Exit(EXIT_NO_VERDICT);
}

void *allocate(size_t count, size_t size)
{
    return allocated(calloc(count ? count : 1, size));
}

void *list_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = wanted + *capacity + 8;
    size_t bytes;
    return allocated(__builtin_mul_overflow(*capacity, size, &bytes) ? NULL
                                                                     : realloc(items, bytes));
}

void *arena_take(struct arena *arena, size_t size)
{
    size = (size + ARENA_ALIGNMENT - 1) & -(size_t)ARENA_ALIGNMENT;
    if (!arena->block || size > arena->block->size - arena->used) {
        size_t block_size = size > ARENA_BLOCK_BYTES ? size : ARENA_BLOCK_BYTES;
        struct arena_block *block = allocated(malloc(sizeof *block + block_size));
        block->previous = arena->block;
        block->size = block_size;
        *arena = (struct arena){block, 0};
    }
    arena->used += size;
    return arena->block->bytes + arena->used - size;
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_text(struct arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1);
}

void arena_join(struct arena *arena, struct arena *other)
{
    struct arena_block **oldest = &other->block;
    if (!*oldest)
        return;
    while (*oldest)
        oldest = &(*oldest)->previous;
    *oldest = arena->block;
    *arena = *other;
    *other = (struct arena){0};
}

void arena_rewind(struct arena *arena, struct arena mark)
{
    while (arena->block != mark.block) {
        struct arena_block *block = arena->block;
        arena->block = block->previous;
        free(block);
    }
    arena->used = mark.used;
}

void arena_free(struct arena *arena)
{
    arena_rewind(arena, (struct arena){0});
}
