#include <stdlib.h>
#include <yaml.h>

#include "runner/gate/excuses.h"
#include "support/file.h"

struct writer {
    yaml_emitter_t emitter;
    yaml_event_t event;
    enum excuse kind;
    bool failed;
};

/* `made` is what the event's initializer returned. */
static void emit(struct writer *writer, int made)
{
    writer->failed |= !made || !yaml_emitter_emit(&writer->emitter, &writer->event);
}

static void put_scalar(struct writer *writer, const char *text, yaml_scalar_style_t style)
{
    emit(writer, yaml_scalar_event_initialize(&writer->event, NULL, NULL, (const yaml_char_t *)text,
                                              -1, true, true, style));
}

static void put_member(struct writer *writer, const char *key, const char *text)
{
    if (!text)
        return;
    put_scalar(writer, key, YAML_PLAIN_SCALAR_STYLE);
    put_scalar(writer, text, YAML_DOUBLE_QUOTED_SCALAR_STYLE);
}

static void open_mapping(struct writer *writer)
{
    emit(writer, yaml_mapping_start_event_initialize(&writer->event, NULL, NULL, true,
                                                     YAML_BLOCK_MAPPING_STYLE));
}

static void put_entry(struct writer *writer, const struct excuse_entry *entry)
{
    bool waiver = writer->kind == EXCUSE_WAIVED;
    open_mapping(writer);
    put_member(writer, "id", entry->id);
    put_member(writer, waiver ? "cases" : "case", entry->name);
    put_member(writer, "status", waiver ? NULL : status_names[entry->status]);
    put_member(writer, "message", waiver ? NULL : entry->message);
    put_member(writer, "reason", waiver && !entry->reason ? entry->message : entry->reason);
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
}

static void put_entries(struct writer *writer, const struct report *report,
                        const struct excuses *earlier)
{
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        const struct excuse_entry *old =
            index_find(&earlier->index, result->vector->id, result->name);
        bool waived_instead = writer->kind == EXCUSE_KNOWN && result->excuse == EXCUSE_WAIVED;
        if (needs_excuse(result->status) && !waived_instead)
            put_entry(writer, &(struct excuse_entry){.id = result->vector->id,
                                                     .name = result->name,
                                                     .reason = old ? old->reason : NULL,
                                                     .status = result->status,
                                                     .message = result->finding->message});
    }
    case_index ran = index_report(report);
    for (size_t i = 0; i < earlier->entries.count; i++) {
        const struct excuse_entry *old = &earlier->entries.items[i];
        if (!old->is_gone && !index_find(&ran, old->id, old->name))
            put_entry(writer, old);
    }
    free(ran.items);
}

static bool put_document(FILE *stream, enum excuse kind, const struct report *report,
                         const struct excuses *earlier)
{
    struct writer writer = {.kind = kind};
    allocated(yaml_emitter_initialize(&writer.emitter) ? &writer : NULL);
    yaml_emitter_set_output_file(&writer.emitter, stream);
    yaml_emitter_set_unicode(&writer.emitter, true);
    yaml_emitter_set_width(&writer.emitter, -1);
    emit(&writer, yaml_stream_start_event_initialize(&writer.event, YAML_UTF8_ENCODING));
    emit(&writer, yaml_document_start_event_initialize(&writer.event, NULL, NULL, NULL, true));
    open_mapping(&writer);
    put_scalar(&writer, "format", YAML_PLAIN_SCALAR_STYLE);
    put_scalar(&writer, "1", YAML_PLAIN_SCALAR_STYLE);
    put_scalar(&writer, excuse_list_key(kind), YAML_PLAIN_SCALAR_STYLE);
    emit(&writer, yaml_sequence_start_event_initialize(&writer.event, NULL, NULL, true,
                                                       YAML_BLOCK_SEQUENCE_STYLE));
    put_entries(&writer, report, earlier);
    emit(&writer, yaml_sequence_end_event_initialize(&writer.event));
    emit(&writer, yaml_mapping_end_event_initialize(&writer.event));
    emit(&writer, yaml_document_end_event_initialize(&writer.event, true));
    emit(&writer, yaml_stream_end_event_initialize(&writer.event));
    yaml_emitter_delete(&writer.emitter);
    return !writer.failed;
}

bool write_excuses(const char *path, enum excuse kind, const struct report *report,
                   const struct excuses *earlier)
{
    for (size_t i = 0; i < report->case_count; i++)
        if (report->cases[i].was_cut_off)
            return complain("%s is left as it was, since the run did not reach every case", path);
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    if (put_document(file.stream, kind, report, earlier))
        return atomic_commit(&file);
    complain("cannot write %s: %m", path);
    atomic_abandon(&file);
    return false;
}
