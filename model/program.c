/* Reading an ELF file, through libelf, and loading a program. */
#include "model/program.h"

#include <errno.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>

#include "model/port.h"

enum { LARGEST_FILE = 256 << 20 };

/* The segments and the names of the symbols point into the file. */
struct elf_program {
    struct pto_program program;
    const struct release *release;
    char *file;
    size_t file_size;
    struct pto_segment *segments;
    struct pto_symbol *symbols;
    uint32_t segment_room, symbol_room;
};

static const char no_memory[] = "the host has no memory for the program";

/* These return what is wrong, or NULL. */

static const char *read_stream(FILE *stream, struct elf_program *read)
{
    enum { BLOCK_BYTES = 1024 };
    for (uint32_t blocks = 0; !feof(stream);) {
        char *file = grown(read->file, &blocks, BLOCK_BYTES);
        if (!file)
            return no_memory;
        read->file = file;
        size_t room = (size_t)blocks * BLOCK_BYTES;
        room = room > LARGEST_FILE ? LARGEST_FILE + 1 : room;
        read->file_size += fread(file + read->file_size, 1, room - read->file_size, stream);
        if (ferror(stream))
            return "the file cannot be read";
        if (read->file_size > LARGEST_FILE)
            return "the file is over 256 MiB";
    }
    return NULL;
}

static const char *read_notes(Elf *elf, uint64_t offset, uint64_t size,
                              const struct release *release)
{
    const char *identity = release->elf_identity;
    Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)offset, size, ELF_T_NHDR);
    if (!data)
        return "a note lies outside the file";
    const char *bytes = data->d_buf;
    GElf_Nhdr note;
    for (size_t at = 0, name, text; (at = gelf_getnote(data, at, &note, &name, &text));) {
        bool is_identity = note.n_type == PTO_ELF_NOTE_TYPE &&
                           note.n_namesz == sizeof PTO_ELF_NOTE_OWNER &&
                           !memcmp(bytes + name, PTO_ELF_NOTE_OWNER, sizeof PTO_ELF_NOTE_OWNER);
        if (is_identity && (note.n_descsz != strlen(identity) ||
                            memcmp(bytes + text, identity, note.n_descsz) != 0))
            return release->other_elf_identity;
    }
    return NULL;
}

/* A loader puts it at its physical address; the program copies what it wants elsewhere. */
static const char *add_segment(const GElf_Phdr *header, struct elf_program *read)
{
    if (header->p_offset > read->file_size || header->p_filesz > read->file_size - header->p_offset)
        return "a segment lies outside the file";
    if (header->p_paddr + (header->p_filesz - 1) < header->p_paddr)
        return "a segment runs past the last address";
    if (read->program.segment_count == read->segment_room) {
        struct pto_segment *segments = grown(read->segments, &read->segment_room, sizeof *segments);
        if (!segments)
            return no_memory;
        read->program.segments = read->segments = segments;
    }
    read->segments[read->program.segment_count++] = (struct pto_segment){
        header->p_paddr, header->p_filesz, (const uint8_t *)read->file + header->p_offset};
    return NULL;
}

static const char *read_segments(Elf *elf, struct elf_program *read)
{
    size_t count, loaded = 0;
    const char *problem = NULL;
    if (elf_getphdrnum(elf, &count))
        return elf_errmsg(-1);
    for (size_t i = 0; i < count && !problem; i++) {
        GElf_Phdr header;
        if (!gelf_getphdr(elf, (int)i, &header))
            return elf_errmsg(-1);
        if (header.p_type == PT_NOTE)
            problem = read_notes(elf, header.p_offset, header.p_filesz, read->release);
        if (header.p_type != PT_LOAD || !header.p_filesz)
            continue;
        if (!(problem = add_segment(&header, read)) && (loaded += header.p_filesz) > LARGEST_FILE)
            return "its segments hold more than 256 MiB";
    }
    return problem || read->segments ? problem : "it has no segment to load";
}

static const char *add_symbol(struct pto_symbol symbol, struct elf_program *read)
{
    struct pto_program *program = &read->program;
    if (!strcmp(symbol.name, PTO_ELF_FINISHER_SYMBOL))
        program->finisher = symbol.address;
    if (!strcmp(symbol.name, PTO_ELF_RESULT_SYMBOL)) {
        program->result_address = symbol.address;
        program->result_size = symbol.size;
    }
    if (program->symbol_count == read->symbol_room) {
        struct pto_symbol *symbols = grown(read->symbols, &read->symbol_room, sizeof *symbols);
        if (!symbols)
            return no_memory;
        program->symbols = read->symbols = symbols;
    }
    read->symbols[program->symbol_count++] = symbol;
    return NULL;
}

static const char *read_symbols(Elf *elf, Elf_Data *table, size_t names, struct elf_program *read)
{
    const char *problem = NULL;
    GElf_Sym symbol;
    for (int i = 0; !problem && gelf_getsym(table, i, &symbol); i++) {
        const char *name = elf_strptr(elf, names, symbol.st_name);
        if (name && (uintptr_t)name - (uintptr_t)read->file >= read->file_size)
            return "the names of its symbols are compressed";
        if (name && *name && symbol.st_shndx != SHN_UNDEF &&
            GELF_ST_TYPE(symbol.st_info) != STT_FILE)
            problem = add_symbol((struct pto_symbol){symbol.st_value, symbol.st_size, name}, read);
    }
    return problem;
}

static const char *read_sections(Elf *elf, struct elf_program *read)
{
    const char *problem = NULL;
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; !problem && (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header))
            return elf_errmsg(-1);
        if (header.sh_type == SHT_NOTE)
            problem = read_notes(elf, header.sh_offset, header.sh_size, read->release);
        if (header.sh_type == SHT_SYMTAB)
            problem = read_symbols(elf, elf_getdata(section, NULL), header.sh_link, read);
    }
    return read->program.result_size > LARGEST_FILE ? "its result region is over 256 MiB" : problem;
}

static const char *read_executable(Elf *elf, struct elf_program *read)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(elf, &header))
        return "not an ELF file";
    if (header.e_machine != PTO_ELF_MACHINE || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return "an ELF file for another machine";
    if (header.e_ident[EI_CLASS] != ELFCLASS64)
        return "a 32-bit ELF file, and the model is a 64-bit machine";
    if (header.e_type != ET_EXEC && header.e_type != ET_DYN)
        return "not an executable: link it first";
    read->program.entry = header.e_entry;
    const char *problem = read_segments(elf, read);
    return problem ? problem : read_sections(elf, read);
}

static int by_address(const void *left, const void *right)
{
    const struct pto_symbol *one = left, *other = right;
    if (one->address == other->address)
        return strcmp(one->name, other->name);
    return one->address < other->address ? -1 : 1;
}

/* Leaves errno 0 unless the system refused. */
static const char *read_path(const char *path, struct elf_program *read)
{
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return "the file cannot be opened";
    const char *problem = read_stream(stream, read);
    int error = ferror(stream) ? errno : 0;
    fclose(stream);
    if (!problem) {
        elf_version(EV_CURRENT);
        Elf *elf = elf_memory(read->file, read->file_size);
        problem = read_executable(elf, read);
        elf_end(elf);
    }
    if (read->symbols)
        qsort(read->symbols, read->program.symbol_count, sizeof *read->symbols, by_address);
    errno = error;
    return problem;
}

static enum pto_result read_program(const char *release, const char *path,
                                    struct pto_program **program, const char **why)
{
    *why = "the release, the path or the program's place is NULL";
    if (!release || !path || !program)
        return PTO_BAD_ARGUMENT;
    *why = unknown_release;
    if (!release_named(release))
        return PTO_NOT_AVAILABLE;
    *why = no_memory;
    struct elf_program *read = calloc(1, sizeof *read);
    if (!read)
        return PTO_EXHAUSTED;
    read->release = release_named(release);
    read->program.finisher = PTO_DEFAULT_FINISHER;
    if (!(*why = read_path(path, read))) {
        *program = &read->program;
        return PTO_SUCCESS;
    }
    int error = errno;
    pto_free_program(&read->program);
    errno = error;
    return *why == no_memory ? PTO_EXHAUSTED : PTO_BAD_FILE;
}

enum pto_result pto_read_elf(const char *release, const char *path, struct pto_program **program,
                             const char **why)
{
    const char *problem;
    enum pto_result result = read_program(release, path, program, &problem);
    if (result != PTO_SUCCESS && why)
        *why = problem;
    return result;
}

void pto_free_program(struct pto_program *program)
{
    struct elf_program *read = (struct elf_program *)program;
    if (!read)
        return;
    free(read->file);
    free(read->segments);
    free(read->symbols);
    free(read);
}

static bool is_loadable(const struct pto_program *program)
{
    if (!program || (program->segment_count && !program->segments))
        return false;
    for (size_t i = 0; i < program->segment_count; i++) {
        const struct pto_segment *segment = &program->segments[i];
        if (segment->size && (!segment->bytes || segment->size - 1 > UINT64_MAX - segment->address))
            return false;
    }
    return true;
}

static uint64_t layout_of(const struct pto_program *program)
{
    enum { FACTOR = 1000003 };
    uint64_t layout =
        (program->entry * FACTOR + program->result_address) * FACTOR + program->result_size;
    for (size_t i = 0; i < program->segment_count; i++)
        layout =
            (layout * FACTOR + program->segments[i].address) * FACTOR + program->segments[i].size;
    return layout;
}

bool may_hold_program(const struct pto_machine *machine, const struct pto_program *program)
{
    return !machine->state.program_layout || machine->state.program_layout == layout_of(program);
}

enum pto_result pto_load(struct pto_machine *machine, const struct pto_program *program)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    if (!is_loadable(program))
        return refuse_call(m, PTO_BAD_ARGUMENT,
                           "a segment is missing, or runs past the last address");
    enum pto_result result = pto_reset(machine);
    m->program_layout = layout_of(program);
    m->tpc = program->entry;
    m->finisher = program->finisher;
    for (size_t i = 0; i < program->segment_count && result == PTO_SUCCESS; i++) {
        const struct pto_segment *segment = &program->segments[i];
        result = pto_write_memory(machine, segment->address, segment->bytes, segment->size);
    }
    return result;
}

enum pto_result pto_load_elf(struct pto_machine *machine, const char *path)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct pto_program *program;
    enum pto_result result =
        pto_read_elf(machine->state.release->name, path, &program, &machine->state.why);
    if (result != PTO_SUCCESS)
        return result;
    result = pto_load(machine, program);
    pto_free_program(program);
    return result;
}
