/* The flags of the commands that run a program on the model. */
#ifndef RUNNER_CLI_MACHINE_FLAGS_H
#define RUNNER_CLI_MACHINE_FLAGS_H

#include "model/pto.h"
#include "runner/cli/flags.h"

struct machine_options {
    const char *readings, *profile, *checkpoint;
    uint64_t finisher;
    text_list registers;
};

struct loaded_program {
    struct pto_program *program;
    struct pto_machine *machine;
    char *named_readings; /* by the flag and the profile, as libpto takes them */
};

void add_machine_flags(struct command_line *line, struct machine_options *options);

/* False after a complaint. The caller unloads the program either way. */
bool load_program(const char *elf, const struct machine_options *options,
                  struct loaded_program *loaded);
void unload_program(struct loaded_program *loaded);

#endif
