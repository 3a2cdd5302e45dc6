#include "runner/select/selection.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reports/json.h"
#include "reports/readings.h"
#include "runner/select/case_index.h"
#include "runner/select/released.h"
#include "suite/load.h"
#include "support/digest.h"

typedef bool matcher(const char *pattern, const struct test_case *test);

static bool id_matches(const char *pattern, const struct test_case *test)
{
    return !fnmatch(pattern, test->vector->info.id, FNM_CASEFOLD);
}

static bool mnemonic_matches(const char *pattern, const struct test_case *test)
{
    for (const char *const *mnemonic = test->vector->info.mnemonics; *mnemonic; mnemonic++)
        if (!fnmatch(pattern, *mnemonic, FNM_CASEFOLD))
            return true;
    return false;
}

static bool kind_matches(const char *pattern, const struct test_case *test)
{
    return test->vector->info.kind && !fnmatch(pattern, test->vector->info.kind, FNM_CASEFOLD);
}

static bool name_is(const char *name, const struct test_case *test)
{
    return !strcmp(name, test->name);
}

static bool name_matches(const char *pattern, const struct test_case *test)
{
    return !fnmatch(pattern, test->name, 0);
}

static size_t mark_matches(const struct selection *selection, const char *pattern, matcher *matches,
                           bool *marked)
{
    size_t count = 0;
    for (size_t i = 0; i < selection->cases.count; i++)
        if (matches(pattern, selection->cases.items[i]))
            count += marked[i] = true;
    return count;
}

static void keep_marked(struct selection *selection, bool *marked)
{
    size_t kept = 0;
    for (size_t i = 0; i < selection->cases.count; i++)
        if (marked[i])
            selection->cases.items[kept++] = selection->cases.items[i];
    selection->cases.count = kept;
    free(marked);
}

/* A pattern that matches nothing is refused, or a slip in one of several would go unseen. */
static bool keep_matching(struct selection *selection, const char *flag, const text_list *patterns,
                          matcher *matches, matcher *failing_that)
{
    if (!patterns->count)
        return true;
    bool *marked = allocate(selection->cases.count, sizeof *marked), all_match = true;
    for (size_t i = 0; i < patterns->count; i++) {
        const char *pattern = patterns->items[i];
        if (!mark_matches(selection, pattern, matches, marked) &&
            !(failing_that && mark_matches(selection, pattern, failing_that, marked)))
            all_match = complain("%s '%s' selects no case", flag, pattern);
    }
    keep_marked(selection, marked);
    return all_match;
}

/* A case that contradicts others would pass alone, so those of its errata run with it. */
static uint64_t contradicted_errata(const struct report *report)
{
    uint64_t errata = 0;
    for (size_t i = 0; i < report->case_count; i++)
        if (blocks_pass(&report->cases[i]) && contradicts_others(&report->cases[i]))
            errata |= errata_shown(&report->cases[i]);
    for (uint64_t before = 0; before != errata;) {
        before = errata;
        for (size_t i = 0; i < report->case_count; i++)
            if (errata_shown(&report->cases[i]) & errata)
                errata |= errata_shown(&report->cases[i]);
    }
    return errata;
}

static bool keep_failed(struct selection *selection, const char *path)
{
    struct report report;
    bool read = read_json_report(path, &report);
    case_index earlier = index_report(&report);
    uint64_t errata = contradicted_errata(&report);
    bool *marked = allocate(selection->cases.count, sizeof *marked);
    for (size_t i = 0; i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        const struct case_result *result = index_find(&earlier, test->vector->info.id, test->name);
        marked[i] = result &&
                    (report.fault.message || blocks_pass(result) || errata_shown(result) & errata);
    }
    keep_marked(selection, marked);
    free(earlier.items);
    report_free(&report);
    return read && (selection->cases.count || complain("none of these cases failed in %s", path));
}

/* A scope is not full if the RAM is too small for a case. */
static void note_small_ram(struct selection *selection)
{
    struct profile *profile = &selection->profile;
    for (size_t i = 0; i < selection->cases.count; i++) {
        if (fits_ram(profile, selection->cases.items[i]))
            continue;
        profile->scope =
            arena_adopt(&selection->arena,
                        format("%s%sram_size: 0x%" PRIx64, profile->scope ? profile->scope : "",
                               profile->scope ? "; " : "", profile->ram_size));
        return;
    }
}

static void keep_in_scope(const struct selection_options *options, struct selection *selection)
{
    bool *marked = allocate(selection->cases.count, sizeof *marked);
    for (size_t i = 0; i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        bool inside = in_scope(&selection->profile, test) ||
                      (test->needs_unmapped && options->any_platform && !options->profile);
        selection->out_of_scope += !inside;
        marked[i] = options->mandatory ? is_mandatory(&selection->profile, test)
                                       : inside && !(options->core && test->needs_inner_state);
    }
    keep_marked(selection, marked);
}

static const char *digest_of_cases(struct selection *selection)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (size_t i = 0; i < selection->cases.count; i++) {
        const struct test_case *test = selection->cases.items[i];
        if (!i || test->vector != selection->cases.items[i - 1]->vector) {
            digest_field(&hash, ""); /* no name is empty, so an ID cannot pass for one */
            digest_field(&hash, test->vector->info.id);
        }
        digest_field(&hash, test->name);
    }
    return digest_finish(&hash, &selection->arena);
}

bool pick_cases(const struct selection_options *options, struct selection *selection)
{
    const struct suite *suite = &selection->suite;
    for (size_t i = 0; i < suite->vectors.count; i++)
        for (size_t k = 0; k < suite->vectors.items[i]->case_count; k++)
            APPEND(selection->cases) = &suite->vectors.items[i]->cases[k];
    size_t suite_size = selection->cases.count;
    note_small_ram(selection);
    if (!keep_matching(selection, "--id", &options->ids, id_matches, NULL) ||
        !keep_matching(selection, "--mnemonic", &options->mnemonics, mnemonic_matches, NULL) ||
        !keep_matching(selection, "--kind", &options->kinds, kind_matches, NULL) ||
        !keep_matching(selection, "--case", &options->names, name_is, name_matches) ||
        (options->rerun_failed && !keep_failed(selection, options->rerun_failed)))
        return false;
    selection->is_narrowed = selection->cases.count < suite_size;
    keep_in_scope(options, selection);
    selection->selected = selection->cases.count;
    if (!selection->selected)
        return options->may_skip ||
               complain("no case is selected: each is outside the profile's scope, needs inner "
                        "state or is not mandatory");
    selection->sha256 = digest_of_cases(selection);
    if (selection->shard_count)
        keep_shard(selection);
    return selection->cases.count || complain("shard %u is empty: only %zu cases are selected",
                                              selection->shard, selection->selected);
}

bool select_cases(const struct selection_options *options, struct selection *selection)
{
    *selection = (struct selection){0};
    default_profile(&selection->profile);
    if ((options->shard && !parse_shard(options->shard, selection)) ||
        (options->profile &&
         !load_profile(options->profile, &selection->profile, &selection->arena)))
        return false;
    set_up_suite(&selection->suite, &selection->profile);
    const char *bundled = selection->bundled_path =
        options->paths.count ? NULL : arena_adopt(&selection->arena, bundled_suite_path());
    bool loaded = options->paths.count
                      ? load_suite(&selection->suite, options->paths.items, options->paths.count)
                      : bundled && load_suite(&selection->suite, &bundled, 1);
    return loaded && pick_cases(options, selection);
}

bool suite_is_intact(const struct selection *selection, const char *digest)
{
    return !selection->bundled_path || selection->is_narrowed || is_released_suite(digest) ||
           complain("a file of the bundled suite is missing, changed or added, so that its "
                    "digest is %s; install it again, or name %s to take it as it is",
                    digest, selection->bundled_path);
}

void start_report(const struct selection *selection, struct report *report)
{
    *report = (struct report){.identity = {.selection_sha256 = selection->sha256,
                                           .profile_sha256 = selection->profile.sha256},
                              .scope = selection->profile.scope,
                              .out_of_scope = selection->out_of_scope,
                              .shard = selection->shard,
                              .shard_count = selection->shard_count,
                              .selected = selection->selected,
                              .has_transcript = selection->shard_count,
                              .cases = allocate(selection->cases.count, sizeof *report->cases),
                              .case_count = selection->cases.count};
    report->identity.suite_sha256 = suite_digest(&selection->suite, &report->arena);
    for (size_t i = 0; i < report->case_count; i++)
        report->cases[i].position = selection->positions ? selection->positions[i] : i;
}

void selection_free(struct selection *selection)
{
    suite_free(&selection->suite);
    free(selection->cases.items);
    free(selection->positions);
    arena_free(&selection->arena);
}
