#include "runner/select/case_index.h"

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *a, const void *b)
{
    const struct case_key *one = a, *other = b;
    int order = strcmp(one->id, other->id);
    return order ? order : strcmp(one->name, other->name);
}

void index_sort(case_index *index)
{
    if (index->count)
        qsort(index->items, index->count, sizeof *index->items, compare_keys);
}

const void *index_find(const case_index *index, const char *id, const char *name)
{
    const struct case_key *found = index->count
                                       ? bsearch(&(struct case_key){id, name, NULL}, index->items,
                                                 index->count, sizeof *found, compare_keys)
                                       : NULL;
    return found ? found->item : NULL;
}

case_index index_suite(const struct suite *suite)
{
    case_index index = {0};
    for (size_t i = 0; i < suite->vectors.count; i++) {
        const struct vector *vector = suite->vectors.items[i];
        for (size_t k = 0; k < vector->case_count; k++)
            APPEND(index) =
                (struct case_key){vector->info.id, vector->cases[k].name, &vector->cases[k]};
    }
    index_sort(&index);
    return index;
}

case_index index_report(const struct report *report)
{
    case_index index = {0};
    for (size_t i = 0; i < report->case_count; i++)
        APPEND(index) = (struct case_key){report->cases[i].vector->id, report->cases[i].name,
                                          &report->cases[i]};
    index_sort(&index);
    return index;
}
