/* asm and disasm. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "isa/assembler.h"
#include "runner/cli/assemble_file.h"
#include "runner/cli/commands.h"
#include "suite/fields.h"

/* Prints the translation, or sets the error's column and message. */
typedef bool translator(const char *text, struct input_error *error);

static bool assemble_line(const char *text, struct input_error *error)
{
    struct instruction instruction;
    struct assembly_error problem;
    if (!parse_raw_word(text, &instruction) && !assemble(text, &instruction, &problem))
        return REJECT(error, &(struct node){.column = 1 + problem.column}, "%s", problem.message);
    printf("0x%0*" PRIx64 "\n", (int)(2 * instruction.length), instruction.word);
    return true;
}

static bool disassemble_line(const char *text, struct input_error *error)
{
    struct instruction instruction;
    char *prefixed = format("%s%s", strncasecmp(text, "0x", 2) ? "0x" : "", text);
    bool parsed = parse_raw_word(prefixed, &instruction);
    free(prefixed);
    if (!parsed)
        return REJECT(error, &(struct node){.column = 1}, RAW_WORD_RULE "; '%.80s' is not", text);
    char assembly[DISASSEMBLY_SIZE];
    disassemble(instruction, assembly);
    puts(assembly);
    return true;
}

static bool translate_one(translator *translate, const char *text, const char *source,
                          size_t number)
{
    struct input_error error = {0};
    if (translate(text, &error))
        return true;
    error.line = number;
    print_input_error(source, &error);
    return false;
}

static bool translate_input(translator *translate)
{
    static const char blanks[] = " \t\r\n";
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool translated = true;
    for (ssize_t length; (length = getline(&line, &capacity, stdin)) > 0;) {
        if (strlen(line) != (size_t)length) {
            translated = complain("standard input holds a NUL byte; it must be UTF-8 text");
            break;
        }
        while (length && strchr(blanks, line[length - 1]))
            line[--length] = '\0';
        const char *text = line + (number++ ? 0 : skip_byte_order_mark(line, length));
        text += strspn(text, blanks);
        if (*text && *text != '#' && strncmp(text, "//", 2) != 0)
            translated &= translate_one(translate, text, "stdin", number);
    }
    free(line);
    return translated;
}

static enum exit_status translate_all(struct command_line *line, translator *translate)
{
    bool translated = line->operands.count || translate_input(translate);
    for (size_t i = 0; i < line->operands.count; i++)
        translated &= translate_one(translate, line->operands.items[i], "argument", i + 1);
    return translated ? EXIT_PASSED : EXIT_BAD_INPUT;
}

enum exit_status asm_command(struct command_line *line)
{
    const char *output = NULL, *profile = NULL;
    ADD_FLAG(line, "-o", "ELF", "assemble one file, as a whole program", .text = &output,
             .use = USE_WRITE_PROGRAM);
    ADD_FLAG(line, "--profile", "FILE", "with -o: where RAM, the entry and the finisher are",
             .text = &profile, .use = USE_READ);
    line->mistaken_for_input = "-o";
    if (!parse_flags(line, 0, SIZE_MAX))
        return EXIT_BAD_INPUT;
    if (!output && !profile)
        return translate_all(line, assemble_line);
    bool written = output && line->operands.count == 1
                       ? assemble_file(line->operands.items[0], profile, output)
                       : complain("usage: pto-avs asm [--profile FILE] -o ELF SOURCE");
    return written ? EXIT_PASSED : EXIT_BAD_INPUT;
}

enum exit_status disasm_command(struct command_line *line)
{
    return parse_flags(line, 0, SIZE_MAX) ? translate_all(line, disassemble_line) : EXIT_BAD_INPUT;
}
