/* The JSON report. schemas/report.schema.json describes it. */
#ifndef REPORTS_JSON_H
#define REPORTS_JSON_H

#include <jansson.h>

#include "reports/result.h"

enum { REPORT_FORMAT = 2, LIMIT_REPORT_SHARDS = 10000, LIMIT_CAUSES = 200 };
#define LIMIT_REPORT_BYTES ((size_t)2 << 30)
#define LIMIT_REPORT_TEXT "2 GiB"

void write_json_report(FILE *stream, const struct report *report);

/* False after a complaint. Free the report either way. */
bool read_json_report(const char *path, struct report *report);

/* The same, without hide_stored_values. */
bool read_json_report_verbatim(const char *path, struct report *report);

/* A JSON string of any bytes, or NULL for NULL. */
json_t *json_text(const char *text);

/* A NULL among the texts is null. */
json_t *text_array(const char *const *texts, size_t count);

/* NULL if the member is not a string. */
const char *kept_member(struct arena *arena, const json_t *object, const char *key);

json_t *identity_to_json(const struct run_identity *identity);
bool identity_from_json(json_t *json, struct run_identity *identity, struct arena *arena);

json_t *release_to_json(void);
json_t *summary_to_json(const struct tally *tally);

/* Adds "readings" and "readings_by_operation", where the run shows any. */
void add_readings_to_json(json_t *object, const struct report *report);
json_t *readings_to_json(struct readings set);

json_t *case_to_json(const struct case_result *result);

/* These leave out the cases and the vectors. */
json_t *vector_to_json(const struct case_result *first);
json_t *head_to_json(const struct report *report);

/* json_analysis.c */
void add_analysis_to_json(json_t *head, const struct report *report);
bool analysis_from_json(const json_t *root, struct report *report);
json_t *sources_to_json(const struct finding *finding);
bool sources_from_json(const json_t *sources, struct finding *finding, struct arena *arena);

#endif
