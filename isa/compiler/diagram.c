#include "isa/compiler/compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ONLY(value) (UINT64_C(1) << (value))
#define RANGE(first, last) ((UINT64_C(2) << (last)) - ONLY(first))

static const struct {
    const char *id, *text;
    enum field_role role;
} names[] = {
#define NAME(id, text, role) {#id, text, FIELD_IS_##role},
#include "isa/fields.def"
};

static uint64_t values_named(const char *name)
{
#define VALUES(id, set)                                                                            \
    if (!strcmp(name, #id))                                                                        \
        return set;
#include "isa/fields.def"
    return 0;
}

/* Adds the field if it is new. NULL if there is no such name, or no room. */
static struct field *field_named(struct diagram *diagram, const char *id)
{
    unsigned name = 0, at = 0;
    while (name < FIELD_NAME_COUNT && strcmp(names[name].id, id) != 0)
        name++;
    while (at < diagram->field_count && diagram->fields[at].name != name)
        at++;
    if (name == FIELD_NAME_COUNT || at == FORM_MAX_FIELDS)
        return NULL;
    diagram->field_count += at == diagram->field_count;
    diagram->fields[at].name = name;
    diagram->fields[at].role = names[name].role;
    return &diagram->fields[at];
}

/* Keeps the pieces in the order of their bits in the value. */
static bool add_piece(struct field *field, struct field_piece piece)
{
    unsigned at = FIELD_MAX_PIECES - 1;
    if (field->pieces[at].width)
        return false;
    for (;
         at && (!field->pieces[at - 1].width || field->pieces[at - 1].value_lsb > piece.value_lsb);
         at--)
        field->pieces[at] = field->pieces[at - 1];
    field->pieces[at] = piece;
    return true;
}

static const char *read_field(char *token, struct diagram *diagram, unsigned *bits)
{
    char *set = strchr(token, '='), *size = token + strcspn(token, ":["), *rest;
    if (!*size)
        return "a field has no width";
    bool in_pieces = *size == '[';
    *size = '\0';
    unsigned first = strtoul(size + 1, &rest, 10);
    unsigned low = in_pieces && *rest == ':' ? strtoul(rest + 1, NULL, 10) : 0;
    unsigned width = in_pieces ? first + 1 - low : first;
    struct field *field = field_named(diagram, token);
    if (!field)
        return "a field is not in fields.def, or is one too many";
    if (set && !(field->assigned = values_named(set + 1)))
        return "a set of values is not in fields.def";
    if (!width || width > 64 || !add_piece(field, (struct field_piece){*bits, width, low}))
        return "a field has a bad width, or too many pieces";
    *bits += width;
    return NULL;
}

static void read_bits(const char *token, struct diagram *diagram, unsigned *bits)
{
    for (size_t at = strlen(token); at-- > 0; ++*bits) {
        diagram->mask |= (uint64_t)(token[at] != '-') << *bits % 64;
        diagram->match |= (uint64_t)(token[at] == '1') << *bits % 64;
    }
}

static int by_name(const void *one, const void *other)
{
    return strcmp(names[((const struct field *)one)->name].text,
                  names[((const struct field *)other)->name].text);
}

const char *read_diagram(const char *text, struct diagram *diagram)
{
    char line[512];
    snprintf(line, sizeof line, " %s", text);
    unsigned bits = 0;
    for (char *space; (space = strrchr(line, ' ')); *space = '\0') {
        char *token = space + 1;
        const char *problem = NULL;
        if (token[strspn(token, "01-")])
            problem = read_field(token, diagram, &bits);
        else
            read_bits(token, diagram, &bits);
        if (problem)
            return problem;
    }
    qsort(diagram->fields, diagram->field_count, sizeof *diagram->fields, by_name);
    diagram->length = bits / 8;
    return bits && bits <= 64 && bits % 16 == 0 ? NULL : "it has not 16, 32, 48 or 64 bits";
}
