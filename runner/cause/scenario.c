#include "runner/cause/scenario.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORDS = 40 };
#define SPACES " ,"

static struct word word_at(const char *text)
{
    text += strspn(text, SPACES);
    return (struct word){text, (int)strcspn(text, SPACES)};
}

static bool has_word(const char *name, struct word wanted)
{
    for (struct word word = word_at(name); word.length; word = word_at(word.text + word.length))
        if (word.length == wanted.length && !memcmp(word.text, wanted.text, word.length))
            return true;
    return false;
}

/* The share of the cases whose names have the word; 0 if there are none. */
static double share_with(const struct report *report, const case_numbers *cases, struct word word)
{
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        count += has_word(report->cases[cases->items[i]].name, word);
    return count ? (double)count / (double)cases->count : 0;
}

/* The first failure's name, with "..." for each run of words that many of the others lack. NULL if
 * what remains is in the names of most of the passes too. The caller frees it. */
static char *name_pattern(const struct report *report, const case_numbers *failures,
                          const case_numbers *passes)
{
    const char *end = report->cases[failures->items[0]].name;
    char *pattern;
    size_t size, words = 0;
    FILE *stream = allocated(open_memstream(&pattern, &size));
    bool is_telling = false, was_kept = true;
    for (struct word word = word_at(end); word.length && words++ < MOST_WORDS;
         word = word_at(end)) {
        bool is_kept = share_with(report, failures, word) >= 0.8;
        if (is_kept || was_kept)
            fprintf(stream, "%.*s%.*s", (int)(word.text - end), end, is_kept ? word.length : 3,
                    is_kept ? word.text : "...");
        is_telling |= is_kept && share_with(report, passes, word) < 0.75;
        was_kept = is_kept;
        end = word.text + word.length;
    }
    fclose(stream);
    if (is_telling)
        return pattern;
    free(pattern);
    return NULL;
}

static void put_vector(FILE *stream, const struct facts *facts, uint32_t failure)
{
    const struct report *report = facts->report;
    const struct vector_info *vector = report->cases[failure].vector;
    size_t length = strlen(vector->summary);
    if (length)
        fprintf(stream, "\"%.*s\" fails", (int)(length - (vector->summary[length - 1] == '.')),
                vector->summary);
    else
        fprintf(stream, "%s fails", vector->id);
    case_numbers failures = {0}, passes = {0};
    APPEND(failures) = failure;
    for (size_t i = facts->cases[failure].vector;
         i < report->case_count && report->cases[i].vector == vector; i++)
        if (report->cases[i].status == STATUS_PASS)
            APPEND(passes) = i;
        else if (i != failure && blocks_pass(&report->cases[i]))
            APPEND(failures) = i;
    char *pattern = name_pattern(report, &failures, &passes);
    if (pattern)
        fprintf(stream, " for '%s'", pattern);
    free(pattern);
    free(failures.items);
    free(passes.items);
}

void put_scenario(FILE *stream, const struct facts *facts, const struct rule *rule)
{
    case_numbers own = {rule->failures.items, rule->sharpest, 0};
    char *pattern = rule->trait.detail == DETAIL_NAMED
                        ? name_pattern(facts->report, &own, &(case_numbers){0})
                        : NULL;
    if (pattern)
        fprintf(stream, "programs named '%s'", pattern);
    else
        put_vector(stream, facts, own.items[0]);
    free(pattern);
}
