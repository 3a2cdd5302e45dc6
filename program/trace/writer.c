#include "program/trace/writer.h"

#include <inttypes.h>
#include <string.h>

#include "isa/data_type.h"
#include "isa/fault.h"
#include "isa/state.h"
#include "model/compare/shown_state.h"
#include "support/text.h"

enum { ELEMENTS_IN_A_LINE = 4096, ASSEMBLY_WIDTH = 40 };

static char *put_number(char *out, uint64_t value)
{
    char digits[20], *start = digits + sizeof digits;
    do
        *--start = (char)('0' + value % 10);
    while (value /= 10);
    return mempcpy(out, start, digits + sizeof digits - start);
}

void write_trace_line(FILE *stream, const struct pto_record *step, uint64_t cycle)
{
    static const struct pto_access no_access;
    const struct pto_access *last =
        step->access_count ? &step->accesses[step->access_count - 1] : &no_access;
    const struct pto_access *load = last->store ? step->accesses : last;
    struct pto_write write = step->write_count ? step->writes[0] : (struct pto_write){0};
    struct pto_trap trap = step->trap.fault ? step->trap : (struct pto_trap){0};
    const struct {
        const char *start;
        uint64_t value;
    } members[] = {
        {"{\"cycle\":", cycle},
        {",\"pc\":", step->tpc},
        {",\"insn\":", step->word},
        {",\"len\":", step->length},
        {",\"wb_valid\":", step->write_count != 0},
        {",\"wb_rd\":", write.selector},
        {",\"wb_data\":", write.value},
        {",\"mem_valid\":", step->access_count != 0},
        {",\"mem_is_store\":", last->store},
        {",\"mem_addr\":", last->address},
        {",\"mem_wdata\":", last->store ? last->data : 0},
        {",\"mem_rdata\":", load->store ? 0 : load->data},
        {",\"mem_size\":", last->size},
        {",\"trap_valid\":", trap.fault != 0},
        {",\"trap_cause\":", trap.number},
        {",\"traparg0\":", trap.argument},
        {",\"next_pc\":", step->next_tpc},
    };
    char line[1024], *out = line;
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        out = put_number(stpcpy(out, members[i].start), members[i].value);
    fwrite(line, 1, stpcpy(out, "}\n") - line, stream);
}

static void write_tile(FILE *stream, struct pto_machine *machine, unsigned result, unsigned tile)
{
    struct tile_shape shape = tile_shape_of(machine, tile);
    for (uint64_t at = 0; at < shape.size; at++) {
        uint64_t element = 0;
        pto_get(machine, shape.elements, nth_element(&shape, at), &element);
        if (at % ELEMENTS_IN_A_LINE == 0)
            fprintf(stream,
                    "{\"event\":\"tile\",\"result\":%u,\"first\":%" PRIu64 ",\"elements\":[",
                    result, at);
        bool ends_line = at + 1 == shape.size || (at + 1) % ELEMENTS_IN_A_LINE == 0;
        fprintf(stream, "%" PRIu64 "%s", element, ends_line ? "]}\n" : ",");
    }
}

void write_trace_tiles(FILE *stream, struct pto_machine *machine)
{
    const struct pto_record *step = pto_last_record(machine);
    for (unsigned i = 0; i < step->tile_count; i++)
        write_tile(stream, machine, i, step->tiles[i].tile);
}

/* A symbol with no size reaches only to the end of its segment. */
static bool are_in_one_segment(const struct pto_program *program, uint64_t low, uint64_t high)
{
    for (const struct pto_segment *at = program->segments;
         at < program->segments + program->segment_count; at++)
        if (low >= at->address && high - at->address < at->size)
            return true;
    return false;
}

/* The last one at or before the address, unless it has a size and ends sooner. */
static const struct pto_symbol *symbol_at(const struct pto_program *program, uint64_t address)
{
    size_t low = 0, high = program->symbol_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (program->symbols[middle].address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    if (!low)
        return NULL;
    const struct pto_symbol *symbol = &program->symbols[low - 1];
    bool reaches = symbol->size ? address - symbol->address < symbol->size
                                : address == symbol->address ||
                                      are_in_one_segment(program, symbol->address, address);
    return reaches ? symbol : NULL;
}

static void log_place(const struct instruction_log *log, uint64_t tpc)
{
    const struct pto_symbol *symbol = symbol_at(log->program, tpc);
    if (!symbol || (symbol->address != tpc && tpc == log->next_tpc))
        return;
    print_line_safely(log->stream, symbol->name);
    if (symbol->address != tpc)
        fprintf(log->stream, "+0x%" PRIx64, tpc - symbol->address);
    fputs(":\n", log->stream);
}

static void log_tile(FILE *stream, struct pto_machine *machine, unsigned tile)
{
    struct tile_shape shape = tile_shape_of(machine, tile);
    fprintf(stream, "  %s %u = %s %" PRIu64 "x%" PRIu64,
            tile < PTO_FIRST_SHARED_TILE ? "tile" : "shared", shape.number,
            element_type_name(shape.type), shape.rows, shape.columns);
}

static void log_effects(FILE *stream, struct pto_machine *machine, const struct pto_record *step)
{
    for (const struct pto_write *write = step->writes; write < step->writes + step->write_count;
         write++)
        fprintf(stream, "  %s = 0x%" PRIx64, destination_name(write->selector), write->value);
    for (const struct pto_access *access = step->accesses;
         access < step->accesses + step->access_count; access++)
        fprintf(stream, "  %s%u [0x%" PRIx64 "] = 0x%" PRIx64, access->store ? "store" : "load",
                8 * access->size, access->address, access->data);
    uint64_t bytes[2] = {0};
    for (uint32_t i = 0; i < step->range_count; i++)
        bytes[step->ranges[i].store] += step->ranges[i].size;
    for (unsigned store = 0; store < 2; store++)
        if (bytes[store])
            fprintf(stream, "  %s %" PRIu64 " bytes", store ? "stores" : "loads", bytes[store]);
    for (unsigned i = 0; i < step->tile_count; i++)
        log_tile(stream, machine, step->tiles[i].tile);
    if (step->wrote_system_register)
        fprintf(stream, "  ssr 0x%" PRIx32 " = 0x%" PRIx64, step->system_register,
                step->system_register_value);
    if (step->trap.fault)
        fprintf(stream, "  trap %u (%s), argument 0x%" PRIx64, step->trap.number,
                fault_name(step->trap.fault), step->trap.argument);
}

void log_step(struct instruction_log *log, struct pto_machine *machine)
{
    const struct pto_record *step = pto_last_record(machine);
    bool has_effect = step->write_count || step->access_count || step->range_count ||
                      step->tile_count || step->wrote_system_register || step->trap.fault;
    char text[128] = "";
    pto_disassemble(machine, step->word, step->length, text, sizeof text);
    log_place(log, step->tpc);
    fprintf(log->stream, "%9" PRIu64 "  %08" PRIx64 "  %0*" PRIx64 "%*s  %-*s",
            pto_step_count(machine), step->tpc, 2 * step->length, step->word, 16 - 2 * step->length,
            "", has_effect ? ASSEMBLY_WIDTH : 0, text);
    log_effects(log->stream, machine, step);
    putc('\n', log->stream);
    log->next_tpc = step->tpc + step->length;
}
