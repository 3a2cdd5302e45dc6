/* Writes a certificate's folder. It goes to third parties, so it holds no command line, no log and
 * no absolute path. */
#include <stdlib.h>
#include <time.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "suite/document.h"
#include "support/file.h"
#include "support/gzip.h"
#include "support/interrupt.h"
#include "support/secrets.h"

/* A file of the certificate, gathered before it is written. */
struct draft {
    const char *name;
    char *bytes;
    size_t size;
};

/* The stream must be closed before the next draft is begun. */
static FILE *begin_draft(struct issuer *self, const char *name)
{
    APPEND(self->drafts) = (struct draft){.name = name};
    struct draft *draft = &self->drafts.items[self->drafts.count - 1];
    return allocated(open_memstream(&draft->bytes, &draft->size));
}

static bool copy_input(struct issuer *self, const char *path, const char *name)
{
    struct draft draft = {.name = name};
    if (!path)
        return true;
    if (!file_has_content(path) || !(draft.bytes = read_file(path, LIMIT_FILE_BYTES, &draft.size)))
        return complain("%s must be a plain file, since the certificate holds a copy", path);
    APPEND(self->drafts) = draft;
    return true;
}

bool begin_certificate(struct issuer *self, const struct run *run)
{
    FILE *stream = begin_draft(self, SUITE_FILE);
    bool copied = write_suite_copy(stream, &run->selection.suite);
    fclose(stream);
    struct draft *suite = &self->drafts.items[self->drafts.count - 1];
    suite->bytes = gzip_bytes(suite->bytes, &suite->size);
    return copied && copy_input(self, run->selection_options.profile, PROFILE_FILE) &&
           copy_input(self, run->waivers.read, WAIVERS_FILE) && make_empty_folder(self->folder);
}

static void hide_folders_in(const char **text, struct arena *arena)
{
    *text = arena_adopt(arena, hide_folders(*text));
}

static char *public_text(const char *key, const char *text, const void *context)
{
    (void)context;
    return same_text(key, "log") ? NULL : hide_folders(text);
}

static void make_case_public(struct case_result *result, struct arena *arena)
{
    result->transcript = edit_transcript(result->transcript, public_text, NULL, arena);
    if (!result->finding)
        return;
    hide_folders_in(&result->finding->message, arena);
    result->finding->log = result->finding->rerun = NULL;
}

static void make_public(struct report *report)
{
    struct run_identity *identity = &report->identity;
    identity->target_command = identity->values_fingerprint = NULL;
    hide_folders_in(&identity->target_name, &report->arena);
    for (size_t i = 0; i < identity->dut_files.count; i++)
        hide_folders_in(&identity->dut_files.items[i].path, &report->arena);
    struct vector_info *vector = NULL;
    for (size_t i = 0; i < report->case_count; i++) {
        struct case_result *result = &report->cases[i];
        if (!vector || vector->id != result->vector->id) {
            vector = arena_copy(&report->arena, result->vector, sizeof *vector);
            vector->path = vector->id; /* as in the copy of the suite */
        }
        result->vector = vector;
        make_case_public(result, &report->arena);
    }
}

static void draft_results(struct issuer *self, struct run *run)
{
    struct report *report = &run->report;
    make_public(report);
    FILE *stream = begin_draft(self, TRANSCRIPT_FILE);
    for (size_t i = 0; i < report->case_count; i++)
        fprintf(stream, "%s\n", report->cases[i].transcript);
    fclose(stream);
    report->has_transcript = false; /* once is enough */
    for (enum report_kind kind = 0; kind < REPORT_KIND_COUNT; kind++) {
        report_formats[kind].write(stream = begin_draft(self, report_formats[kind].file_name),
                                   report);
        fclose(stream);
    }

    char issued[32];
    strftime(issued, sizeof issued, "%FT%TZ", gmtime(&(time_t){time(NULL)}));
    json_t *statement = make_statement(&run->selection, report,
                                       (struct issue){CERTIFICATE_FORMAT, RUNNER_NAME, issued});
    json_dumpf(statement, stream = begin_draft(self, STATEMENT_FILE), JSON_INDENT(1));
    fputc('\n', stream);
    fclose(stream);
    print_statement(stream = begin_draft(self, STATEMENT_TEXT_FILE), statement);
    fclose(stream);
    json_decref(statement);
}

/* The manifest goes last, so a folder that was cut short does not verify. */
static bool write_folder(struct issuer *self, struct arena *arena)
{
    if (!folder_is_empty(self->folder))
        return false;
    for (size_t i = 0; i < self->drafts.count; i++) {
        const struct draft *draft = &self->drafts.items[i];
        if (!write_file(path_in(arena, self->folder, draft->name), draft->bytes, draft->size))
            return false;
    }
    return write_manifest(self->folder) && (!self->key || sign_manifest(self->folder, self->key));
}

enum exit_status issue_certificate(struct issuer *self, struct run *run)
{
    enum exit_status status = report_exit_status(&run->report);
    bool written = conclude_run(run) == status;
    if (run->report.fault.message) {
        written =
            complain("%s holds no certificate, since %s", self->folder, run->report.fault.message);
    } else if (interrupted()) {
        written = complain("the run was stopped, so %s holds no certificate", self->folder);
    } else {
        draft_results(self, run);
        written &= write_folder(self, &run->report.arena);
    }
    if (written && run->console.is_terminal)
        printf("The verdict is %s; see %s/" STATEMENT_TEXT_FILE ".\n", verdict_name(status),
               self->folder);
    return closing_status(&run->report, written);
}

void issuer_free(struct issuer *self)
{
    for (size_t i = 0; i < self->drafts.count; i++)
        free(self->drafts.items[i].bytes);
    free(self->drafts.items);
}
