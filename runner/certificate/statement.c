#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "reports/json.h"
#include "runner/cause/analysis.h"
#include "runner/certificate/certificate.h"
#include "support/digest.h"

static void digest_sides(struct sha256_ctx *hash, const struct case_result *result)
{
    for (size_t i = 0; i < result->side_count; i++) {
        text_list names = sorted_readings(result->sides[i]);
        for (size_t k = 0; k < names.count; k++)
            digest_field(hash, names.items[k]);
        digest_field(hash, ""); /* no ID is empty, so a reading cannot pass for one */
        free(names.items);
    }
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
        digest_field(&hash, exemption_names[result->exemption]);
        digest_sides(&hash, result);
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
        if (result->exemption == EXEMPTION_WAIVED)
            json_array_append_new(waivers,
                                  json_pack("{ss ss ss ss}", "id", result->vector->id, "case",
                                            result->name, "status", status_names[result->status],
                                            "reason", result->exemption_reason));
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
            note_executed(shown_run(selection->cases.items[i], &report->cases[i]), &executed);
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

/* NULL if a case shows each reading that the profile declares. */
static json_t *unshown_readings(const struct profile *profile, const struct report *report)
{
    uint64_t shown = 0;
    for (size_t i = 0; i < report->case_count; i++)
        shown |= report->cases[i].status == STATUS_PASS ? errata_shown(&report->cases[i]) : 0;
    struct readings unshown = {0};
    for (enum reading reading = 0; reading < READING_COUNT; reading++) {
        enum erratum erratum = reading_info(reading).erratum;
        if (readings_have(profile->readings, reading) && erratum_is_open(erratum) &&
            !(shown & erratum_bit(erratum)))
            unshown = readings_plus(unshown, reading);
    }
    return errata_of(unshown) ? readings_to_json(unshown) : NULL;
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
    return json_pack("{sI sI so so so* so* so*}", "out_of_scope",
                     (json_int_t)selection->out_of_scope, "inner_state", inner, "disputed",
                     disputes, "unproven", unproven(selection, report), "unobserved",
                     unseen_checks(report), "self_checked",
                     self_checked ? json_integer(self_checked) : NULL, "readings",
                     unshown_readings(&selection->profile, report));
}

static json_t *vector_digests(const struct suite *suite)
{
    json_t *digests = json_object();
    for (size_t i = 0; i < suite->vectors.count; i++)
        json_object_set_new(digests, suite->vectors.items[i]->info.id,
                            json_string(suite->vectors.items[i]->info.sha256));
    return digests;
}

/* NULL if the profile declares none. */
static json_t *platform_choices(const struct platform *platform)
{
    json_t *names = platform->choices ? json_array() : NULL;
    for (enum platform_choice choice = 0; choice < CHOICE_COUNT; choice++)
        if (platform->choices >> choice & 1)
            json_array_append_new(names, json_string(platform_choice_names[choice]));
    return names;
}

/* The model is never certified under a core's name. Format 1 lacked that rule. */
static json_t *implementation(const struct profile *profile, const struct run_identity *identity,
                              int format)
{
    bool by_profile = profile->name && (format == 1 || !is_reference_model(identity));
    const struct platform *platform = &profile->platform;
    const char *name = by_profile ? profile->name : identity->target_name;
    return json_pack("{ss ss* so so* so*}", "name", name ? name : "unnamed", "revision",
                     by_profile ? profile->revision : NULL, "ram_base",
                     json_sprintf("0x%" PRIx64, profile->ram_base), "unmapped",
                     platform->has_unmapped ? json_sprintf("0x%" PRIx64, platform->unmapped) : NULL,
                     "platform", platform_choices(platform));
}

static const char *method(const struct run_identity *identity)
{
    return same_text(identity->target_kind, "image") ? "programs" : "steps";
}

json_t *make_statement(const struct selection *selection, const struct report *report,
                       struct issue issue)
{
    const struct profile *profile = &selection->profile;
    struct tally tally = tally_report(report);
    bool is_partial = profile->scope || tally.count[STATUS_NOT_RUN] ||
                      (issue.format > 1 && tally.exemptions[EXEMPTION_WAIVED]);
    json_t *statement = allocated(json_pack(
        "{si ss so so ss ss ss* sI so}", "format", issue.format, "verdict",
        verdict_name(report_exit_status(report)), "implementation",
        implementation(profile, &report->identity, issue.format), "isa", release_to_json(), "scope",
        is_partial ? "partial" : "full", "declared", profile->scope ? profile->scope : "everything",
        "method", issue.format > 1 ? method(&report->identity) : NULL, "mandatory",
        (json_int_t)report->case_count, "summary", summary_to_json(&tally)));
    add_readings_to_json(statement, report);
    json_object_update_new(
        statement, json_pack("{so so so so ss ss so}", "waivers", waived_cases(report), "left_out",
                             left_out(selection, report), "results_sha256", results_digest(report),
                             "run", identity_to_json(&report->identity), "runner", issue.runner,
                             "issued", issue.time, "vectors", vector_digests(&selection->suite)));
    return statement;
}
