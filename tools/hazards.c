/* How much of some programs a small core meets: hazards PROFILE PATH...
 *
 * It counts the distinct hazards between instructions that the profile declares, each with its
 * operand, path and distance, and those of them that come in a case that such a core can take. */
#include <stdio.h>
#include <stdlib.h>

#include "runner/cause/numbering.h"
#include "runner/cause/replay.h"
#include "suite/load.h"

struct count {
    const struct profile *profile;
    struct parts declared;
    struct replayer *replayer;
    struct numbering all, met;
};

static bool is_declared(const struct parts *declared, unsigned subject)
{
    return subject >= NO_INSTRUCTION || declared->has[subject];
}

static void count_case(struct count *self, const struct test_case *test)
{
    bool is_taken = in_scope(self->profile, test);
    const trait_list *found = replay_hazards(self->replayer, test, NULL);
    for (const struct trait *at = found->items; at && at < found->items + found->count; at++) {
        if (is_declared(&self->declared, at->subject) && is_declared(&self->declared, at->other))
            number_trait(&self->all, *at);
        if (is_taken && find_trait(&self->all, *at) >= 0)
            number_trait(&self->met, *at);
    }
}

int main(int count, char **arguments)
{
    struct suite suite = {0};
    struct profile profile;
    if (count < 3) {
        fputs("usage: hazards PROFILE PATH...\n", stderr);
        return 2;
    }
    if (!load_profile(arguments[1], &profile, &suite.arena) ||
        !load_suite(&suite, (const char **)arguments + 2, count - 2))
        return 2;
    struct count self = {&profile, parts_of(&profile), .replayer = open_replayer()};
    for (size_t i = 0; i < suite.vectors.count; i++)
        for (size_t k = 0; k < suite.vectors.items[i]->case_count; k++)
            if (!case_dispute(&suite.vectors.items[i]->cases[k]))
                count_case(&self, &suite.vectors.items[i]->cases[k]);
    printf("%zu of %zu\n", self.met.keys.count, self.all.keys.count);
    numbering_free(&self.all);
    numbering_free(&self.met);
    close_replayer(self.replayer);
    suite_free(&suite);
    return 0;
}
