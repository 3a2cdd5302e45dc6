/* Finds things by a vector's ID and a case's name. */
#ifndef RUNNER_SELECT_CASE_INDEX_H
#define RUNNER_SELECT_CASE_INDEX_H

#include "reports/result.h"
#include "suite/suite.h"

struct case_key {
    const char *id, *name;
    const void *item;
};

/* Append the keys, then sort. The owner frees `items`. */
typedef LIST(struct case_key) case_index;

void index_sort(case_index *index);

/* NULL if it is not there. */
const void *index_find(const case_index *index, const char *id, const char *name);

/* These give sorted indexes of struct test_case and of struct case_result. */
case_index index_suite(const struct suite *suite);
case_index index_report(const struct report *report);

#endif
