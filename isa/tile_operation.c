#include "isa/tile_operation.h"

#include <stddef.h>
#include <strings.h>

enum { FAMILY_COUNT = TILE_FAMILY_CUBE + 1, SELECTOR_COUNT = 128, FAMILY_MASK = 0xfffff };

const struct tile_operation tile_operations[TILE_OP_COUNT] = {
#define OPERATION(name, family, selector, engine, basic, properties)                               \
    {TILE_OP_##name, TILE_FAMILY_##family, TILE_ENGINE_##engine,                                   \
     BASIC_##basic,  properties,           selector,                                               \
     #name},
#include "isa/tile_operations.def"
};

/* One more than the operation's ID, so that 0 is reserved. */
static const uint8_t by_selector[FAMILY_COUNT][SELECTOR_COUNT] = {
#define OPERATION(name, family, selector, ...)                                                     \
    [TILE_FAMILY_##family][selector] = TILE_OP_##name + 1,
#include "isa/tile_operations.def"
};

/* The form with selector 0 in each family. Its match is what the family's starts share. */
static const enum form_id first_start[FAMILY_COUNT] = {
    [TILE_FAMILY_TEPL] = FORM_BSTART_TEPL,
    [TILE_FAMILY_TLSU] = FORM_BSTART_TLOAD,
    [TILE_FAMILY_CUBE] = FORM_BSTART_TMATMUL,
};

const struct tile_operation *tile_operation_by_selector(enum tile_family family, unsigned selector)
{
    unsigned entry = selector < SELECTOR_COUNT ? by_selector[family][selector] : 0;
    return entry ? &tile_operations[entry - 1] : NULL;
}

const struct tile_operation *tile_operation_by_name(const char *name)
{
    for (unsigned id = 0; id < TILE_OP_COUNT; id++)
        if (!strcasecmp(tile_operations[id].name, name))
            return &tile_operations[id];
    return NULL;
}

/* -1 for a form that starts no tile block. */
static int family_started(const struct form *form)
{
    for (int family = 0; family < FAMILY_COUNT; family++)
        if (form->length == 4 && (form->match & FAMILY_MASK) == forms[first_start[family]].match)
            return family;
    return -1;
}

bool form_starts_tile_block(const struct form *form)
{
    return family_started(form) >= 0;
}

const struct tile_operation *tile_operation_started(const struct form *form, uint64_t word)
{
    int family = family_started(form);
    if (family < 0)
        return NULL;
    return tile_operation_by_selector(
        family, tile_selector(family == TILE_FAMILY_TEPL ? word : form->match));
}

struct instruction tile_operation_start(const struct tile_operation *operation, unsigned data_type)
{
    const struct form *form = &forms[first_start[operation->family]];
    uint64_t word = form->match | operation->selector << 20;
    return (struct instruction){field_insert(form_field(form, FIELD_DataType), word, data_type),
                                form->length};
}
