#include <inttypes.h>
#include <stdlib.h>

#include "reports/json.h"
#include "runner/certificate/certificate.h"
#include "support/digest.h"

enum exit_status certificate_status(const struct report *report)
{
    enum exit_status status = report_exit_status(report);
    return status == EXIT_PASSED && !tally_report(report).count[STATUS_PASS] ? EXIT_NO_VERDICT
                                                                             : status;
}

/* Of nothing that varies between two runs of one implementation. */
static json_t *results_digest(const struct report *report)
{
    struct sha256_ctx hash;
    struct arena arena = {0};
    sha256_init(&hash);
    digest_field(&hash, report->identity.suite_sha256);
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        digest_field(&hash, result->vector->id);
        digest_field(&hash, result->name);
        digest_field(&hash, status_names[result->status]);
        digest_field(&hash, excuse_names[result->excuse]);
    }
    json_t *digest = json_string(digest_finish(&hash, &arena));
    arena_free(&arena);
    return digest;
}

static json_t *waived_cases(const struct report *report)
{
    json_t *waivers = json_array();
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (result->excuse == EXCUSE_WAIVED)
            json_array_append_new(waivers,
                                  json_pack("{ss ss ss ss}", "id", result->vector->id, "case",
                                            result->name, "status", status_names[result->status],
                                            "reason", result->excuse_reason));
    }
    return waivers;
}

struct executed {
    bool form[FORM_COUNT], operation[TILE_OP_COUNT];
};

static void note_executed(const struct test_case *test, struct executed *executed)
{
    const struct tile_operation *open = NULL;
    for (const struct action *exec = test->actions; exec < test->actions + test->action_count;
         exec++) {
        const struct form *form = exec->kind == ACTION_EXEC
                                      ? decode((struct instruction){exec->value, exec->index})
                                      : NULL;
        if (!form)
            continue;
        executed->form[form->id] = true;
        if (!ends_block(form))
            continue;
        if (open && exec->fault == FAULT_NONE)
            executed->operation[open->id] = true;
        open = exec->fault == FAULT_NONE ? tile_operation_started(form, exec->value) : NULL;
    }
}

/* Of what the profile declares: mnemonics that no passing case steps, and tile operations that none
 * brings to a result. */
static json_t *unproven(const struct selection *selection, const struct report *report)
{
    struct executed executed = {0};
    for (size_t i = 0; i < report->case_count; i++)
        if (report->cases[i].status == STATUS_PASS)
            note_executed(selection->cases.items[i], &executed);
    json_t *stepped = json_object(), *names = json_array(), *was_stepped;
    for (size_t i = 0; i < FORM_COUNT; i++)
        if (selection->profile.has_form[i] &&
            !json_is_true(json_object_get(stepped, forms[i].mnemonic)))
            json_object_set_new(stepped, forms[i].mnemonic, json_boolean(executed.form[i]));
    const char *mnemonic;
    json_object_foreach(stepped, mnemonic, was_stepped)
    {
        if (json_is_false(was_stepped))
            json_array_append_new(names, json_string(mnemonic));
    }
    json_decref(stepped);
    for (size_t i = 0; i < TILE_OP_COUNT; i++)
        if (selection->profile.has_operation[i] && !executed.operation[i])
            json_array_append_new(names, json_string(tile_operations[i].name));
    return names;
}

/* NULL if there is none. */
static json_t *unseen_checks(const struct report *report)
{
    json_t *kinds = NULL;
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        if (!result->unseen)
            continue;
        kinds = kinds ? kinds : json_object();
        if (!json_object_get(kinds, result->unseen))
            json_object_set_new(kinds, result->unseen, json_array());
        json_array_append_new(json_object_get(kinds, result->unseen),
                              json_pack("{ss ss}", "id", result->vector->id, "case", result->name));
    }
    return kinds;
}

static json_t *left_out(const struct selection *selection, const struct report *report)
{
    json_t *disputes = json_object();
    json_int_t inner = 0;
    for (size_t i = 0; i < selection->suite.vectors.count; i++) {
        const struct vector *vector = selection->suite.vectors.items[i];
        for (const struct test_case *test = vector->cases;
             test < vector->cases + vector->case_count; test++) {
            const char *dispute = case_dispute(test);
            if (!in_scope(&selection->profile, test))
                continue;
            if (dispute)
                json_object_set_new(
                    disputes, dispute,
                    json_integer(1 + json_integer_value(json_object_get(disputes, dispute))));
            else
                inner += test->needs_inner_state;
        }
    }
    json_int_t self_checked = (json_int_t)tally_report(report).self_checked;
    return json_pack("{sI sI so so so* so*}", "out_of_scope", (json_int_t)selection->out_of_scope,
                     "inner_state", inner, "disputed", disputes, "unproven",
                     unproven(selection, report), "unobserved", unseen_checks(report),
                     "self_checked", self_checked ? json_integer(self_checked) : NULL);
}

static json_t *vector_digests(const struct suite *suite)
{
    json_t *digests = json_object();
    for (size_t i = 0; i < suite->vectors.count; i++)
        json_object_set_new(digests, suite->vectors.items[i]->info.id,
                            json_string(suite->vectors.items[i]->info.sha256));
    return digests;
}

json_t *make_statement(const struct selection *selection, const struct report *report,
                       const char *runner, const char *issued)
{
    const struct profile *profile = &selection->profile;
    const char *target_name =
        report->identity.target_name ? report->identity.target_name : "unnamed";
    struct tally tally = tally_report(report);
    bool is_partial = profile->scope || tally.count[STATUS_NOT_RUN]; /* waived or not */
    char ram_base[20];
    snprintf(ram_base, sizeof ram_base, "0x%" PRIx64, profile->ram_base);
    return allocated(json_pack(
        "{si ss s{ss ss* ss} so ss ss sI so so so so so ss ss so}", "format", CERTIFICATE_FORMAT,
        "verdict", verdict_name(certificate_status(report)), "implementation", "name",
        profile->name ? profile->name : target_name, "revision", profile->revision, "ram_base",
        ram_base, "isa", release_to_json(), "scope", is_partial ? "partial" : "full", "declared",
        profile->scope ? profile->scope : "everything", "mandatory", (json_int_t)report->case_count,
        "summary", summary_to_json(&tally), "waivers", waived_cases(report), "left_out",
        left_out(selection, report), "results_sha256", results_digest(report), "run",
        identity_to_json(&report->identity), "runner", runner, "issued", issued, "vectors",
        vector_digests(&selection->suite)));
}
