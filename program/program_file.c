#include "program/program_file.h"

#include <inttypes.h>
#include <stdlib.h>

#include "program/elf_writer.h"
#include "support/file.h"
#include "support/text.h"

enum { HEX_BYTES_IN_A_LINE = 16 };

const char *const program_form_names[PROGRAM_FORM_COUNT] = {"elf", "raw", "hex"};

bool form_suits_board(enum program_form form, const struct board *board)
{
    if (form == PROGRAM_ELF)
        return true;
    if (board->style.small_preamble)
        return complain("--small-preamble moves the entry point, so it needs the elf form");
    return in_ram(board, board->entry) ||
           complain("the %s form needs the profile's entry in RAM", program_form_names[form]);
}

static bool write_raw(FILE *stream, const struct pto_segment *segment, uint64_t offset)
{
    return !fseek(stream, (long)offset, SEEK_SET) &&
           fwrite(segment->bytes, 1, segment->size, stream) == segment->size;
}

static bool write_hex(FILE *stream, const struct pto_segment *segment, uint64_t offset)
{
    fprintf(stream, "@%" PRIx64, offset);
    for (size_t i = 0; i < segment->size; i++)
        fprintf(stream, "%c%02x", i % HEX_BYTES_IN_A_LINE ? ' ' : '\n', segment->bytes[i]);
    return fputc('\n', stream) != EOF;
}

static int by_address(const void *one, const void *other)
{
    const struct pto_segment *left = one, *right = other;
    return (left->address > right->address) - (left->address < right->address);
}

bool write_program(const char *path, enum program_form form, struct program *program,
                   const struct board *board)
{
    struct atomic_file file;
    if (!atomic_open(&file, path))
        return false;
    FILE *stream = file.stream;
    file.skips_sync = true;
    qsort(program->segments.items, program->segments.count, sizeof(struct pto_segment), by_address);
    bool written = form != PROGRAM_ELF || write_elf(stream, program);
    for (size_t i = 0; form != PROGRAM_ELF && i < program->segments.count; i++) {
        const struct pto_segment *segment = &program->segments.items[i];
        written &= (form == PROGRAM_RAW ? write_raw : write_hex)(
            stream, segment, segment->address - board->ram_base);
    }
    if (written)
        return atomic_commit(&file);
    complain("cannot write %s: %m", path);
    atomic_abandon(&file);
    return false;
}
