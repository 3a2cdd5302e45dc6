/* The files that a program can be written as. */
#ifndef PROGRAM_PROGRAM_FILE_H
#define PROGRAM_PROGRAM_FILE_H

#include "program/board.h"
#include "program/program.h"

enum program_form { PROGRAM_ELF, PROGRAM_RAW, PROGRAM_HEX, PROGRAM_FORM_COUNT };

/* Each is also the file's extension. */
extern const char *const program_form_names[PROGRAM_FORM_COUNT];

/* The forms other than ELF hold RAM alone, and no entry point. Complains if that will not do. */
bool form_suits_board(enum program_form form, const struct board *board);

/* Sorts the segments. False after a complaint. */
bool write_program(const char *path, enum program_form form, struct program *program,
                   const struct board *board);

#endif
