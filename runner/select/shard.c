/* Longest case first, each to the shard with the fewest steps so far. */
#include <stdlib.h>
#include <string.h>

#include "runner/select/selection.h"

enum { MOST_SHARDS = 10000 };

struct weighed_case {
    uint32_t steps, position;
};

bool parse_shard(const char *text, struct selection *selection)
{
    char *slash, *end = NULL;
    unsigned long index = strtoul(text, &slash, 10);
    unsigned long count = *slash == '/' ? strtoul(slash + 1, &end, 10) : 0;
    if (text[strspn(text, "0123456789/")] || !end || *end || !index || index > count ||
        count > MOST_SHARDS)
        return complain("--shard takes I/N, with I from 1 to N and N up to %d; '%s' is not that",
                        MOST_SHARDS, text);
    selection->shard = index;
    selection->shard_count = count;
    return true;
}

static int longest_first(const void *a, const void *b)
{
    const struct weighed_case *one = a, *other = b;
    if (one->steps != other->steps)
        return one->steps > other->steps ? -1 : 1;
    return one->position < other->position ? -1 : 1;
}

/* A reset counts as a step. */
static uint32_t steps_of(const struct test_case *test)
{
    uint32_t steps = 0;
    for (size_t i = 0; i < case_run_count(test); i++)
        steps += 1 + case_run(test, i)->exec_count;
    return steps;
}

void keep_shard(struct selection *selection)
{
    size_t count = selection->cases.count;
    struct weighed_case *order = allocate(count, sizeof *order);
    for (size_t i = 0; i < count; i++)
        order[i] = (struct weighed_case){steps_of(selection->cases.items[i]), i};
    qsort(order, count, sizeof *order, longest_first);

    uint64_t *load = allocate(selection->shard_count, sizeof *load);
    bool *ours = allocate(count, sizeof *ours);
    for (size_t i = 0; i < count; i++) {
        uint32_t lightest = 0;
        for (uint32_t shard = 1; shard < selection->shard_count; shard++)
            lightest = load[shard] < load[lightest] ? shard : lightest;
        load[lightest] += order[i].steps;
        ours[order[i].position] = lightest + 1 == selection->shard;
    }

    selection->positions = allocate(count, sizeof *selection->positions);
    selection->cases.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (ours[i]) {
            selection->positions[selection->cases.count] = i;
            selection->cases.items[selection->cases.count++] = selection->cases.items[i];
        }
    }
    free(order);
    free(load);
    free(ours);
}
