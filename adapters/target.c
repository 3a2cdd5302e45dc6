#include "adapters/target.h"

#include <stdlib.h>

#include "support/secrets.h"

static void hide_values_in(char **text, const struct target *target)
{
    if (!*text)
        return;
    char *hidden = hide_values(*text, target->command);
    free(*text);
    *text = hidden;
}

void target_run(struct target *target, struct exchange *exchanges, size_t count)
{
    target->run(target, exchanges, count);
    for (size_t i = 0; i < count; i++) {
        hide_values_in(&exchanges[i].remark, target);
        hide_values_in(&exchanges[i].problem, target);
        hide_values_in(&exchanges[i].log, target);
    }
}

struct target_ending target_end(struct target *target)
{
    struct target_ending ending =
        target->finish ? target->finish(target) : (struct target_ending){0};
    hide_values_in(&ending.failure, target);
    hide_values_in(&ending.log, target);
    target->close(target);
    return ending;
}
