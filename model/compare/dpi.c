#include "model/compare/dpi.h"

#include <string.h>

#include "model/compare/lockstep.h"

enum { RETIRED_WORDS = 17 };

struct pto_machine *pto_dpi_load(const char *release, const char *elf, const char **why)
{
    struct pto_machine *machine = NULL;
    *why = "";
    if (pto_create(release, NULL, &machine, why) || !pto_load_elf(machine, elf))
        return machine;
    *why = pto_why(machine);
    pto_destroy(machine);
    return NULL;
}

int pto_dpi_segment(const char *release, const char *elf, unsigned index, uint64_t *address,
                    uint64_t *size)
{
    struct pto_program *program = NULL;
    bool exists = !pto_read_elf(release, elf, &program, NULL) && index < program->segment_count;
    *address = exists ? program->segments[index].address : 0;
    *size = exists ? program->segments[index].size : 0;
    pto_free_program(program);
    return exists;
}

int pto_dpi_get(struct pto_machine *machine, const char *name, uint64_t index, uint64_t *value)
{
    return pto_get(machine, pto_state(name), index, value) == PTO_SUCCESS;
}

int pto_dpi_set(struct pto_machine *machine, const char *name, uint64_t index, uint64_t value)
{
    return pto_set(machine, pto_state(name), index, value) == PTO_SUCCESS;
}

static bool read_fields(const char *names, uint32_t *fields)
{
    for (size_t length; *(names += strspn(names, ", ")); names += length) {
        length = strcspn(names, ", ");
        unsigned field = 0;
        while (field < PTO_FIELD_COUNT && (strlen(pto_field_name(field)) != length ||
                                           strncmp(pto_field_name(field), names, length) != 0))
            field++;
        if (field == PTO_FIELD_COUNT)
            return false;
        *fields |= UINT32_C(1) << field;
    }
    return true;
}

struct pto_lockstep *pto_dpi_start(const char *release, struct pto_machine *machine,
                                   const char *checkpoint, const char *readings,
                                   const char *ignored, unsigned context, int loose_markers,
                                   uint64_t stop_pc, const char **why)
{
    struct pto_lockstep_options options = {.readings = readings,
                                           .context = context,
                                           .loose_markers = loose_markers,
                                           .has_stop_pc = stop_pc != UINT64_MAX,
                                           .stop_pc = stop_pc};
    struct pto_lockstep *lockstep = NULL;
    *why = "";
    if (!read_fields(ignored, &options.ignored))
        *why = "a field to ignore is not an argument of pto_retire";
    else if (machine)
        pto_lockstep_create(machine, &options, &lockstep, why);
    else
        pto_lockstep_restore(release, checkpoint, &options, &lockstep, why);
    return lockstep;
}

/* The members of pto_retired_t, from its lowest bits up. */
struct packed_record {
    uint64_t traparg0, mem_rdata, mem_wdata, mem_addr, wb_data, insn, next_pc, pc;
    uint32_t rest;
};

static inline void take_fields(uint64_t fields[PTO_FIELD_COUNT], struct packed_record packed)
{
    fields[PTO_FIELD_TRAP_ARGUMENT] = packed.traparg0;
    fields[PTO_FIELD_LOADED] = packed.mem_rdata;
    fields[PTO_FIELD_STORED] = packed.mem_wdata;
    fields[PTO_FIELD_ACCESS_ADDRESS] = packed.mem_addr;
    fields[PTO_FIELD_WRITE_VALUE] = packed.wb_data;
    fields[PTO_FIELD_WORD] = packed.insn;
    fields[PTO_FIELD_NEXT_PC] = packed.next_pc;
    fields[PTO_FIELD_PC] = packed.pc;
    fields[PTO_FIELD_TRAP_NUMBER] = packed.rest & 0xff;
    fields[PTO_FIELD_TRAP_VALID] = packed.rest >> 8 & 1;
    fields[PTO_FIELD_ACCESS_SIZE] = packed.rest >> 9 & 0xf;
    fields[PTO_FIELD_ACCESS_STORE] = packed.rest >> 13 & 1;
    fields[PTO_FIELD_ACCESS_VALID] = packed.rest >> 14 & 1;
    fields[PTO_FIELD_WRITE_REGISTER] = packed.rest >> 15 & 0x1f;
    fields[PTO_FIELD_WRITE_VALID] = packed.rest >> 20 & 1;
    fields[PTO_FIELD_LENGTH] = packed.rest >> 21 & 0xf;
}

static inline int retire(struct pto_lockstep *lockstep, struct pto_retired *record, uint64_t cycle,
                         uint64_t order)
{
    record->stamp = cycle;
    record->order = order;
    record->has = EVERY_FIELD;
    record->has_order = order != UINT64_MAX;
    return pto_lockstep_retire(lockstep, record);
}

int pto_dpi_retire(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t order, uint64_t pc,
                   uint64_t next_pc, uint64_t insn, uint64_t wb_data, uint64_t mem_addr,
                   uint64_t mem_wdata, uint64_t mem_rdata, uint64_t traparg0, uint32_t rest)
{
    if (!lockstep)
        return PTO_VERDICT_BAD_INPUT;
    take_fields(lockstep->known_record.value,
                (struct packed_record){traparg0, mem_rdata, mem_wdata, mem_addr, wb_data, insn,
                                       next_pc, pc, rest});
    return retire(lockstep, &lockstep->known_record, cycle, order);
}

/* An x is 1 in `value`. */
static struct packed_record part_of(const struct logic_word *words, bool unknown)
{
    uint64_t parts[RETIRED_WORDS / 2 + 1] = {0};
    for (unsigned i = 0; i < RETIRED_WORDS; i++)
        parts[i / 2] |= (uint64_t)(unknown ? words[i].unknown : words[i].value & ~words[i].unknown)
                        << i % 2 * 32;
    return (struct packed_record){parts[0], parts[1], parts[2], parts[3], parts[4],
                                  parts[5], parts[6], parts[7], parts[8]};
}

int pto_dpi_retire_unknown(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t order,
                           const struct logic_word *retired)
{
    struct pto_retired record = {0};
    take_fields(record.value, part_of(retired, false));
    take_fields(record.unknown, part_of(retired, true));
    return retire(lockstep, &record, cycle, order);
}

int pto_dpi_tile_element(struct pto_lockstep *lockstep, uint64_t cycle, unsigned result,
                         uint64_t index, uint64_t element)
{
    return pto_lockstep_tile(lockstep, cycle, result, index, &element, 1);
}

const char *pto_dpi_details(struct pto_lockstep *lockstep)
{
    return lockstep ? pto_lockstep_outcome(lockstep)->details : "";
}

const char *pto_dpi_summary(struct pto_lockstep *lockstep)
{
    return lockstep ? pto_lockstep_outcome(lockstep)->summary : "bad input: there is no check";
}

int pto_dpi_interrupt(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t pc, unsigned id)
{
    return pto_lockstep_interrupt(lockstep, cycle, pc, id);
}

int pto_dpi_raise(struct pto_lockstep *lockstep, uint64_t cycle, uint64_t pc, unsigned number,
                  uint64_t argument)
{
    return pto_lockstep_raise(lockstep, cycle, pc, number, argument);
}

int pto_dpi_device_value(struct pto_lockstep *lockstep, uint64_t address, unsigned size,
                         uint64_t value)
{
    return pto_lockstep_device_value(lockstep, address, size, value);
}

int pto_dpi_device_range(struct pto_lockstep *lockstep, uint64_t first, uint64_t last)
{
    return pto_lockstep_device_range(lockstep, first, last);
}

int pto_dpi_write_memory(struct pto_lockstep *lockstep, uint64_t address, unsigned size,
                         uint64_t value)
{
    return pto_lockstep_write_memory(lockstep, address, size, value);
}

int pto_dpi_clocks(struct pto_lockstep *lockstep, uint64_t time, uint64_t cycles)
{
    return pto_lockstep_clocks(lockstep, time, cycles);
}

int pto_dpi_finish(struct pto_lockstep *lockstep)
{
    return pto_lockstep_finish(lockstep);
}

struct pto_machine *pto_dpi_model(struct pto_lockstep *lockstep)
{
    return pto_lockstep_machine(lockstep);
}

int pto_dpi_save(struct pto_lockstep *lockstep, const char *path, const char **why)
{
    *why = "";
    return pto_lockstep_save(lockstep, path, why) == PTO_SUCCESS;
}

void pto_dpi_close(struct pto_lockstep *lockstep)
{
    pto_lockstep_destroy(lockstep);
}

void pto_dpi_unload(struct pto_machine *machine)
{
    pto_destroy(machine);
}
