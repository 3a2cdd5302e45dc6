/* Joins the rules that look like one bug, and names the result. */
#ifndef RUNNER_CAUSE_CLUSTERS_H
#define RUNNER_CAUSE_CLUSTERS_H

#include "runner/cause/rules.h"

struct cluster {
    LIST(const struct rule *) named; /* the rules that its title speaks of */
    case_numbers failures;           /* of those, and of any strays */
    char *title, *symptom;           /* the second may be NULL */
};

typedef LIST(struct cluster) cluster_list;

cluster_list cluster_rules(const rule_list *rules, const struct facts *facts,
                           const struct report *report);

void clusters_free(cluster_list *clusters);

#endif
