/* Any bytes give a vector that can run, or an error that says where. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "suite/load.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct suite suite = {0};
    struct input_error error = {0};
    char *bytes = memcpy(allocate(size + 1, 1), data, size);
    if (load_vector(&suite, "fuzz", bytes, size, &error)) {
        const struct vector *vector = suite.vectors.items[0];
        assert(!error.message[0] && vector->case_count);
        for (size_t i = 0; i < vector->case_count; i++)
            assert(vector->cases[i].action_count && vector->cases[i].actions[0].starts_step);
    } else {
        assert(error.message[0] && error.line && error.column);
    }
    suite_free(&suite);
    free(bytes);
    return 0;
}
