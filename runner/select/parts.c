#include "runner/select/parts.h"

#include <string.h>

static void note_run(const struct test_case *test, struct parts *parts)
{
    const struct tile_operation *open = NULL;
    for (const struct action *exec = test->actions; exec < test->actions + test->action_count;
         exec++) {
        if (exec->kind != ACTION_EXEC)
            continue;
        const struct form *form = decode((struct instruction){exec->value, exec->index});
        parts->has[form ? form->id : ILLEGAL_WORD] = true;
        if (!form)
            continue;
        if (form_field(form, FIELD_DataType)) {
            uint64_t type = form_value(form, exec->value, FIELD_DataType);
            /* In B.DATR, the code of FP64 is also a filler. */
            parts->has[FIRST_TYPE + type] |= type != TYPE_FP64 || form_starts_tile_block(form);
        }
        if (!ends_block(form))
            continue;
        if (open)
            parts->has[FIRST_OPERATION + open->id] = true;
        open = exec->fault == FAULT_NONE ? tile_operation_started(form, exec->value) : NULL;
    }
}

void note_parts(const struct test_case *test, struct parts *parts)
{
    for (size_t i = 0; i < case_run_count(test); i++)
        note_run(case_run(test, i), parts);
}

struct parts parts_of(const struct profile *profile)
{
    struct parts parts;
    memcpy(parts.has, profile->has_form, sizeof profile->has_form);
    memcpy(parts.has + FIRST_OPERATION, profile->has_operation, sizeof profile->has_operation);
    memcpy(parts.has + FIRST_TYPE, profile->has_type, sizeof profile->has_type);
    parts.has[ILLEGAL_WORD] = profile->traps_illegal_words;
    return parts;
}

struct parts feature_parts(enum feature feature)
{
    struct profile alone = {0};
    declare_feature(&alone, feature);
    return parts_of(&alone);
}

const char *part_name(size_t part)
{
    return part < FIRST_OPERATION ? forms[part].mnemonic
           : part < FIRST_TYPE    ? tile_operations[part - FIRST_OPERATION].name
           : part < ILLEGAL_WORD  ? data_type_name(part - FIRST_TYPE)
                                  : feature_names[FEATURE_ILLEGAL];
}

size_t mnemonic_part(const struct form *form)
{
    static uint16_t firsts[FORM_COUNT]; /* plus one */
    for (size_t first = 0; !firsts[form->id]; first++)
        if (!strcmp(forms[first].mnemonic, form->mnemonic))
            firsts[form->id] = first + 1;
    return firsts[form->id] - 1;
}

int part_by_name(const char *name)
{
    for (int part = 0; part < FIRST_TYPE; part++)
        if (!strcasecmp(part_name(part), name))
            return part;
    return -1;
}
