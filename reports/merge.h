/* The reports of a run's shards, as the report of the whole run. */
#ifndef REPORTS_MERGE_H
#define REPORTS_MERGE_H

#include "reports/result.h"

/* False after a complaint. Free the report either way. */
bool merge_reports(const text_list *paths, struct report *whole);

#endif
