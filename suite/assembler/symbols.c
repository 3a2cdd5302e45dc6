/* Symbols, and what they are worth in the pass in hand. */
#include <ctype.h>
#include <search.h>
#include <string.h>

#include "suite/assembler/pass.h"

enum { LOW_BITS = 12, LOW_MASK = (1 << LOW_BITS) - 1 };

static int compare_symbols(const void *a, const void *b)
{
    const struct symbol *one = a, *other = b;
    if (one->length != other->length)
        return one->length < other->length ? -1 : 1;
    return memcmp(one->name, other->name, one->length);
}

struct symbol *find_symbol(const struct pass *pass, const char *name, size_t length)
{
    struct symbol **found = tfind(&(struct symbol){.name = name, .length = length},
                                  &pass->symbols_by_name, compare_symbols);
    return found ? *found : NULL;
}

struct symbol *declare_symbol(struct pass *pass, const char *name, size_t length)
{
    struct symbol *symbol = find_symbol(pass, name, length);
    if (symbol)
        return symbol;
    symbol = allocate(1, sizeof *symbol);
    *symbol = (struct symbol){.name = name, .length = length};
    allocated(tsearch(symbol, &pass->symbols_by_name, compare_symbols));
    return APPEND(pass->symbols) = symbol;
}

void define_symbol(struct pass *pass, struct symbol *symbol, struct definition definition)
{
    bool is_new = symbol->defined == symbol->definitions.count;
    if (is_new)
        APPEND(symbol->definitions) = definition;
    struct definition *before = &symbol->definitions.items[symbol->defined++];
    pass->has_moved |= is_new || before->piece != definition.piece ||
                       before->value.number != definition.value.number ||
                       before->value.addresses != definition.value.addresses;
    *before = definition;
}

struct value value_of(const struct pass *pass, struct definition definition)
{
    if (definition.piece != ABSOLUTE)
        definition.value.number += pass->pieces.items[definition.piece].address;
    return definition.value;
}

static bool is_named(const char *name, size_t length, const char *word)
{
    return length == strlen(word) && !strncmp(name, word, length);
}

static bool look_up(void *context, const char *name, size_t length, struct value *value)
{
    struct pass *pass = context;
    bool is_local = isdigit((unsigned char)*name);
    const struct symbol *symbol = find_symbol(pass, name, length - is_local);
    if (!symbol) {
        *value = (struct value){*name == '.' ? address_in_hand(pass) : pass->ram_base, 1, false};
        return is_named(name, length, ".") || is_named(name, length, "ram");
    }
    bool is_forward = is_local ? name[length - 1] == 'f' : !symbol->defined;
    size_t wanted = symbol->defined - !is_forward;
    if (wanted >= symbol->definitions.count)
        return false; /* in the first pass it may yet come, and then there is another */
    *value = value_of(pass, symbol->definitions.items[wanted]);
    value->is_forward |= is_forward;
    return true;
}

static const char *take_high_part(uint64_t whole, struct value *value)
{
    value->number = (int64_t)whole >> LOW_BITS;
    return NULL;
}

/* ADDTPC adds to its own address, so the low part belongs to the latest high part of its target. */
static const char *relocate(void *context, const char *name, size_t length, struct value *value)
{
    struct pass *pass = context;
    uint64_t target = value->number;
    *value = (struct value){.number = target & LOW_MASK, .is_forward = value->is_forward};
    if (is_named(name, length, "lo"))
        return NULL;
    if (is_named(name, length, "hi"))
        return target == (uint64_t)(int32_t)target
                   ? take_high_part(target, value)
                   : "cannot reach past 2 GiB, since LUI extends the sign; use %tpcrel_hi";
    if (is_named(name, length, "tpcrel_hi")) {
        uint64_t distance = target - address_in_hand(pass);
        APPEND(pass->far_addresses) = (struct far_address){target, distance};
        return distance == (uint64_t)(int32_t)distance ? take_high_part(distance, value)
                                                       : "cannot reach farther than 2 GiB";
    }
    if (!is_named(name, length, "tpcrel_lo"))
        return "is not one of %hi, %lo, %tpcrel_hi and %tpcrel_lo";
    for (size_t i = pass->far_addresses.count; i--;) {
        value->number = pass->far_addresses.items[i].distance & LOW_MASK;
        if (pass->far_addresses.items[i].target == target)
            return NULL;
    }
    return "needs a %tpcrel_hi of the same address before it";
}

struct evaluation evaluation_at(struct pass *pass, const char *text)
{
    return (struct evaluation){
        .look_up = look_up, .relocate = relocate, .context = pass, .at = text};
}

bool take_value(struct pass *pass, const char **cursor, struct value *value)
{
    struct evaluation evaluation = evaluation_at(pass, *cursor);
    bool read = evaluate(&evaluation, value);
    *cursor = evaluation.at;
    return read || source_error(pass, evaluation.at, "%s", evaluation.problem);
}
