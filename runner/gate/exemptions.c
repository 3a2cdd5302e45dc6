#include "runner/gate/exemptions.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "suite/fields.h"
#include "support/secrets.h"

struct reader {
    struct exemptions *exemptions;
    struct arena texts;
    struct input_error error;
    bool is_draft;
};

const char *exemption_list_key(enum exemption kind)
{
    return kind == EXEMPTION_WAIVED ? "waivers" : "known-failures";
}

/* The node may be NULL. */
static bool keep_text(struct reader *reader, const struct node *node, const char *what,
                      const char **text)
{
    if (!node)
        return true;
    if (!read_text(node, what, text, &reader->error))
        return false;
    *text = arena_text(&reader->exemptions->arena, *text);
    return true;
}

static bool add_entry(struct reader *reader, struct exemption_entry entry, const struct node *name)
{
    entry.line = name->line;
    entry.column = name->column;
    if (!keep_text(reader, name, "a case's name", &entry.name))
        return false;
    APPEND(reader->exemptions->entries) = entry;
    return true;
}

/* The nodes may be NULL. */
static bool read_result(struct reader *reader, const struct node *status_node,
                        const struct node *message, struct exemption_entry *entry)
{
    int status = STATUS_FAIL;
    if (status_node && !read_choice(status_node, "status", status_names, &status, &reader->error))
        return false;
    if (!needs_exemption(status))
        return REJECT(&reader->error, status_node, "a case with the status %s needs no excuse",
                      status_names[status]);
    entry->is_bound = status_node;
    entry->status = status;
    return keep_text(reader, message, "message", &entry->message);
}

bool is_placeholder(const char *reason)
{
    static const char *const marks[] = {"TODO", "TBD", "FIXME"};
    reason += strspn(reason, " \t\n");
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (!strncasecmp(reason, marks[i], strlen(marks[i])) &&
            !isalnum((unsigned char)reason[strlen(marks[i])]))
            return true;
    return strstr(reason, WAIVER_PLACEHOLDER);
}

static bool read_waiver(struct reader *reader, const struct node *node)
{
    static const char *const keys[] = {"id", "cases", "reason", "status", "message", NULL};
    enum { ID, CASES, REASON, STATUS, MESSAGE };
    const struct node *field[COUNT_OF(keys)], *names;
    struct exemption_entry entry = {.first_line = node->line};
    if (!read_fields(node, "a waiver", keys, REASON + 1, field, &reader->error) ||
        !keep_text(reader, field[ID], "id", &entry.id) ||
        !keep_text(reader, field[REASON], "reason", &entry.reason) ||
        !read_result(reader, field[STATUS], field[MESSAGE], &entry))
        return false;
    if (!reader->is_draft && entry.reason && is_placeholder(entry.reason))
        return REJECT(&reader->error, field[REASON],
                      "this reason is a placeholder; write why the result is acceptable");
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
    struct exemption_entry entry = {.first_line = node->line};
    return read_fields(node, "a known failure", keys, STATUS + 1, field, &reader->error) &&
           read_result(reader, field[STATUS], field[MESSAGE], &entry) &&
           keep_text(reader, field[ID], "id", &entry.id) &&
           keep_text(reader, field[REASON], "reason", &entry.reason) &&
           add_entry(reader, entry, field[CASE]);
}

static void take_entry(void *context, const struct node *node)
{
    struct reader *reader = context;
    (reader->exemptions->kind == EXEMPTION_WAIVED ? read_waiver : read_known_failure)(reader, node);
}

static bool binds_each_waiver(struct reader *reader)
{
    for (size_t i = 0; i < reader->exemptions->entries.count; i++) {
        const struct exemption_entry *entry = &reader->exemptions->entries.items[i];
        if (!entry->is_bound || (entry->status == STATUS_FAIL && !entry->message))
            return REJECT(&reader->error,
                          &(struct node){.line = entry->line, .column = entry->column},
                          "a waiver needs the status that it excuses, and for a fail the message; "
                          "--write-waivers drafts them");
    }
    return true;
}

static bool read_head(struct reader *reader, const struct node *root, const char *key)
{
    const struct node *field[2];
    char what[40];
    snprintf(what, sizeof what, "a file of %s", key);
    bool has_waivers = reader->exemptions->kind == EXEMPTION_WAIVED;
    /* A file of the other kind is best reported as that, not by its first entry. */
    unsigned version = read_format(root, what, has_waivers ? WAIVERS_FORMAT : 1, &reader->error);
    if (!version || !read_fields(root, what, (const char *const[]){"format", key, NULL}, 2, field,
                                 &reader->error))
        return false;
    if (field[1]->kind != NODE_LIST && field[1]->kind != NODE_NULL)
        return REJECT(&reader->error, field[1], "%s must be a list; start each with '- '", key);
    return !reader->error.message[0] && (version == 1 || binds_each_waiver(reader));
}

static bool match_with_suite(struct reader *reader, const struct suite *suite)
{
    struct exemptions *exemptions = reader->exemptions;
    case_index cases = index_suite(suite);
    for (size_t i = 0; i < exemptions->entries.count; i++) {
        struct exemption_entry *entry = &exemptions->entries.items[i];
        APPEND(exemptions->index) = (struct case_key){entry->id, entry->name, entry};
        entry->is_gone = !index_find(&cases, entry->id, entry->name);
    }
    free(cases.items);
    index_sort(&exemptions->index);
    for (size_t i = 0; i < exemptions->entries.count; i++) {
        const struct exemption_entry *entry = &exemptions->entries.items[i];
        struct node where = {.line = entry->line, .column = entry->column};
        if (index_find(&exemptions->index, entry->id, entry->name) != entry)
            return REJECT(&reader->error, &where, "the case '%.100s' of %.100s is listed twice",
                          entry->name, entry->id);
        if (entry->is_gone && exemptions->kind == EXEMPTION_WAIVED)
            return REJECT(&reader->error, &where, "the suite has no case '%.100s' in %.100s",
                          entry->name, entry->id);
    }
    return true;
}

static void note_extents(struct exemptions *exemptions)
{
    uint32_t last = UINT32_MAX - 1;
    for (size_t i = exemptions->entries.count; i--;) {
        struct exemption_entry *entry = &exemptions->entries.items[i];
        entry->last_line = last;
        if (i && entry[-1].first_line < entry->first_line)
            last = entry->first_line - 1;
    }
}

static bool load(struct reader *reader, const char *path, const struct suite *suite)
{
    struct exemptions *exemptions = reader->exemptions;
    const char *key = exemption_list_key(exemptions->kind);
    struct node root;
    size_t size;
    char *bytes = read_input(path, &size, &reader->error);
    if (bytes && reader->is_draft)
        exemptions->comments = find_comments(bytes, size, &exemptions->arena);
    bool loaded = bytes &&
                  parse_document(bytes, size, &(struct streamed_list){key, take_entry, reader},
                                 &reader->texts, &root, &reader->error) &&
                  read_head(reader, &root, key) && match_with_suite(reader, suite);
    if (!loaded)
        print_input_error(path, &reader->error);
    note_extents(exemptions);
    arena_free(&reader->texts);
    free(bytes);
    return loaded;
}

bool load_exemptions(struct exemptions *exemptions, enum exemption kind, const char *path,
                     const struct suite *suite)
{
    *exemptions = (struct exemptions){.kind = kind};
    return load(&(struct reader){.exemptions = exemptions}, path, suite);
}

bool load_exemptions_to_rewrite(struct exemptions *exemptions, enum exemption kind,
                                const char *path, const struct suite *suite)
{
    *exemptions = (struct exemptions){.kind = kind};
    return load(&(struct reader){.exemptions = exemptions, .is_draft = true}, path, suite);
}

/* A certificate's messages lack their folders. */
static bool has_message(const struct case_result *result, const char *message)
{
    char *stated = hide_folders(message), *found = hide_folders(result->finding->message);
    bool same = same_failure(stated, found);
    free(stated);
    free(found);
    return same;
}

bool is_drafted(const struct exemption_entry *waiver, const struct case_result *result)
{
    return has_message(result, waiver->reason);
}

bool expects_result(const struct exemption_entry *entry, const struct case_result *result)
{
    return (!entry->is_bound || entry->status == result->status) &&
           (!entry->message || has_message(result, entry->message));
}

static void apply_waiver(const struct exemption_entry *waiver, struct case_result *result)
{
    if (is_drafted(waiver, result)) {
        result->exemption_reason =
            "its waiver only repeats the message; write why that is acceptable";
    } else if (!expects_result(waiver, result)) {
        result->exemption_reason = "its waiver is for another result";
    } else {
        result->exemption = EXEMPTION_WAIVED;
        result->exemption_reason = waiver->reason;
    }
}

static void apply_known_failure(const struct exemption_entry *entry, struct case_result *result)
{
    result->exemption = expects_result(entry, result) ? EXEMPTION_KNOWN : EXEMPTION_STALE;
    result->exemption_reason =
        result->exemption == EXEMPTION_KNOWN ? entry->reason
        : result->status == STATUS_PASS
            ? "it is listed as a known failure, and now passes"
            : "it is listed as a known failure, and now fails in another way";
}

void apply_exemptions(const struct exemptions *exemptions, struct case_result *result)
{
    const struct exemption_entry *entry =
        exemptions->entries.count ? index_find(&exemptions->index, result->vector->id, result->name)
                                  : NULL;
    if (!entry || result->exemption || result->was_cut_off)
        return;
    if (exemptions->kind == EXEMPTION_KNOWN)
        apply_known_failure(entry, result);
    else if (blocks_pass(result))
        apply_waiver(entry, result);
}

void report_gone(const struct exemptions *exemptions, struct report *report)
{
    for (size_t i = 0; i < exemptions->entries.count; i++) {
        const struct exemption_entry *entry = &exemptions->entries.items[i];
        if (entry->is_gone)
            APPEND(report->gone) =
                arena_adopt(&report->arena, format("%s: %s", entry->id, entry->name));
    }
}

void exemptions_free(struct exemptions *exemptions)
{
    free(exemptions->entries.items);
    free(exemptions->index.items);
    free(exemptions->comments.items);
    arena_free(&exemptions->arena);
}
