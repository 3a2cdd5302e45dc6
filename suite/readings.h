/* Sets of readings, as cases and profiles name them. */
#ifndef SUITE_READINGS_H
#define SUITE_READINGS_H

#include "isa/errata.h"

static inline bool readings_within(struct readings part, struct readings whole)
{
    return !(part.bits[0] & ~whole.bits[0]) && !(part.bits[1] & ~whole.bits[1]);
}

static inline struct readings readings_without(struct readings set, struct readings others)
{
    return (struct readings){{set.bits[0] & ~others.bits[0], set.bits[1] & ~others.bits[1]}};
}

/* The first reading of the set that no certificate allows, or -1. */
int forbidden_reading(struct readings set);

/* The names, with commas between them. The caller frees the text. */
char *reading_names(struct readings set);

/* As in "start-drops-branch, which erratum 5 rules out (...)". The caller frees it. */
char *ruling_text(enum reading forbidden);

#endif
