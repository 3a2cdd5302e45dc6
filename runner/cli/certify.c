#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/cli/trial.h"
#include "suite/document.h"
#include "support/file.h"
#include "support/interrupt.h"

/* A file of the certificate, gathered before it is written. */
struct draft {
    const char *name;
    char *bytes;
    size_t size;
};

struct certifier {
    struct trial trial;
    struct target_options target;
    const char *folder, *suite_path, *from, *key;
    struct report earlier; /* what --from names */
    LIST(struct draft) drafts;
};

/* The stream must be closed before the next draft is begun. */
static FILE *begin_draft(struct certifier *self, const char *name)
{
    APPEND(self->drafts) = (struct draft){.name = name};
    struct draft *draft = &self->drafts.items[self->drafts.count - 1];
    return allocated(open_memstream(&draft->bytes, &draft->size));
}

static bool copy_input(struct certifier *self, const char *path, const char *name)
{
    struct draft draft = {.name = name};
    if (!path)
        return true;
    if (!file_has_content(path) || !(draft.bytes = read_file(path, LIMIT_FILE_BYTES, &draft.size)))
        return complain("%s must be a plain file, since the certificate holds a copy", path);
    APPEND(self->drafts) = draft;
    return true;
}

/* Before the run, which may take days in which the files may change. */
static bool copy_inputs(struct certifier *self)
{
    FILE *stream = begin_draft(self, SUITE_FILE);
    bool copied = write_suite_copy(stream, &self->trial.selection.suite);
    fclose(stream);
    return copied && copy_input(self, self->trial.selection_options.profile, PROFILE_FILE) &&
           copy_input(self, self->trial.waivers.read, WAIVERS_FILE);
}

static bool adopt_identity(struct certifier *self)
{
    struct run_identity *ours = &self->trial.report.identity;
    const struct run_identity *theirs = &self->earlier.identity;
    struct run_identity comparable = *theirs;
    ours->target_kind = theirs->target_kind;
    ours->target_command = theirs->target_command;
    ours->target_name = theirs->target_name;
    if (!ours->dut_files.count)
        for (size_t i = 0; i < theirs->dut_files.count; i++)
            APPEND(ours->dut_files) = theirs->dut_files.items[i];
    comparable.selection_sha256 =
        ours->selection_sha256; /* it may have run more than is mandatory */
    const char *difference = identity_difference(ours, &comparable);
    return !difference ||
           complain("%s is of another %s than this command names", self->from, difference);
}

static bool judge_report_again(struct certifier *self)
{
    struct trial *trial = &self->trial;
    if (names_a_target(&self->target) || trial->journal_path)
        return complain("--from runs nothing, so it takes no target and no journal");
    if (!read_json_report(self->from, &self->earlier) || !adopt_identity(self))
        return false;
    if (!self->earlier.has_transcript)
        return complain("%s holds no replies; run with --shard or --keep-replies", self->from);
    case_index earlier = index_report(&self->earlier);
    const char **recorded = allocate(trial->report.case_count, sizeof *recorded);
    for (size_t i = 0; i < trial->report.case_count; i++) {
        const struct test_case *test = trial->selection.cases.items[i];
        const struct case_result *result = index_find(&earlier, test->vector->info.id, test->name);
        recorded[i] = result ? result->transcript : NULL;
    }
    trial->schedule.recorded = recorded;
    trial->report.seconds = self->earlier.seconds;
    bool held = hold_trial(trial, NULL, 0);
    free(recorded);
    free(earlier.items);
    return held;
}

static void draft_results(struct certifier *self)
{
    struct report *report = &self->trial.report;
    FILE *stream = begin_draft(self, TRANSCRIPT_FILE);
    for (size_t i = 0; i < report->case_count; i++)
        fprintf(stream, "%s\n", report->cases[i].transcript);
    fclose(stream);
    report->has_transcript = false; /* once is enough */
    for (size_t i = 0; i < REPORT_FORMAT_COUNT; i++) {
        report_formats[i].write(stream = begin_draft(self, report_formats[i].file_name), report);
        fclose(stream);
    }

    char issued[32];
    strftime(issued, sizeof issued, "%FT%TZ", gmtime(&(time_t){time(NULL)}));
    json_t *statement =
        make_statement(&self->trial.selection, report, "pto-avs " PROGRAM_VERSION, issued);
    json_dumpf(statement, stream = begin_draft(self, STATEMENT_FILE), JSON_INDENT(1));
    fputc('\n', stream);
    fclose(stream);
    print_statement(stream = begin_draft(self, STATEMENT_TEXT_FILE), statement);
    fclose(stream);
    json_decref(statement);
}

/* The manifest goes last, so a folder that was cut short does not verify. */
static bool write_folder(struct certifier *self)
{
    for (size_t i = 0; i < self->drafts.count; i++) {
        const struct draft *draft = &self->drafts.items[i];
        if (!write_file(path_in(&self->trial.report.arena, self->folder, draft->name), draft->bytes,
                        draft->size))
            return false;
    }
    return write_manifest(self->folder) && (!self->key || sign_manifest(self->folder, self->key));
}

static enum exit_status conclude(struct certifier *self)
{
    enum exit_status status = certificate_status(&self->trial.report);
    bool written = conclude_trial(&self->trial) == report_exit_status(&self->trial.report);
    if (interrupted()) {
        written = complain("the run was stopped, so %s holds no certificate", self->folder);
    } else {
        draft_results(self);
        written &= write_folder(self);
    }
    if (written && self->trial.console.is_terminal)
        printf("The verdict is %s; see %s/" STATEMENT_TEXT_FILE ".\n", verdict_name(status),
               self->folder);
    return status == EXIT_PASSED && !written ? EXIT_NO_VERDICT : status;
}

static bool prepare(struct certifier *self, struct command_line *line)
{
    struct trial *trial = &self->trial;
    struct selection_options *options = &trial->selection_options;
    ADD_FLAG(line, "--out", "DIR", "the folder to write, which must be new or empty",
             .text = &self->folder, .use = USE_FILL);
    add_target_flags(line, &self->target);
    ADD_FLAG(line, "--profile", "FILE", "what the implementation declares",
             .text = &options->profile, .use = USE_READ);
    add_waiver_flags(line, trial);
    add_evidence_flags(line, trial);
    add_output_flags(line, &trial->outputs, USE_WRITE_REPORT);
    ADD_FLAG(line, "--from", "REPORT", "judge the replies in a merged report, and run nothing",
             .text = &self->from, .use = USE_READ);
    ADD_FLAG(line, "--sign", "KEY", "sign the manifest with this SSH key", .text = &self->key,
             .use = USE_READ);
    ADD_FLAG(line, "--suite", "PATH", "certify against these vectors, not the bundled ones",
             .text = &self->suite_path, .use = USE_READ);
    if (!parse_flags(line, 0, 0) || !(self->folder || complain("certify needs --out DIR")))
        return false;
    if (self->key && access(self->key, R_OK))
        return complain("--sign %s: %m", self->key);
    options->mandatory = trial->keeps_replies = true;
    options->paths = (text_list){.items = &self->suite_path, .count = self->suite_path != NULL};
    return select_for_outputs(options, &trial->selection) && prepare_trial(trial) &&
           copy_inputs(self) && make_empty_folder(self->folder);
}

enum exit_status certify_command(struct command_line *line)
{
    struct certifier self = {0};
    bool ran = prepare(&self, line) && (self.from ? judge_report_again(&self)
                                                  : hold_trial_on(&self.trial, line, &self.target));
    enum exit_status status = ran ? conclude(&self) : EXIT_BAD_INPUT;
    for (size_t i = 0; i < self.drafts.count; i++)
        free(self.drafts.items[i].bytes);
    free(self.drafts.items);
    report_free(&self.earlier);
    trial_free(&self.trial);
    return status;
}
