/* Keeps the values on a target's command line out of what is stored. */
#include <stdlib.h>
#include <string.h>

#include "reports/json.h"
#include "support/secrets.h"

void name_command(struct run_identity *identity, const char *command, struct arena *arena)
{
    identity->target_command = arena_adopt(arena, hide_assignments(command));
    identity->values_fingerprint =
        arena_adopt(arena, fingerprint_values(command, identity->suite_sha256));
}

static const char *const target_text_keys[] = {"log", "problem", "remark"};

static void edit_record(json_t *record, text_editor *edit, const void *context)
{
    for (size_t i = 0; i < COUNT_OF(target_text_keys); i++) {
        const char *key = target_text_keys[i],
                   *text = json_string_value(json_object_get(record, key));
        char *edited = text ? edit(key, text, context) : NULL;
        if (edited)
            json_object_set_new(record, key, json_text(edited));
        else
            json_object_del(record, key);
        free(edited);
    }
    json_t *outcomes = json_object_get(record, "outcomes");
    for (size_t i = 0; i < json_array_size(outcomes); i++)
        edit_record(json_array_get(outcomes, i), edit, context);
}

const char *edit_transcript(const char *line, text_editor *edit, const void *context,
                            struct arena *arena)
{
    bool has_text = false;
    for (size_t i = 0; line && i < COUNT_OF(target_text_keys); i++)
        has_text |= strstr(line, target_text_keys[i]) != NULL;
    if (!has_text)
        return line;
    json_t *record = json_loads(line, JSON_DECODE_ANY, NULL);
    edit_record(record, edit, context);
    line = arena_adopt(arena, json_dumps(record, JSON_COMPACT | JSON_ENCODE_ANY));
    json_decref(record);
    return line;
}

static char *without_values(const char *key, const char *text, const void *command)
{
    (void)key;
    return hide_values(text, command);
}

void hide_stored_values(struct report *report)
{
    struct arena *arena = &report->arena;
    struct run_identity *identity = &report->identity;
    const char *command = identity->target_command;
    if (identity->values_fingerprint || !runs_a_command(identity))
        return;
    name_command(identity, command, arena);
    if (!identity->values_fingerprint)
        return;
    identity->target_name = arena_adopt(arena, hide_values(identity->target_name, command));
    for (struct case_result *at = report->cases; at && at < report->cases + report->case_count;
         at++) {
        at->transcript = edit_transcript(at->transcript, without_values, command, arena);
        if (!at->finding)
            continue;
        at->finding->rerun = NULL;
        at->finding->log = arena_adopt(arena, hide_values(at->finding->log, command));
        if (at->status != STATUS_FAIL)
            at->finding->message = arena_adopt(arena, hide_values(at->finding->message, command));
    }
}
