#include "runner/select/released.h"

#include <string.h>

#include "support/memory.h"

static const char *const released[] = {
#include "runner/select/released_suites.def"
};

bool is_released_suite(const char *sha256)
{
    for (size_t i = 0; i < COUNT_OF(released); i++)
        if (!strcmp(released[i], sha256))
            return true;
    return false;
}

bool is_newest_suite(const char *sha256)
{
    return !strcmp(released[COUNT_OF(released) - 1], sha256);
}
