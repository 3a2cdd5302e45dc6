#include "suite/platform.h"

#include "model/pto.h"

const char *const platform_choice_names[] = {
    "zero-is-ram",   "no-wrap",          "v0-trap-context", "tile-file-256k",
    "running-timer", "correct-rounding", "tile-type-codes", NULL};

bool read_platform_choices(const struct node *node, unsigned *choices, struct input_error *error)
{
    const struct node *items = NULL;
    size_t count = node ? one_or_many(node, &items) : 0;
    for (size_t i = 0; i < count; i++) {
        int choice;
        if (!read_choice(&items[i], "platform choice", platform_choice_names, &choice, error))
            return false;
        *choices |= 1U << choice;
    }
    return true;
}

struct pto_machine *on_platform(struct pto_machine *model, const struct platform *platform)
{
    if (platform->has_unmapped)
        pto_attach(model, &(struct pto_device){.first = platform->unmapped,
                                               .last = platform->unmapped + UNMAPPED_BYTES - 1});
    return model;
}
