/* The names of state in a vector. */
#include <inttypes.h>
#include <string.h>

#include "suite/builder.h"

enum { LONGEST_STATE_NAME = 47 };

static const struct {
    const char *name;
    enum state state;
    unsigned bits; /* 0 for a whole tile */
} views[] = {
    {"mem64", STATE_MEM64, 64},        {"mem32", STATE_MEM64, 32},
    {"mem16", STATE_MEM64, 16},        {"mem8", STATE_MEM8, 8},
    {"tile", STATE_TILE_ALLOCATED, 0}, {"shared", STATE_SHARED_ALLOCATED, 0},
};

static bool read_register(const char *name, struct place *place)
{
    static const enum state pe_registers[] = {STATE_GPR, STATE_PE1_GPR, STATE_PE2_GPR,
                                              STATE_PE3_GPR};
    char letter = name[0] | 0x20;
    if ((letter == 't' || letter == 'u') && name[1] == '#' && name[2] >= '1' && name[2] <= '4' &&
        !name[3]) {
        place->state = letter == 't' ? STATE_QUEUE_T : STATE_QUEUE_U;
        place->index = name[2] - '1';
        return true;
    }
    bool of_pe = letter == 'p' && (name[1] | 0x20) == 'e' && name[2] >= '0' && name[2] <= '3' &&
                 name[3] == '.';
    int number = gpr_by_name(of_pe ? name + 4 : name);
    place->state = pe_registers[of_pe ? name[2] - '0' : 0];
    place->index = number < 0 ? 0 : number;
    return number >= 0;
}

static bool find_state(const char *name, struct place *place)
{
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        if (views[i].name[0] == name[0] && !strcmp(views[i].name, name)) {
            place->state = views[i].state;
            place->bits = views[i].bits;
            place->whole_tile = !views[i].bits;
            return true;
        }
    }
    int state = state_by_name(name);
    if (state < 0)
        return false;
    place->state = state;
    place->bits = state_table[state].bits;
    return true;
}

static bool reject_name(struct builder *builder, const struct node *key, const char *name)
{
    const char *names[COUNT_OF(views) + STATE_COUNT + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(views); i++)
        names[i] = views[i].name;
    for (size_t i = 0; i < STATE_COUNT; i++)
        names[COUNT_OF(views) + i] = state_table[i].name;
    const char *closest = closest_name(name, names);
    if (closest)
        return REJECT(builder->error, key, "unknown state '%.80s'; did you mean '%s'?", key->text,
                      closest);
    if (strchr(key->text, ':'))
        return REJECT(builder->error, key, "unknown state '%.80s'; put a space after the colon",
                      key->text);
    return REJECT(builder->error, key,
                  "unknown state '%.80s'; the core names are r0..r23, tpc, mem8@ADDRESS, "
                  "mem64@ADDRESS and trap.argument",
                  key->text);
}

static bool read_index(struct builder *builder, const char *text, struct place *place)
{
    const struct state_info *info = &state_table[place->state];
    struct number index;
    if (!read_case_number(builder, place->key, text, 64, &index))
        return false;
    if (index.value > info->highest_index)
        return REJECT(builder->error, place->key,
                      "'%.80s' is out of range: the highest index is %" PRIu64, place->key->text,
                      info->highest_index);
    if (place->state == STATE_MEM64 && place->bits < 64 && index.value % (place->bits / 8))
        return REJECT(builder->error, place->key,
                      "'%.80s' is not aligned to its %u bytes; use mem8", place->key->text,
                      place->bits / 8);
    builder->test.needs_ram_at_zero |= is_memory(place->state) && !index.in_ram;
    place->index = index.value;
    return true;
}

bool read_place(struct builder *builder, const struct node *key, struct place *place)
{
    *place = (struct place){.key = key, .bits = 64};
    if (key->kind != NODE_SCALAR)
        return REJECT(builder->error, key, "a key must be the name of some state");
    const char *at = strchr(key->text, '@');
    if (!at && read_register(key->text, place))
        return true;
    char name[LONGEST_STATE_NAME + 1] = "";
    size_t length = at ? (size_t)(at - key->text) : key->count;
    while (length && key->text[length - 1] == ' ')
        length--;
    for (size_t i = 0; i < length && i < LONGEST_STATE_NAME; i++)
        name[i] = key->text[i] >= 'A' && key->text[i] <= 'Z' ? key->text[i] | 0x20 : key->text[i];
    if (!find_state(name, place))
        return reject_name(builder, key, name);
    if (!state_table[place->state].highest_index)
        return !at || REJECT(builder->error, key, "'%s' takes no index", name);
    if (!at)
        return REJECT(builder->error, key, "'%s' needs an index, as in %s@0", name, name);
    return read_index(builder, at + 1, place);
}
