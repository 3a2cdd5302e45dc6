#include "isa/bits.h"
#include "runner/coverage/coverage.h"

enum { WIDEST_BY_VALUE = 6 };

const char *const goal_names[GOAL_COUNT] = {"assigned", "reserved", "zeros", "ones"};

const char *form_name(enum form_id form)
{
    static const char *const names[] = {
#define FORM(id, ...) #id,
#include "isa/forms.def"
    };
    return names[form];
}

/* A value may belong to another form, whatever the other fields hold. */
static bool can_hold(const struct form *form, const struct field *field, uint64_t value)
{
    uint64_t free_bits = ~form->mask & low_bits(8 * form->length);
    uint64_t words[] = {field_insert(field, form->match, value),
                        field_insert(field, form->match | free_bits, value)};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (decode((struct instruction){words[i], form->length}) == form)
            return true;
    return false;
}

/* The offset of a block that falls through is wide, and must be 0. */
static uint64_t assignable_bits(const struct field *field)
{
    uint64_t bits = field->assigned ? 0 : UINT64_MAX;
    for (uint64_t values = field->assigned; values; values &= values - 1)
        bits |= __builtin_ctzll(values);
    return bits;
}

static struct field_coverage goals_of(const struct form *form, const struct field *field)
{
    struct field_coverage goals = {0};
    if (field_width(field) > WIDEST_BY_VALUE) {
        goals.wanted[GOAL_ZEROS] = field_bits(field, ~form->mask);
        goals.wanted[GOAL_ONES] = goals.wanted[GOAL_ZEROS] & assignable_bits(field);
        return goals;
    }
    for (unsigned value = 0; value < 1U << field_width(field); value++)
        goals.wanted[field_assigns(field, value) ? GOAL_ASSIGNED : GOAL_RESERVED] |=
            (uint64_t)can_hold(form, field, value) << value;
    return goals;
}

struct coverage *new_coverage(void)
{
    struct coverage *coverage = allocate(1, sizeof *coverage);
    for (const struct form *form = forms; form < forms + FORM_COUNT; form++)
        for (unsigned i = 0; i < form->field_count; i++)
            coverage->forms[form->id].fields[i] = goals_of(form, form_field_at(form, i));
    return coverage;
}

/* An assigned value shows nothing in a word that is refused, and a reserved one only there. */
static void count_fields(struct form_coverage *counts, const struct form *form, uint64_t word,
                         enum fault fault)
{
    bool illegal = fault == FAULT_ILLEGAL_INSTRUCTION;
    bool accepted = !illegal && fault != FAULT_BUNDLE_CONTROL;
    for (unsigned i = 0; i < form->field_count; i++) {
        const struct field *field = form_field_at(form, i);
        uint64_t bits = field_bits(field, word), *seen = counts->fields[i].seen;
        if (field_width(field) > WIDEST_BY_VALUE) {
            seen[GOAL_ZEROS] |= accepted ? ~bits : 0;
            seen[GOAL_ONES] |= accepted ? bits : 0;
        } else if (field_assigns(field, bits)) {
            seen[GOAL_ASSIGNED] |= (uint64_t)accepted << bits;
        } else {
            seen[GOAL_RESERVED] |= (uint64_t)illegal << bits;
        }
    }
}

/* A block whose bindings select no PE commits without running its operation. */
static void count_commit(const struct open_block *block, enum fault fault)
{
    if (!block->commits || (block->binds_no_pe && !block->binds_a_pe))
        return;
    if (fault == FAULT_NONE || fault == FAULT_BUNDLE_POST_COMMIT)
        block->commits->completed++;
    else if (fault != FAULT_ILLEGAL_INSTRUCTION && fault != FAULT_INSTRUCTION_PC)
        block->commits->refused++;
}

/* What a handler commits is not taken for the block that trapped. */
static void follow_block(struct coverage *coverage, struct open_block *block,
                         const struct form *form, uint64_t word, enum fault fault)
{
    if (form_is(form, FORM_COMMITS_BLOCK))
        count_commit(block, fault);
    if (fault != FAULT_NONE) {
        *block = (struct open_block){0};
    } else if (form_field(form, FIELD_PEMode)) {
        bool selects = form_value(form, word, FIELD_PEMode);
        block->binds_a_pe |= selects;
        block->binds_no_pe |= !selects;
    } else if (form_is(form, FORM_COMMITS_BLOCK)) {
        const struct tile_operation *started = tile_operation_started(form, word);
        uint64_t type = form_value(form, word, FIELD_DataType);
        *block = (struct open_block){.commits =
                                         started ? &coverage->operations[started->id][type] : NULL};
    }
}

void count_step(struct coverage *coverage, struct open_block *block, struct instruction instruction,
                enum fault fault)
{
    const struct form *form = decode(instruction);
    coverage->steps[fault]++;
    coverage->unknown_words += !form;
    if (form)
        count_fields(&coverage->forms[form->id], form, instruction.word, fault);
    if (form && form_fields_assigned(form, instruction.word)) {
        coverage->forms[form->id].steps[fault]++;
        follow_block(coverage, block, form, instruction.word, fault);
    }
}

void count_case(struct coverage *coverage, const struct test_case *test)
{
    struct open_block block = {0};
    coverage->counted++;
    for (const struct action *exec = test->actions; exec < test->actions + test->action_count;
         exec++)
        if (exec->kind == ACTION_EXEC)
            count_step(coverage, &block, (struct instruction){exec->value, exec->index},
                       exec->fault);
}
