#include <libelf.h>
#include <stddef.h>
#include <stdlib.h>

#include "program/elf_writer.h"

/* Section names and symbol names share one table, which begins with these. */
static const struct names {
    char none[1], note[sizeof ".note.pto.isa"], image[sizeof ".image"];
    char symbols[sizeof ".symtab"], strings[sizeof ".strtab"];
    char result[sizeof PTO_ELF_RESULT_SYMBOL], finisher[sizeof PTO_ELF_FINISHER_SYMBOL];
} names = {"",
           ".note.pto.isa",
           ".image",
           ".symtab",
           ".strtab",
           PTO_ELF_RESULT_SYMBOL,
           PTO_ELF_FINISHER_SYMBOL};

#define NAME(member) offsetof(struct names, member)

enum { LONGEST_IDENTITY = 512, FIRST_SEGMENT_SECTION = 2 };

struct note {
    Elf64_Nhdr header;
    char owner[sizeof PTO_ELF_NOTE_OWNER];
    char identity[LONGEST_IDENTITY];
};

static struct note identity_note(void)
{
    struct note note = {.header = {.n_namesz = sizeof note.owner, .n_type = PTO_ELF_NOTE_TYPE},
                        .owner = PTO_ELF_NOTE_OWNER};
    note.header.n_descsz =
        snprintf(note.identity, sizeof note.identity, "%s", bundled_release.elf_identity);
    return note;
}

struct symbol_table {
    LIST(Elf64_Sym) symbols;
    char *names;
    size_t names_size;
};

static Elf64_Section section_of(const struct program *program, uint64_t address)
{
    for (size_t i = 0; i < program->segments.count && FIRST_SEGMENT_SECTION + i < SHN_LORESERVE;
         i++)
        if (address - program->segments.items[i].address < program->segments.items[i].size)
            return FIRST_SEGMENT_SECTION + i;
    return SHN_ABS;
}

static struct symbol_table symbol_table_of(const struct program *program)
{
    struct symbol_table table = {0};
    FILE *stream = allocated(open_memstream(&table.names, &table.names_size));
    fwrite(&names, sizeof names, 1, stream);
    APPEND(table.symbols) = (Elf64_Sym){0};
    APPEND(table.symbols) = (Elf64_Sym){.st_name = NAME(result),
                                        .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT),
                                        .st_shndx = SHN_ABS,
                                        .st_value = program->result_address,
                                        .st_size = program->result_size};
    APPEND(table.symbols) = (Elf64_Sym){.st_name = NAME(finisher),
                                        .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                        .st_shndx = SHN_ABS,
                                        .st_value = program->finisher};
    for (size_t i = 0; i < program->symbols.count; i++) {
        const struct pto_symbol *symbol = &program->symbols.items[i];
        APPEND(table.symbols) = (Elf64_Sym){.st_name = ftell(stream),
                                            .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_NOTYPE),
                                            .st_shndx = section_of(program, symbol->address),
                                            .st_value = symbol->address,
                                            .st_size = symbol->size};
        fwrite(symbol->name, strlen(symbol->name) + 1, 1, stream);
    }
    fclose(stream);
    return table;
}

static size_t add_section(Elf *elf, Elf64_Shdr header, Elf_Type type, const void *bytes,
                          size_t size)
{
    Elf_Scn *section = allocated(elf_newscn(elf));
    *(Elf_Data *)allocated(elf_newdata(section)) = (Elf_Data){.d_buf = (void *)bytes,
                                                              .d_type = type,
                                                              .d_version = EV_CURRENT,
                                                              .d_size = size,
                                                              .d_align = header.sh_addralign};
    *elf64_getshdr(section) = header;
    return elf_ndxscn(section);
}

/* The first sections are the note and the segments. Returns the index of the names. */
static size_t add_sections(Elf *elf, const struct program *program,
                           const struct symbol_table *table, const struct note *note)
{
    add_section(
        elf,
        (Elf64_Shdr){
            .sh_name = NAME(note), .sh_type = SHT_NOTE, .sh_flags = SHF_ALLOC, .sh_addralign = 4},
        ELF_T_NHDR, note,
        offsetof(struct note, identity) + (size_t)(note->header.n_descsz + 3) / 4 * 4);
    for (size_t i = 0; i < program->segments.count; i++) {
        const struct pto_segment *segment = &program->segments.items[i];
        add_section(elf,
                    (Elf64_Shdr){.sh_name = NAME(image),
                                 .sh_type = SHT_PROGBITS,
                                 .sh_flags = SHF_ALLOC | SHF_WRITE | SHF_EXECINSTR,
                                 .sh_addr = segment->address,
                                 .sh_addralign = 1},
                    ELF_T_BYTE, segment->bytes, segment->size);
    }
    size_t strings = add_section(
        elf, (Elf64_Shdr){.sh_name = NAME(strings), .sh_type = SHT_STRTAB, .sh_addralign = 1},
        ELF_T_BYTE, table->names, table->names_size);
    add_section(elf,
                (Elf64_Shdr){.sh_name = NAME(symbols),
                             .sh_type = SHT_SYMTAB,
                             .sh_link = strings,
                             .sh_info = 1,
                             .sh_addralign = 8},
                ELF_T_SYM, table->symbols.items, table->symbols.count * sizeof(Elf64_Sym));
    return strings;
}

static void describe_segments(Elf *elf, Elf64_Phdr *headers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const Elf64_Shdr *section = elf64_getshdr(elf_getscn(elf, i + 1));
        headers[i] = (Elf64_Phdr){.p_type = i ? PT_LOAD : PT_NOTE,
                                  .p_flags = i ? PF_R | PF_W | PF_X : PF_R,
                                  .p_offset = section->sh_offset,
                                  .p_vaddr = section->sh_addr,
                                  .p_paddr = section->sh_addr,
                                  .p_filesz = section->sh_size,
                                  .p_memsz = i ? section->sh_size : 0,
                                  .p_align = section->sh_addralign};
    }
}

bool write_elf(FILE *stream, const struct program *program)
{
    const struct note note = identity_note();
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fileno(stream), ELF_C_WRITE, NULL);
    if (!elf)
        return false;
    struct symbol_table table = symbol_table_of(program);
    Elf64_Ehdr *header = allocated(elf64_newehdr(elf));
    size_t count = program->segments.count + 1;
    Elf64_Phdr *segments = allocated(elf64_newphdr(elf, count));
    header->e_ident[EI_DATA] = ELFDATA2LSB;
    header->e_type = ET_EXEC;
    header->e_machine = PTO_ELF_MACHINE;
    header->e_version = EV_CURRENT;
    header->e_entry = program->entry;
    header->e_shstrndx = add_sections(elf, program, &table, &note);
    bool laid_out = elf_update(elf, ELF_C_NULL) >= 0;
    describe_segments(elf, segments, count);
    bool written = laid_out && elf_update(elf, ELF_C_WRITE) >= 0;
    elf_end(elf);
    free(table.symbols.items);
    free(table.names);
    return written;
}
