#include "program/random/weights.h"

#include <string.h>
#include <unistd.h>

#include "suite/fields.h"
#include "support/text.h"

enum { NEWEST_FORMAT = 1, HIGHEST_WEIGHT = 1000000 };

const char *const pattern_names[PATTERN_COUNT + 1] = {
    "arithmetic", "multiply", "memory", "atomic", "float", "branch",  "loop", "far",
    "jump",       "call",     "frame",  "system", "trap",  "rewrite", "tile"};

static const char *const preset_names[] = {"mixed", "integer", "memory", "control",
                                           "traps", "float",   "tile",   NULL};

/* In the order of the names above. */
static const struct weights presets[] = {
    {{12, 5, 14, 3, 5, 10, 3, 3, 8, 7, 5, 5, 9, 2, 3}},
    {{30, 10, 0, 0, 0, 6, 3, 0, 0, 0, 0, 0, 0, 0, 0}},
    {{6, 2, 40, 8, 0, 5, 2, 1, 1, 1, 5, 0, 2, 2, 0}},
    {{6, 2, 4, 0, 0, 20, 6, 6, 14, 14, 5, 1, 2, 3, 0}},
    {{6, 3, 6, 1, 1, 4, 1, 1, 2, 2, 2, 10, 30, 1, 0}},
    {{6, 1, 5, 0, 40, 4, 2, 0, 1, 1, 1, 3, 1, 0, 0}},
    {{5, 1, 8, 0, 1, 3, 1, 0, 1, 1, 0, 0, 1, 0, 30}},
};

static bool read_each_weight(const struct node *mapping, struct weights *weights,
                             struct input_error *error)
{
    const struct node *values[PATTERN_COUNT];
    if (!read_fields(mapping, "'weights'", pattern_names, 0, values, error))
        return false;
    for (enum pattern pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        uint64_t weight = weights->of[pattern];
        if (values[pattern] && !read_count(values[pattern], 0, HIGHEST_WEIGHT, &weight, error))
            return false;
        weights->of[pattern] = weight;
    }
    return memcmp(weights, &(struct weights){0}, sizeof *weights) != 0 ||
           REJECT(error, mapping, "every weight is 0");
}

static bool read_weights(const struct node *root, struct weights *weights,
                         struct input_error *error)
{
    enum { FORMAT, WEIGHTS, PRESET, KEY_COUNT };
    static const char *const keys[] = {"format", "weights", "preset", NULL};
    const struct node *field[KEY_COUNT];
    int preset = 0;
    if (!read_format(root, "a weights file", NEWEST_FORMAT, error) ||
        !read_fields(root, "a weights file", keys, PRESET, field, error) ||
        (field[PRESET] && !read_choice(field[PRESET], "preset", preset_names, &preset, error)))
        return false;
    *weights = field[PRESET] ? presets[preset] : (struct weights){0};
    return read_each_weight(field[WEIGHTS], weights, error);
}

bool load_weights(const char *name, struct weights *weights)
{
    for (size_t i = 0; preset_names[i]; i++) {
        *weights = presets[i];
        if (!name || same_text(name, preset_names[i]))
            return true;
    }
    if (access(name, F_OK) && !strpbrk(name, "./"))
        return complain("--weights takes a file or a preset: mixed, integer, memory, control, "
                        "traps, float or tile. '%s' is neither",
                        name);
    struct arena arena = {0};
    struct input_error error = {0};
    struct node root;
    bool loaded =
        read_document(name, NULL, &arena, &root, &error) && read_weights(&root, weights, &error);
    if (!loaded)
        print_input_error(name, &error);
    arena_free(&arena);
    return loaded;
}
