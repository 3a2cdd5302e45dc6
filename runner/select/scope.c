/* What a case needs of a target follows from the words that it steps, not from its labels. Stored
 * certificates are verified by these rules, so they are part of the certificate format. */
#include "suite/case_program.h"
#include "suite/profile.h"
#include "suite/readings.h"

bool ends_block(const struct form *form)
{
    return form->family == FAMILY_CMD && !form_is(form, FORM_IN_HEADER);
}

static bool has_data_type(const struct profile *profile, const struct form *form, uint64_t word,
                          const struct tile_operation *open)
{
    if (!form_field(form, FIELD_DataType))
        return true;
    uint64_t type = form_value(form, word, FIELD_DataType);
    /* B.DATR must hold 0, which spells FP64, where the operation takes no second type. */
    bool is_filler =
        type == TYPE_FP64 && !form_starts_tile_block(form) && !(open && open->id == TILE_OP_TCVT);
    return is_filler || profile->has_type[type];
}

/* `open` is the operation of the tile block that is open, if one is. */
static bool has_word(const struct profile *profile, const struct action *exec,
                     const struct tile_operation **open)
{
    const struct form *form = decode((struct instruction){exec->value, exec->index});
    if (!form)
        return profile->traps_illegal_words;
    const struct tile_operation *started = tile_operation_started(form, exec->value);
    bool declared = profile->has_form[form->id] || (started && profile->has_operation[started->id]);
    if (!declared || !has_data_type(profile, form, exec->value, *open))
        return false;
    if (!ends_block(form) || exec->fault == FAULT_ILLEGAL_INSTRUCTION)
        return true;
    bool can_commit = !*open || profile->has_operation[(*open)->id];
    *open = started;
    return can_commit;
}

static bool has_words(const struct profile *profile, const struct test_case *run)
{
    const struct tile_operation *open = NULL;
    for (uint32_t i = 0; profile->scope && i < run->action_count; i++)
        if (run->actions[i].kind == ACTION_EXEC && !has_word(profile, &run->actions[i], &open))
            return false;
    return true;
}

/* Of the memory that the action names, or the code that it starts; 0 if it does neither. */
static uint64_t ram_offset(const struct profile *profile, const struct action *action)
{
    if (action->kind == ACTION_SET && action->state == STATE_TPC)
        return action->value - profile->ram_base;
    bool names_memory = action->kind != ACTION_EXEC && is_memory(action->state);
    return names_memory ? action->index - profile->ram_base : 0;
}

/* Format 1 knew no size of RAM, and its certificates keep their scope. */
static bool names_past_ram(const struct profile *profile, const struct test_case *run)
{
    if (run->vector->format == 1 || profile->ram_size >= LIMIT_RAM_BYTES)
        return false;
    for (uint32_t i = 0; i < run->action_count; i++) {
        uint64_t offset = ram_offset(profile, &run->actions[i]);
        if (offset >= profile->ram_size && offset < LIMIT_RAM_BYTES)
            return true;
    }
    return false;
}

/* What lies just below the unmapped page is RAM only if RAM ends there. */
static bool suits_unmapped_page(const struct profile *profile, const struct test_case *run)
{
    for (uint32_t i = 0; i < run->action_count; i++)
        if (ram_offset(profile, &run->actions[i]) >= profile->ram_size)
            return false;
    return profile->platform.has_unmapped;
}

bool fits_ram(const struct profile *profile, const struct test_case *test)
{
    for (size_t i = 0; !test->needs_unmapped && i < case_run_count(test); i++)
        if (names_past_ram(profile, case_run(test, i)) ||
            (case_run(test, i)->program &&
             case_run(test, i)->program->ram_needed > profile->ram_size))
            return false;
    return true;
}

bool in_scope(const struct profile *profile, const struct test_case *test)
{
    if ((test->needs_ram_at_zero && profile->ram_base) || !fits_ram(profile, test))
        return false;
    bool can_pass = !test->outcomes; /* the profile's readings may fix no result */
    for (size_t i = 0; i < case_run_count(test); i++) {
        if (!has_words(profile, case_run(test, i)) ||
            (test->needs_unmapped && !suits_unmapped_page(profile, case_run(test, i))))
            return false;
        can_pass = can_pass || forbidden_reading(case_run(test, i)->readings) < 0;
    }
    return can_pass;
}

bool is_mandatory(const struct profile *profile, const struct test_case *test)
{
    return !test->needs_inner_state && !case_dispute(test) && in_scope(profile, test);
}
