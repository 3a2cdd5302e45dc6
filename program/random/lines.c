#include "program/random/lines.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "suite/case_program.h"

void add_lines(line_list *lines, const struct line *more, size_t count)
{
    for (size_t i = 0; i < count; i++)
        APPEND(*lines) = more[i];
}

void print_lines(FILE *stream, const char *indent, const line_list *lines)
{
    for (const struct line *line = lines->items; line < lines->items + lines->count; line++) {
        fputs(indent, stream);
        if (line->kind == LINE_INSTRUCTION)
            fputs("    ", stream);
        if (line->kind == LINE_ORIGIN)
            fprintf(stream, ".org ram+0x%" PRIx32, line->offset);
        else
            fputs(line->text, stream);
        fputs(line->kind == LINE_LABEL ? ":\n" : "\n", stream);
    }
}

bool assemble_lines(const line_list *lines, uint64_t ram, struct arena *arena,
                    struct assembly *assembly)
{
    char *text;
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    print_lines(stream, "", lines);
    fclose(stream);
    bool assembled = assemble_source(text, ram + PROGRAM_ORIGIN, ram, arena, assembly);
    free(text);
    return assembled;
}

uint64_t label_address(const struct assembly *assembly, const char *name)
{
    return symbol_named(assembly, name, strlen(name))->value;
}
