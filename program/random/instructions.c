/* Single instructions on registers, and bursts of them. */
#include "isa/assembler.h"
#include "program/random/patterns.h"

static uint64_t draw_field(struct writer *w, const struct field *field)
{
    if (field->role == FIELD_IS_SOURCE)
        return any_source(w);
    if (field->role == FIELD_IS_DESTINATION)
        return any_destination(w);
    return field->role == FIELD_IS_OTHER ? random_bits(w->rng)
                                         : random_integer(w->rng, field_width(field));
}

static struct instruction draw_operands(struct writer *w, struct choice choice)
{
    for (unsigned i = 0; i < choice.form->field_count; i++) {
        const struct field *field = form_field_at(choice.form, i);
        if (field->name != FIELD_SrcType && field->name != FIELD_DstType)
            choice.word = field_insert(field, choice.word, draw_field(w, field));
    }
    return (struct instruction){choice.word, choice.form->length};
}

void write_choice(struct writer *w, const choice_list *choices)
{
    struct choice choice = choices->items[below(w->rng, choices->count)];
    if (form_is(choice.form, FORM_READS_T1) && !w->flow.pushes[0])
        put(w, "add $s, $s, ->t");
    struct instruction instruction;
    do
        instruction = draw_operands(w, choice);
    while (decode(instruction) != choice.form ||
           !form_fields_assigned(choice.form, instruction.word));
    char text[DISASSEMBLY_SIZE];
    disassemble(instruction, text);
    put(w, "%s", text);
}

/* Random bits mostly overflow, so a burst starts from numbers that are worth rounding. */
static void load_floats(struct writer *w)
{
    const char *first = NULL;
    for (unsigned i = 0; i < WORK_REGISTERS; i++) {
        enum flavour flavour = one_in(w->rng, 3) ? FLAVOUR_MIXED : FLAVOUR_MODERATE;
        uint64_t bits = random_element(w->rng, TYPE_FP64, flavour);
        if (!one_in(w->rng, 3))
            bits = bits >> 32 << 32 | random_element(w->rng, TYPE_FP32, flavour);
        const char *label = add_literal(w, bits);
        first = first ? first : label;
    }
    put_address(w, first, w->scratch);
    for (unsigned i = 0; i < WORK_REGISTERS; i++)
        put(w, "ldi [$x, %u], ->%s", 8 * i, gpr_name(w->work[i]));
}

void write_instruction(struct writer *w, enum pattern kind)
{
    const struct repertoire *repertoire = w->repertoire;
    if (kind == PATTERN_MEMORY)
        write_access(w, one_in(w->rng, 2));
    else if (kind == PATTERN_ATOMIC)
        write_atomic(w);
    else
        write_choice(w, kind == PATTERN_MULTIPLY ? &repertoire->multiplies
                        : kind == PATTERN_FLOAT  ? &repertoire->floats
                                                 : &repertoire->arithmetic);
}

void write_some(struct writer *w, unsigned most)
{
    for (unsigned count = below(w->rng, most + 1); count--;)
        write_instruction(w, draw_pattern(w, INSTRUCTION_PATTERNS));
}

void write_gap(struct writer *w)
{
    for (unsigned count = ONE_OF(w->rng, 0, 0, 0, 1, 1, 2); count--;) {
        const struct base *base = &w->bases[below(w->rng, 2)];
        enum pattern kind = draw_pattern(w, INSTRUCTION_PATTERNS);
        if (kind == PATTERN_MEMORY)
            put(w, "ldi [%s, %d], ->$d", gpr_name(base->selector), w->hot_offset);
        else if (kind == PATTERN_MULTIPLY && has(w, FORM_DIVU))
            put(w, "divu $s, $s, ->$d");
        else
            put(w, "xor $s, $s, ->$d");
    }
}

void write_burst(struct writer *w, enum pattern kind)
{
    if (!w->flow.in_block && one_in(w->rng, 2))
        start_fall(w);
    if (kind == PATTERN_FLOAT)
        load_floats(w);
    for (unsigned count = 2 + below(w->rng, 7); count--;)
        write_instruction(w, one_in(w->rng, 2) ? kind : draw_pattern(w, INSTRUCTION_PATTERNS));
}
