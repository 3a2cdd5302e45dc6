/* The pattern of what is wrong in a case. */
#ifndef RUNNER_CAUSE_SYMPTOM_H
#define RUNNER_CAUSE_SYMPTOM_H

#include "runner/cause/rules.h"

/* What nine in ten of the cases show, as in "only bit 3 is wrong", or NULL. The caller frees it. */
char *shared_symptom(const struct report *report, const case_numbers *cases);

#endif
