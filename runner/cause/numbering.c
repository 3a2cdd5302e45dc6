#include <stdlib.h>
#include <string.h>

#include "runner/cause/numbering.h"

static uint32_t *slot_of(const struct numbering *numbering, uint64_t key)
{
    size_t at = (key ^ key >> 29) * UINT64_C(0x9e3779b97f4a7c15) >> 36;
    for (;; at++) {
        uint32_t *slot = &numbering->slots[at & (numbering->slot_count - 1)];
        if (!*slot || numbering->keys.items[*slot - 1] == key)
            return slot;
    }
}

static void grow(struct numbering *numbering)
{
    free(numbering->slots);
    numbering->slot_count = numbering->slot_count ? 4 * numbering->slot_count : 1024;
    numbering->slots = allocate(numbering->slot_count, sizeof *numbering->slots);
    for (size_t i = 0; i < numbering->keys.count; i++)
        *slot_of(numbering, numbering->keys.items[i]) = i + 1;
}

uint32_t number_of(struct numbering *numbering, uint64_t key)
{
    if (2 * numbering->keys.count >= numbering->slot_count)
        grow(numbering);
    uint32_t *slot = slot_of(numbering, key);
    if (!*slot) {
        APPEND(numbering->keys) = key;
        *slot = numbering->keys.count;
    }
    return *slot - 1;
}

void numbering_free(struct numbering *numbering)
{
    free(numbering->keys.items);
    free(numbering->slots);
}

_Static_assert(sizeof(struct trait) == sizeof(uint64_t), "a trait is its own key");

static uint64_t key_of(struct trait trait)
{
    uint64_t key;
    memcpy(&key, &trait, sizeof key);
    return key;
}

uint32_t number_trait(struct numbering *numbering, struct trait trait)
{
    return number_of(numbering, key_of(trait));
}

int64_t find_trait(const struct numbering *numbering, struct trait trait)
{
    return numbering->slots ? (int64_t)*slot_of(numbering, key_of(trait)) - 1 : -1;
}

struct trait trait_at(const struct numbering *numbering, uint32_t number)
{
    struct trait trait;
    memcpy(&trait, &numbering->keys.items[number], sizeof trait);
    return trait;
}
