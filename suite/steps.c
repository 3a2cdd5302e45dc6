/* A case's list of steps. */
#include <string.h>

#include "isa/assembler.h"
#include "suite/builder.h"

/* The first verbs are in the order of enum action_kind. */
static const char *const step_keys[] = {"set",   "exec",    "expect",       "probe", "run",
                                        "fault", "effects", "instructions", "part",  NULL};
enum {
    RUN_KEY = ACTION_PROBE + 1,
    VERB_KEYS,
    FAULT_KEY = VERB_KEYS,
    EFFECTS_KEY,
    INSTRUCTIONS_KEY,
    PART_KEY
};

enum { RECENT_LINES = 4093, LIMIT_CASE_REQUESTS = 2000000 };

struct recent_line {
    char text[79];
    uint8_t format;
    struct instruction instruction;
};

/* Most lines recur, and assembling each anew would take a sixth of a run. */
static bool assemble_cached(const struct builder *builder, const char *text,
                            struct instruction *instruction, struct assembly_error *problem)
{
    struct suite *suite = builder->suite;
    size_t length = 0, slot = 0;
    while (text[length])
        slot = 31 * slot + text[length++];
    if (!suite->recent_lines)
        suite->recent_lines = allocate(RECENT_LINES, sizeof *suite->recent_lines);
    struct recent_line *line = &suite->recent_lines[slot % RECENT_LINES];
    if (line->format == builder->format && !strcmp(line->text, text)) {
        *instruction = line->instruction;
        return true;
    }
    if (!(builder->format == 1 ? assemble_format_1 : assemble)(text, instruction, problem))
        return false;
    if (length < sizeof line->text) {
        memcpy(line->text, text, length + 1);
        line->format = builder->format;
        line->instruction = *instruction;
    }
    return true;
}

static bool read_instruction(struct builder *builder, const struct node *node, struct action *exec)
{
    const char *text;
    if (!read_text(node, "exec", &text, builder->error))
        return false;
    struct instruction instruction;
    struct assembly_error problem;
    if (text[0] >= '0' && text[0] <= '9') {
        if (!parse_raw_word(text, &instruction))
            return REJECT(builder->error, node, RAW_WORD_RULE "; '%.80s' is not", text);
    } else if (!assemble_cached(builder, text, &instruction, &problem)) {
        struct node where = *node;
        where.column += node->quoted + problem.column;
        return REJECT(builder->error, &where, "%s, in '%.120s'", problem.message, text);
    }
    exec->value = instruction.word;
    exec->index = instruction.length;
    return true;
}

static bool read_fault(struct builder *builder, const struct node *node, struct action *exec)
{
    int fault = node->kind == NODE_SCALAR ? fault_by_name(node->text) : -1;
    if (fault < 0) {
        const char *names[FAULT_COUNT + 1] = {0};
        for (unsigned i = 0; i < FAULT_COUNT; i++)
            names[i] = fault_name(i);
        if (!read_choice(node, "fault", names, &fault, builder->error))
            return false;
    }
    exec->fault = fault;
    return true;
}

static bool add_exec(struct builder *builder, const struct node *const *field)
{
    struct action exec = {.kind = ACTION_EXEC, .line = field[ACTION_EXEC][-1].line};
    bool effects = false;
    if (!read_instruction(builder, field[ACTION_EXEC], &exec) ||
        (!left_out(field[FAULT_KEY]) && !read_fault(builder, field[FAULT_KEY], &exec)) ||
        (!left_out(field[EFFECTS_KEY]) && !read_flag(field[EFFECTS_KEY], &effects, builder->error)))
        return false;
    if (effects && !field[FAULT_KEY])
        return REJECT(builder->error, field[EFFECTS_KEY], "effects belongs beside a fault");
    exec.effects = effects;
    add_action(builder, exec);
    builder->test.exec_count++;
    return true;
}

static bool add_part(struct builder *builder, const struct node *node, size_t first)
{
    const char *name;
    if (!read_text(node, "part", &name, builder->error))
        return false;
    if (strchr(name, '\n'))
        return REJECT(builder->error, node, "a part's name is one line");
    APPEND(builder->parts) =
        (struct case_part){first, builder->actions.count,
                           arena_adopt(&builder->suite->arena, printable(name, node->count))};
    return true;
}

static bool add_step(struct builder *builder, const struct node *step)
{
    const struct node *field[COUNT_OF(step_keys)];
    if (!read_fields(step, "a step", step_keys, 0, field, builder->error))
        return false;
    int kind = -1;
    for (int verb = 0; verb < VERB_KEYS; verb++) {
        if (field[verb] && kind >= 0)
            return REJECT(builder->error, field[verb] - 1,
                          "'%s' and '%s' are separate steps; start each with '- '", step_keys[kind],
                          step_keys[verb]);
        kind = field[verb] ? verb : kind;
    }
    const struct node *stray = field[FAULT_KEY] ? field[FAULT_KEY] : field[EFFECTS_KEY];
    if (stray && kind != ACTION_EXEC)
        return REJECT(builder->error, stray - 1, "'%s' belongs in the same step as its exec",
                      stray[-1].text);
    if (field[INSTRUCTIONS_KEY] && kind != RUN_KEY)
        return REJECT(builder->error, field[INSTRUCTIONS_KEY] - 1,
                      "'instructions' belongs in the same step as its run");
    if (kind < 0)
        return REJECT(builder->error, step, "a step needs set, exec, run, expect or probe");
    note_first_key(field[RUN_KEY] ? field[RUN_KEY] : field[PART_KEY], &builder->first_of_format_2);
    size_t first = builder->actions.count;
    if (!(kind == ACTION_EXEC ? add_exec(builder, field)
          : kind == RUN_KEY   ? add_run_step(builder, field[RUN_KEY], field[INSTRUCTIONS_KEY])
                              : add_state_mapping(builder, kind, field[kind])))
        return false;
    if (builder->actions.count > first)
        builder->actions.items[first].starts_step = true;
    return left_out(field[PART_KEY]) || add_part(builder, field[PART_KEY], first);
}

static bool add_list(struct builder *builder, const struct node *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        const struct node *step = &steps->children[i];
        if (!left_out(step) && !(step->kind == NODE_LIST ? add_list : add_step)(builder, step))
            return false;
    }
    return true;
}

bool add_steps(struct builder *builder, const struct node *steps)
{
    if (steps->kind != NODE_LIST)
        return REJECT(builder->error, steps, "steps must be a list; start each with '- '");
    return assemble_run(builder, steps) && add_list(builder, steps);
}

static bool check_actions(struct builder *builder, const struct node *where)
{
    bool has_check = false;
    size_t memory_writes = 0, requests = builder->actions.count;
    for (size_t i = 0; i < builder->actions.count; i++) {
        const struct action *action = &builder->actions.items[i];
        has_check |= action->kind == ACTION_EXEC || action->kind == ACTION_EXPECT;
        memory_writes += action->kind == ACTION_SET && is_memory(action->state);
        if (action->kind == ACTION_EXEC && must_have_no_effect(action))
            requests += 2 * (GPR_COUNT + memory_writes);
    }
    if (!has_check)
        return REJECT(builder->error, where,
                      "the case checks nothing: it needs an exec or an expect");
    if (requests > LIMIT_CASE_REQUESTS)
        return REJECT(builder->error, where, "the case needs more than the limit of %d requests",
                      LIMIT_CASE_REQUESTS);
    return true;
}

/* A core that runs the program by itself shows no path, only its results. */
static bool expects_results(struct builder *builder, const struct node *where)
{
    for (size_t i = builder->test.program->first_action; i < builder->actions.count; i++)
        if (builder->actions.items[i].kind == ACTION_EXPECT)
            return true;
    return REJECT(builder->error, where, "the case checks nothing: a run needs an expect after it");
}

static void keep_actions(struct builder *builder)
{
    struct test_case *test = &builder->test;
    struct arena *arena = &builder->suite->arena;
    size_t length = test->program ? builder->path.count : 0, own = builder->actions.count;
    size_t first = test->program ? test->program->first_action : own;
    struct action *actions = arena_take(arena, (own + length) * sizeof *actions);
    memcpy(actions, builder->actions.items, first * sizeof *actions);
    if (length) {
        memcpy(actions + first, builder->path.items, length * sizeof *actions);
        memcpy(actions + first + length, builder->actions.items + first,
               (own - first) * sizeof *actions);
    }
    struct case_part *parts =
        arena_copy(arena, builder->parts.items, builder->parts.count * sizeof *parts);
    for (size_t i = 0; i < builder->parts.count; i++) {
        size_t shift = parts[i].first_action >= first ? length : 0;
        parts[i].first_action += shift;
        parts[i].end_action += shift;
    }
    test->actions = actions;
    test->action_count = own + length;
    test->parts = parts;
    test->part_count = builder->parts.count;
    builder->kept_actions += test->action_count;
}

bool finish_steps(struct builder *builder, const struct node *where)
{
    const struct case_program *program = builder->test.program;
    if ((program && !expects_results(builder, where)) || !check_actions(builder, where) ||
        (program && !find_path(builder)))
        return false;
    keep_actions(builder);
    return true;
}
