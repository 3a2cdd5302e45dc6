/* --readings, for every command that uses the model. */
#ifndef RUNNER_CLI_READINGS_FLAG_H
#define RUNNER_CLI_READINGS_FLAG_H

#include "runner/cli/flags.h"
#include "suite/profile.h"

void add_readings_flag(struct command_line *line, const char **names);

/* The model's whole set: what the flag names, then what the profile declares, then the defaults.
 * Either may be NULL. False after a complaint. */
bool choose_readings(const char *names, const struct profile *profile, struct readings *whole);

/* Only those that the flag or the profile states. The flag wins, and may be NULL. */
bool declared_readings(const char *names, const struct profile *profile, struct readings *declared);

#endif
