#include "suite/notation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "isa/assembler.h"
#include "isa/float_format.h"
#include "support/hex.h"

enum { MOST_ALTERNATIVES_SHOWN = 8 };

char *state_text(enum state state, uint64_t index)
{
    const char *name = state_table[state].name;
    if (state == STATE_GPR)
        return copy_text(gpr_name(index));
    if (state == STATE_QUEUE_T || state == STATE_QUEUE_U)
        return format("%c#%" PRIu64, state == STATE_QUEUE_T ? 't' : 'u', index + 1);
    if (state == STATE_TILE_ELEMENT || state == STATE_SHARED_ELEMENT)
        return format("%s@%" PRIu64 "[%" PRIu64 "][%" PRIu64 "]",
                      state == STATE_TILE_ELEMENT ? "tile" : "shared", index >> 32,
                      index >> 16 & 0xffff, index & 0xffff);
    if (!state_table[state].highest_index)
        return copy_text(name);
    return format(state_table[state].highest_index > 0xff ? "%s@0x%" PRIx64 : "%s@%" PRIu64, name,
                  index);
}

char *action_subject(const struct action *action)
{
    if (action->lane_bytes)
        return format("mem%d@0x%" PRIx64, 8 * action->lane_bytes,
                      action->index + action->lane_offset);
    return state_text(action->state, action->index);
}

static const char *value_name(enum state state, uint64_t value)
{
    if (value > UINT8_MAX)
        return NULL;
    if (state == STATE_TILE_TYPE || state == STATE_SHARED_TYPE)
        return data_type_name(value);
    if (state == STATE_TILE_LAYOUT || state == STATE_SHARED_LAYOUT)
        return tile_layout_name(value);
    return state == STATE_TRAP_CLASS ? fault_name(value) : NULL;
}

char *value_text(enum state state, enum data_type type, struct reply value)
{
    char hex[20];
    *put_hex(hex, value.value, value.unknown) = '\0';
    const char *name = value_name(state, value.value);
    if (value.unknown)
        return format("0x%s (unknown bits)", hex);
    if (name)
        return format("0x%s (%s)", hex, name);
    if (!data_type_is_float(type))
        return format("0x%s", hex);
    return format("0x%s (%.*g)", hex, type == TYPE_FP64 ? 17 : 9,
                  float_to_double(type, value.value));
}

static void print_value(FILE *stream, const char *prefix, const struct action *check,
                        uint64_t value)
{
    char *text = value_text(check->state, check->type, (struct reply){.value = value});
    fprintf(stream, "%s%s", prefix, text);
    free(text);
}

char *expectation_text(const struct action *check)
{
    const struct allowance *allowance = check->allowance;
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    print_value(stream, "", check, check->value);
    if (allowance) {
        for (size_t i = 0; i < allowance->other_count && i < MOST_ALTERNATIVES_SHOWN; i++)
            print_value(stream, " or ", check, allowance->others[i]);
        if (allowance->other_count > MOST_ALTERNATIVES_SHOWN)
            fputs(" or others", stream);
        if (allowance->mask != UINT64_MAX)
            fprintf(stream, " under mask 0x%" PRIx64, allowance->mask);
        if (allowance->ulp)
            fprintf(stream, " within %" PRIu64 " ulp", allowance->ulp);
    }
    fclose(stream);
    return text;
}

char *instruction_text(const struct action *exec)
{
    char text[DISASSEMBLY_SIZE];
    disassemble((struct instruction){exec->value, exec->index}, text);
    return copy_text(text);
}
