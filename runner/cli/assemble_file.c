#include "runner/cli/assemble_file.h"

#include <stdlib.h>
#include <string.h>

#include "isa/release.h"
#include "program/program_file.h"
#include "suite/assembler/source.h"
#include "suite/document.h"
#include "support/outputs.h"

enum { USUAL_ORIGIN = 0x10000 };

static const struct source_symbol *symbol(const struct assembly *assembly, const char *name)
{
    return symbol_named(assembly, name, strlen(name));
}

/* The writer adds the finisher and the result itself. As in other assemblers, .L is private. */
static bool is_exported(const struct source_symbol *symbol)
{
    return same_text(symbol->name, PTO_ELF_CONSOLE_SYMBOL) ||
           (symbol->is_address && strncmp(symbol->name, ".L", 2) != 0 &&
            !same_text(symbol->name, PTO_ELF_FINISHER_SYMBOL) &&
            !same_text(symbol->name, PTO_ELF_RESULT_SYMBOL));
}

static bool write_assembly(const struct assembly *assembly, const struct profile *profile,
                           const char *output)
{
    const struct source_symbol *finisher = symbol(assembly, PTO_ELF_FINISHER_SYMBOL),
                               *result = symbol(assembly, PTO_ELF_RESULT_SYMBOL);
    if (result && !result->size)
        return complain("%s needs its size, as in '.size %s, 8'", result->name, result->name);
    struct program program = {.entry = assembly->entry,
                              .finisher = finisher ? finisher->value : profile->finisher,
                              .result_address = result ? result->value : 0,
                              .result_size = result ? result->size : 0};
    for (size_t i = 0; i < assembly->segment_count; i++) {
        const struct source_segment *segment = &assembly->segments[i];
        memcpy(program_add_segment(&program, segment->address, segment->size), segment->bytes,
               segment->size);
    }
    for (const struct source_symbol *at = assembly->symbols;
         at < assembly->symbols + assembly->symbol_count; at++)
        if (is_exported(at))
            APPEND(program.symbols) = (struct pto_symbol){at->value, at->size, at->name};
    bool written = begin_outputs() && write_program(output, PROGRAM_ELF, &program, NULL);
    program_free(&program);
    return written;
}

static bool assemble_text(const char *path, const char *text, const struct profile *profile,
                          struct arena *arena, struct assembly *assembly)
{
    uint64_t origin = profile->has_entry ? profile->entry : profile->ram_base + USUAL_ORIGIN;
    if (assemble_source(text, origin, profile->ram_base, arena, assembly))
        return assembly->segment_count || complain("%s holds no instruction and no data", path);
    for (size_t i = 0; i < assembly->error_count; i++) {
        const struct source_error *found = &assembly->errors[i];
        struct input_error error = {0};
        note_error(&error, &(struct node){.line = found->line, .column = found->column}, "%s",
                   found->message);
        print_input_error(path, &error);
    }
    return false;
}

static char *read_source(const char *path)
{
    struct input_error error = {0};
    size_t size;
    char *text = read_input(strcmp(path, "-") ? path : "/dev/stdin", &size, &error);
    if (text && strlen(text) == size)
        return text;
    note_error(&error, NULL, "it holds a NUL byte; it must be UTF-8 text");
    print_input_error(path, &error);
    free(text);
    return NULL;
}

bool assemble_file(const char *source, const char *profile_path, const char *output)
{
    struct arena arena = {0};
    struct profile profile;
    struct assembly assembly;
    default_profile(&profile);
    char *text = read_source(source);
    bool written = text && (!profile_path || load_profile(profile_path, &profile, &arena)) &&
                   assemble_text(source, text, &profile, &arena, &assembly) &&
                   write_assembly(&assembly, &profile, output);
    free(text);
    arena_free(&arena);
    return written;
}
