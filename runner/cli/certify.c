#include <unistd.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "runner/cli/commands.h"
#include "runner/cli/run_flags.h"

struct certify_options {
    struct run run;
    struct target_options target;
    struct issuer issuer;
    const char *suite_path, *from;
    struct report earlier; /* what --from names */
};

static void add_flags(struct command_line *line, struct certify_options *self)
{
    ADD_FLAG(line, "--out", "DIR", "the folder to write, which must be new or empty",
             .text = &self->issuer.folder, .use = USE_FILL);
    add_target_flags(line, &self->target);
    ADD_FLAG(line, "--profile", "FILE", "what the implementation declares",
             .text = &self->run.selection_options.profile, .use = USE_READ);
    add_waiver_flags(line, &self->run);
    add_evidence_flags(line, &self->run);
    add_report_flags(line, &self->run.reports, USE_WRITE_REPORT);
    ADD_FLAG(line, "--from", "REPORT", "judge the replies in a merged report, and run nothing",
             .text = &self->from, .use = USE_READ);
    ADD_FLAG(line, "--sign", "KEY", "sign the manifest with this SSH key",
             .text = &self->issuer.key, .use = USE_READ);
    ADD_FLAG(line, "--suite", "PATH", "certify against these vectors, not the bundled ones",
             .text = &self->suite_path, .use = USE_READ);
}

static bool flags_agree(const struct certify_options *self)
{
    const struct run *run = &self->run;
    if (!self->issuer.folder)
        return complain("certify needs --out DIR");
    if (self->issuer.key && access(self->issuer.key, R_OK))
        return complain("--sign %s: %m", self->issuer.key);
    if (self->from && (names_a_target(&self->target) || run->journal_path))
        return complain("--from runs nothing, so it takes no target and no journal");
    return true;
}

/* Else the model's pass would stand beside the name or the hashes of a core that never ran. */
static bool has_subject(struct certify_options *self)
{
    if (!self->from)
        return names_a_target(&self->target) ||
               (!self->run.selection_options.profile && !self->run.dut_paths.count) ||
               complain("--profile and --dut describe a core, and no target is named; add --pipe, "
                        "--plugin, --image or --from");
    return read_json_report(self->from, &self->earlier) &&
           (!is_reference_model(&self->earlier.identity) ||
            !self->earlier.identity.dut_files.count ||
            complain("%s names --dut files, but its run had no target and was of the reference "
                     "model",
                     self->from));
}

static enum exit_status certify(struct certify_options *self, struct command_line *line)
{
    struct run *run = &self->run;
    struct selection_options *options = &run->selection_options;
    options->mandatory = run->keeps_replies = true;
    options->paths = (text_list){.items = &self->suite_path, .count = self->suite_path != NULL};
    if (!select_for_outputs(options, &run->selection) || !has_subject(self) || !prepare_run(run))
        return EXIT_BAD_INPUT;
    if (!scope_is_testable(&run->selection, CHECK_MANDATORY_CASES))
        return EXIT_NO_VERDICT;
    bool ran = begin_certificate(&self->issuer, run) &&
               (self->from ? execute_recorded_run(run, &self->earlier, self->from)
                           : execute_run_on(run, line, &self->target));
    return ran ? issue_certificate(&self->issuer, run) : EXIT_BAD_INPUT;
}

enum exit_status certify_command(struct command_line *line)
{
    struct certify_options self = {0};
    add_flags(line, &self);
    enum exit_status status =
        parse_flags(line, 0, 0) && flags_agree(&self) ? certify(&self, line) : EXIT_BAD_INPUT;
    issuer_free(&self.issuer);
    report_free(&self.earlier);
    run_free(&self.run);
    return status;
}
