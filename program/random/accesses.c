/* Loads, stores and atomics. They crowd into a few words at each of two bases. */
#include <ctype.h>
#include <inttypes.h>

#include "isa/assembler.h"
#include "program/random/patterns.h"

enum { MOST_IN_A_RUN = 12, MOST_BYTES_MOVED = 24, WIDEST_OFFSET = 2000 };

static const struct base *any_base(struct writer *w)
{
    return &w->bases[one_in(w->rng, 3)];
}

/* Mostly a base itself. Otherwise a sum or a load has only just made the address. */
static struct operand any_pointer(struct writer *w)
{
    const struct base *base = any_base(w);
    const char *name = gpr_name(base->selector);
    unsigned way = below(w->rng, 16);
    if (way > 3)
        return held_in(w, base->selector);
    unsigned destination = register_or_queue(w, w->scratch);
    const char *result = destination_name(destination);
    if (way == 0) {
        put(w, "addi %s, %u, ->%s", name, 8 * (unsigned)below(w->rng, 2), result);
    } else if (way == 1) {
        put(w, "andi $s, 8, ->$x");
        put(w, "add %s, $x, ->%s", name, result);
    } else if (way == 2 && has(w, FORM_SDI)) {
        put(w, "sdi %s, [%s, %d]", name, name, SPARE_POINTER - base->displacement);
        put(w, "ldi [%s, %d], ->%s", name, SPARE_POINTER - base->displacement, result);
    } else {
        put(w, "ldi [%s, %d], ->%s", name, OWN_POINTER - base->displacement, result);
    }
    struct operand pointer = held_in(w, destination);
    write_gap(w);
    return pointer;
}

static int any_offset(struct writer *w, unsigned size)
{
    int word = one_in(w->rng, 3) ? 8 * (int)below(w->rng, 3) - 8 : w->hot_offset;
    return word + (int)(below(w->rng, 8 / size) * size);
}

/* The index comes from data, by a mask or by a load, and keeps the access aligned. */
static struct operand any_index(struct writer *w, struct choice choice, unsigned shift)
{
    unsigned destination = register_or_queue(w, w->scratch);
    unsigned scale = (choice.scale ? choice.scale : 1) << shift;
    put(w, "andi $s, %u, ->%s", (16U - choice.size) / scale, destination_name(destination));
    struct operand index = held_in(w, destination);
    write_gap(w);
    return index;
}

static void write_relative(struct writer *w, struct choice choice)
{
    char mnemonic[MNEMONIC_SIZE];
    for (unsigned i = 0; i < MNEMONIC_SIZE; i++)
        mnemonic[i] = (char)tolower(choice.form->mnemonic[i]);
    if (!w->cell)
        w->cell = add_literal(w, random_bits(w->rng));
    if (form_is(choice.form, FORM_STORES))
        put(w, "%s $s, [%s]", mnemonic, w->cell);
    else
        put(w, "%s [%s], ->$d", mnemonic, w->cell);
}

struct address {
    struct operand base, index;
    unsigned shift;
    int bias; /* what the base lacks, and the immediate makes up */
};

static uint64_t draw_access_field(struct writer *w, struct choice choice, const struct field *field,
                                  const struct address *address)
{
    if (field->name == base_field(choice.form))
        return selector_of(w, address->base);
    if (field->name == FIELD_SrcR && form_field(choice.form, FIELD_SrcRType))
        return selector_of(w, address->index);
    if (field->name == FIELD_shamt)
        return address->shift;
    if (field->name == FIELD_SrcRType)
        return below(w->rng, 4);
    if (field->name == FIELD_aq || field->name == FIELD_rl)
        return below(w->rng, 2);
    if (field->role == FIELD_IS_SIGNED_IMMEDIATE)
        return (address->bias + any_offset(w, choice.size)) / (choice.scale ? choice.scale : 1);
    return field->role == FIELD_IS_SOURCE        ? any_source(w)
           : field->role == FIELD_IS_DESTINATION ? any_destination(w)
                                                 : 0;
}

/* A wide immediate carries far, and its bits lie where other forms name a destination. */
static struct address distant_address(struct writer *w, struct choice choice)
{
    const struct base *base = any_base(w);
    int reach = WIDEST_OFFSET * (choice.scale ? choice.scale : 1) / 8;
    int bias = 8 * ((int)below(w->rng, 2 * (uint64_t)reach) - reach);
    const char *address = text_of(w, "ram+0x%" PRIx32, base->window + base->displacement - bias);
    return (struct address){.base = put_address(w, address, w->scratch), .bias = bias};
}

static struct address draw_address(struct writer *w, struct choice choice)
{
    if (choice.form->length == 4 && form_field(choice.form, FIELD_simm12) && one_in(w->rng, 6))
        return distant_address(w, choice);
    if (!form_field(choice.form, FIELD_SrcRType))
        return (struct address){.base = any_pointer(w)};
    struct address address = {.base = held_in(w, any_base(w)->selector)};
    if (form_field(choice.form, FIELD_shamt))
        address.shift = below(w->rng, __builtin_ctz(choice.size) + 1);
    address.index = any_index(w, choice, address.shift);
    return address;
}

static void write_addressed(struct writer *w, struct choice choice)
{
    if (form_is(choice.form, FORM_READS_T1) && !w->flow.pushes[0])
        put(w, "add $s, $s, ->t");
    struct address address = draw_address(w, choice);
    for (unsigned i = 0; i < choice.form->field_count; i++) {
        const struct field *field = form_field_at(choice.form, i);
        choice.word =
            field_insert(field, choice.word, draw_access_field(w, choice, field, &address));
    }
    char text[DISASSEMBLY_SIZE];
    disassemble((struct instruction){choice.word, choice.form->length}, text);
    put(w, "%s", text);
}

void write_access(struct writer *w, bool stores)
{
    const choice_list *choices = stores ? &w->repertoire->stores : &w->repertoire->loads;
    struct choice choice;
    do
        choice = choices->items[below(w->rng, choices->count)];
    while (w->is_far && form_is(choice.form, FORM_PC_RELATIVE));
    if (form_is(choice.form, FORM_PC_RELATIVE))
        write_relative(w, choice);
    else
        write_addressed(w, choice);
}

/* The suffix of an LR and an SC that the profile has, or NULL. */
static const char *any_reserved_width(struct writer *w)
{
    static const struct {
        enum form_id load, store;
        const char *suffix;
    } widths[] = {{FORM_LR_B, FORM_SC_B, "b"},
                  {FORM_LR_H, FORM_SC_H, "h"},
                  {FORM_LR_W, FORM_SC_W, "w"},
                  {FORM_LR_D, FORM_SC_D, "d"}};
    const char *suffix = NULL;
    for (size_t i = 0, seen = 0; i < COUNT_OF(widths); i++)
        if (has(w, widths[i].load) && has(w, widths[i].store) && one_in(w->rng, ++seen))
            suffix = widths[i].suffix;
    return suffix;
}

const char *reservation_text(struct writer *w, bool stores)
{
    const char *width = any_reserved_width(w), *base = gpr_name(w->bases->selector);
    return !width   ? NULL
           : stores ? text_of(w, "sc.%s $s, [%s], ->$d", width, base)
                    : text_of(w, "lr.%s [%s], ->$d", width, base);
}

/* An SC must succeed only straight after its LR. It must fail at any other granule. */
static void write_reservation(struct writer *w, const char *width)
{
    const struct base *reserved = any_base(w);
    const char *base = gpr_name(reserved->selector);
    unsigned way = below(w->rng, 6);
    if (way == 0)
        put(w, "lr.%s [%s], ->$d", width, gpr_name(any_base(w)->selector));
    if (way != 1)
        put(w, "lr.%s [%s], ->$d", width, base);
    if (way == 4 && w->bases[0].window != w->bases[1].window) {
        base = gpr_name(w->bases[reserved == w->bases].selector);
        write_gap(w);
    }
    if (way == 2) {
        const char *store = ANY_VARIANT(w, {FORM_SBI, "sbi"}, {FORM_SWI, "swi"}, {FORM_SDI, "sdi"});
        write_gap(w);
        put(w, "%s $s, [%s, 0]", store, base);
        write_gap(w);
    }
    for (unsigned count = 1 + (way == 3); count--;)
        put(w, "sc.%s $s, [%s], ->$d", width, base);
}

void write_atomic(struct writer *w)
{
    const choice_list *atomics = &w->repertoire->atomics;
    const char *width = any_reserved_width(w);
    if (width && (!atomics->count || one_in(w->rng, 2)))
        write_reservation(w, width);
    else
        write_addressed(w, atomics->items[below(w->rng, atomics->count)]);
}

static void move_bytes(struct writer *w)
{
    const char *base = gpr_name(any_base(w)->selector);
    leave_block(w);
    put(w, "subi %s, %u, ->$p", base, (unsigned)below(w->rng, 8));
    put(w, "subi %s, %u, ->$q", base, MOST_BYTES_MOVED + 8);
    put(w, "addi zero, %u, ->$x", 1 + (unsigned)below(w->rng, MOST_BYTES_MOVED));
    put(w, "%s",
        ANY_VARIANT(w, {FORM_MCOPY, "MCOPY [$p, $q, $x]"}, {FORM_MSET, "MSET [$p, $w, $x]"}));
}

/* Stores enough to fill a buffer and then loads, or the two in turn. */
void write_memory_run(struct writer *w)
{
    unsigned way = below(w->rng, 8);
    if (way < 3) {
        write_burst(w, PATTERN_MEMORY);
        return;
    }
    for (unsigned count = 1 + below(w->rng, way == 3 ? MOST_IN_A_RUN : 3); count--;)
        write_access(w, true);
    if (way == 4 && (has(w, FORM_MCOPY) || has(w, FORM_MSET)))
        move_bytes(w);
    write_gap(w);
    for (unsigned count = 1 + below(w->rng, 4); count--;)
        write_access(w, one_in(w->rng, 5));
}
