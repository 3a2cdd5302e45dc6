#include "model/compare/dpi.h"

#include <string.h>

#include "model/compare/fields.h"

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
        *why = "a field to ignore is not a member of retired_t";
    else if (machine)
        pto_lockstep_create(machine, &options, &lockstep, why);
    else
        pto_lockstep_restore(release, checkpoint, &options, &lockstep, why);
    return lockstep;
}

/* x is 1 in `value`, and z is 0. */
static inline void take_bits(struct pto_retired *record, enum pto_field field,
                             struct logic_word word, unsigned lowest, unsigned width)
{
    uint32_t mask = (UINT32_C(1) << width) - 1;
    record->value[field] = (word.value & ~word.unknown) >> lowest & mask;
    record->unknown[field] = word.unknown >> lowest & mask;
}

static inline void take_doubleword(struct pto_retired *record, enum pto_field field,
                                   const struct logic_word words[2])
{
    record->unknown[field] = (uint64_t)words[1].unknown << 32 | words[0].unknown;
    record->value[field] =
        ((uint64_t)words[1].value << 32 | words[0].value) & ~record->unknown[field];
}

/* The last member of a packed structure has its lowest bits. */
int pto_dpi_retire(struct pto_lockstep *lockstep, uint64_t cycle, const struct logic_word *retired,
                   uint64_t order)
{
    struct pto_retired record;
    record.stamp = cycle;
    record.order = order;
    record.has = EVERY_FIELD;
    record.has_order = order != UINT64_MAX;
    record.from_decoder = false;
    take_doubleword(&record, PTO_FIELD_TRAP_ARGUMENT, retired);
    take_doubleword(&record, PTO_FIELD_LOADED, retired + 2);
    take_doubleword(&record, PTO_FIELD_STORED, retired + 4);
    take_doubleword(&record, PTO_FIELD_ACCESS_ADDRESS, retired + 6);
    take_doubleword(&record, PTO_FIELD_WRITE_VALUE, retired + 8);
    take_doubleword(&record, PTO_FIELD_WORD, retired + 10);
    take_doubleword(&record, PTO_FIELD_NEXT_PC, retired + 12);
    take_doubleword(&record, PTO_FIELD_PC, retired + 14);
    take_bits(&record, PTO_FIELD_TRAP_NUMBER, retired[16], 0, 8);
    take_bits(&record, PTO_FIELD_TRAP_VALID, retired[16], 8, 1);
    take_bits(&record, PTO_FIELD_ACCESS_SIZE, retired[16], 9, 4);
    take_bits(&record, PTO_FIELD_ACCESS_STORE, retired[16], 13, 1);
    take_bits(&record, PTO_FIELD_ACCESS_VALID, retired[16], 14, 1);
    take_bits(&record, PTO_FIELD_WRITE_REGISTER, retired[16], 15, 5);
    take_bits(&record, PTO_FIELD_WRITE_VALID, retired[16], 20, 1);
    take_bits(&record, PTO_FIELD_LENGTH, retired[16], 21, 4);
    return pto_lockstep_retire(lockstep, &record);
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
