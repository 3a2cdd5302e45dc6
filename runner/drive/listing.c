#include "runner/drive/listing.h"

#include <stdlib.h>
#include <string.h>

#include "runner/select/walk.h"
#include "suite/notation.h"

enum { LINES_BEFORE = 12, LINES_AFTER = 4 };

static bool is_on_path(const struct action *action)
{
    return action->in_program && action->kind == ACTION_EXEC;
}

static bool writes_gpr(const struct action *exec, uint64_t number)
{
    uint8_t selectors[2];
    const struct form *form = decode((struct instruction){exec->value, exec->index});
    return form && memchr(selectors, (int)number, form_destinations(form, exec->value, selectors));
}

/* NULL if there is none. */
static const struct action *find_place(const struct test_case *test, const struct action *decider)
{
    bool checks_gpr = !decider->in_program && decider->state == STATE_GPR;
    for (const struct action *at = decider + 1;
         (decider->in_program || checks_gpr) && at-- > test->actions;)
        if (is_on_path(at) && (!checks_gpr || writes_gpr(at, decider->index)))
            return at;
    return NULL;
}

static const char *listed(const struct action *exec, bool is_place, struct arena *arena)
{
    char *instruction = instruction_text(exec);
    char *line = format("%c line %u: %s%s%s", is_place ? '>' : ' ', exec->line, instruction,
                        exec->fault ? ", fault " : "", exec->fault ? fault_name(exec->fault) : "");
    free(instruction);
    return arena_adopt(arena, line);
}

void list_program(const struct test_case *test, const struct action *decider,
                  struct finding *finding, struct arena *arena)
{
    const struct action *place = find_place(test, decider), *at = place ? place : decider;
    size_t before = 0;
    while (at > test->actions && before < LINES_BEFORE)
        before += is_on_path(--at);
    size_t most = before + (place ? 1 + LINES_AFTER : 0);
    finding->listing = arena_take(arena, most * sizeof *finding->listing);
    for (; at < test->actions + test->action_count && finding->listing_lines < most; at++)
        if (is_on_path(at))
            finding->listing[finding->listing_lines++] = listed(at, at == place, arena);
}
