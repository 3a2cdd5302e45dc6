/* The `run` step: its program is assembled, and its bytes become sets. */
#include <endian.h>
#include <string.h>

#include "suite/assembler/expression.h"
#include "suite/builder.h"

enum { SHORTEST_UNSET_ZEROS = 64 };

static const struct node *find_run(const struct node *steps)
{
    for (size_t i = 0; steps->kind == NODE_MAPPING && i < steps->count; i += 2)
        if (steps->children[i].kind == NODE_SCALAR && steps->children[i].count == strlen("run") &&
            !strcmp(steps->children[i].text, "run"))
            return &steps->children[i + 1];
    const struct node *run = NULL;
    for (size_t i = 0; steps->kind == NODE_LIST && i < steps->count && !run; i++)
        run = find_run(&steps->children[i]);
    return run;
}

static bool lies_in_ram(struct builder *builder, const struct node *run,
                        struct case_program *program)
{
    for (size_t i = 0; i < program->assembly.segment_count; i++) {
        const struct source_segment *segment = &program->assembly.segments[i];
        uint64_t offset = segment->address - builder->suite->ram_base;
        if (offset > LIMIT_RAM_BYTES - segment->size)
            return REJECT(builder->error, run, "the program must lie in the first %d MiB of RAM",
                          LIMIT_RAM_BYTES >> 20);
        whole_suite(builder->suite)->program_bytes += segment->size;
        program->ram_needed = offset + segment->size;
    }
    return whole_suite(builder->suite)->program_bytes <= LIMIT_RUN_PROGRAM_BYTES ||
           REJECT(builder->error, run, "more than the limit of %d MiB of programs in a run",
                  LIMIT_RUN_PROGRAM_BYTES >> 20);
}

bool assemble_run(struct builder *builder, const struct node *steps)
{
    const struct node *run = builder->test.program ? NULL : find_run(steps);
    struct suite *suite = builder->suite;
    const char *text;
    if (!run)
        return true;
    if (!read_text(run, "run", &text, builder->error))
        return false;
    struct case_program program = {
        .line = run->line, .column = run->column, .has_own_lines = run->is_literal};
    if (!assemble_source(text, suite->ram_base + PROGRAM_ORIGIN, suite->ram_base, &suite->arena,
                         &program.assembly)) {
        const struct source_error *first = program.assembly.errors;
        struct node where = {.line = line_in_vector(&program, first->line), .column = 1};
        return REJECT(builder->error, &where, "%s, at line %u, column %u of the program",
                      first->message, first->line, first->column);
    }
    if (!lies_in_ram(builder, run, &program))
        return false;
    builder->test.program = arena_copy(&suite->arena, &program, sizeof program);
    return true;
}

static size_t zeros_at(const struct source_segment *segment, size_t offset)
{
    size_t end = offset;
    while (end < segment->size && !segment->bytes[end])
        end++;
    return end - offset;
}

/* A reset leaves RAM zero, so long runs of zeros need no set. */
static void set_bytes(struct builder *builder, const struct source_segment *segment,
                      struct action set)
{
    for (size_t at = 0; at < segment->size;) {
        set.index = segment->address + at;
        bool is_word = set.index % 8 == 0 && segment->size - at >= 8;
        size_t zeros = is_word ? zeros_at(segment, at) / 8 * 8 : 0;
        if (zeros >= SHORTEST_UNSET_ZEROS) {
            at += zeros;
            continue;
        }
        uint64_t bytes = 0;
        memcpy(&bytes, segment->bytes + at, is_word ? 8 : 1);
        set.state = is_word ? STATE_MEM64 : STATE_MEM8;
        set.value = le64toh(bytes);
        add_action(builder, set);
        at += is_word ? 8 : 1;
    }
}

bool add_run_step(struct builder *builder, const struct node *run, const struct node *instructions)
{
    struct case_program *program = (struct case_program *)builder->test.program;
    if (program->first_action)
        return REJECT(builder->error, run - 1, "a case has one run step; the first is on line %u",
                      program->line);
    if (!left_out(instructions) &&
        !read_count(instructions, 1, LIMIT_INSTRUCTIONS, &program->stated_length, builder->error))
        return false;
    struct action set = {.kind = ACTION_SET, .type = TYPE_NONE, .line = run[-1].line};
    for (size_t i = 0; i < program->assembly.segment_count; i++)
        set_bytes(builder, &program->assembly.segments[i], set);
    set.state = STATE_TPC;
    set.value = program->assembly.entry;
    add_action(builder, set);
    program->first_action = builder->actions.count;
    return true;
}

static bool look_up(void *context, const char *name, size_t length, struct value *value)
{
    const struct assembly *assembly = context;
    const struct source_symbol *symbol = symbol_named(assembly, name, length);
    *value = (struct value){.number = symbol ? symbol->value : assembly->ram_base,
                            .addresses = !symbol || symbol->is_address};
    return symbol || (length == strlen("ram") && !strncasecmp(name, "ram", length));
}

static bool read_near_unmapped(struct builder *builder, const struct node *node, const char *offset,
                               unsigned bits, struct number *number)
{
    *number = (struct number){0};
    offset += strspn(offset, " ");
    if (bits < 64 || !strchr("+-", *offset))
        return REJECT(builder->error, node, "'unmapped' is a 64-bit address, to which + or - adds");
    if (*offset && !parse_number(node, offset, bits, 0, number, builder->error))
        return false;
    builder->test.needs_unmapped = number->in_ram = true;
    number->value += unmapped_address(&builder->suite->platform);
    return true;
}

bool read_case_number(struct builder *builder, const struct node *node, const char *text,
                      unsigned bits, struct number *number)
{
    const struct case_program *program = builder->test.program;
    uint64_t ram_base = builder->suite->ram_base;
    static const char unmapped[] = "unmapped";
    if (node->kind == NODE_SCALAR && *text == 'u' && !strncmp(text, unmapped, strlen(unmapped)) &&
        strchr(" +-", text[strlen(unmapped)]))
        return read_near_unmapped(builder, node, text + strlen(unmapped), bits, number);
    if (!program || node->kind != NODE_SCALAR || is_number(text))
        return parse_number(node, text, bits, ram_base, number, builder->error);
    struct evaluation evaluation = {
        .look_up = look_up, .context = (void *)&program->assembly, .at = text};
    struct value value;
    bool read = evaluate(&evaluation, &value);
    if (!read || *evaluation.at)
        return REJECT(builder->error, node, "%s, in '%.80s'",
                      read ? "expected an operator" : evaluation.problem, text);
    if (value.number > low_bits(bits) && ~value.number > low_bits(bits - 1))
        return REJECT(builder->error, node, "'%.80s' is out of range: it does not fit in %u bits",
                      text, bits);
    *number = (struct number){value.number & low_bits(bits), value.addresses == 1};
    return true;
}
