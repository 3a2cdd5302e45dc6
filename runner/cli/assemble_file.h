#ifndef RUNNER_CLI_ASSEMBLE_FILE_H
#define RUNNER_CLI_ASSEMBLE_FILE_H

#include <stdbool.h>

/* asm -o. `profile` is a path or NULL. False after a complaint. */
bool assemble_file(const char *source, const char *profile, const char *output);

#endif
