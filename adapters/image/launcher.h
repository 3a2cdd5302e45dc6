/* Runs the user's command on one program, and reads back what it left. */
#ifndef ADAPTERS_IMAGE_LAUNCHER_H
#define ADAPTERS_IMAGE_LAUNCHER_H

#include "adapters/target.h"
#include "program/program_file.h"
#include "support/child.h"

/* The files that a command can name. The first ones are the forms of the program. */
enum image_file { FILE_RESULT = PROGRAM_FORM_COUNT, FILE_STATUS, FILE_TRACE, IMAGE_FILE_COUNT };

bool command_names(const char *command, enum image_file file);

/* Complains unless it names a program that suits the board, and a way to see the outcome. */
bool check_command(const char *command, const struct board *board);

struct launcher {
    const char *command;
    const struct board *board;
    double seconds; /* the deadline for one program */
    struct log_tail log;
    char *folder; /* made when it is first needed */
    char *paths[IMAGE_FILE_COUNT];
};

/* With no problem, there is a result region if the command names one, and otherwise a finish. */
struct launch {
    uint8_t *result;
    uint32_t finish;
    char *problem; /* why nothing can be read */
    bool timed_out;
    char *bad_exit; /* how the command ended, unless with status 0 */
};

struct launch launch(struct launcher *launcher, struct program *program);
void launch_free(struct launch *launch);

/* The latest launch's commit trace, or NULL. */
FILE *open_trace(const struct launcher *launcher);

/* Removes its files. */
void launcher_close(struct launcher *launcher);

#endif
