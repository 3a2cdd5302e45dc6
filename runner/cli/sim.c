#include <inttypes.h>
#include <stdlib.h>

#include "adapters/reference/reference.h"
#include "runner/cli/commands.h"
#include "runner/image/elf.h"
#include "runner/image/simulator.h"
#include "support/file.h"

enum { DEFAULT_STEP_LIMIT = 10 * 1000 * 1000 };

enum output { OUTPUT_RESULT, OUTPUT_STATUS, OUTPUT_TRACE, OUTPUT_COUNT };

struct sim_options {
    const char *elf, *paths[OUTPUT_COUNT];
    struct atomic_file files[OUTPUT_COUNT];
    FILE *streams[OUTPUT_COUNT];
    uint64_t step_limit, finisher;
};

static enum exit_status tell_ending(const struct simulation *simulation)
{
    const struct commit *last = &simulation->last;
    if (simulation->ending == ENDING_FINISHED) {
        bool passed = (uint16_t)simulation->finish == FINISH_PASS;
        printf("%s: the finisher got 0x%" PRIx32 " after %" PRIu64 " steps\n",
               passed ? "pass" : "fail", simulation->finish, simulation->steps);
        return passed ? EXIT_PASSED : EXIT_FAILED;
    }
    printf("no finish: after %" PRIu64 " steps, at 0x%" PRIx64 ", ", simulation->steps,
           last->next_tpc);
    if (simulation->ending == ENDING_OUT_OF_STEPS)
        puts("the limit of --steps was reached");
    else if (simulation->ending == ENDING_STUCK)
        printf("the instruction takes trap %" PRIu64 " to itself for ever\n", last->reply.value);
    else
        printf("the model gave up: %s\n", last->reply.text ? last->reply.text : "unsupported");
    return EXIT_NO_VERDICT;
}

static void dump_result(const struct simulator *simulator, const struct program *program,
                        FILE *stream)
{
    uint8_t *bytes = allocate(program->result_size, 1);
    simulator_read(simulator, program->result_address, program->result_size, bytes);
    fwrite(bytes, 1, program->result_size, stream);
    free(bytes);
}

static enum exit_status simulate(struct simulator *simulator, const struct program *program,
                                 const struct sim_options *options)
{
    FILE *const *streams = options->streams;
    if (streams[OUTPUT_RESULT] && !program->result_size) {
        complain("%s: --result needs the symbol " ELF_RESULT_SYMBOL ", with a size", options->elf);
        return EXIT_BAD_INPUT;
    }
    if (!simulator_load(simulator, program)) {
        complain("%s: the program does not fit the model's memory", options->elf);
        return EXIT_BAD_INPUT;
    }
    struct simulation simulation = {.finisher =
                                        options->finisher ? options->finisher : program->finisher,
                                    .step_limit = options->step_limit,
                                    .trace = streams[OUTPUT_TRACE]};
    simulator_run(simulator, &simulation);
    if (streams[OUTPUT_RESULT])
        dump_result(simulator, program, streams[OUTPUT_RESULT]);
    if (streams[OUTPUT_STATUS] && simulation.ending == ENDING_FINISHED)
        fprintf(streams[OUTPUT_STATUS], "0x%" PRIx32 "\n", simulation.finish);
    return tell_ending(&simulation);
}

/* They are not synced, since a suite starts thousands of runs. */
static bool open_outputs(struct sim_options *options)
{
    for (size_t i = 0; i < OUTPUT_COUNT; i++) {
        if (options->paths[i] && !atomic_open(&options->files[i], options->paths[i]))
            return false;
        options->files[i].skips_sync = true;
        options->streams[i] = options->files[i].stream;
    }
    return true;
}

static bool close_outputs(struct sim_options *options)
{
    bool written = true;
    for (size_t i = 0; i < OUTPUT_COUNT; i++)
        if (options->streams[i])
            written &= atomic_commit(&options->files[i]);
    return written;
}

enum exit_status sim_command(struct command_line *line)
{
    struct sim_options options = {.step_limit = DEFAULT_STEP_LIMIT};
    ADD_FLAG(line, "--steps", "N", "stop after this many steps (10000000)",
             .number = &options.step_limit, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--finisher", "ADDRESS", "if not the file's own, or 0x10009000",
             .number = &options.finisher, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--result", "FILE", "write the result region there at the end",
             .text = &options.paths[OUTPUT_RESULT], .use = USE_WRITE);
    ADD_FLAG(line, "--status", "FILE", "write what the finisher got there, if anything",
             .text = &options.paths[OUTPUT_STATUS], .use = USE_WRITE);
    ADD_FLAG(line, "--trace", "FILE", "write a JSONL commit trace",
             .text = &options.paths[OUTPUT_TRACE], .use = USE_WRITE);
    if (!parse_flags(line, 1, 1))
        return EXIT_BAD_INPUT;
    options.elf = line->operands.items[0];
    struct program program;
    enum exit_status status = EXIT_BAD_INPUT;
    if (read_elf(options.elf, &program)) {
        struct simulator simulator;
        simulator_open(&simulator, &reference_adapter);
        if (begin_outputs() && open_outputs(&options))
            status = simulate(&simulator, &program, &options);
        simulator_close(&simulator);
        program_free(&program);
    }
    return close_outputs(&options) ? status : EXIT_NO_VERDICT;
}
