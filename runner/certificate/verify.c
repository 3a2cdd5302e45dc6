/* Trusts nothing in the folder that it can work out again. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "reports/json.h"
#include "runner/cause/analysis.h"
#include "runner/certificate/certificate.h"
#include "suite/load.h"
#include "support/file.h"

struct verifier {
    enum signature signature;
    const char *folder;
    const struct trust *trust;
    struct issue issue;
    json_t *stated, *derived;
    struct selection selection;
    struct exemptions waivers;
    struct report report;
    char *transcript;
    text_list lines; /* of the transcript */
    struct arena arena;
};

static const char *inside(struct verifier *self, const char *name)
{
    return path_in(&self->arena, self->folder, name);
}

static bool has_file(struct verifier *self, const char *name)
{
    return !access(inside(self, name), F_OK);
}

static bool read_statement(struct verifier *self)
{
    json_error_t error;
    struct issue *issue = &self->issue;
    self->stated = json_load_file(inside(self, STATEMENT_FILE), JSON_REJECT_DUPLICATES, &error);
    if (!self->stated)
        return complain("%s: %s", inside(self, STATEMENT_FILE), error.text);
    if (json_integer_value(json_object_get(self->stated, "format")) > CERTIFICATE_FORMAT)
        return complain("the certificate's format is newer than this pto-avs");
    return (!json_unpack(self->stated, "{si ss ss}", "format", &issue->format, "runner",
                         &issue->runner, "issued", &issue->time) &&
            issue->format > 0) ||
           complain(STATEMENT_FILE " does not say what issued it");
}

static const char *suite_file(const struct verifier *self)
{
    return self->issue.format == 1 ? FORMAT_1_SUITE_FILE : SUITE_FILE;
}

static bool is_evidence(const struct verifier *self, const char *name)
{
    const char *const ours[] = {
        ".",          "..",         STATEMENT_FILE,  STATEMENT_TEXT_FILE, suite_file(self),
        PROFILE_FILE, WAIVERS_FILE, TRANSCRIPT_FILE, MANIFEST_FILE,       SIGNATURE_FILE};
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (!strcmp(name, ours[i]))
            return true;
    for (enum report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++)
        if (!strcmp(name, report_formats[kind].file_name))
            return true;
    return false;
}

/* In format 1, certify could be told to put a log there, so such a file is only named. */
static bool has_only_evidence(const struct verifier *self)
{
    struct dirent **entries = NULL;
    int count = scandir(self->folder, &entries, NULL, alphasort);
    bool only = count >= 0;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (!is_evidence(self, name))
            only = complain("%s is no part of a certificate, and nothing vouches for it", name);
        free(entries[i]);
    }
    free(entries);
    return only || self->issue.format == 1;
}

static bool find_mandatory_cases(struct verifier *self)
{
    struct selection *selection = &self->selection;
    default_profile(&selection->profile);
    if (has_file(self, PROFILE_FILE) &&
        !load_profile(inside(self, PROFILE_FILE), &selection->profile, &selection->arena))
        return false;
    set_up_suite(&selection->suite, &selection->profile);
    if (!load_suite_copy(&selection->suite, inside(self, suite_file(self))) ||
        !pick_cases(&(struct selection_options){.mandatory = true}, selection))
        return false;
    start_report(selection, &self->report);
    return !has_file(self, WAIVERS_FILE) ||
           load_exemptions(&self->waivers, EXEMPTION_WAIVED, inside(self, WAIVERS_FILE),
                           &selection->suite);
}

/* Else anyone could certify against a suite of one easy case. */
static bool suite_is_trusted(struct verifier *self)
{
    const char *digest = self->report.identity.suite_sha256, *path = self->trust->suite_path;
    if (!path)
        return is_released_suite(digest) ||
               complain("the certificate's suite, %s, is not one that this pto-avs knows; if you "
                        "trust it, name it with --suite",
                        digest);
    struct suite suite = {0};
    bool same =
        load_suite(&suite, &path, 1) && same_text(suite_digest(&suite, &self->arena), digest);
    suite_free(&suite);
    return same ||
           complain("the certificate's suite, %s, is not the one that --suite names", digest);
}

static bool claims_are_testable(const struct verifier *self)
{
    if (self->issue.format > 1)
        return scope_is_testable(&self->selection, CHECK_MANDATORY_CASES);
    for (size_t i = 0; i < self->selection.cases.count; i++)
        if (self->selection.cases.items[i]->outcomes)
            return complain("a certificate of format 1 cannot be of a suite with outcomes");
    /* Format 1 let a profile name single instructions that no case tests, and listed them. */
    return scope_is_testable(&self->selection, CHECK_FEATURES_ONLY);
}

static void exempt_cases(struct verifier *self)
{
    for (size_t i = 0; !is_our_wording(self->issue) && i < self->waivers.entries.count; i++)
        self->waivers.entries.items[i].message = NULL;
    size_t refused = 0;
    for (struct case_result *at = self->report.cases;
         at < self->report.cases + self->report.case_count; at++) {
        apply_exemptions(&self->waivers, at);
        if (!at->exemption && at->exemption_reason && !refused++)
            complain("%s: %s: %s", at->vector->id, at->name, at->exemption_reason);
    }
}

static bool judge_transcript(struct verifier *self)
{
    size_t size;
    self->transcript = read_file(inside(self, TRANSCRIPT_FILE), LIMIT_REPORT_BYTES, &size);
    if (!self->transcript)
        return complain("%s: %m", inside(self, TRANSCRIPT_FILE));
    for (char *rest = self->transcript; rest && *rest;)
        APPEND(self->lines) = strsep(&rest, "\n");
    if (self->lines.count != self->report.case_count)
        return complain("the transcript has %zu cases, and %zu are mandatory", self->lines.count,
                        self->report.case_count);
    run_schedule(&(struct schedule){.cases = self->selection.cases.items,
                                    .declared = self->issue.format > 1
                                                    ? &self->selection.profile.readings
                                                    : NULL,
                                    .report = &self->report,
                                    .recorded = self->lines.items},
                 NULL, 0);
    reconcile_report(&self->report);
    exempt_cases(self);
    return true;
}

static bool statement_follows(struct verifier *self)
{
    struct run_identity *identity = &self->report.identity, found = *identity;
    const char *key;
    json_t *value;
    if (!identity_from_json(json_object_get(self->stated, "run"), identity, &self->arena))
        return complain(STATEMENT_FILE " does not say what was run");
    if (is_reference_model(identity) && identity->dut_files.count)
        return complain("it names the files of a core, and the reference model ran in its place");
    identity->suite_sha256 = found.suite_sha256;
    identity->selection_sha256 = found.selection_sha256;
    identity->profile_sha256 = found.profile_sha256;
    self->derived = make_statement(&self->selection, &self->report, self->issue);
    json_object_foreach(self->derived, key, value)
    {
        if (!json_equal(value, json_object_get(self->stated, key)))
            return complain("'%s' in " STATEMENT_FILE " does not follow from the evidence", key);
    }
    return json_equal(self->derived, self->stated) ||
           complain(STATEMENT_FILE " says more than follows from the evidence");
}

/* Format 1 had no headline and no analysis. The date is that of the run, so the report's stands. */
static bool analyse(struct verifier *self)
{
    if (self->issue.format == 1)
        return true;
    struct report *report = &self->report;
    write_headline(&self->selection, (struct selection_options){.mandatory = true}, report);
    if (is_reference_model(&report->identity))
        report->headline.core = report->headline.revision = NULL;
    analyse_report(report, self->selection.cases.items);
    return true;
}

static bool text_follows(struct verifier *self)
{
    char *derived;
    size_t derived_size, size;
    FILE *stream = allocated(open_memstream(&derived, &derived_size));
    print_statement(stream, self->derived);
    fclose(stream);
    char *stated = read_file(inside(self, STATEMENT_TEXT_FILE), LIMIT_REPORT_BYTES, &size);
    bool same = stated && size == derived_size && !memcmp(stated, derived, size);
    free(stated);
    free(derived);
    return same || complain(STATEMENT_TEXT_FILE " does not follow from the evidence");
}

static void print_notes(const struct verifier *self)
{
    const char *suite = self->report.identity.suite_sha256;
    putchar('\n');
    if (is_released_suite(suite) && !is_newest_suite(suite))
        puts("It is a certificate of an earlier release's suite. A newer suite exists, of which it "
             "says nothing.");
    if (is_reference_model(&self->report.identity) && self->selection.profile.name)
        puts("The target was the reference model, and not the core that the profile names.");
}

static enum exit_status tell_verdict(struct verifier *self)
{
    bool passed = report_exit_status(&self->report) == EXIT_PASSED;
    bool accepted =
        self->trust->accepts_waivers || !tally_report(&self->report).exemptions[EXEMPTION_WAIVED];
    print_statement(stdout, self->derived);
    print_notes(self);
    if (passed && accepted && self->signature == SIGNATURE_UNCHECKED) {
        puts("NO VERDICT: the evidence is consistent and is a pass, but ssh-keygen is needed to "
             "check its signature.");
        return EXIT_NO_VERDICT;
    }
    printf("%s %s\n",
           !passed    ? "NOT A PASS, though the evidence is intact."
           : accepted ? "VERIFIED: the evidence is intact and is a pass."
                      : "NOT ACCEPTED: it passes only with waivers; read them, and add "
                        "--accept-waivers if you agree.",
           self->signature == SIGNATURE_UNCHECKED ? "Its signature was not checked."
           : self->trust->signers                 ? "Its signer is the one you named."
           : has_file(self, SIGNATURE_FILE)       ? "It is signed; --signers checks by whom."
                                                  : "It is not signed.");
    return passed && accepted ? EXIT_PASSED : EXIT_FAILED;
}

static bool signature_may_hold(struct verifier *self)
{
    self->signature = check_signature(self->folder, self->trust->signers, self->trust->signer);
    return self->signature != SIGNATURE_BAD;
}

enum exit_status verify_certificate(const char *folder, const struct trust *trust)
{
    struct verifier self = {.folder = folder, .trust = trust};
    bool intact = check_manifest(folder) && signature_may_hold(&self) && read_statement(&self) &&
                  has_only_evidence(&self) && find_mandatory_cases(&self) &&
                  suite_is_trusted(&self) && judge_transcript(&self) && statement_follows(&self) &&
                  text_follows(&self) && analyse(&self) &&
                  reports_follow(folder, &self.report, self.issue) && claims_are_testable(&self);
    if (!intact)
        puts("NOT VERIFIED: the evidence is changed, incomplete or not trusted.");
    enum exit_status status = intact ? tell_verdict(&self) : EXIT_FAILED;
    json_decref(self.stated);
    json_decref(self.derived);
    report_free(&self.report);
    exemptions_free(&self.waivers);
    selection_free(&self.selection);
    free(self.transcript);
    free(self.lines.items);
    arena_free(&self.arena);
    return status;
}
