#include "runner/gate/excuses.h"

#include <stdlib.h>
#include <string.h>

#include "suite/fields.h"

struct reader {
    struct excuses *excuses;
    struct arena texts;
    struct input_error error;
};

const char *excuse_list_key(enum excuse kind)
{
    return kind == EXCUSE_WAIVED ? "waivers" : "known-failures";
}

/* The node may be NULL. */
static bool keep_text(struct reader *reader, const struct node *node, const char *what,
                      const char **text)
{
    if (!node)
        return true;
    if (!read_text(node, what, text, &reader->error))
        return false;
    *text = arena_text(&reader->excuses->arena, *text);
    return true;
}

static bool add_entry(struct reader *reader, struct excuse_entry entry, const struct node *name)
{
    entry.line = name->line;
    entry.column = name->column;
    if (!keep_text(reader, name, "a case's name", &entry.name))
        return false;
    APPEND(reader->excuses->entries) = entry;
    return true;
}

static bool read_waiver(struct reader *reader, const struct node *node)
{
    static const char *const keys[] = {"id", "cases", "reason", NULL};
    enum { ID, CASES, REASON };
    const struct node *field[COUNT_OF(keys)], *names;
    struct excuse_entry entry = {0};
    if (!read_fields(node, "a waiver", keys, REASON + 1, field, &reader->error) ||
        !keep_text(reader, field[ID], "id", &entry.id) ||
        !keep_text(reader, field[REASON], "reason", &entry.reason))
        return false;
    size_t count = one_or_many(field[CASES], &names);
    for (size_t i = 0; i < count; i++)
        if (!add_entry(reader, entry, &names[i]))
            return false;
    return count || REJECT(&reader->error, field[CASES], "a waiver must name its cases");
}

static bool read_known_failure(struct reader *reader, const struct node *node)
{
    static const char *const keys[] = {"id", "case", "status", "message", "reason", NULL};
    enum { ID, CASE, STATUS, MESSAGE, REASON };
    const struct node *field[COUNT_OF(keys)];
    struct excuse_entry entry = {0};
    int status;
    if (!read_fields(node, "a known failure", keys, STATUS + 1, field, &reader->error) ||
        !read_choice(field[STATUS], "status", status_names, &status, &reader->error))
        return false;
    if (!needs_excuse(status))
        return REJECT(&reader->error, field[STATUS], "a case with the status %s needs no excuse",
                      status_names[status]);
    entry.status = status;
    return keep_text(reader, field[ID], "id", &entry.id) &&
           keep_text(reader, field[MESSAGE], "message", &entry.message) &&
           keep_text(reader, field[REASON], "reason", &entry.reason) &&
           add_entry(reader, entry, field[CASE]);
}

static void take_entry(void *context, const struct node *node)
{
    struct reader *reader = context;
    (reader->excuses->kind == EXCUSE_WAIVED ? read_waiver : read_known_failure)(reader, node);
}

static bool read_head(struct reader *reader, const struct node *root, const char *key)
{
    const struct node *field[2];
    char what[40];
    snprintf(what, sizeof what, "a file of %s", key);
    /* A file of the other kind is best reported as that, not by its first entry. */
    if (!read_format(root, what, 1, &reader->error) ||
        !read_fields(root, what, (const char *const[]){"format", key, NULL}, 2, field,
                     &reader->error))
        return false;
    if (field[1]->kind != NODE_LIST && field[1]->kind != NODE_NULL)
        return REJECT(&reader->error, field[1], "%s must be a list; start each with '- '", key);
    return !reader->error.message[0];
}

static bool match_with_suite(struct reader *reader, const struct suite *suite)
{
    struct excuses *excuses = reader->excuses;
    case_index cases = index_suite(suite);
    for (size_t i = 0; i < excuses->entries.count; i++) {
        struct excuse_entry *entry = &excuses->entries.items[i];
        APPEND(excuses->index) = (struct case_key){entry->id, entry->name, entry};
        entry->is_gone = !index_find(&cases, entry->id, entry->name);
    }
    free(cases.items);
    index_sort(&excuses->index);
    for (size_t i = 0; i < excuses->entries.count; i++) {
        const struct excuse_entry *entry = &excuses->entries.items[i];
        struct node where = {.line = entry->line, .column = entry->column};
        if (index_find(&excuses->index, entry->id, entry->name) != entry)
            return REJECT(&reader->error, &where, "the case '%.100s' of %.100s is listed twice",
                          entry->name, entry->id);
        if (entry->is_gone && excuses->kind == EXCUSE_WAIVED)
            return REJECT(&reader->error, &where, "the suite has no case '%.100s' in %.100s",
                          entry->name, entry->id);
    }
    return true;
}

bool load_excuses(struct excuses *excuses, enum excuse kind, const char *path,
                  const struct suite *suite)
{
    *excuses = (struct excuses){.kind = kind};
    struct reader reader = {.excuses = excuses};
    struct node root;
    const char *key = excuse_list_key(kind);
    bool loaded = read_document(path, &(struct streamed_list){key, take_entry, &reader},
                                &reader.texts, &root, &reader.error) &&
                  read_head(&reader, &root, key) && match_with_suite(&reader, suite);
    if (!loaded)
        print_input_error(path, &reader.error);
    arena_free(&reader.texts);
    return loaded;
}

void apply_excuses(const struct excuses *excuses, struct case_result *result)
{
    const struct excuse_entry *entry =
        index_find(&excuses->index, result->vector->id, result->name);
    if (!entry || result->excuse || result->was_cut_off)
        return;
    if (excuses->kind == EXCUSE_WAIVED && !blocks_pass(result))
        return;
    result->excuse = excuses->kind;
    result->excuse_reason = entry->reason;
    if (excuses->kind == EXCUSE_KNOWN &&
        (entry->status != result->status ||
         (entry->message && strcmp(entry->message, result->finding->message) != 0))) {
        result->excuse = EXCUSE_STALE;
        result->excuse_reason =
            result->status == STATUS_PASS
                ? "it is listed as a known failure, and now passes"
                : "it is listed as a known failure, and now fails in another way";
    }
}

void report_gone(const struct excuses *excuses, struct report *report)
{
    for (size_t i = 0; i < excuses->entries.count; i++) {
        const struct excuse_entry *entry = &excuses->entries.items[i];
        if (entry->is_gone)
            APPEND(report->gone) =
                arena_adopt(&report->arena, format("%s: %s", entry->id, entry->name));
    }
}

void excuses_free(struct excuses *excuses)
{
    free(excuses->entries.items);
    free(excuses->index.items);
    arena_free(&excuses->arena);
}
