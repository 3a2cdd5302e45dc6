#include "model/compare/lockstep.h"

#include <stdlib.h>

#include "model/readings.h"

enum pto_result refuse_because(enum pto_result result, const char *reason, const char **why)
{
    if (why)
        *why = reason;
    return result;
}

enum pto_result new_lockstep(const struct pto_lockstep_options *options,
                             struct pto_lockstep **lockstep, const char **why)
{
    struct rules rules = {.options = options ? *options : (struct pto_lockstep_options){0}};
    char problem[READINGS_PROBLEM_SIZE];
    if (rules.options.context > PTO_MAX_CONTEXT ||
        (rules.options.ignored | rules.options.required) & ~EVERY_FIELD)
        return refuse_because(PTO_BAD_ARGUMENT, "the context is too long, or a field is unknown",
                              why);
    if (rules.options.readings &&
        !readings_named(rules.options.readings, &rules.required_readings, problem))
        return refuse_because(PTO_BAD_ARGUMENT, "a reading is unknown, or two cannot hold together",
                              why);
    rules.options.readings = NULL;
    struct pto_lockstep *made = calloc(1, sizeof *made);
    if (!made)
        return refuse_because(PTO_EXHAUSTED, "out of memory", why);
    made->rules = rules;
    made->other_reading = -1;
    made->verdict = PTO_VERDICT_RUNNING;
    made->progress.has_order = true;
    *lockstep = made;
    return PTO_SUCCESS;
}

/* A core is held to a reading that is ruled out only if the caller asks for that. */
static struct readings starting_readings(struct readings of_machine, struct readings required)
{
    struct readings allowed = {0};
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(of_machine, reading) && reading_info(reading).allowed)
            allowed = readings_plus(allowed, reading);
    return readings_with(readings_with(default_readings(), allowed), required);
}

bool start_lockstep(struct pto_lockstep *lockstep, struct pto_machine *machine)
{
    if (machine)
        machine_set_readings(machine, starting_readings(machine_readings(machine),
                                                        lockstep->rules.required_readings));
    lockstep->candidates.items[0] = new_candidate(machine, &lockstep->rules);
    lockstep->candidates.count = lockstep->candidates.items[0] != NULL;
    return lockstep->candidates.count;
}

enum pto_result pto_lockstep_create(const struct pto_machine *machine,
                                    const struct pto_lockstep_options *options,
                                    struct pto_lockstep **lockstep, const char **why)
{
    struct pto_lockstep *made;
    struct pto_machine *copy = NULL;
    if (!machine || !lockstep)
        return refuse_because(PTO_BAD_ARGUMENT, "an argument is NULL", why);
    if (machine->state.device_count > machine->state.hole_count)
        return refuse_because(PTO_BAD_ARGUMENT,
                              "lock-step needs a machine with no device callbacks", why);
    enum pto_result result = new_lockstep(options, &made, why);
    if (result != PTO_SUCCESS)
        return result;
    pto_copy(machine, &copy);
    if (!start_lockstep(made, copy)) {
        pto_lockstep_destroy(made);
        return refuse_because(PTO_EXHAUSTED, "out of memory", why);
    }
    *lockstep = made;
    return PTO_SUCCESS;
}

void pto_lockstep_destroy(struct pto_lockstep *lockstep)
{
    if (!lockstep)
        return;
    for (unsigned i = 0; i < lockstep->candidates.count; i++)
        free_candidate(lockstep->candidates.items[i]);
    free(lockstep->text);
    free(lockstep);
}

struct pto_machine *pto_lockstep_machine(struct pto_lockstep *lockstep)
{
    return lockstep ? lockstep->candidates.items[0]->history.now : NULL;
}
