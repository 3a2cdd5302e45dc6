#include <stdlib.h>
#include <yaml.h>

#include "runner/gate/exemptions.h"
#include "support/file.h"
#include "support/secrets.h"

struct writer {
    FILE *stream;
    const struct exemptions *earlier;
    bool *is_written; /* by comment */
    yaml_emitter_t emitter;
    yaml_event_t event;
    size_t entry_count;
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

/* libyaml writes no comments, so each entry is a document of its own, and they go between. */
static void open_entry(struct writer *writer)
{
    allocated(yaml_emitter_initialize(&writer->emitter) ? writer : NULL);
    yaml_emitter_set_output_file(&writer->emitter, writer->stream);
    yaml_emitter_set_unicode(&writer->emitter, true);
    yaml_emitter_set_width(&writer->emitter, -1);
    yaml_event_t *event = &writer->event;
    emit(writer, yaml_stream_start_event_initialize(event, YAML_UTF8_ENCODING));
    emit(writer, yaml_document_start_event_initialize(event, NULL, NULL, NULL, true));
    emit(writer,
         yaml_sequence_start_event_initialize(event, NULL, NULL, true, YAML_BLOCK_SEQUENCE_STYLE));
    emit(writer,
         yaml_mapping_start_event_initialize(event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE));
}

static void close_entry(struct writer *writer)
{
    emit(writer, yaml_mapping_end_event_initialize(&writer->event));
    emit(writer, yaml_sequence_end_event_initialize(&writer->event));
    emit(writer, yaml_document_end_event_initialize(&writer->event, true));
    emit(writer, yaml_stream_end_event_initialize(&writer->event));
    yaml_emitter_delete(&writer->emitter);
}

/* Those about the lines from `first` to `last` that are not yet written. */
static void put_comments(struct writer *writer, uint32_t first, uint32_t last)
{
    const comment_list *comments = &writer->earlier->comments;
    size_t at = 0;
    for (size_t end = comments->count; at < end;)
        if (comments->items[(at + end) / 2].about < first)
            at = (at + end) / 2 + 1;
        else
            end = (at + end) / 2;
    for (; at < comments->count && comments->items[at].about <= last; at++) {
        if (!writer->is_written[at])
            fprintf(writer->stream, "%s\n", comments->items[at].text);
        writer->is_written[at] = true;
    }
}

static void put_entry(struct writer *writer, const struct exemption_entry *entry)
{
    if (!writer->entry_count++)
        fputc('\n', writer->stream);
    if (entry->first_line)
        put_comments(writer, entry->first_line, entry->last_line);
    open_entry(writer);
    put_member(writer, "id", entry->id);
    put_member(writer, writer->earlier->kind == EXEMPTION_WAIVED ? "cases" : "case", entry->name);
    put_member(writer, "status", entry->is_bound ? status_names[entry->status] : NULL);
    put_member(writer, "message", entry->message);
    put_member(writer, "reason", entry->reason);
    close_entry(writer);
}

/* A reason was written for one result, and is only a hint for another. */
static char *waiver_reason(const struct exemption_entry *old, const struct case_result *result)
{
    if (!old || is_drafted(old, result))
        return copy_text(WAIVER_PLACEHOLDER);
    if (is_placeholder(old->reason) || expects_result(old, result))
        return copy_text(old->reason);
    return format(WAIVER_PLACEHOLDER " For another result it was: %s", old->reason);
}

static void put_result(struct writer *writer, const struct case_result *result)
{
    const struct exemption_entry *old =
        index_find(&writer->earlier->index, result->vector->id, result->name);
    struct exemption_entry entry =
        old ? *old : (struct exemption_entry){.id = result->vector->id, .name = result->name};
    bool is_waiver = writer->earlier->kind == EXEMPTION_WAIVED;
    char *reason = is_waiver ? waiver_reason(old, result) : copy_text(entry.reason);
    char *message = hide_folders(result->finding->message);
    entry.is_bound = true;
    entry.status = result->status;
    entry.message = message;
    entry.reason = reason;
    put_entry(writer, &entry);
    free(reason);
    free(message);
}

/* Format 1 is the one that can hold a waiver which no run has bound yet. */
static int format_needed(const struct exemptions *earlier, const case_index *ran)
{
    for (size_t i = 0; i < earlier->entries.count; i++) {
        const struct exemption_entry *old = &earlier->entries.items[i];
        if (!old->is_bound && !index_find(ran, old->id, old->name))
            return 1;
    }
    return earlier->kind == EXEMPTION_WAIVED ? WAIVERS_FORMAT : 1;
}

static void put_document(struct writer *writer, const struct report *report)
{
    const struct exemptions *earlier = writer->earlier;
    case_index ran = index_report(report);
    put_comments(writer, 0,
                 earlier->entries.count ? earlier->entries.items[0].first_line - 1
                                        : UINT32_MAX - 1);
    fprintf(writer->stream, "format: %d\n%s:", format_needed(earlier, &ran),
            exemption_list_key(earlier->kind));
    for (size_t i = 0; i < report->case_count; i++) {
        const struct case_result *result = &report->cases[i];
        bool waived_instead =
            earlier->kind == EXEMPTION_KNOWN && result->exemption == EXEMPTION_WAIVED;
        if (needs_exemption(result->status) && !waived_instead)
            put_result(writer, result);
    }
    for (size_t i = 0; i < earlier->entries.count; i++) {
        const struct exemption_entry *old = &earlier->entries.items[i];
        if (!old->is_gone && !index_find(&ran, old->id, old->name))
            put_entry(writer, old);
    }
    fputs(writer->entry_count ? "" : " []\n", writer->stream);
    put_comments(writer, 0, UINT32_MAX);
    free(ran.items);
}

bool write_exemptions(const char *path, const struct report *report,
                      const struct exemptions *earlier)
{
    for (size_t i = 0; i < report->case_count; i++)
        if (report->cases[i].was_cut_off)
            return complain("%s is left as it was, since the run did not reach every case", path);
    if (report->fault.message)
        return complain("%s is left as it was, since %s", path, report->fault.message);
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    struct writer writer = {file.stream, earlier,
                            .is_written = allocate(earlier->comments.count, sizeof(bool))};
    put_document(&writer, report);
    free(writer.is_written);
    if (!writer.failed)
        return atomic_commit(&file);
    complain("cannot write %s: %m", path);
    atomic_abandon(&file);
    return false;
}
