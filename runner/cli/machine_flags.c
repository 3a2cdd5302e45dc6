#include "runner/cli/machine_flags.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "model/program.h"
#include "runner/cli/readings_flag.h"
#include "suite/fields.h"
#include "suite/readings.h"

void add_machine_flags(struct command_line *line, struct machine_options *options)
{
    add_readings_flag(line, &options->readings);
    ADD_FLAG(line, "--profile", "FILE", "take its readings and its unmapped page",
             .text = &options->profile, .use = USE_READ);
    ADD_FLAG(line, "--finisher", "ADDRESS", "if not the file's own, or 0x10009000",
             .number = &options->finisher, .lowest = 1, .highest = UINT64_MAX);
    ADD_FLAG(line, "--set", "REGISTER=VALUE", "a GPR that the core's loader sets",
             .list = &options->registers);
    ADD_FLAG(line, "--restore", "FILE", "start from this checkpoint of the program",
             .text = &options->checkpoint, .use = USE_READ);
}

static bool choose_named(const struct machine_options *options, struct readings *whole,
                         struct platform *platform, char **names)
{
    struct arena arena = {0};
    struct profile profile;
    struct readings named = {0};
    default_profile(&profile);
    bool valid = (!options->profile || load_profile(options->profile, &profile, &arena)) &&
                 choose_readings(options->readings, &profile, whole) &&
                 declared_readings(options->readings, &profile, &named);
    *platform = profile.platform;
    *names = reading_names(named);
    arena_free(&arena);
    return valid;
}

static bool set_register(struct pto_machine *machine, const char *assignment)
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
    return pto_set(machine, STATE_GPR, number, value) == PTO_SUCCESS;
}

static bool create_machine(struct readings readings, struct pto_machine **machine)
{
    const char *why;
    char *names = reading_names(readings);
    bool created =
        !pto_create(bundled_release.name, &(struct pto_options){.readings = names}, machine, &why);
    free(names);
    return created || complain("%s", why);
}

/* A checkpoint has its own readings, registers and finisher. */
static bool restore(const struct machine_options *options, const char *elf,
                    const struct loaded_program *loaded)
{
    if (options->finisher || options->registers.count)
        return complain("--restore takes neither --finisher nor --set, which the checkpoint holds");
    if (pto_restore(loaded->machine, options->checkpoint))
        return complain("%s: %s", options->checkpoint, pto_why(loaded->machine));
    return may_hold_program(loaded->machine, loaded->program) ||
           complain("%s is a checkpoint of another program than %s", options->checkpoint, elf);
}

bool load_program(const char *elf, const struct machine_options *options,
                  struct loaded_program *loaded)
{
    *loaded = (struct loaded_program){0};
    struct readings readings;
    struct platform platform;
    const char *why;
    if (!choose_named(options, &readings, &platform, &loaded->named_readings))
        return false;
    errno = 0;
    if (pto_read_elf(bundled_release.name, elf, &loaded->program, &why))
        return complain(errno ? "%s: %s: %m" : "%s: %s", elf, why);
    if (!create_machine(readings, &loaded->machine))
        return false;
    on_platform(loaded->machine, &platform);
    if (options->checkpoint)
        return restore(options, elf, loaded);
    if (pto_load(loaded->machine, loaded->program))
        return complain("%s: the program does not fit the model's memory", elf);
    bool valid = !options->finisher || !pto_set_finisher(loaded->machine, options->finisher) ||
                 complain("--finisher: %s", pto_why(loaded->machine));
    for (size_t i = 0; valid && i < options->registers.count; i++)
        valid = set_register(loaded->machine, options->registers.items[i]);
    return valid;
}

void unload_program(struct loaded_program *loaded)
{
    pto_destroy(loaded->machine);
    pto_free_program(loaded->program);
    free(loaded->named_readings);
}
