/* The calls of pto.h that make, copy, reset and describe a machine. */
#include <stdio.h>
#include <stdlib.h>

#include "isa/assembler.h"
#include "isa/tile_operation.h"
#include "model/fetch.h"
#include "model/port.h"
#include "model/readings.h"
#include "model/system_register.h"

static const char bad_readings[] = "a reading is unknown, or cannot hold with another";

static bool parse_readings(const char *names, struct readings *whole)
{
    char problem[READINGS_PROBLEM_SIZE];
    *whole = default_readings();
    return !names || readings_parse(names, *whole, whole, problem);
}

static enum pto_result refuse_creation(const char **why, enum pto_result result, const char *text)
{
    if (why)
        *why = text;
    return result;
}

enum pto_result pto_create(const char *release, const struct pto_options *options,
                           struct pto_machine **machine, const char **why)
{
    struct readings readings;
    if (!release || !machine)
        return refuse_creation(why, PTO_BAD_ARGUMENT, "the release or the machine's place is NULL");
    if (!release_named(release))
        return refuse_creation(why, PTO_NOT_AVAILABLE, unknown_release);
    if (!parse_readings(options ? options->readings : NULL, &readings))
        return refuse_creation(why, PTO_BAD_ARGUMENT, bad_readings);
    struct pto_machine *made = calloc(1, sizeof *made);
    if (!made)
        return refuse_creation(why, PTO_EXHAUSTED, "the host has no memory for a machine");
    made->state.release = release_named(release);
    made->state.readings = readings;
    made->state.finisher = PTO_DEFAULT_FINISHER;
    made->state.why = "no call has failed";
    *machine = made;
    return pto_reset(made);
}

/* NULL for no items, or if the host has no memory. */
static void *duplicate(const void *items, size_t count, size_t item_size)
{
    void *copy = count ? malloc(count * item_size) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

/* Even if it fails, the copy shares no memory with the original. */
static bool copy_machine(struct machine *to, const struct machine *from)
{
    memcpy(to, from, offsetof(struct machine, memory));
    memcpy(&to->release, &from->release,
           offsetof(struct machine, decoded) - offsetof(struct machine, release));
    memcpy(to->general_queues, from->general_queues,
           from->general_queue_count * sizeof *from->general_queues);
    drop_all_decoded(to);
    to->range_room = from->record.range_count;
    to->undo_room = from->undo.count;
    to->record.ranges = to->ranges = duplicate(from->ranges, to->range_room, sizeof *to->ranges);
    to->undo_entries = duplicate(from->undo_entries, to->undo_room, sizeof *to->undo_entries);
    return (to->ranges || !to->range_room) && (to->undo_entries || !to->undo_room) &&
           memory_copy(&to->memory, &from->memory) && tile_file_copy(&to->tiles, &from->tiles);
}

enum pto_result pto_copy(const struct pto_machine *machine, struct pto_machine **copy)
{
    if (!machine || !copy)
        return PTO_BAD_ARGUMENT;
    struct pto_machine *made = calloc(1, sizeof *made);
    if (!made || !copy_machine(&made->state, &machine->state)) {
        pto_destroy(made);
        return PTO_EXHAUSTED;
    }
    *copy = made;
    return PTO_SUCCESS;
}

void pto_destroy(struct pto_machine *machine)
{
    if (!machine)
        return;
    struct machine *m = &machine->state;
    memory_free(&m->memory);
    tile_file_reset(&m->tiles);
    free(m->decoded);
    free(m->ranges);
    free(m->undo_entries);
    free(machine);
}

enum pto_result pto_reset(struct pto_machine *machine)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    memset(m, 0, offsetof(struct machine, record) + offsetof(struct pto_record, ranges));
    m->record.form = PTO_NO_FORM;
    memory_clear(&m->memory);
    tile_file_reset(&m->tiles);
    reset_system_registers(m);
    drop_all_decoded(m);
    return PTO_SUCCESS;
}

void machine_set_readings(struct pto_machine *machine, struct readings whole)
{
    struct machine *m = &machine->state;
    if (readings_have(whole, READING_CALL_FETCHED_WHOLE) !=
        readings_have(m->readings, READING_CALL_FETCHED_WHOLE))
        drop_all_decoded(m);
    m->readings = whole;
}

enum pto_result pto_set_readings(struct pto_machine *machine, const char *readings)
{
    struct readings whole;
    if (!machine)
        return PTO_BAD_ARGUMENT;
    if (!parse_readings(readings, &whole))
        return refuse_call(&machine->state, PTO_BAD_ARGUMENT, bad_readings);
    machine_set_readings(machine, whole);
    return PTO_SUCCESS;
}

enum pto_result pto_set_finisher(struct pto_machine *machine, uint64_t address)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    machine->state.finisher = address;
    return PTO_SUCCESS;
}

enum pto_result pto_set_clocks(struct pto_machine *machine, uint64_t time, uint64_t cycles)
{
    if (!machine)
        return PTO_BAD_ARGUMENT;
    struct machine *m = &machine->state;
    m->time_offset = time - (m->steps + 1);
    m->cycle_offset = cycles - (m->steps + 1);
    return PTO_SUCCESS;
}

const char *pto_why(const struct pto_machine *machine)
{
    return machine ? machine->state.why : "the machine is NULL";
}

const struct pto_record *pto_last_record(const struct pto_machine *machine)
{
    return machine ? &machine->state.record : NULL;
}

uint64_t pto_step_count(const struct pto_machine *machine)
{
    return machine ? machine->state.steps : 0;
}

uint64_t pto_tpc(const struct pto_machine *machine)
{
    return machine ? machine->state.tpc : 0;
}

const char *pto_mnemonic(const struct pto_machine *machine, unsigned form)
{
    const struct release *release = machine ? machine->state.release : NULL;
    return release && form < release->form_count ? release->forms[form].mnemonic : NULL;
}

const char *pto_tile_operation(const struct pto_machine *machine, unsigned operation)
{
    return machine && operation < TILE_OP_COUNT ? tile_operations[operation].name : NULL;
}

enum pto_result pto_disassemble(const struct pto_machine *machine, uint64_t word, unsigned length,
                                char *text, size_t size)
{
    struct instruction instruction = {word, length};
    if (!machine || !text || !size || !is_instruction(instruction))
        return PTO_BAD_ARGUMENT;
    char whole[DISASSEMBLY_SIZE];
    disassemble(instruction, whole);
    snprintf(text, size, "%s", whole);
    return PTO_SUCCESS;
}
