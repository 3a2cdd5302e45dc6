#include "runner/fuzz/long/causes.h"

#include <stdlib.h>

/* Loops and sums are in most findings whatever the fault, so they are no kind. */
static const struct {
    const char *name;
    uint64_t properties;
    uint32_t families;
} kinds[] = {
    {"a trap", 0, 0},
    {"a tile operation", FORM_STARTS_TILE_BLOCK, 1 << FAMILY_CMD},
    {"a frame", FORM_MOVES_FRAME, 1 << FAMILY_CMD},
    {"a copy", FORM_MOVES_BYTES, UINT32_MAX},
    {"a call", FORM_SETS_RETURN, UINT32_MAX},
    {"a jump", FORM_JUMPS | FORM_SETS_TARGET, UINT32_MAX},
    {"a system instruction", FORM_NEEDS_SYS, 1 << FAMILY_SYS},
    {"an atomic", FORM_ACCESSES_MEMORY, 1 << FAMILY_AMO},
    {"a store", FORM_STORES, 1 << FAMILY_AGU},
    {"a load", FORM_LOADS, 1 << FAMILY_AGU},
    {"a product or quotient", FORM_MULTIPLIES_OR_DIVIDES, 1 << FAMILY_ALU},
    {"floating point", 0, 1 << FAMILY_FSU},
};

unsigned kinds_in(const struct shrunk *shrunk)
{
    unsigned found = shrunk->traps;
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
        for (unsigned kind = 0; shrunk->has_form[form->id] && kind < COUNT_OF(kinds); kind++)
            if (kinds[kind].families >> form->family & 1 &&
                (!kinds[kind].properties || form_is(form, kinds[kind].properties)))
                found |= 1U << kind;
    return found;
}

static int simplest_first(const void *left, const void *right)
{
    const struct kept_finding *one = left, *other = right;
    int more_kinds = __builtin_popcount(one->kinds) - __builtin_popcount(other->kinds);
    if (more_kinds)
        return more_kinds;
    if (one->instructions != other->instructions)
        return one->instructions < other->instructions ? -1 : 1;
    return one->number < other->number ? -1 : 1;
}

static bool explains(const struct kept_finding *one, const struct kept_finding *other)
{
    return one->kinds ? !(one->kinds & ~other->kinds) : !other->kinds;
}

static void print_title(unsigned number, unsigned found)
{
    const char *separator = " ";
    printf("Likely cause %u, with%s", number, found ? "" : " only arithmetic and branches");
    for (unsigned kind = 0; kind < COUNT_OF(kinds); kind++)
        if (found >> kind & 1) {
            printf("%s%s", separator, kinds[kind].name);
            separator = ", ";
        }
    puts(":");
}

void print_causes(struct kept_finding *findings, size_t count)
{
    if (!count)
        return;
    bool *is_listed = allocate(count, sizeof *is_listed);
    qsort(findings, count, sizeof *findings, simplest_first);
    for (size_t first = 0, causes = 0; first < count; first++) {
        if (is_listed[first])
            continue;
        print_title(++causes, findings[first].kinds);
        for (size_t i = first; i < count; i++) {
            if (is_listed[i] || !explains(&findings[first], &findings[i]))
                continue;
            is_listed[i] = true;
            fputs("  ", stdout);
            print_line_safely(stdout, findings[i].path);
            printf(" (%zu)\n", findings[i].instructions);
        }
    }
    free(is_listed);
}
