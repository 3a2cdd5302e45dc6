#include "runner/fuzz/long/edits.h"

#include <ctype.h>
#include <string.h>

#include "program/model_state.h"

static void hoist_writes(struct draft *draft, const struct draft_run *run, size_t line,
                         enum hoist hoist)
{
    const struct line_use *use = &run->uses[line];
    const struct pto_write *writes =
        hoist == HOIST_LAST_VALUES ? use->last_writes : use->first_writes;
    for (unsigned i = 0; hoist && i < use->write_count; i++)
        if (writes[i].selector < GPR_COUNT)
            draft->gprs[writes[i].selector] = setting_for(run, writes[i].value);
}

struct draft without_lines(const struct draft_run *run, const size_t *lines, size_t count,
                           enum hoist hoist)
{
    struct draft draft = copy_draft(run->draft);
    draft.lines.count = 0;
    for (size_t line = 0, dropped = 0; line < run->draft->lines.count; line++)
        if (dropped < count && lines[dropped] == line)
            hoist_writes(&draft, run, lines[dropped++], hoist);
        else
            APPEND(draft.lines) = run->draft->lines.items[line];
    return draft;
}

static bool is_label(struct line line, const char *name)
{
    return line.kind == LINE_LABEL && !strcmp(line.text, name);
}

struct draft starting_at(const struct draft_run *run, size_t line, uint64_t steps)
{
    const line_list *lines = &run->draft->lines;
    struct draft draft = copy_draft(run->draft);
    take_state(&draft, run, steps);
    draft.lines.count = 0;
    for (size_t i = 0; i < lines->count; i++) {
        if (i == line)
            APPEND(draft.lines) = (struct line){.kind = LINE_LABEL, .text = "_start"};
        if (!is_label(lines->items[i], "_start"))
            APPEND(draft.lines) = lines->items[i];
    }
    return draft;
}

static bool is_word_letter(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_word_letter(at[-1])) && !is_word_letter(at[strlen(word)]))
            return true;
    return false;
}

static bool is_named(const struct draft *draft, const char *name)
{
    for (size_t i = 0; i < draft->lines.count; i++) {
        struct line line = draft->lines.items[i];
        if (line.kind != LINE_LABEL && line.text && has_word(line.text, name))
            return true;
    }
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        if (same_text(draft->gprs[gpr].label, name))
            return true;
    return *name == '_';
}

static bool is_directive(struct line line, const char *name)
{
    return line.kind == LINE_DIRECTIVE && has_word(line.text, name);
}

static bool is_origin(struct line line)
{
    return line.kind == LINE_ORIGIN || is_directive(line, "org");
}

/* A word of data may be reached from an earlier label, so the run must confirm that it can go. */
static bool is_needed(const struct draft *draft, size_t index, bool *has_data, bool has_content)
{
    struct line line = draft->lines.items[index];
    if (line.kind == LINE_LABEL)
        return is_named(draft, line.text);
    if (is_origin(line))
        return has_content;
    if (is_directive(line, "balign")) {
        bool aligns = *has_data;
        *has_data = false;
        return aligns;
    }
    if (line.kind == LINE_DIRECTIVE && !*has_data) {
        struct line before = draft->lines.items[index - 1];
        *has_data = before.kind != LINE_LABEL || is_named(draft, before.text);
    }
    return line.kind == LINE_INSTRUCTION || *has_data;
}

struct draft pruned(const struct draft_run *run)
{
    const struct draft *old = run->draft;
    struct draft draft = copy_draft(old);
    size_t first = old->lines.count;
    bool has_data = false, has_content = false;
    for (size_t i = old->lines.count; i--;)
        if (is_needed(old, i, &has_data, has_content)) {
            draft.lines.items[--first] = old->lines.items[i];
            has_content = !is_origin(old->lines.items[i]);
        }
    draft.lines.count -= first;
    memmove(draft.lines.items, draft.lines.items + first, draft.lines.count * sizeof(struct line));
    return draft;
}

struct draft without_unnamed_registers(const struct draft *draft)
{
    struct draft changed = copy_draft(draft);
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        if (!is_named(draft, gpr_name(gpr)))
            changed.gprs[gpr] = (struct setting){0};
    return changed;
}

bool without_queue_source(const struct draft_run *run, size_t line, unsigned nth,
                          struct arena *arena, struct draft *changed)
{
    const char *text = run->draft->lines.items[line].text, *mark = strchr(text, '#');
    unsigned gpr = GPR_COUNT - 1;
    while (mark && nth--)
        mark = strchr(mark + 1, '#');
    while (gpr > 1 && is_named(run->draft, gpr_name(gpr)))
        gpr--;
    if (!mark || gpr == 1 || !islower((unsigned char)mark[-1]))
        return false;
    unsigned entry = (mark[-1] == 'u' ? QUEUE_ENTRIES : 0) + (unsigned)(mark[1] - '1');
    *changed = copy_draft(run->draft);
    changed->gprs[gpr] = setting_for(run, run->uses[line].first_entries[entry]);
    changed->lines.items[line].text = arena_adopt(
        arena, format("%.*s%s%s", (int)(mark - 1 - text), text, gpr_name(gpr), mark + 2));
    return true;
}

void move_code(struct draft *draft, int64_t bytes)
{
    draft->lines.items->offset += bytes;
}
