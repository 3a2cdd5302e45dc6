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

enum { INSTRUCTIONS_IN_A_TIMEOUT = 10000 };

struct launcher {
    const char *command;
    const struct board *board;
    double startup_seconds; /* that the least of programs takes */
    double seconds;         /* for a program of up to INSTRUCTIONS_IN_A_TIMEOUT instructions */
    uint32_t last_finish;   /* what {status} held last; 0 if nothing could be read */
    struct log_tail log;
    char *folder;                  /* made when it is first needed */
    char *paths[IMAGE_FILE_COUNT]; /* NULL for one that the command does not name */
};

/* With no problem, there is a result region if the command names one, and otherwise a finish. */
struct launch {
    uint8_t *result;
    uint32_t finish;
    char *problem; /* why nothing can be read */
    bool timed_out;
    bool is_control; /* the problem is that of the program before it */
    char *bad_exit;  /* how the command ended, unless with status 0 */
};

/* `instructions` is the most that a correct core runs. A {status} has no room for a seal, so the
 * program before this one is made to finish with `stale`: only the other value is surely new. */
struct launch launch(struct launcher *launcher, struct program *program, uint64_t instructions,
                     uint32_t stale);

/* Whether it ran to its end, and the command ended as it should after that. */
bool ended_well(const struct launch *launch);

void launch_free(struct launch *launch);

/* Removes its files. */
void launcher_close(struct launcher *launcher);

#endif
