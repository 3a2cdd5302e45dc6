#include "runner/cause/case_numbers.h"

#include <stdlib.h>
#include <string.h>

case_numbers cases_with(const struct facts *facts, const case_numbers *cases, struct trait trait)
{
    bool *marks = allocate(facts->numbering.keys.count, sizeof *marks);
    for (size_t fact = 0; fact < facts->numbering.keys.count; fact++)
        marks[fact] = implies(trait_at(&facts->numbering, fact), trait);
    case_numbers found = {0};
    for (size_t i = 0; i < cases->count; i++) {
        size_t at = facts->cases[cases->items[i]].all.first,
               end = facts->cases[cases->items[i]].all.end;
        while (at < end && !marks[facts->of_cases.items[at]])
            at++;
        if (at < end || is_any_vector(trait))
            APPEND(found) = cases->items[i];
    }
    free(marks);
    return found;
}

size_t count_with(const struct facts *facts, const case_numbers *cases, struct trait trait)
{
    case_numbers having = cases_with(facts, cases, trait);
    free(having.items);
    return having.count;
}

size_t end_of_vector(const struct facts *facts, const case_numbers *cases, size_t first)
{
    size_t end = first;
    while (end < cases->count &&
           facts->cases[cases->items[end]].vector == facts->cases[cases->items[first]].vector)
        end++;
    return end;
}

size_t count_vectors(const struct facts *facts, const case_numbers *cases)
{
    size_t count = 0;
    for (size_t at = 0; at < cases->count; at = end_of_vector(facts, cases, at))
        count++;
    return count;
}

void take_out(case_numbers *left, const case_numbers *taken)
{
    size_t kept = 0;
    for (size_t i = 0, k = 0; i < left->count; i++)
        if (k < taken->count && taken->items[k] == left->items[i])
            k++;
        else
            left->items[kept++] = left->items[i];
    left->count = kept;
}

/* It is not every nth, for a sweep has a period. */
case_numbers sample_of(struct facts *facts, const case_numbers *cases, size_t stride,
                       unsigned details)
{
    case_numbers sample = {0};
    for (size_t first = 0; first < cases->count; first += stride) {
        size_t run = cases->count - first < stride ? cases->count - first : stride;
        uint32_t number = cases->items[first + (first * UINT64_C(0x9e3779b97f4a7c15) >> 40) % run];
        APPEND(sample) = number;
        gather_facts(facts, number, details);
    }
    return sample;
}

bool needs_history(const struct case_result *result)
{
    return result->status == STATUS_ERROR && strstr(result->finding->message, "is right alone");
}

double share_of_programs(const struct facts *facts, const case_numbers *cases)
{
    size_t programs = 0;
    for (size_t i = 0; i < cases->count; i++)
        programs += is_program(facts, cases->items[i]);
    return programs ? (double)programs / (double)cases->count : 0;
}
