#include "runner/fuzz/long/draft.h"

#include <stdlib.h>
#include <string.h>

#include "program/model_state.h"

static struct line label_line(const char *name)
{
    return (struct line){.kind = LINE_LABEL, .text = name};
}

static word_list copy_words(const word_list *words)
{
    word_list copy = {0};
    for (size_t i = 0; i < words->count; i++)
        APPEND(copy) = words->items[i];
    return copy;
}

/* Without the label at which it goes on. That belongs after the next one's origin, or an edit that
 * shortens this one would leave it in a gap. */
static void add_aside(struct draft *draft, const struct random_program *program, size_t episode)
{
    const struct episode_span *span = &program->episodes.items[episode];
    size_t end = episode + 1 < program->episodes.count ? span[1].first_line : program->lines.count;
    for (size_t i = span->failing_line + 1; i < end; i++)
        if (program->lines.items[i].text != span->next)
            APPEND(draft->lines) = program->lines.items[i];
}

struct draft draft_of_episodes(const struct random_program *program, size_t first, size_t last,
                               struct arena *unchecked)
{
    const struct line *lines = program->lines.items;
    struct draft draft = {.memory = copy_words(&program->data)};
    for (size_t i = first; i <= last; i++) {
        const struct episode_span *span = &program->episodes.items[i];
        size_t end = i == last ? span->check_line : span->failing_line + 1;
        APPEND(draft.lines) = lines[span->first_line];
        APPEND(draft.lines) = label_line(i == first ? "_start" : span[-1].next);
        add_lines(&draft.lines, lines + span->first_line + 1, end - span->first_line - 1);
        if (i == last) {
            APPEND(draft.lines) = label_line("failed");
            APPEND(draft.lines) = label_line("_end");
            /* An image's way back goes in the gap. */
            APPEND(draft.lines) = (struct line){.kind = LINE_DIRECTIVE, .text = ".org _end+16"};
        } else if (unchecked) {
            draft.lines.items[draft.lines.count - 1].text =
                arena_adopt(unchecked, format("j %s", span->next));
        }
        add_aside(&draft, program, i);
    }
    return draft;
}

struct draft copy_draft(const struct draft *draft)
{
    struct draft copy = *draft;
    copy.lines = (line_list){0};
    add_lines(&copy.lines, draft->lines.items, draft->lines.count);
    copy.memory = copy_words(&draft->memory);
    return copy;
}

void draft_free(struct draft *draft)
{
    free(draft->lines.items);
    free(draft->memory.items);
}

size_t instruction_count(const struct draft *draft)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->lines.count; i++)
        count += draft->lines.items[i].kind == LINE_INSTRUCTION;
    return count;
}

static int compare_address(const void *address, const void *word)
{
    uint64_t left = *(const uint64_t *)address, right = ((const struct data_word *)word)->address;
    return (left > right) - (left < right);
}

static bool is_assembled(const struct assembly *assembly, uint64_t address)
{
    for (size_t i = 0; i < assembly->segment_count; i++)
        if (address - assembly->segments[i].address < assembly->segments[i].size)
            return true;
    return false;
}

/* Any other memory may hold something of an image's own. */
static void touch(struct draft_run *self, uint64_t address, uint64_t size)
{
    const word_list *memory = &self->draft->memory;
    for (uint64_t at = address / 8 * 8; at < address + size; at += 8) {
        const struct data_word *word =
            bsearch(&at, memory->items, memory->count, sizeof *word, compare_address);
        if (word)
            self->is_touched[word - memory->items] = true;
        else if (!is_assembled(&self->assembly, address) ||
                 !is_assembled(&self->assembly, address + size - 1))
            self->strays = true;
    }
}

static void note_write(struct draft_run *self, struct pto_write write)
{
    if (write.selector < GPR_COUNT) {
        self->written |= 1U << write.selector;
        return;
    }
    uint64_t *queue = self->entries + (write.selector == PTO_PUSH_U ? QUEUE_ENTRIES : 0);
    memmove(queue + 1, queue, (QUEUE_ENTRIES - 1) * sizeof *queue);
    *queue = write.value;
}

static void observe(void *context, const struct pto_record *step, uint32_t line)
{
    struct draft_run *self = context;
    struct line_use *use = &self->uses[line - 1];
    use->last_step = self->run.steps - 1;
    use->traps |= step->trap.fault;
    memcpy(use->last_writes, step->writes, sizeof use->last_writes);
    if (!use->runs++) {
        use->first_step = use->last_step;
        use->length = step->length;
        use->form = step->form;
        use->write_count = step->write_count < WRITES_KEPT ? step->write_count : WRITES_KEPT;
        memcpy(use->first_writes, step->writes, sizeof use->first_writes);
        memcpy(use->first_entries, self->entries, sizeof self->entries);
    }
    for (size_t i = 0; i < step->write_count; i++)
        note_write(self, step->writes[i]);
    for (size_t i = 0; i < step->access_count; i++)
        touch(self, step->accesses[i].address, step->accesses[i].size);
    for (size_t i = 0; i < step->range_count; i++)
        touch(self, step->ranges[i].address, step->ranges[i].size);
}

static bool set_up_model(struct draft_run *self, const struct core_scope *scope)
{
    const struct draft *draft = self->draft;
    struct pto_machine *model = self->before = open_model();
    give_readings(model, scope->whole);
    pto_set(model, STATE_TPC, 0, self->assembly.entry);
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++) {
        struct setting value = draft->gprs[gpr];
        pto_set(model, STATE_GPR, gpr,
                value.label ? label_address(&self->assembly, value.label) : value.bits);
    }
    for (size_t i = 0; i < draft->memory.count; i++) {
        if (is_assembled(&self->assembly, draft->memory.items[i].address))
            return false;
        pto_set(model, STATE_MEM64, draft->memory.items[i].address, draft->memory.items[i].value);
    }
    return load_assembly(model, &self->assembly, &scope->board);
}

bool run_draft(const struct draft *draft, const struct core_scope *scope, uint64_t most_steps,
               struct draft_run *run)
{
    *run = (struct draft_run){.draft = draft,
                              .uses = allocate(draft->lines.count, sizeof *run->uses),
                              .is_touched = allocate(draft->memory.count, sizeof(bool))};
    if (!assemble_lines(&draft->lines, scope->board.ram_base, &run->arena, &run->assembly) ||
        !set_up_model(run, scope))
        return false;
    run->run = (struct model_run){.scope = scope,
                                  .assembly = &run->assembly,
                                  .end = run->assembly.end,
                                  .most_steps = most_steps,
                                  .observe = observe,
                                  .context = run};
    run->after = copy_model(run->before);
    return run_on_model(&run->run, run->after) && run->run.steps && !run->strays;
}

void draft_run_free(struct draft_run *run)
{
    pto_destroy(run->before);
    pto_destroy(run->after);
    free(run->uses);
    free(run->is_touched);
    arena_free(&run->arena);
}

struct setting setting_for(const struct draft_run *run, uint64_t value)
{
    const line_list *lines = &run->draft->lines;
    const struct source_symbol *symbol = label_before(&run->assembly, value);
    for (size_t i = 0; symbol && symbol->value == value && i < lines->count; i++)
        if (lines->items[i].kind == LINE_LABEL && !strcmp(lines->items[i].text, symbol->name))
            return (struct setting){value, lines->items[i].text};
    return (struct setting){value, NULL};
}

void take_state(struct draft *draft, const struct draft_run *run, uint64_t steps)
{
    struct pto_machine *model = copy_model(run->before);
    while (steps--)
        pto_step(model, NULL);
    for (unsigned gpr = 1; gpr < GPR_COUNT; gpr++)
        draft->gprs[gpr] = setting_for(run, model_state(model, STATE_GPR, gpr));
    for (size_t i = 0; i < draft->memory.count; i++)
        draft->memory.items[i].value =
            model_state(model, STATE_MEM64, draft->memory.items[i].address);
    pto_destroy(model);
}
