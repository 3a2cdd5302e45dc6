/* Many vector files at once, on the cores that the process may use. */
#ifndef SUITE_LOAD_FILES_H
#define SUITE_LOAD_FILES_H

#include "suite/suite.h"

enum { MOST_ERRORS_SHOWN = 20 };

/* Adds the vectors in the order of `paths`. Prints and counts what is wrong, in that order too. */
void load_files(struct suite *suite, const text_list *paths, unsigned *errors);

#endif
