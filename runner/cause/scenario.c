#include "runner/cause/scenario.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COMPARED = 64 };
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

/* How many of the others have each word of the name, on average. */
static double typicality(const struct report *report, const char *name, const case_numbers *others,
                         size_t stride)
{
    size_t shared = 0, words = 0;
    for (struct word word = word_at(name); word.length; word = word_at(word.text + word.length)) {
        words++;
        for (size_t i = 0; i < others->count; i += stride)
            shared += has_word(report->cases[others->items[i]].name, word);
    }
    return words ? (double)shared / (double)words : 0;
}

static uint32_t most_typical(const struct report *report, const case_numbers *failures)
{
    size_t stride = 1 + failures->count / MOST_COMPARED;
    uint32_t best = failures->items[0];
    double most = 0;
    for (size_t i = 0; i < failures->count; i += stride) {
        double own = typicality(report, report->cases[failures->items[i]].name, failures, stride);
        if (own > most) {
            most = own;
            best = failures->items[i];
        }
    }
    return best;
}

static size_t cases_in_vector(const struct facts *facts, uint32_t number)
{
    size_t first = facts->cases[number].vector, end = number;
    while (end < facts->report->case_count && facts->cases[end].vector == first)
        end++;
    return end - first;
}

/* The words of a program, not its steps: a short loop is about one thing, however often it runs. */
static double breadth_of(const struct test_case *test)
{
    struct numbering words = {0};
    for (uint32_t i = 0; test && i < test->action_count; i++)
        if (test->actions[i].kind == ACTION_EXEC)
            number_of(&words, test->actions[i].value);
    double count = (double)words.keys.count;
    numbering_free(&words);
    return count;
}

/* A vector that was written for a bug fails in a good part of its cases, and those have little
 * else in them. */
static double aptness(const struct facts *facts, const case_numbers *failures)
{
    double count = (double)failures->count;
    double all = (double)cases_in_vector(facts, failures->items[0]);
    double breadth = breadth_of(facts->tests[failures->items[failures->count / 2]]);
    double score = count / sqrt(all + 4) / (50 + breadth * breadth) * 10;
    if (!strncmp(facts->report->cases[failures->items[0]].name, "seed ", strlen("seed ")))
        score /= 10;
    return score;
}

uint32_t find_scenario(const struct facts *facts, const case_numbers *failures)
{
    case_numbers best = *failures;
    double best_score = -1;
    for (size_t first = 0, end; first < failures->count; first = end) {
        end = end_of_vector(facts, failures, first);
        case_numbers own = {failures->items + first, end - first, 0};
        double score = aptness(facts, &own);
        if (score > best_score) {
            best_score = score;
            best = own;
        }
    }
    return most_typical(facts->report, &best);
}

void put_scenario(FILE *stream, const struct facts *facts, uint32_t example)
{
    const struct case_result *result = &facts->report->cases[example];
    const char *summary = result->vector->summary;
    size_t length = strlen(summary);
    if (length)
        fprintf(stream, "\"%.*s\" fails", (int)(length - (summary[length - 1] == '.')), summary);
    else
        fprintf(stream, "%s fails", result->vector->id);
    if (cases_in_vector(facts, example) > 1)
        fprintf(stream, ", as in '%s'", result->name);
}
