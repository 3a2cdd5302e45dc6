#include "isa/compiler/compiler.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROW_COUNT = FORM_COUNT + VARIANT_COUNT, MAX_PLACEMENTS = UINT8_MAX + 1 };

/* The forms, and then the variants. */
static const struct row {
    enum form_id id;
    const char *mnemonic, *diagram, *family, *basic, *properties;
} rows[ROW_COUNT] = {
#define FORM(id, mnemonic, family, basic, properties, syntax, diagram)                             \
    {FORM_##id, mnemonic, diagram, #family, #basic, #properties},
#include "isa/forms.def"
#define FORM(...)
#define VARIANT(id, mnemonic, diagram) {FORM_##id, mnemonic, diagram, NULL, NULL, NULL},
#include "isa/forms.def"
};

/* Forms share the fields that they place alike. */
struct placements {
    struct field fields[MAX_PLACEMENTS];
    unsigned count;
};

static _Noreturn void refuse(const struct row *row, const char *problem)
{
    fprintf(stderr, "isa/forms.def: the diagram of %s: %s\n", row->mnemonic, problem);
    exit(EXIT_FAILURE);
}

static unsigned placement_of(struct placements *all, const struct field *field)
{
    for (unsigned at = 0; at < all->count; at++) {
        const struct field *known = &all->fields[at];
        if (known->name == field->name && known->assigned == field->assigned &&
            !memcmp(known->pieces, field->pieces, sizeof field->pieces))
            return at;
    }
    if (all->count < MAX_PLACEMENTS)
        all->fields[all->count] = *field;
    return all->count++;
}

static void print_properties(const char *text)
{
    for (const char *at = text; *at; at++)
        printf("%s%c", isupper(*at) && (at == text || strchr(" |", at[-1])) ? "FORM_" : "", *at);
}

static void print_form(const struct row *row, const struct diagram *diagram, struct placements *all)
{
    printf("{0x%" PRIx64 ", 0x%" PRIx64 ", %u, FAMILY_%s, ", diagram->mask, diagram->match, row->id,
           row->family);
    print_properties(row->properties);
    printf(", BASIC_%s, %u, %u, {%s", row->basic, diagram->length, diagram->field_count,
           diagram->field_count ? "" : "0");
    for (unsigned i = 0; i < diagram->field_count; i++) {
        unsigned placement = placement_of(all, &diagram->fields[i]);
        if (placement == MAX_PLACEMENTS)
            refuse(row, "there are more placements of fields than a byte can number");
        printf("%u, ", placement);
    }
    printf("}, \"%s\"},\n", row->mnemonic);
}

static void print_field(const struct field *field)
{
    printf("{%u, %u, %d, {", field->name, field->role, field->role == FIELD_IS_SIGNED_IMMEDIATE);
    for (const struct field_piece *p = field->pieces; p < field->pieces + FIELD_MAX_PIECES; p++)
        printf("{%u, %u, %u}, ", p->word_lsb, p->width, p->value_lsb);
    printf("}, 0x%" PRIx64 "},\n", field->assigned);
}

static void read_row(const struct row *row, struct diagram *diagram, const struct diagram *form)
{
    diagram->id = row->id;
    const char *problem = read_diagram(row->diagram, diagram);
    if (problem)
        refuse(row, problem);
    if (diagram->mask != form->mask || diagram->length != form->length)
        refuse(row, "it fixes other bits than its form does");
}

int main(void)
{
    static struct diagram diagrams[ROW_COUNT];
    static struct placements placements;
    for (unsigned i = 0; i < ROW_COUNT; i++)
        read_row(&rows[i], &diagrams[i], &diagrams[rows[i].id]);

    puts("/* Made by isa/compiler. */\n#include \"isa/decoder_tree.h\"");
    puts("const struct form forms[FORM_COUNT] = {");
    for (unsigned i = 0; i < FORM_COUNT; i++)
        print_form(&rows[i], &diagrams[i], &placements);
    puts("};\nconst struct form_variant form_variants[VARIANT_COUNT] = {");
    for (unsigned i = FORM_COUNT; i < ROW_COUNT; i++)
        printf("{0x%" PRIx64 ", %u, \"%s\"},\n", diagrams[i].match, rows[i].id, rows[i].mnemonic);
    puts("};\nconst struct field field_placements[] = {");
    for (unsigned i = 0; i < placements.count; i++)
        print_field(&placements.fields[i]);
    puts("};");
    print_decoder_tree(diagrams, ROW_COUNT);
    return fflush(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}
