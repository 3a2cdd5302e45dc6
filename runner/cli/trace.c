#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "program/trace/check.h"
#include "runner/cli/commands.h"
#include "runner/cli/machine_flags.h"
#include "suite/fields.h"
#include "support/file.h"

enum { DEFAULT_CONTEXT = 8 };

struct trace_options {
    struct machine_options machine;
    struct pto_lockstep_options check;
    struct dialect dialect;
    const char *dialect_name, *save;
    uint64_t context, save_line;
    text_list ignored, required, devices;
};

static bool choose_fields(const char *flag, const text_list *names, uint32_t *chosen)
{
    for (size_t i = 0; i < names->count; i++) {
        int field = trace_field_by_name(names->items[i]);
        if (field < 0)
            return complain("%s: '%s' is not a field that is checked", flag, names->items[i]);
        *chosen |= UINT32_C(1) << field;
    }
    return true;
}

static bool read_options(struct trace_options *options, struct arena *arena)
{
    if (!options->save != !options->save_line)
        return complain("--save and --save-at go together");
    if (options->dialect_name && !choose_dialect(options->dialect_name, &options->dialect, arena))
        return false;
    options->check.context = options->context;
    options->check.loose_markers |= options->dialect.loose_markers;
    options->check.has_stop_pc = options->check.stop_pc != UINT64_MAX;
    return choose_fields("--ignore", &options->ignored, &options->check.ignored) &&
           choose_fields("--require", &options->required, &options->check.required);
}

static bool add_device(struct pto_lockstep *lockstep, const char *range, struct arena *arena)
{
    char *start = arena_text(arena, range), *colon = strchr(start, ':');
    uint64_t address, size;
    struct input_error error = {0};
    if (!colon)
        return complain("--device takes ADDRESS:SIZE, such as 0x10000000:0x100, not '%s'", range);
    *colon = '\0';
    if (!read_count(&(struct node){.kind = NODE_SCALAR, .text = start}, 0, UINT64_MAX, &address,
                    &error) ||
        !read_count(&(struct node){.kind = NODE_SCALAR, .text = colon + 1}, 1,
                    address ? -address : UINT64_MAX, &size, &error))
        return complain("--device: %s", error.message);
    return pto_lockstep_device_range(lockstep, address, address + size - 1) !=
               PTO_VERDICT_BAD_INPUT ||
           complain("--device: %s", pto_lockstep_outcome(lockstep)->summary);
}

static bool start_check(struct trace_options *options, const struct loaded_program *loaded,
                        struct pto_lockstep **lockstep, struct arena *arena)
{
    const char *why, *checkpoint = options->machine.checkpoint;
    options->check.readings = loaded->named_readings;
    if (checkpoint ? pto_lockstep_restore(bundled_release.name, checkpoint, &options->check,
                                          lockstep, &why)
                   : pto_lockstep_create(loaded->machine, &options->check, lockstep, &why))
        return complain("%s", why);
    bool valid = true;
    for (size_t i = 0; valid && i < options->devices.count; i++)
        valid = add_device(*lockstep, options->devices.items[i], arena);
    return valid;
}

static bool save_check(struct pto_lockstep *lockstep, struct trace_reader *reader,
                       const struct trace_options *options)
{
    const char *why;
    if (follow_trace(lockstep, reader, options->save_line) != PTO_VERDICT_RUNNING ||
        reader->state != TRACE_READING)
        return complain("no checkpoint is saved, since the check ends by line %" PRIu64,
                        options->save_line);
    if (!restore_old_mode(options->save))
        return false;
    if (pto_lockstep_save(lockstep, options->save, &why))
        return complain("%s: %s", options->save, why);
    printf("saved: a trace for --restore begins with line %" PRIu64 "\n", reader->line + 1);
    return true;
}

static enum exit_status check(struct pto_lockstep *lockstep, const char *path,
                              const struct trace_options *options)
{
    FILE *stream = same_text(path, "-") ? stdin : fopen(path, "re");
    if (!stream) {
        complain("%s: %m", path);
        return EXIT_BAD_INPUT;
    }
    struct trace_reader *reader = trace_open(stream, &options->dialect);
    bool saved = !options->save || save_check(lockstep, reader, options);
    struct trace_verdict verdict = check_trace(lockstep, reader, path);
    bool is_spoilt = !saved && verdict.verdict == PTO_VERDICT_PASS;
    if (verdict.verdict == PTO_VERDICT_BAD_INPUT)
        complain("%s", verdict.summary);
    else
        printf("%s%s\n", verdict.details,
               is_spoilt ? "no verdict: the trace agrees, but nothing was saved" : verdict.summary);
    trace_verdict_free(&verdict);
    trace_close(reader);
    return is_spoilt ? EXIT_NO_VERDICT : (enum exit_status)verdict.verdict;
}

static void add_flags(struct command_line *line, struct trace_options *options)
{
    add_machine_flags(line, &options->machine);
    ADD_FLAG(line, "--dialect", "NAME|FILE", "qemu, linxcore, linx-model, or a file of names",
             .text = &options->dialect_name, .use = USE_READ);
    ADD_FLAG(line, "--context", "N", "show this many instructions before a difference (8)",
             .number = &options->context, .highest = PTO_MAX_CONTEXT);
    ADD_FLAG(line, "--stop-pc", "ADDRESS", "the program also ends on reaching this",
             .number = &options->check.stop_pc, .highest = UINT64_MAX - 1);
    ADD_FLAG(line, "--ignore", "FIELD", "leave this field unchecked", .list = &options->ignored);
    ADD_FLAG(line, "--require", "FIELD", "give no pass if this field goes unchecked",
             .list = &options->required);
    ADD_FLAG(line, "--loose-markers", NULL, "commands with no effect may lack a record, or repeat",
             .on = &options->check.loose_markers);
    ADD_FLAG(line, "--device", "ADDRESS:SIZE", "a load from there gets the trace's mem_rdata",
             .list = &options->devices);
    ADD_FLAG(line, "--save", "FILE", "write a checkpoint of the check", .text = &options->save,
             .use = USE_WRITE_CHECKPOINT);
    ADD_FLAG(line, "--save-at", "LINE", "after this line of the trace",
             .number = &options->save_line, .lowest = 1, .highest = UINT64_MAX - 1);
}

enum exit_status trace_command(struct command_line *line)
{
    struct trace_options options = {.check = {.stop_pc = UINT64_MAX, .from_trace = true},
                                    .context = DEFAULT_CONTEXT};
    struct loaded_program loaded = {0};
    struct pto_lockstep *lockstep = NULL;
    struct arena arena = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    add_flags(line, &options);
    if (parse_flags(line, 2, 2) && read_options(&options, &arena) &&
        load_program(line->operands.items[0], &options.machine, &loaded) &&
        start_check(&options, &loaded, &lockstep, &arena) && begin_outputs())
        status = check(lockstep, line->operands.items[1], &options);
    pto_lockstep_destroy(lockstep);
    unload_program(&loaded);
    arena_free(&arena);
    free(options.ignored.items);
    free(options.required.items);
    free(options.devices.items);
    free(options.machine.registers.items);
    return status;
}
