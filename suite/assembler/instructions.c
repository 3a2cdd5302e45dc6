/* One instruction, whose operands may be expressions. */
#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "isa/assembler.h"
#include "isa/state.h"
#include "suite/assembler/pass.h"

/* STAND_IN suits any operand that can be an address, so it shows the form. */
enum { MOST_EXPRESSIONS = 4, LONGEST_INSTRUCTION = 512, STAND_IN = 8 };

struct operands {
    size_t count;
    struct expression {
        const char *start, *end;
        struct value value;
        bool stands_in;
    } items[MOST_EXPRESSIONS];
};

static bool is_reserved(const char *start, const char *end)
{
    char word[8] = "";
    size_t length = word_length(start);
    if (start[length] == '#')
        return true;
    if (length >= sizeof word || after_blanks(start + length) != end)
        return false;
    memcpy(word, start, length);
    bool is_transfer =
        !strcasecmp(word, "fall") || !strcasecmp(word, "cond") || !strcasecmp(word, "direct");
    return gpr_by_name(word) >= 0 || (is_transfer && *end == ',' && !strstr(end, "->"));
}

/* Whether the operand names a symbol or an operator, and so must be an expression. */
static bool is_symbolic(const struct pass *pass, const char *start, const char *end)
{
    size_t length = word_length(start);
    return (*start && strchr("%(~'", *start)) ||
           (length && !is_reserved(start, end) && !isdigit((unsigned char)*start) &&
            find_symbol(pass, start, length));
}

static bool is_plain_number(const char *start, const char *end)
{
    start += *start == '-';
    start += start[0] == '0' && start[1] == 'x' ? 2 + strspn(start + 2, "0123456789abcdefABCDEF")
                                                : strspn(start, "0123456789");
    return after_blanks(start) == end;
}

/* An expression that fails is noted and stands in, so that the length stays right. */
static void find_expressions(struct pass *pass, struct operands *operands)
{
    const char *text = pass->statement->text;
    for (const char *at = text + word_length(text); *at && operands->count < MOST_EXPRESSIONS;) {
        const char *start = at + strspn(at, " \t,[]{}");
        const char *end = at = start + strcspn(start, ",]}@");
        if (start == end)
            break;
        if (is_reserved(start, end) || is_plain_number(start, end))
            continue;
        struct evaluation evaluation = evaluation_at(pass, start);
        struct value value;
        bool read = evaluate(&evaluation, &value);
        bool is_whole = read && (!*evaluation.at || strchr(",]}@", *evaluation.at));
        bool is_local = isdigit((unsigned char)*start) && !read;
        if (!is_whole && !is_local && !is_symbolic(pass, start, end))
            continue;
        if (!is_whole)
            source_error(pass, evaluation.at, "%s",
                         read ? "expected an operator" : evaluation.problem);
        at = is_whole ? evaluation.at : end;
        operands->items[operands->count++] = (struct expression){
            start, at, is_whole ? value : (struct value){STAND_IN, 0, false}, true};
    }
}

static bool assemble_with(const char *text, const struct operands *operands,
                          struct instruction *instruction, struct assembly_error *error)
{
    char line[LONGEST_INSTRUCTION + MOST_EXPRESSIONS * sizeof "-9223372036854775808"], *end = line;
    for (const struct expression *item = operands->items; item < operands->items + operands->count;
         text = item++->end) {
        end = mempcpy(end, text, item->start - text);
        end += sprintf(end, "%" PRId64, item->stands_in ? STAND_IN : (int64_t)item->value.number);
    }
    memcpy(end, text, strlen(text) + 1);
    return assemble(line, instruction, error);
}

static bool counts_from_itself(const struct form *form)
{
    return form_is(form, FORM_STARTS_BLOCK | FORM_SETS_RETURN | FORM_PC_RELATIVE) ||
           (form_is(form, FORM_JUMPS) && !form_field(form, FIELD_SrcL));
}

/* A call's last operand is its return address, which counts from the call's second halfword. */
static void aim(struct pass *pass, const struct expression *target, struct instruction *instruction)
{
    const struct form *form = decode(*instruction);
    bool returns = form_is(form, FORM_STARTS_BLOCK) && form_is(form, FORM_SETS_RETURN) &&
                   !strncmp(after_blanks(target->end + (*target->end == ',')), "->", 2);
    const struct field *field = returns ? form_field(form, FIELD_uimm5) : form_immediate(form);
    if (form->id == FORM_BSTART_CALL && !returns)
        field = form_field(form, FIELD_simm12);
    int64_t unit = form_is(form, FORM_PC_RELATIVE) ? 4 : 2;
    uint64_t from = (address_in_hand(pass) & -unit) + (returns ? 2 : 0);
    int64_t distance = (int64_t)(target->value.number - from);
    uint64_t word = field ? field_insert(field, instruction->word, distance / unit) : 0;
    if (distance % unit)
        source_error(pass, target->start, "the address is not a multiple of %" PRId64, unit);
    else if (!field || (int64_t)field_value(field, word) != distance / unit)
        source_error(pass, target->start, "%s cannot reach an address %" PRId64 " bytes away",
                     form->mnemonic, distance);
    instruction->word = word;
}

static void resolve(struct pass *pass, struct operands *operands, struct instruction *instruction)
{
    const char *text = pass->statement->text;
    struct assembly_error error;
    bool is_relative = assemble_with(text, operands, instruction, &error) &&
                       counts_from_itself(decode(*instruction));
    bool has_numbers = false;
    for (struct expression *item = operands->items; item < operands->items + operands->count;
         item++) {
        item->stands_in = is_relative && item->value.addresses == 1;
        has_numbers |= !item->stands_in;
    }
    if (has_numbers && !assemble_with(text, operands, instruction, &error)) {
        size_t first = operands->items[0].start - text; /* columns after it have moved */
        source_error(pass, text + (error.column < first ? error.column : first), "%s",
                     error.message);
        return;
    }
    struct instruction plain = *instruction;
    for (size_t i = 0; i < operands->count && decode(*instruction) == decode(plain); i++)
        if (operands->items[i].stands_in)
            aim(pass, &operands->items[i], instruction);
}

static void report(struct pass *pass)
{
    struct instruction instruction;
    struct assembly_error error;
    assemble(pass->statement->text, &instruction, &error);
    const char *at = pass->statement->text + error.column;
    bool is_name = error.column && word_length(at) && !isdigit((unsigned char)*at) &&
                   !is_reserved(at, after_blanks(at + word_length(at)));
    if (is_name)
        source_error(pass, at, "%s, and '%.*s' is not defined", error.message, (int)word_length(at),
                     at);
    else
        source_error(pass, at, "%s", error.message);
}

void run_instruction(struct pass *pass)
{
    struct statement *statement = pass->statement;
    struct assembly_error error;
    if (!statement->was_tried)
        assemble(statement->text, &statement->instruction, &error);
    statement->was_tried = true;
    bool is_plain = statement->instruction.length;
    struct instruction instruction = is_plain ? statement->instruction : (struct instruction){0, 4};
    if (address_in_hand(pass) % 2)
        source_error(pass, statement->text, "an instruction needs an even address; add .balign 2");
    if (!is_plain) {
        struct operands operands = {0};
        if (strlen(statement->text) < LONGEST_INSTRUCTION)
            find_expressions(pass, &operands);
        if (operands.count)
            resolve(pass, &operands, &instruction);
        else
            report(pass);
    }
    emit_bytes(pass, instruction.word, instruction.length, 1);
}
