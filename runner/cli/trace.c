#include <stdlib.h>
#include <string.h>

#include "adapters/reference/reference.h"
#include "runner/cli/commands.h"
#include "runner/image/elf.h"
#include "runner/trace/verdict.h"
#include "suite/fields.h"

enum { DEFAULT_CONTEXT = 8 };

struct trace_options {
    struct check_options check;
    struct verdict_options verdict;
    text_list ignored, required, registers;
};

static bool choose_fields(const char *flag, const text_list *names, bool chosen[TRACE_FIELD_COUNT])
{
    for (size_t i = 0; i < names->count; i++) {
        int field = trace_field_by_name(names->items[i]);
        if (field < 0)
            return complain("%s: '%s' is not a field that is checked", flag, names->items[i]);
        chosen[field] = true;
    }
    return true;
}

static bool set_register(struct simulator *simulator, const char *assignment)
{
    const char *equals = strchrnul(assignment, '=');
    char *name = allocated(strndup(assignment, equals - assignment));
    int number = gpr_by_name(name);
    free(name);
    if (number < 0 || !*equals)
        return complain("--set takes REGISTER=VALUE, such as sp=0x8000, not '%s'", assignment);
    uint64_t value;
    struct input_error error = {0};
    if (!read_count(&(struct node){.kind = NODE_SCALAR, .text = equals + 1}, 0, UINT64_MAX, &value,
                    &error))
        return complain("--set: %s", error.message);
    return simulator_set(simulator, STATE_GPR, number, value);
}

static bool boot(struct simulator *simulator, const char *elf, struct trace_options *options)
{
    struct program program;
    if (!read_elf(elf, &program))
        return false;
    if (!options->check.finisher)
        options->check.finisher = program.finisher;
    bool booted = simulator_load(simulator, &program) ||
                  complain("%s: the program does not fit the model's memory", elf);
    program_free(&program);
    for (size_t i = 0; booted && i < options->registers.count; i++)
        booted = set_register(simulator, options->registers.items[i]);
    return booted;
}

static enum exit_status follow(struct simulator *simulator, const char *path,
                               struct trace_options *options)
{
    FILE *stream = same_text(path, "-") ? stdin : fopen(path, "r");
    if (!stream) {
        complain("%s: %m", path);
        return EXIT_BAD_INPUT;
    }
    struct trace_reader reader;
    struct check_result *result = allocate(1, sizeof *result);
    trace_open(&reader, stream);
    check_trace(simulator, &reader, &options->check, result);
    options->verdict.trace_name = path;
    options->verdict.ignored = options->check.ignored;
    enum exit_status status = print_trace_verdict(result, &reader, &options->verdict);
    trace_close(&reader);
    free(result);
    return status;
}

enum exit_status trace_command(struct command_line *line)
{
    struct trace_options options = {.check.stop_pc = UINT64_MAX,
                                    .verdict.context = DEFAULT_CONTEXT};
    ADD_FLAG(line, "--context", "N", "show this many instructions before a difference (8)",
             .number = &options.verdict.context, .highest = LONGEST_CONTEXT);
    ADD_FLAG(line, "--finisher", "ADDRESS", "if not the file's own, or 0x10009000",
             .number = &options.check.finisher, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--stop-pc", "ADDRESS", "the program also ends on reaching this",
             .number = &options.check.stop_pc, .highest = UINT64_MAX - 1);
    ADD_FLAG(line, "--set", "REGISTER=VALUE", "a GPR that the core's loader sets",
             .list = &options.registers);
    ADD_FLAG(line, "--ignore", "FIELD", "leave this field unchecked", .list = &options.ignored);
    ADD_FLAG(line, "--require", "FIELD", "give no pass if this field goes unchecked",
             .list = &options.required);
    ADD_FLAG(line, "--loose-markers", NULL, "commands with no effect may lack a record, or repeat",
             .on = &options.check.loose_markers);

    enum exit_status status = EXIT_BAD_INPUT;
    struct simulator simulator;
    simulator_open(&simulator, &reference_adapter);
    if (parse_flags(line, 2, 2) &&
        choose_fields("--ignore", &options.ignored, options.check.ignored) &&
        choose_fields("--require", &options.required, options.verdict.required) &&
        boot(&simulator, line->operands.items[0], &options))
        status = follow(&simulator, line->operands.items[1], &options);
    simulator_close(&simulator);
    free(options.ignored.items);
    free(options.required.items);
    free(options.registers.items);
    return status;
}
