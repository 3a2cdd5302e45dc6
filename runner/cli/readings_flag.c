#include "runner/cli/readings_flag.h"

void add_readings_flag(struct command_line *line, const char **names)
{
    ADD_FLAG(line, "--readings", "NAME,...", "the model's readings; see 'list --readings'",
             .text = names);
}

bool choose_readings(const char *names, const struct profile *profile, struct readings *whole)
{
    struct readings base = default_readings();
    if (profile)
        base = readings_with(base, profile->readings);
    char problem[READINGS_PROBLEM_SIZE];
    return readings_parse(names ? names : "", base, whole, problem) ||
           complain("--readings: %s", problem);
}

bool declared_readings(const char *names, const struct profile *profile, struct readings *declared)
{
    struct readings named;
    char problem[READINGS_PROBLEM_SIZE];
    if (!readings_named(names ? names : "", &named, problem))
        return complain("--readings: %s", problem);
    *declared = named;
    for (enum reading reading = 0; reading < READING_COUNT; reading++)
        if (readings_have(profile->readings, reading) &&
            !readings_conflict(readings_plus((struct readings){0}, reading), named))
            *declared = readings_plus(*declared, reading);
    return true;
}
