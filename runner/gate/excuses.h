/* The two files that excuse cases: waivers, which a certificate shows, and known failures, which
 * keep a CI gate green for just as long as each case fails in the same way. */
#ifndef RUNNER_GATE_EXCUSES_H
#define RUNNER_GATE_EXCUSES_H

#include "runner/select/case_index.h"

struct excuse_entry {
    const char *id, *name;
    const char *reason;  /* a known failure may have none */
    enum status status;  /* of a known failure */
    const char *message; /* likewise; NULL accepts any */
    uint32_t line, column;
    bool is_gone; /* the suite has no such case */
};

/* A zeroed one excuses nothing. */
struct excuses {
    enum excuse kind;
    LIST(struct excuse_entry) entries;
    case_index index;
    struct arena arena;
};

/* "waivers" or "known-failures": the file's top-level key. */
const char *excuse_list_key(enum excuse kind);

/* Prints what is wrong with the file. A waiver of a case that the suite lacks is wrong. */
bool load_excuses(struct excuses *excuses, enum excuse kind, const char *path,
                  const struct suite *suite);

void apply_excuses(const struct excuses *excuses, struct case_result *result);

/* Adds the known failures that name no case to the report. */
void report_gone(const struct excuses *excuses, struct report *report);

void excuses_free(struct excuses *excuses);

/* excuse_writer.c: lists the cases that did not pass. From `earlier`, it keeps the reasons, and the
 * entries of cases that exist but were not in this run. False after a complaint. */
bool write_excuses(const char *path, enum excuse kind, const struct report *report,
                   const struct excuses *earlier);

#endif
