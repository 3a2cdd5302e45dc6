#include <inttypes.h>
#include <stdlib.h>

#include "runner/cli/commands.h"
#include "runner/cli/machine_flags.h"
#include "runner/sim/console.h"
#include "runner/sim/deadline.h"
#include "runner/sim/simulation.h"

enum output { OUTPUT_RESULT, OUTPUT_STATUS, OUTPUT_TRACE, OUTPUT_LOG, OUTPUT_COUNT };

struct sim_options {
    struct machine_options machine;
    const char *paths[OUTPUT_COUNT], *save;
    struct atomic_file files[OUTPUT_COUNT];
    struct console console;
    struct simulation simulation;
    double seconds;
};

/* They are not synced, since a suite starts thousands of runs. */
static bool open_outputs(struct sim_options *options)
{
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (options->paths[i] && !atomic_open(&options->files[i], options->paths[i]))
            return false;
        options->files[i].skips_sync = true;
    }
    return true;
}

static bool close_outputs(struct sim_options *options, bool has_run)
{
    bool written = true;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (options->files[i].stream && has_run)
            written &= atomic_commit(&options->files[i]);
        else if (options->files[i].stream)
            atomic_abandon(&options->files[i]);
    return written;
}

static void dump_result(const struct simulation *simulation, FILE *stream)
{
    const struct pto_program *program = simulation->program;
    uint8_t *bytes = allocate(program->result_size, 1);
    pto_read_memory(simulation->machine, program->result_address, bytes, program->result_size);
    fwrite(bytes, 1, program->result_size, stream);
    free(bytes);
}

/* Lines for standard output keep their order with the console's, and do not overwrite them. */
static FILE *stream_of(const struct atomic_file *file)
{
    return file->stream && !file->draft && same_file(file->path, "/dev/stdout") ? stdout
                                                                                : file->stream;
}

static bool save_machine(struct pto_machine *machine, const char *path)
{
    return restore_old_mode(path) &&
           (!pto_save(machine, path) || complain("%s: %s", path, pto_why(machine)));
}

static enum exit_status run(struct sim_options *options)
{
    struct simulation *simulation = &options->simulation;
    FILE *result = options->files[OUTPUT_RESULT].stream;
    FILE *status = options->files[OUTPUT_STATUS].stream;
    simulation->trace = stream_of(&options->files[OUTPUT_TRACE]);
    simulation->log = stream_of(&options->files[OUTPUT_LOG]);
    start_deadline(options->seconds, options->files, OUTPUT_COUNT);
    simulate(simulation);
    end_deadline();
    end_console_line(&options->console);
    if (result)
        dump_result(simulation, result);
    if (status && has_finished(simulation))
        fprintf(status, "0x%" PRIx32 "\n", pto_last_record(simulation->machine)->finish);
    bool written = close_outputs(options, true);
    if (options->save)
        written &= save_machine(simulation->machine, options->save);
    enum exit_status ending = tell_ending(
        simulation, deadline_passed() ? "the time of --timeout ran out" : "the run was stopped");
    return written ? ending : EXIT_NO_VERDICT;
}

static bool prepare(struct sim_options *options, const char *elf,
                    const struct loaded_program *loaded)
{
    options->simulation.machine = loaded->machine;
    options->simulation.program = loaded->program;
    if (options->paths[OUTPUT_RESULT] && !loaded->program->result_size)
        return complain("%s: --result needs the symbol pto_result, with a size", elf);
    if (options->simulation.traces_tiles && !options->paths[OUTPUT_TRACE])
        return complain("--trace-tiles needs --trace");
    if (options->machine.checkpoint && *loaded->named_readings)
        return complain("--restore goes on under the checkpoint's readings, and takes no others");
    if (!options->console.address)
        options->console.address = console_address(loaded->program);
    return (!options->console.address || attach_console(&options->console, loaded->machine)) &&
           begin_outputs() && open_outputs(options);
}

static void add_flags(struct command_line *line, struct sim_options *options)
{
    add_machine_flags(line, &options->machine);
    ADD_FLAG(line, "--steps", "N", "stop after this many steps (10000000)",
             .number = &options->simulation.step_limit, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--timeout", "SECONDS", "stop after this long", .seconds = &options->seconds);
    ADD_FLAG(line, "--console", "ADDRESS", "if not the file's own, or 0x10000000",
             .number = &options->console.address, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--result", "FILE", "write the result region there at the end",
             .text = &options->paths[OUTPUT_RESULT], .use = USE_WRITE);
    ADD_FLAG(line, "--status", "FILE", "write what the finisher got there, if anything",
             .text = &options->paths[OUTPUT_STATUS], .use = USE_WRITE);
    ADD_FLAG(line, "--trace", "FILE", "write a JSONL commit trace",
             .text = &options->paths[OUTPUT_TRACE], .use = USE_WRITE_TRACE);
    ADD_FLAG(line, "--trace-tiles", NULL, "put each tile that is made in the trace",
             .on = &options->simulation.traces_tiles);
    ADD_FLAG(line, "--log", "FILE", "write each instruction and its effects, with symbols",
             .text = &options->paths[OUTPUT_LOG], .use = USE_WRITE);
    ADD_FLAG(line, "--save", "FILE", "write a checkpoint of the machine where the run stops",
             .text = &options->save, .use = USE_WRITE_CHECKPOINT);
}

enum exit_status sim_command(struct command_line *line)
{
    struct sim_options options = {.simulation.step_limit = DEFAULT_STEP_LIMIT};
    struct loaded_program loaded = {0};
    enum exit_status status = EXIT_BAD_INPUT;
    add_flags(line, &options);
    if (parse_flags(line, 1, 1) &&
        load_program(line->operands.items[0], &options.machine, &loaded) &&
        prepare(&options, line->operands.items[0], &loaded))
        status = run(&options);
    else
        close_outputs(&options, false);
    unload_program(&loaded);
    free(options.machine.registers.items);
    return status;
}
