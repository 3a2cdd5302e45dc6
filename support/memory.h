/* Allocation. Running out of memory ends the process with no verdict, so none of these fail. */
#ifndef SUPPORT_MEMORY_H
#define SUPPORT_MEMORY_H

#include <stddef.h>

// NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Returns its argument, which came from an allocating library call. */
__attribute__((returns_nonnull)) void *allocated(void *memory);

/* Zeroed. */
__attribute__((returns_nonnull)) void *allocate(size_t count, size_t size);

/* A growing array. A zeroed one is empty. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// NOLINTBEGIN(bugprone-sizeof-expression): the items may be pointers
#define LIST_RESERVE(list, wanted)                                                                 \
    ((wanted) > (list).capacity ? (void)((list).items = list_grow((list).items, &(list).capacity,  \
                                                                  (wanted), sizeof *(list).items)) \
                                : (void)0)
// NOLINTEND(bugprone-sizeof-expression)

/* The new last item, as an lvalue. */
#define APPEND(list) (*(LIST_RESERVE(list, (list).count + 1), &(list).items[(list).count++]))

__attribute__((returns_nonnull)) void *list_grow(void *items, size_t *capacity, size_t wanted,
                                                 size_t size);

/* Memory that is given back all at once. A zeroed arena is empty, and a copy of one is a mark. */
struct arena {
    struct arena_block *block;
    size_t used;
};

/* Not zeroed. */
__attribute__((returns_nonnull)) void *arena_take(struct arena *arena, size_t size);
__attribute__((returns_nonnull)) void *arena_copy(struct arena *arena, const void *data,
                                                  size_t size);
__attribute__((returns_nonnull)) char *arena_text(struct arena *arena, const char *text);

/* Moves all that `other` holds into the arena. */
void arena_join(struct arena *arena, struct arena *other);

/* Gives back what was taken since the mark. */
void arena_rewind(struct arena *arena, struct arena mark);
void arena_free(struct arena *arena);

#endif
