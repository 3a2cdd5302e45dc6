#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "runner/image/elf.h"
#include "support/file.h"
#include "support/text.h"

enum { LARGEST_FILE = 256 << 20 };

/* These return what is wrong with the file, or NULL. */

static const char *read_notes(Elf *elf, uint64_t offset, uint64_t size)
{
    Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)offset, size, ELF_T_NHDR);
    if (!data)
        return "a note lies outside the file";
    const char *bytes = data->d_buf;
    GElf_Nhdr note;
    for (size_t at = 0, name, text; (at = gelf_getnote(data, at, &note, &name, &text));) {
        bool is_identity = note.n_type == ELF_NOTE_ISA_IDENTITY &&
                           note.n_namesz == sizeof ELF_NOTE_NAME &&
                           !memcmp(bytes + name, ELF_NOTE_NAME, sizeof ELF_NOTE_NAME);
        if (is_identity && (note.n_descsz != strlen(ELF_ISA_IDENTITY) ||
                            memcmp(bytes + text, ELF_ISA_IDENTITY, note.n_descsz) != 0))
            return "its .note.pto.isa is not that of PTO " ISA_RELEASE;
    }
    return NULL;
}

static const char *read_segments(Elf *elf, struct program *program)
{
    size_t count, file_size, loaded = 0;
    const char *file = elf_rawfile(elf, &file_size), *problem = NULL;
    if (elf_getphdrnum(elf, &count))
        return elf_errmsg(-1);
    for (size_t i = 0; i < count && !problem; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(elf, (int)i, &header))
            return elf_errmsg(-1);
        if (header.p_type == PT_NOTE)
            problem = read_notes(elf, header.p_offset, header.p_filesz);
        if (header.p_type != PT_LOAD || !header.p_filesz)
            continue;
        if (header.p_offset > file_size || header.p_filesz > file_size - header.p_offset)
            return "a segment lies outside the file";
        if (header.p_vaddr + (header.p_filesz - 1) < header.p_vaddr)
            return "a segment runs past the last address";
        if ((loaded += header.p_filesz) > LARGEST_FILE)
            return "its segments hold more than 256 MiB";
        memcpy(program_add_segment(program, header.p_vaddr, header.p_filesz),
               file + header.p_offset, header.p_filesz);
    }
    return problem || program->segments.count ? problem : "it has no segment to load";
}

static void read_symbols(Elf *elf, Elf_Data *table, size_t names, struct program *program)
{
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (same_text(name, ELF_FINISHER_SYMBOL))
            program->finisher = symbol.st_value;
        if (same_text(name, ELF_RESULT_SYMBOL)) {
            program->result_address = symbol.st_value;
            program->result_size = symbol.st_size;
        }
    }
}

static const char *read_sections(Elf *elf, struct program *program)
{
    const char *problem = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; !problem && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        if (header.sh_type == SHT_NOTE)
            problem = read_notes(elf, header.sh_offset, header.sh_size);
        if (header.sh_type == SHT_SYMTAB)
            read_symbols(elf, elf_getdata(section, NULL), header.sh_link, program);
    }
    return program->result_size > LARGEST_FILE ? "its result region is over 256 MiB" : problem;
}

static const char *read_program(Elf *elf, struct program *program)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return "not an ELF file";
    if (header.e_machine != ELF_MACHINE_PTO || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "an ELF file for another machine";
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return "not an executable: link it first";
    program->entry = header.e_entry;
    const char *problem = read_segments(elf, program);
    return problem ? problem : read_sections(elf, program);
}

bool read_elf(const char *path, struct program *program)
{
    size_t size;
    *program = (struct program){.finisher = DEFAULT_FINISHER};
    char *bytes = read_file(path, LARGEST_FILE, &size);
    if (!bytes)
        return complain("%s: %m", path);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(bytes, size);
    const char *problem = read_program(elf, program);
    elf_end(elf);
    free(bytes);
    if (problem)
        program_free(program);
    return !problem || complain("%s: %s", path, problem);
}
