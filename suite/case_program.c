#include "suite/case_program.h"

#include <inttypes.h>
#include <stdlib.h>

char *address_by_label(const struct case_program *program, uint64_t address)
{
    const struct source_symbol *label = label_before(&program->assembly, address);
    if (!label)
        return NULL;
    return label->value == address ? copy_text(label->name)
                                   : format("%s+%" PRIu64, label->name, address - label->value);
}

/* A check of TPC belongs to the instruction before it. */
static char *place_on_path(const struct test_case *test, const struct action *action)
{
    uint64_t next = test->program->assembly.entry, address = next, count = 0;
    for (const struct action *at = test->actions + test->program->first_action; at <= action;
         at++) {
        bool is_exec = at->kind == ACTION_EXEC;
        address = is_exec ? next : address;
        next = is_exec ? next + at->index : at->value;
        count += is_exec;
    }
    char *label = address_by_label(test->program, address);
    char *text = format("instruction %" PRIu64 " of the program, at 0x%" PRIx64 "%s%s%s", count,
                        address, label ? " (" : "", label ? label : "", label ? ")" : "");
    free(label);
    return text;
}

char *part_of_case(const struct test_case *test, const struct action *action)
{
    size_t at = action - test->actions;
    if (action->in_program)
        return place_on_path(test, action);
    for (size_t i = 0; i < test->part_count; i++)
        if (at >= test->parts[i].first_action && at < test->parts[i].end_action)
            return copy_text(test->parts[i].name);
    return NULL;
}
