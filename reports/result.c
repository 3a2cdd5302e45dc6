#include "reports/result.h"

#include <stdlib.h>
#include <string.h>

const char *const status_names[] = {"pass",    "fail",     "error", "unsupported",
                                    "not-run", "disputed", NULL};
const char *const exemption_names[] = {"none", "waived", "known", "stale", NULL};

struct tally tally_report(const struct report *report)
{
    struct tally tally = {.exemptions[EXEMPTION_STALE] = report->gone.count};
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        tally.count[result->status]++;
        tally.not_exempt[result->status] += !is_exempt(result);
        tally.exemptions[result->exemption]++;
        tally.unobserved += result->unobserved;
        tally.unseen += result->unseen != NULL;
        tally.self_checked += result->self_checked;
    }
    return tally;
}

/* Release 0.1.0 wrote "r2 (a0)" for a0. */
static char *comparable_message(const char *message)
{
    const char *mark = strstr(message, DIAGNOSIS_MARK),
               *end = mark ? mark : message + strlen(message);
    char *text = allocate(end - message + 1, 1), *to = text;
    for (const char *at = message; at < end;) {
        char name[5];
        int length = 0;
        bool starts_word = at == message || at[-1] == ' ';
        if (*at == 'r' && starts_word &&
            sscanf(at, "r%*[0-9] (%4[a-z0-9])%n", name, &length) == 1 && length)
            to = stpcpy(to, name);
        else
            *to++ = *at;
        at += length ? length : 1;
    }
    return text;
}

bool same_failure(const char *one, const char *other)
{
    char *first = comparable_message(one), *second = comparable_message(other);
    bool same = !strcmp(first, second);
    free(first);
    free(second);
    return same;
}

bool blocks_pass(const struct case_result *result)
{
    return result->exemption == EXEMPTION_STALE ||
           (needs_exemption(result->status) && !is_exempt(result));
}

bool passes_nothing(const struct report *report)
{
    for (size_t i = 0; i < report->case_count; i++)
        if (report->cases[i].status == STATUS_PASS || blocks_pass(&report->cases[i]))
            return false;
    return true;
}

const char *run_obstacle(const struct report *report)
{
    if (report->fault.message || !passes_nothing(report))
        return report->fault.message;
    return "no case passed, as each is disputed or excused; select more cases";
}

enum exit_status report_exit_status(const struct report *report)
{
    struct tally tally = tally_report(report);
    if (tally.not_exempt[STATUS_FAIL] || tally.exemptions[EXEMPTION_STALE])
        return EXIT_FAILED;
    if (report->fault.message || tally.not_exempt[STATUS_ERROR] ||
        tally.not_exempt[STATUS_UNSUPPORTED] || tally.not_exempt[STATUS_NOT_RUN] ||
        !tally.count[STATUS_PASS])
        return EXIT_NO_VERDICT;
    return EXIT_PASSED;
}

const char *verdict_name(enum exit_status status)
{
    return status == EXIT_PASSED ? "pass" : status == EXIT_FAILED ? "fail" : "incomplete";
}

char *summary_text(const struct report *report)
{
    struct tally tally = tally_report(report);
    const struct {
        size_t count;
        const char *what;
    } notes[] = {{tally.exemptions[EXEMPTION_WAIVED], "waived"},
                 {tally.exemptions[EXEMPTION_KNOWN], "known failures"},
                 {tally.exemptions[EXEMPTION_STALE], "stale known failures"},
                 {report->headline.date ? 0 : tally.unobserved, "probes unobserved"}, /* format 1 */
                 {tally.unseen, "with part of a trap unobserved"},
                 {tally.self_checked, "by self-check"},
                 {report->out_of_scope, report->identity.profile_sha256
                                            ? "outside the profile's scope"
                                            : "more if a profile declares the platform"}};
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    for (enum status status = 0; status < STATUS_COUNT; status++)
        if (status == STATUS_PASS || tally.count[status])
            fprintf(stream, "%s%zu %s", status ? ", " : "", tally.count[status],
                    status_names[status]);
    for (size_t i = 0; i < COUNT_OF(notes); i++)
        if (notes[i].count)
            fprintf(stream, "; %zu %s", notes[i].count, notes[i].what);
    fclose(stream);
    return text;
}

static bool known_to_differ(const char *one, const char *other)
{
    return one && other && strcmp(one, other) != 0;
}

const char *identity_difference(const struct run_identity *one, const struct run_identity *other)
{
    if (!same_text(one->suite_sha256, other->suite_sha256))
        return "suite";
    if (!same_text(one->profile_sha256, other->profile_sha256))
        return "profile";
    if (!same_text(one->selection_sha256, other->selection_sha256))
        return "selection of cases";
    if (!same_text(one->target_kind, other->target_kind) ||
        !same_text(one->target_command, other->target_command) ||
        !same_text(one->values_fingerprint, other->values_fingerprint) ||
        known_to_differ(one->target_name, other->target_name))
        return "target";
    if (known_to_differ(one->plugin_sha256, other->plugin_sha256))
        return "build of the plug-in";
    bool same_files = one->dut_files.count == other->dut_files.count;
    for (size_t i = 0; same_files && i < one->dut_files.count; i++)
        same_files = same_text(one->dut_files.items[i].sha256, other->dut_files.items[i].sha256);
    return same_files ? NULL : "set of DUT files";
}

void adopt_target(struct run_identity *identity, const struct run_identity *other)
{
    identity->target_kind = other->target_kind;
    identity->target_command = other->target_command;
    identity->values_fingerprint = other->values_fingerprint;
    identity->plugin_sha256 = other->plugin_sha256;
    identity->target_name = other->target_name;
    if (!identity->dut_files.count)
        for (size_t i = 0; i < other->dut_files.count; i++)
            APPEND(identity->dut_files) = other->dut_files.items[i];
}

void report_free(struct report *report)
{
    for (size_t i = 0; i < report->more_arenas.count; i++)
        arena_free(&report->more_arenas.items[i]);
    arena_free(&report->arena);
    free(report->more_arenas.items);
    free(report->identity.dut_files.items);
    free(report->gone.items);
    free(report->causes.items);
    free(report->missing.items);
    free(report->cases);
    *report = (struct report){0};
}
