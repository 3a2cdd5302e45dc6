/* Trusts nothing in the folder that it can work out again. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/drive/schedule.h"
#include "runner/gate/excuses.h"
#include "suite/load.h"
#include "support/file.h"

#define LIMIT_EVIDENCE_BYTES ((size_t)2 << 30)

/* What format 1 always has, beside the files that are read here. */
static const char *const other_reports[] = {"report.tap", "report.xml", "report.html"};

struct verifier {
    const char *folder, *suite_path, *signers, *signer;
    json_t *stated, *derived;
    struct selection selection;
    struct excuses waivers;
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
    for (size_t i = 0; i < COUNT_OF(other_reports); i++)
        if (!has_file(self, other_reports[i]))
            return complain("%s is missing", inside(self, other_reports[i]));
    self->stated = json_load_file(inside(self, STATEMENT_FILE), JSON_REJECT_DUPLICATES, &error);
    if (!self->stated)
        return complain("%s: %s", inside(self, STATEMENT_FILE), error.text);
    return json_integer_value(json_object_get(self->stated, "format")) <= CERTIFICATE_FORMAT ||
           complain("the certificate's format is newer than this pto-avs");
}

static bool find_mandatory_cases(struct verifier *self)
{
    struct selection *selection = &self->selection;
    default_profile(&selection->profile);
    if (has_file(self, PROFILE_FILE) &&
        !load_profile(inside(self, PROFILE_FILE), &selection->profile, &selection->arena))
        return false;
    selection->suite.ram_base = selection->profile.ram_base;
    if (!load_suite_copy(&selection->suite, inside(self, SUITE_FILE)) ||
        !pick_cases(&(struct selection_options){.mandatory = true}, selection))
        return false;
    start_report(selection, &self->report);
    return !has_file(self, WAIVERS_FILE) ||
           load_excuses(&self->waivers, EXCUSE_WAIVED, inside(self, WAIVERS_FILE),
                        &selection->suite);
}

/* Else anyone could certify against a suite of one easy case. */
static bool suite_is_trusted(struct verifier *self)
{
    const char *digest = self->report.identity.suite_sha256;
    if (!self->suite_path && is_released_suite(digest))
        return true;
    struct suite suite = {0};
    const char *path =
        self->suite_path ? self->suite_path : arena_adopt(&self->arena, bundled_suite_path());
    bool same = path && load_suite(&suite, &path, 1) &&
                same_text(suite_digest(&suite, &self->arena), digest);
    suite_free(&suite);
    return same ||
           complain("the certificate's suite, %s, is not %s", digest,
                    self->suite_path
                        ? "the one that --suite names"
                        : "one that this pto-avs knows; if you trust it, name it with --suite");
}

static bool judge_transcript(struct verifier *self)
{
    size_t size;
    self->transcript = read_file(inside(self, TRANSCRIPT_FILE), LIMIT_EVIDENCE_BYTES, &size);
    if (!self->transcript)
        return complain("%s: %m", inside(self, TRANSCRIPT_FILE));
    for (char *rest = self->transcript; rest && *rest;)
        APPEND(self->lines) = strsep(&rest, "\n");
    if (self->lines.count != self->report.case_count)
        return complain("the transcript has %zu cases, and %zu are mandatory", self->lines.count,
                        self->report.case_count);
    run_schedule(&(struct schedule){.cases = self->selection.cases.items,
                                    .report = &self->report,
                                    .recorded = self->lines.items},
                 NULL, 0);
    for (size_t i = 0; i < self->report.case_count; i++)
        apply_excuses(&self->waivers, &self->report.cases[i]);
    return true;
}

static bool statement_follows(struct verifier *self)
{
    struct run_identity *identity = &self->report.identity, found = *identity;
    const char *runner, *issued, *key;
    json_t *run, *value;
    if (json_unpack(self->stated, "{ss ss so}", "runner", &runner, "issued", &issued, "run",
                    &run) ||
        !identity_from_json(run, identity, &self->arena))
        return complain(STATEMENT_FILE " does not say what was run");
    identity->suite_sha256 = found.suite_sha256;
    identity->selection_sha256 = found.selection_sha256;
    identity->profile_sha256 = found.profile_sha256;
    self->derived = make_statement(&self->selection, &self->report, runner, issued);
    json_object_foreach(self->derived, key, value)
    {
        if (!json_equal(value, json_object_get(self->stated, key)))
            return complain("'%s' in " STATEMENT_FILE " does not follow from the evidence", key);
    }
    return json_equal(self->derived, self->stated) ||
           complain(STATEMENT_FILE " says more than follows from the evidence");
}

static bool text_follows(struct verifier *self)
{
    char *derived;
    size_t derived_size, size;
    FILE *stream = allocated(open_memstream(&derived, &derived_size));
    print_statement(stream, self->derived);
    fclose(stream);
    char *stated = read_file(inside(self, STATEMENT_TEXT_FILE), LIMIT_EVIDENCE_BYTES, &size);
    bool same = stated && size == derived_size && !memcmp(stated, derived, size);
    free(stated);
    free(derived);
    return same || complain(STATEMENT_TEXT_FILE " does not follow from the evidence");
}

static bool report_follows(struct verifier *self)
{
    struct report stated;
    bool same = read_json_report(inside(self, "report.json"), &stated) &&
                stated.case_count == self->report.case_count &&
                !identity_difference(&stated.identity, &self->report.identity);
    for (size_t i = 0; same && i < stated.case_count; i++) {
        const struct case_result *one = &stated.cases[i], *other = &self->report.cases[i];
        same = same_text(one->vector->id, other->vector->id) && same_text(one->name, other->name) &&
               one->status == other->status && one->excuse == other->excuse;
    }
    report_free(&stated);
    return same || complain("report.json does not follow from the evidence");
}

static enum exit_status verify(struct verifier *self)
{
    bool intact = check_manifest(self->folder) &&
                  check_signature(self->folder, self->signers, self->signer) &&
                  read_statement(self) && find_mandatory_cases(self) && suite_is_trusted(self) &&
                  judge_transcript(self) && statement_follows(self) && text_follows(self) &&
                  report_follows(self);
    if (!intact) {
        puts("NOT VERIFIED: the evidence is changed, incomplete or not trusted.");
        return EXIT_FAILED;
    }
    print_statement(stdout, self->derived);
    bool passed = certificate_status(&self->report) == EXIT_PASSED;
    printf("\n%s %s\n",
           passed ? "VERIFIED: the evidence is intact and is a pass."
                  : "NOT A PASS, though the evidence is intact.",
           self->signers                    ? "Its signer is the one you named."
           : has_file(self, SIGNATURE_FILE) ? "It is signed; --signers checks by whom."
                                            : "It is not signed.");
    return passed ? EXIT_PASSED : EXIT_FAILED;
}

/* A slip in the command line must not read as a verdict on the evidence. */
static bool can_read(const char *flag, const char *path)
{
    return !path || !access(path, R_OK) || complain("%s %s: %m", flag, path);
}

enum exit_status verify_command(struct command_line *line)
{
    struct verifier self = {0};
    struct stat folder;
    ADD_FLAG(line, "--signers", "FILE", "demand a signature by a key in this allowed-signers file",
             .text = &self.signers);
    ADD_FLAG(line, "--signer", "NAME", "the principal in that file", .text = &self.signer);
    ADD_FLAG(line, "--suite", "PATH", "trust these vectors, not the released suites",
             .text = &self.suite_path);
    if (!parse_flags(line, 1, 1))
        return EXIT_BAD_INPUT;
    self.folder = line->operands.items[0];
    bool usable =
        (!self.signers == !self.signer || complain("--signers and --signer go together")) &&
        can_read("--signers", self.signers) && can_read("--suite", self.suite_path) &&
        ((!stat(self.folder, &folder) && S_ISDIR(folder.st_mode)) ||
         complain("%s is not a folder", self.folder));
    enum exit_status status = usable ? verify(&self) : EXIT_BAD_INPUT;
    json_decref(self.stated);
    json_decref(self.derived);
    report_free(&self.report);
    excuses_free(&self.waivers);
    selection_free(&self.selection);
    free(self.transcript);
    free(self.lines.items);
    arena_free(&self.arena);
    return status;
}
