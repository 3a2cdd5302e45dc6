/* Prints the tables as JSON lines for check_catalogs, then the word of each line of its input,
 * whose numbers are in the catalog's units. */
#include "isa/assembler.h"
#include "isa/tile_operation.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void print_form(const struct form *form)
{
    static const char *const families[] = {"CMD", "ALU", "AGU", "BRU", "AMO", "FSU", "SYS"};
    printf("[\"form\", \"%s\", \"%s\", %u, %" PRIu64 ", [%" PRIu64, form->mnemonic,
           families[form->family], 8 * form->length, form->mask, form->match);
    for (unsigned index = 0; index < VARIANT_COUNT; index++)
        if (form_variants[index].id == form->id)
            printf(", %" PRIu64, form_variants[index].match);
    printf("]");
    for (unsigned index = 0; index < form->field_count; index++) {
        const struct field *field = form_field_at(form, index);
        printf(", [\"%s\", %u, %d, %" PRIu64, field_name_text(field->name), field_width(field),
               field->is_signed, field->assigned);
        for (unsigned bit = 0; bit < field_width(field); bit++)
            printf(", %" PRIu64, field_insert(field, 0, UINT64_C(1) << bit));
        printf("]");
    }
    printf("]\n");
}

int main(void)
{
    static const char *const families[] = {"TEPL", "TLSU", "CUBE"};
    static const char *const engines[] = {"VEC", "SFU", "TLSU", "CUBE"};
    for (unsigned id = 0; id < FORM_COUNT; id++)
        print_form(&forms[id]);
    for (unsigned id = 0; id < TILE_OP_COUNT; id++) {
        const struct tile_operation *operation = &tile_operations[id];
        printf("[\"operation\", \"%s\", \"%s\", \"%s\", %u, \"%s\"]\n", operation->name,
               families[operation->family], engines[operation->engine], operation->selector,
               decode(tile_operation_start(operation, 0))->mnemonic);
    }
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        line[strcspn(line, "\n")] = '\0';
        struct instruction instruction;
        struct assembly_error error;
        if (assemble_format_1(line, &instruction, &error))
            printf("[\"word\", %" PRIu64 "]\n", instruction.word);
        else
            printf("[\"word\", null]\n");
    }
    return 0;
}
