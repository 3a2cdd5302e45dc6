#ifndef RUNNER_FUZZ_NEW_FILE_H
#define RUNNER_FUZZ_NEW_FILE_H

#include <stdbool.h>

/* Makes the folder, and gives the whole file or none. It replaces nothing. One thread at a time may
 * call it. False after a complaint. */
bool write_new_file(const char *folder, const char *path, const char *text);

#endif
