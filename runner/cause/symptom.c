#include "runner/cause/symptom.h"

#include <stdlib.h>
#include <string.h>

#include "isa/state.h"
#include "support/secrets.h"

enum { LARGEST_SAMPLE = 100, LONGEST_SYMPTOM = 80 };

static bool read_bits(const char *text, uint64_t *bits)
{
    char *end;
    if (!text || strncmp(text, "0x", 2) != 0)
        return false;
    *bits = strtoull(text, &end, 16);
    return !*end || !strncmp(end, " (", 2);
}

static void add_wrong_bits(text_list *symptoms, uint64_t expected, uint64_t observed,
                           struct arena *arena)
{
    uint64_t wrong = expected ^ observed;
    if (wrong && !(wrong & (wrong - 1)))
        APPEND(*symptoms) =
            arena_adopt(arena, format("only bit %d is wrong", __builtin_ctzll(wrong)));
    if (!observed)
        APPEND(*symptoms) = "the result is zero";
    if (expected - observed == 1 || observed - expected == 1)
        APPEND(*symptoms) = "the result is off by one in its last place";
    if (!(uint32_t)wrong)
        APPEND(*symptoms) = "only the upper 32 bits are wrong";
}

/* The most telling first. */
static text_list symptoms_of(const struct case_result *result, struct arena *arena)
{
    const struct finding *finding = result->finding;
    text_list symptoms = {0};
    uint64_t expected, observed;
    if (result->status == STATUS_ERROR) {
        char *message = hide_folders(finding->message), *rest = strstr(message, " before it");
        if (rest)
            *rest = '\0';
        if (strlen(message) <= LONGEST_SYMPTOM)
            APPEND(symptoms) = arena_text(arena, message);
        free(message);
    } else if (!finding->subject || !finding->observed) {
        return symptoms;
    } else if (!strcmp(finding->subject, "trap")) {
        APPEND(symptoms) = !strcmp(finding->observed, "no trap")     ? "it does not trap"
                           : same_text(finding->expected, "no trap") ? "it traps"
                                                                     : "it gives another trap";
    } else if (!strcmp(finding->subject, state_table[STATE_TRAP_CLASS].name)) {
        APPEND(symptoms) = "it gives another trap";
    } else if (strstr(finding->message, "must not change")) {
        APPEND(symptoms) = "a step that traps has an effect";
    } else if (strstr(finding->observed, "unknown bits")) {
        APPEND(symptoms) = "a value has unknown (x or z) bits";
    } else if (read_bits(finding->expected, &expected) && read_bits(finding->observed, &observed)) {
        add_wrong_bits(&symptoms, expected, observed, arena);
    }
    return symptoms;
}

static bool lists(const text_list *symptoms, const char *symptom)
{
    for (size_t i = 0; i < symptoms->count; i++)
        if (!strcmp(symptoms->items[i], symptom))
            return true;
    return false;
}

char *shared_symptom(const struct report *report, const case_numbers *cases)
{
    struct arena arena = {0};
    text_list sample[LARGEST_SAMPLE];
    size_t count = cases->count < LARGEST_SAMPLE ? cases->count : LARGEST_SAMPLE;
    for (size_t i = 0; i < count; i++)
        sample[i] = symptoms_of(&report->cases[cases->items[i * cases->count / count]], &arena);
    char *shared = NULL;
    for (size_t first = 0; !shared && first < count; first += 1 + count / 3)
        for (size_t i = 0; !shared && i < sample[first].count; i++) {
            size_t showing = 0;
            for (size_t k = 0; k < count; k++)
                showing += lists(&sample[k], sample[first].items[i]);
            shared = 10 * showing >= 9 * count ? copy_text(sample[first].items[i]) : NULL;
        }
    for (size_t i = 0; i < count; i++)
        free(sample[i].items);
    arena_free(&arena);
    return shared;
}
