#include "runner/cause/trait.h"

#include <stdlib.h>
#include <string.h>

#include "isa/assembler.h"
#include "isa/syntax.h"
#include "runner/cause/hazard.h"

static const char *const value_classes[] = {"zero",
                                            "negative",
                                            "the most negative number",
                                            "-1",
                                            "negative in 32 bits",
                                            "wider than 32 bits",
                                            "-0",
                                            "subnormal",
                                            "the largest finite number",
                                            "infinite",
                                            "a NaN",
                                            "a signaling NaN"};

static const char *const circumstances[] = {
    [WITH_NEGATIVE_IMMEDIATE] = "with a negative immediate",
    [WITH_EQUAL_OPERANDS] = "with equal operands",
    [WITH_QUEUE_SOURCE] = "with a source in a queue",
    [WITH_SOURCE_IN_T] = "with a source in T",
    [WITH_SOURCE_IN_U] = "with a source in U",
    [WITH_EMPTY_SOURCE] = "with an empty queue entry as a source",
    [WITH_QUEUE_DESTINATION] = "with a queue as its destination",
    [WITH_NO_DESTINATION] = "with its result discarded",
    [WITH_ZERO_AS_DESTINATION] = "with zero as its destination",
    [WITH_SOURCE_AS_DESTINATION] = "with a source as its destination",
    [WITH_SPARE_COLUMNS] = "with fewer valid columns than physical",
    [WITH_SEVERAL_ROWS] = "with several rows",
    [WITH_SEVERAL_COLUMNS] = "with several columns",
    [OUTSIDE_RING_0] = "outside ring 0",
    [TRAPS_OUTSIDE_RING_0] = "with a trap outside ring 0"};

static char *field_text(struct trait trait, const char *command)
{
    const char *field = field_name_text(trait.which);
    const char *name = trait.which == FIELD_DataType
                           ? data_type_name(trait.value)
                           : operand_code_name(usual_operand_kind(trait.which), trait.value);
    if (trait.detail == DETAIL_FIELD_SET || trait.detail == DETAIL_HEADER_SET)
        return format(" with %s%s%s other than 0", command, *command ? " " : "", field);
    if (name && name[*name == '.'])
        return format(" with %s%s%s = %s", command, *command ? " " : "", field,
                      name + (*name == '.'));
    return format(" with %s%s%s = %u", command, *command ? " " : "", field, trait.value);
}

static char *form_text(enum form_id id)
{
    char text[DISASSEMBLY_SIZE];
    struct instruction plain = plain_instruction(id);
    for (unsigned i = 0; i < forms[id].field_count; i++) {
        const struct field *field = form_field_at(&forms[id], i);
        if (field->assigned)
            plain.word = field_insert(field, plain.word, __builtin_ctzll(field->assigned));
    }
    disassemble(plain, text);
    return format(" in the form of '%s'", text);
}

static const char *operand_name(unsigned field)
{
    return field == FIELD_NAME_COUNT ? "an operand" : field_name_text(field);
}

char *detail_text(struct trait trait)
{
    static const char *const type_classes[] = {"floating-point", "signed", "unsigned", "integer"};
    static const char *const flags[] = {"invalid", "divide-by-zero", "overflow", "underflow",
                                        "inexact"};
    switch (trait.detail) {
    case DETAIL_TRAPS:
        return copy_text(" where it must trap");
    case DETAIL_FAULT:
        return format(" where it must trap with %s", fault_name(trait.which));
    case DETAIL_FORM:
        return form_text(trait.which << 8 | trait.value);
    case DETAIL_FIELD:
    case DETAIL_FIELD_SET:
        return field_text(trait, "");
    case DETAIL_HEADER:
    case DETAIL_HEADER_SET:
        return field_text(trait, forms[trait.other].mnemonic);
    case DETAIL_COMMAND:
        return format(" with %s", forms[trait.other].mnemonic);
    case DETAIL_TYPE:
        return format(" on %s", data_type_name(trait.which));
    case DETAIL_TYPE_CLASS:
        return trait.which == TYPES_OF_WIDTH ? format(" on %u-bit types", trait.value)
                                             : format(" on %s types", type_classes[trait.which]);
    case DETAIL_CIRCUMSTANCE:
        return format(" %s", circumstances[trait.which]);
    case DETAIL_OPERAND:
        return format(" where %s is %s", operand_name(trait.which), value_classes[trait.value]);
    case DETAIL_RESULT:
        return format(" where the result is %s", value_classes[trait.value]);
    case DETAIL_FLAG:
        return format(" where it must %sraise the %s flag", trait.value ? "" : "not ",
                      flags[trait.which]);
    case DETAIL_ROUNDING:
        return format(" with rounding mode %u in CORE_STATE", trait.value);
    case DETAIL_CHECK:
        return format(", as seen in %s", state_table[trait.other].name);
    case DETAIL_HAZARD:
        return hazard_text(trait);
    default:
        return copy_text("");
    }
}

bool is_usual_value(struct trait trait)
{
    return (trait.detail == DETAIL_FIELD || trait.detail == DETAIL_HEADER) &&
           trait.which == FIELD_DataType && trait.value == TYPE_NONE;
}

bool is_incidental(struct trait trait)
{
    return trait.subject < FIRST_OPERATION &&
           form_is(&forms[trait.subject],
                   FORM_BINDS_TILES | FORM_BINDS_SHARED | FORM_STARTS_TILE_BLOCK) &&
           picks_members(trait) && trait.which != FIELD_PEMode;
}

bool is_block_command(unsigned subject)
{
    return subject < FIRST_OPERATION
               ? form_is(&forms[subject], FORM_IN_HEADER | FORM_COMMITS_BLOCK)
               : subject > ANY_SUBJECT && home_group(subject) == FIRST_GROUP + FEATURE_COMMANDS;
}

double trait_handicap(struct trait trait)
{
    static const double by_detail[DETAIL_COUNT] = {
        [DETAIL_COMPLETES] = 0.001, [DETAIL_TRAPS] = 0.02,       [DETAIL_FAULT] = 0.015,
        [DETAIL_FORM] = 0.04,       [DETAIL_FIELD] = 0.02,       [DETAIL_FIELD_SET] = 0.025,
        [DETAIL_HEADER] = 0.06,     [DETAIL_HEADER_SET] = 0.065, [DETAIL_COMMAND] = 0.07,
        [DETAIL_TYPE] = 0.018,      [DETAIL_TYPE_CLASS] = 0.03,  [DETAIL_CIRCUMSTANCE] = 0.04,
        [DETAIL_OPERAND] = 0.04,    [DETAIL_RESULT] = 0.05,      [DETAIL_FLAG] = 0.01,
        [DETAIL_ROUNDING] = 0.02,   [DETAIL_CHECK] = 0.08,       [DETAIL_VECTOR] = 0.25,
        [DETAIL_NAMED] = 0.25,      [DETAIL_PHRASE] = 0.1};
    if (is_hazard(trait))
        return 0.04 + hazard_handicap(trait);
    double handicap = by_detail[trait.detail];
    if ((trait.detail == DETAIL_FIELD || trait.detail == DETAIL_HEADER) && !trait.value)
        handicap += trait.detail == DETAIL_HEADER ? 0.08 : 0.03; /* most cases leave it at 0 */
    if (is_usual_value(trait))
        handicap += 0.1;
    if (is_incidental(trait))
        handicap += 0.1;
    if (is_block_command(trait.subject))
        handicap += 0.01; /* they come with every tile operation */
    if (trait.subject < FIRST_OPERATION &&
        form_is(&forms[trait.subject], FORM_STARTS_TILE_BLOCK | FORM_SETS_DIMENSION))
        handicap += 0.07; /* and these stand for whole sets of them */
    return handicap + (trait.subject == ANY_SUBJECT  ? 0.04
                       : trait.subject > ANY_SUBJECT ? 0.03
                                                     : 0);
}
