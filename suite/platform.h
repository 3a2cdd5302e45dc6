/* What the specification leaves to a platform, and a profile may declare so as to be held to it. */
#ifndef SUITE_PLATFORM_H
#define SUITE_PLATFORM_H

#include "suite/fields.h"

struct pto_machine;

enum platform_choice {
    CHOICE_ZERO_IS_RAM,
    CHOICE_NO_WRAP,
    CHOICE_V0_TRAP_CONTEXT,
    CHOICE_TILE_FILE_256K,
    CHOICE_RUNNING_TIMER,
    CHOICE_CORRECT_ROUNDING,
    CHOICE_TILE_TYPE_CODES,
    CHOICE_COUNT
};
extern const char *const platform_choice_names[CHOICE_COUNT + 1];

enum { UNMAPPED_BYTES = 0x1000 };

struct platform {
    uint64_t unmapped; /* the first of UNMAPPED_BYTES where every access takes a page fault */
    bool has_unmapped;
    unsigned choices; /* a bit for each enum platform_choice */
};

/* What `unmapped` stands for in a vector. Without such a page the case is out of scope, and any
 * address outside RAM will do. */
static inline uint64_t unmapped_address(const struct platform *platform)
{
    return platform->has_unmapped ? platform->unmapped : -(uint64_t)UINT32_MAX - 1;
}

/* Adds a name, or a list of them, to `choices`. The node may be NULL. */
bool read_platform_choices(const struct node *node, unsigned *choices, struct input_error *error);

/* Gives a model that has no device yet the platform's unmapped page. Returns the model. */
struct pto_machine *on_platform(struct pto_machine *model, const struct platform *platform);

#endif
