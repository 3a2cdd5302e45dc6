#include "isa/state.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const struct state_info state_table[STATE_COUNT] = {
#define STATE(id, name, highest_index, bits, flags) {name, highest_index, bits, flags},
#include "isa/state_names.def"
#undef STATE
};

static const char *const gpr_names[GPR_COUNT] = {
    "zero", "sp", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "ra", "s0",
    "s1",   "s2", "s3", "s4", "s5", "s6", "s7", "s8", "x0", "x1", "x2", "x3",
};

int state_by_name(const char *name)
{
    for (int state = 0; state < STATE_COUNT; state++)
        if (state_table[state].name[0] == name[0] && !strcmp(state_table[state].name, name))
            return state;
    return -1;
}

const char *gpr_name(unsigned number)
{
    return gpr_names[number];
}

int gpr_by_name(const char *name)
{
    int first = tolower((unsigned char)name[0]);
    if (first == 'r' && isdigit((unsigned char)name[1])) {
        char *end;
        unsigned long number = strtoul(name + 1, &end, 10);
        return !*end && number < GPR_COUNT && (name[1] != '0' || !name[2]) ? (int)number : -1;
    }
    for (int number = 0; number < GPR_COUNT; number++)
        if (gpr_names[number][0] == first && !strcasecmp(gpr_names[number], name))
            return number;
    return -1;
}
