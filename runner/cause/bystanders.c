#include "runner/cause/bystanders.h"

#include <string.h>

#include "runner/cause/rules.h"

struct bystanders find_bystanders(struct facts *facts, const bool *is_failure)
{
    const struct report *report = facts->report;
    struct bystanders found = {0};
    for (size_t i = 0, first = 0; i < report->case_count; i++) {
        const struct vector_info *vector = report->cases[i].vector;
        if (i + 1 < report->case_count && report->cases[i + 1].vector == vector)
            continue;
        int part = subject_of_vector(&facts->names, vector);
        if (part >= 0) {
            found.accused[part] |= memchr(is_failure + first, true, i + 1 - first) != NULL;
            found.cleared[part] = !found.accused[part];
        }
        first = i + 1;
    }
    for (unsigned member = 0; member < NO_INSTRUCTION; member++)
        for (const uint16_t *group = groups_of(member); *group; group++) {
            found.accused[*group] += found.accused[member];
            found.cleared[*group] += found.cleared[member];
        }
    return found;
}

bool is_of_bystander(const struct bystanders *bystanders, struct trait trait)
{
    unsigned accused = bystanders->accused[trait.subject],
             cleared = bystanders->cleared[trait.subject];
    /* Too many to list have a detail in common, whatever the rest of their group does. */
    bool is_shared_detail = trait.detail > DETAIL_FAULT && accused > MOST_MEMBERS;
    if (is_hazard(trait) || is_by_label(trait) || is_shared_detail)
        return false;
    return picks_members(trait) ? cleared && !accused : cleared > accused;
}
