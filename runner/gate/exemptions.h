/* The two files that exempt cases: waivers, which a certificate shows, and known failures, which
 * keep a CI gate green for just as long as each case fails in the same way. */
#ifndef RUNNER_GATE_EXEMPTIONS_H
#define RUNNER_GATE_EXEMPTIONS_H

#include "reports/result.h"
#include "runner/gate/comments.h"
#include "runner/select/case_index.h"

enum { WAIVERS_FORMAT = 2 };
#define WAIVER_PLACEHOLDER "TODO: say why this result is acceptable."

struct exemption_entry {
    const char *id, *name;
    const char *reason; /* a known failure may have none */
    bool is_bound;      /* to a status; only a waiver of format 1 may not be */
    enum status status;
    const char *message;            /* NULL accepts any */
    uint32_t line, column;          /* of the name */
    uint32_t first_line, last_line; /* of the entry, with the gap after it */
    bool is_gone;                   /* the suite has no such case */
};

/* A zeroed one exempts nothing. */
struct exemptions {
    enum exemption kind;
    LIST(struct exemption_entry) entries;
    case_index index;
    comment_list comments; /* only if it is to be rewritten */
    struct arena arena;
};

/* "waivers" or "known-failures": the file's top-level key. */
const char *exemption_list_key(enum exemption kind);

/* Prints what is wrong with the file. A waiver of a case that the suite lacks is wrong. */
bool load_exemptions(struct exemptions *exemptions, enum exemption kind, const char *path,
                     const struct suite *suite);

/* The same, but it allows placeholders and keeps the comments. */
bool load_exemptions_to_rewrite(struct exemptions *exemptions, enum exemption kind,
                                const char *path, const struct suite *suite);

bool is_placeholder(const char *reason);

/* Whether the waiver's reason is only the result's message, as in a draft of format 1. */
bool is_drafted(const struct exemption_entry *waiver, const struct case_result *result);

bool expects_result(const struct exemption_entry *entry, const struct case_result *result);

void apply_exemptions(const struct exemptions *exemptions, struct case_result *result);

/* Adds the known failures that name no case to the report. */
void report_gone(const struct exemptions *exemptions, struct report *report);

void exemptions_free(struct exemptions *exemptions);

/* exemption_writer.c: lists the cases that did not pass. From `earlier`, it keeps the reasons, the
 * comments and the entries of cases that exist but were not in this run. False after a complaint.
 */
bool write_exemptions(const char *path, const struct report *report,
                      const struct exemptions *earlier);

#endif
