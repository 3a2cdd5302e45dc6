/* A profile may declare only what some case in its scope can test. */
#include <stdlib.h>
#include <string.h>

#include "runner/certificate/certificate.h"
#include "runner/select/parts.h"
#include "suite/load.h"

enum { MOST_SHOWN = 8 };

struct survey {
    const struct suite *suite;
    const struct profile *profile;
    bool mandatory_only, is_own_suite;
    struct parts declared, tested;
    struct platform tested_platform;
    text_list problems;
    struct arena arena;
};

static bool is_eligible(const struct survey *self, const struct test_case *test)
{
    return !self->mandatory_only || (!test->needs_inner_state && !case_dispute(test));
}

static bool overlap(const struct parts *one, const struct parts *other)
{
    for (size_t part = 0; part < PART_COUNT; part++)
        if (one->has[part] && other->has[part])
            return true;
    return false;
}

/* Takes what is declared out of the set, and counts the rest. */
static size_t keep_undeclared(const struct survey *self, struct parts *parts)
{
    size_t count = 0;
    for (size_t part = 0; part < PART_COUNT; part++)
        count += parts->has[part] &= !self->declared.has[part];
    return count;
}

/* What the case that is nearest to the scope lacks, among those that test `wanted`. */
static bool find_lack(const struct survey *self, const struct parts *wanted, struct parts *lack)
{
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < self->suite->vectors.count; i++) {
        const struct vector *vector = self->suite->vectors.items[i];
        for (size_t k = 0; k < vector->case_count; k++) {
            struct parts used = {0};
            if (is_eligible(self, &vector->cases[k]))
                note_parts(&vector->cases[k], &used);
            size_t count = overlap(&used, wanted) ? keep_undeclared(self, &used) : 0;
            if (count && count < fewest) {
                fewest = count;
                *lack = used;
            }
        }
    }
    return fewest != SIZE_MAX;
}

/* As in "B.IOT, BSTOP (in commands); FP32". */
static const char *lack_text(struct survey *self, const struct parts *lack)
{
    const char *text = "";
    for (enum feature feature = 0; feature <= FEATURE_COUNT; feature++) {
        struct parts members = {0};
        if (feature < FEATURE_COUNT)
            members = feature_parts(feature);
        else
            memset(members.has + FIRST_TYPE, true, TYPE_CODES);
        if (!overlap(&members, lack))
            continue;
        const char *gap = *text ? "; " : "";
        for (size_t part = 0; part < PART_COUNT; part++)
            if (members.has[part] && lack->has[part]) {
                text = arena_adopt(&self->arena, format("%s%s%s", text, gap, part_name(part)));
                gap = ", ";
            }
        text = arena_adopt(&self->arena,
                           format("%s (of %s)", text,
                                  feature < FEATURE_COUNT ? feature_names[feature] : "data_types"));
    }
    return text;
}

static void demand_a_test(struct survey *self, const char *name, const struct parts *wanted)
{
    if (overlap(wanted, &self->tested) || self->problems.count == MOST_SHOWN)
        return;
    struct parts lack;
    if (find_lack(self, wanted, &lack))
        APPEND(self->problems) =
            arena_adopt(&self->arena, format("%s, whose nearest case also needs %s", name,
                                             lack_text(self, &lack)));
    else if (!self->is_own_suite)
        APPEND(self->problems) =
            arena_adopt(&self->arena, format("%s, for which the suite has no such case", name));
}

/* Returns the declared parts that are in no declared feature. */
static struct parts survey_features(struct survey *self)
{
    struct parts single = self->declared;
    for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
        struct parts members = feature_parts(feature), undeclared = members;
        if (keep_undeclared(self, &undeclared))
            continue;
        demand_a_test(self, feature_names[feature], &members);
        for (size_t part = 0; part < PART_COUNT; part++)
            single.has[part] &= !members.has[part];
    }
    return single;
}

static void survey_singles(struct survey *self, struct parts single)
{
    bool lists_types = memchr(single.has + FIRST_TYPE, false, TYPE_CODES);
    for (size_t code = 0; code < TYPE_CODES; code++)
        single.has[FIRST_TYPE + code] &= lists_types && data_type_bits(code);
    for (size_t part = 0; part < PART_COUNT; part++) {
        if (!single.has[part])
            continue;
        struct parts named = {0};
        for (size_t other = part; other < PART_COUNT; other++)
            if (single.has[other] && !strcmp(part_name(other), part_name(part))) {
                named.has[other] = true;
                single.has[other] = other == part;
            }
        demand_a_test(self, part_name(part), &named);
    }
}

static void note_tested(struct survey *self, const struct test_case *test)
{
    note_parts(test, &self->tested);
    self->tested_platform.has_unmapped |= test->needs_unmapped;
    if (!test->provenance.bound)
        self->tested_platform.choices |= test->provenance.unless;
}

static void survey_platform(struct survey *self)
{
    const struct platform *declared = &self->profile->platform, *tested = &self->tested_platform;
    if (declared->has_unmapped && !tested->has_unmapped)
        APPEND(self->problems) = "unmapped, whose cases need instructions that access memory";
    for (enum platform_choice choice = 0; choice < CHOICE_COUNT; choice++)
        if ((declared->choices & ~tested->choices) >> choice & 1)
            APPEND(self->problems) =
                arena_adopt(&self->arena, format("%s, whose cases need more instructions or types",
                                                 platform_choice_names[choice]));
}

bool scope_is_testable(const struct selection *selection, enum scope_check check)
{
    if (!selection->profile.scope)
        return true;
    struct survey self = {&selection->suite, &selection->profile, check != CHECK_ANY_CASE,
                          .declared = parts_of(&selection->profile)};
    self.is_own_suite = !is_released_suite(suite_digest(self.suite, &self.arena));
    for (size_t i = 0; i < self.suite->vectors.count; i++) {
        const struct vector *vector = self.suite->vectors.items[i];
        for (const struct test_case *test = vector->cases;
             test < vector->cases + vector->case_count; test++)
            if (is_eligible(&self, test) && in_scope(self.profile, test))
                note_tested(&self, test);
    }
    struct parts single = survey_features(&self);
    if (check != CHECK_FEATURES_ONLY)
        survey_singles(&self, single);
    if (!self.is_own_suite)
        survey_platform(&self);
    if (self.problems.count)
        complain("no %scase in the profile's scope can test some of what it declares; declare what "
                 "each lacks, or take it out:",
                 self.mandatory_only ? "mandatory " : "");
    for (size_t i = 0; i < self.problems.count; i++)
        complain("  %s", self.problems.items[i]);
    free(self.problems.items);
    arena_free(&self.arena);
    return !self.problems.count;
}

bool run_can_test_its_scope(const struct run *run)
{
    const struct selection *selection = &run->selection;
    bool mandatory = run->selection_options.mandatory;
    return run->selection_options.paths.count || selection->is_narrowed ||
           scope_is_testable(selection, mandatory ? CHECK_MANDATORY_CASES : CHECK_ANY_CASE);
}
