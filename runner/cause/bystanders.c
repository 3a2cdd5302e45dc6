#include "runner/cause/bystanders.h"

#include <string.h>

struct bystanders find_bystanders(const struct report *report, const bool *is_failure)
{
    struct bystanders found = {0};
    const char *name = NULL;
    int part = -1;
    for (size_t i = 0, first = 0; i < report->case_count; i++) {
        const struct vector_info *vector = report->cases[i].vector;
        if (i + 1 < report->case_count && report->cases[i + 1].vector == vector)
            continue;
        bool has_one = vector->mnemonics[0] && !vector->mnemonics[1];
        if (has_one && !same_text(name, vector->mnemonics[0])) {
            name = vector->mnemonics[0];
            part = part_by_name(name);
        }
        if (has_one && part >= 0) {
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
    if (is_hazard(trait) || is_by_label(trait))
        return false;
    return picks_members(trait) ? cleared && !accused : cleared > accused;
}
