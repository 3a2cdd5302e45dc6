/* A file that takes each case's replies as they come, so that a killed run can resume. */
#ifndef RUNNER_DRIVE_JOURNAL_H
#define RUNNER_DRIVE_JOURNAL_H

#include <sys/types.h>

#include "reports/result.h"
#include "suite/plan.h"

struct journal {
    const char *path;
    FILE *stream;
    double last_synced;
    bool failed;
    bool knows_build;      /* its head shows that the target is the one that wrote it */
    off_t earlier_bytes;   /* that earlier runs wrote */
    const char **recorded; /* by case: its transcript line, or NULL */
    struct arena arena;
};

/* Starts the file, or reads what an earlier run of the same thing left. False after a complaint. */
bool journal_open(struct journal *journal, const char *path, const struct report *report);

/* Stops the run if the file cannot take it. */
void journal_add(struct journal *journal, size_t at, const struct exchange *exchange);

/* Takes out what this run added, so that it is run again. */
void journal_withdraw(struct journal *journal);

void journal_close(struct journal *journal);

#endif
