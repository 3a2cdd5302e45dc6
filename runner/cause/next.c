/* For a core in bring-up: the instructions that it lacks, and the profile that it already meets. */
#include <stdlib.h>
#include <string.h>

#include "runner/cause/analysis.h"
#include "runner/cause/facts.h"

enum { MOST_NEEDS = 24, LINE_WIDTH = 96 };

/* Cases that wait for the same instructions. */
struct waiting {
    uint16_t needs[MOST_NEEDS];
    size_t need_count, cases;
};

typedef LIST(struct waiting) waiting_list;

static bool reads_as_illegal(const struct finding *finding)
{
    if (!same_text(finding->subject, "trap"))
        return false;
    char *illegal = format("trap %u", fault_trap_number(FAULT_ILLEGAL_INSTRUCTION));
    bool same = same_text(finding->observed, illegal);
    free(illegal);
    return same;
}

/* The target says that it lacks the step, or takes it for illegal and has never executed it. */
static int lacking_part(const struct analysis *analysis, size_t at)
{
    const struct case_result *result = &analysis->report->cases[at];
    const struct test_case *test = analysis->cases[at];
    bool refused = result->status == STATUS_UNSUPPORTED;
    if (!test || !result->finding ||
        !(refused || (result->status == STATUS_FAIL && reads_as_illegal(result->finding))))
        return -1;
    const struct action *decider = deciding_action(test, result->finding);
    struct case_walk walk;
    for (begin_walk(&walk, test); walk_on(&walk) && walk.action != decider;)
        continue;
    if (!walk.form)
        return refused && decider && decider->kind == ACTION_EXEC ? NO_INSTRUCTION : -1;
    unsigned part = part_at_hand(&walk);
    return refused || !analysis->executed.has[part] ? (int)part : -1;
}

static void add_need(struct waiting *waiting, unsigned part)
{
    for (size_t i = 0; i < waiting->need_count; i++)
        if (waiting->needs[i] == part)
            return;
    if (waiting->need_count < MOST_NEEDS)
        waiting->needs[waiting->need_count++] = part;
}

static struct waiting needs_of(const struct analysis *analysis, size_t at)
{
    struct waiting waiting = {.cases = 1};
    struct case_walk walk;
    add_need(&waiting, analysis->lacking[at] - 1);
    for (begin_walk(&walk, analysis->cases[at]); walk_on(&walk);) {
        unsigned part = walk.form ? part_at_hand(&walk) : NO_INSTRUCTION;
        if (walk.form && !analysis->executed.has[part])
            add_need(&waiting, part);
        if (form_is(walk.form, FORM_STOPS_BLOCK) &&
            !analysis->executed.has[mnemonic_part(walk.form)])
            add_need(&waiting, mnemonic_part(walk.form));
    }
    return waiting;
}

static waiting_list gather_waiting(const struct analysis *analysis)
{
    waiting_list all = {0};
    struct numbering kinds = {0};
    for (size_t at = 0; at < analysis->report->case_count; at++) {
        if (!analysis->lacking[at] || analysis->lacking[at] - 1 == NO_INSTRUCTION)
            continue;
        struct waiting waiting = needs_of(analysis, at);
        uint64_t key = 0;
        for (size_t i = 0; i < waiting.need_count; i++)
            key = (key + waiting.needs[i] + 1) * UINT64_C(0x100000001b3);
        uint32_t kind = number_of(&kinds, key);
        if (kind < all.count)
            all.items[kind].cases++;
        else
            APPEND(all) = waiting;
    }
    numbering_free(&kinds);
    return all;
}

/* A case that waits for several gives each a share, so that those which only work together rank. */
static int most_wanted(const waiting_list *all)
{
    double wants[FIRST_TYPE] = {0};
    for (const struct waiting *at = all->items; at && at < all->items + all->count; at++)
        for (size_t i = 0; i < at->need_count; i++)
            wants[at->needs[i]] +=
                (double)at->cases / (double)(at->need_count * at->need_count * at->need_count);
    int best = 0;
    for (int part = 1; part < FIRST_TYPE; part++)
        best = wants[part] > wants[best] ? part : best;
    return wants[best] > 0 ? best : -1;
}

/* Returns how many cases then wait for nothing. */
static size_t supply(waiting_list *all, unsigned part)
{
    size_t unlocked = 0;
    for (struct waiting *at = all->items; at && at < all->items + all->count; at++)
        for (size_t i = 0; i < at->need_count; i++)
            if (at->needs[i] == part) {
                at->needs[i] = at->needs[--at->need_count];
                unlocked += at->need_count ? 0 : at->cases;
            }
    return unlocked;
}

static void list_missing(const struct analysis *analysis)
{
    waiting_list all = gather_waiting(analysis);
    for (int part; (part = most_wanted(&all)) >= 0;)
        APPEND(analysis->report->missing) = (struct missing_instruction){
            part_name(part), supply(&all, part), analysis->executed.has[part]};
    free(all.items);
}

static void set_part(struct profile *profile, size_t part, bool declared)
{
    for (size_t id = 0; part < FIRST_OPERATION && id < FORM_COUNT; id++)
        if (mnemonic_part(&forms[id]) == mnemonic_part(&forms[part]))
            profile->has_form[id] = declared;
    if (part >= FIRST_OPERATION && part < FIRST_TYPE)
        profile->has_operation[part - FIRST_OPERATION] = declared;
    if (part >= FIRST_TYPE && part < ILLEGAL_WORD)
        profile->has_type[part - FIRST_TYPE] = declared || !data_type_bits(part - FIRST_TYPE);
    if (part == ILLEGAL_WORD)
        profile->traps_illegal_words = declared;
}

struct record {
    size_t passes[PART_COUNT], others[PART_COUNT];
};

static struct record tally_parts(const struct analysis *analysis, const struct profile *profile)
{
    struct record record = {0};
    for (size_t at = 0; at < analysis->report->case_count; at++) {
        struct parts used = {0};
        if (!is_mandatory(profile, analysis->cases[at]))
            continue;
        note_parts(analysis->cases[at], &used);
        size_t *counts =
            needs_exemption(analysis->report->cases[at].status) ? record.others : record.passes;
        for (const bool *has = used.has; (has = memchr(has, true, used.has + PART_COUNT - has));
             has++)
            counts[has - used.has]++;
    }
    return record;
}

/* Takes out the part of the case that fails most often. False if it has none. */
static bool leave_out(const struct test_case *test, const struct record *record,
                      struct profile *profile)
{
    struct parts used = {0}, declared = parts_of(profile);
    note_parts(test, &used);
    int worst = -1;
    for (int part = 0; part < PART_COUNT; part++) {
        bool can_go =
            used.has[part] && declared.has[part] &&
            (part < FIRST_TYPE || part == ILLEGAL_WORD || data_type_bits(part - FIRST_TYPE));
        if (can_go && (worst < 0 || record->others[part] * (record->passes[worst] + 1) >
                                        record->others[worst] * (record->passes[part] + 1)))
            worst = part;
    }
    if (worst >= 0)
        set_part(profile, worst, false);
    return worst >= 0;
}

/* Keeps what a passing case in its scope tests. Returns whether that is all it had. */
static bool keep_tested(const struct analysis *analysis, struct profile *profile,
                        struct record *record)
{
    *record = tally_parts(analysis, profile);
    struct parts before = parts_of(profile);
    struct profile tested = {.scope = profile->scope};
    for (size_t part = 0; part < PART_COUNT; part++)
        if (part >= FIRST_OPERATION || record->passes[part])
            set_part(&tested, part, record->passes[part] && before.has[part]);
    for (size_t id = 0; id < FORM_COUNT; id++)
        profile->has_form[id] &= tested.has_form[id];
    for (size_t part = FIRST_OPERATION; part < PART_COUNT; part++)
        set_part(profile, part, record->passes[part] && before.has[part]);
    struct parts after = parts_of(profile);
    return !memcmp(&before, &after, sizeof before);
}

static bool find_passing_scope(const struct analysis *analysis, struct profile *profile)
{
    struct record record;
    default_profile(profile);
    profile->scope = "";
    keep_tested(analysis, profile, &record);
    for (size_t at = 0; at < analysis->report->case_count; at++)
        while (needs_exemption(analysis->report->cases[at].status) &&
               is_mandatory(profile, analysis->cases[at]))
            if (!leave_out(analysis->cases[at], &record, profile))
                return false;
    while (!keep_tested(analysis, profile, &record))
        continue;
    return memchr(profile->has_form, true, sizeof profile->has_form);
}

static void put_list(FILE *stream, const char *key, text_list *names)
{
    int column = fprintf(stream, "%s: [", key);
    for (size_t i = 0; i < names->count; i++) {
        if (i)
            column = column + strlen(names->items[i]) > LINE_WIDTH ? fprintf(stream, ",\n  ") - 2
                                                                   : column + fprintf(stream, ", ");
        column += fprintf(stream, "%s", names->items[i]);
    }
    fputs("]\n", stream);
    names->count = 0;
}

static char *scope_lines(const struct profile *profile)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    struct parts left = parts_of(profile);
    text_list names = {0};
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
        struct parts members = feature_parts(feature), rest = left;
        bool has_all = true;
        for (size_t part = 0; part < PART_COUNT; part++) {
            has_all &= left.has[part] || !members.has[part];
            rest.has[part] &= !members.has[part];
        }
        if (has_all) {
            APPEND(names) = feature_names[feature];
            left = rest;
        }
    }
    put_list(stream, "features", &names);
    for (size_t part = 0; part < FIRST_TYPE; part++)
        if (left.has[part] && (part >= FIRST_OPERATION || mnemonic_part(&forms[part]) == part))
            APPEND(names) = part_name(part);
    put_list(stream, "mnemonics", &names);
    for (size_t code = 0; code < TYPE_CODES; code++)
        if (profile->has_type[code] && data_type_bits(code))
            APPEND(names) = data_type_name(code);
    put_list(stream, "data_types", &names);
    fclose(stream);
    free(names.items);
    return text;
}

void find_what_is_missing(struct analysis *analysis)
{
    struct report *report = analysis->report;
    bool knows_all = !report->headline.selection && !report->shard_count && !report->fault.message;
    for (size_t at = 0; at < report->case_count; at++) {
        analysis->lacking[at] =
            blocks_pass(&report->cases[at]) ? lacking_part(analysis, at) + 1 : 0;
        knows_all &= analysis->cases[at] && !report->cases[at].was_cut_off;
    }
    list_missing(analysis);
    struct profile profile;
    if (report->missing.count && knows_all && find_passing_scope(analysis, &profile))
        report->offered_profile = arena_adopt(&report->arena, scope_lines(&profile));
}
