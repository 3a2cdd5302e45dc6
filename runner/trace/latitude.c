#include "runner/trace/latitude.h"

#include <string.h>

#include "isa/fault.h"
#include "isa/float_format.h"
#include "suite/profile.h"

enum { CORE_STATE = 0x20, RING_STRIDE = 0x1000, TILES_IN_A_HAND = 16, TILE_COUNT = 64 };
enum { ROUNDING_SHIFT = 37, ROUNDING_DOWN = 1, ROUNDING_UP = 2 };

/* Of CORE_STATE. ACRE copies the first from the trap context. */
static const uint64_t context_bit = 0x10, float_flags = UINT64_C(0x1f) << 32;

static const struct {
    uint16_t first, last;
} open_registers[] = {
    {0x010, 0x010}, /* TIME */
    {0x021, 0x024}, /* CORE_ID to CORE_FEATURE */
    {0x026, 0x027}, /* THREAD_ID, TILE_CAPACITY */
    {0x050, 0x051}, /* BLOCKNUM, BLOCKID */
    {0xc00, 0xc00}, /* CYCLE */
    {0xf00, 0xf00}, /* ECSTATE, a part of the trap context */
    {0xf08, 0xf09}, /* IPENDING and TOPEI, which follow the time */
    {0xf20, 0xf20}, /* TIMER_TIME */
    {0xf40, 0xf51}, /* the trap context */
    {0xf80, 0xf80}, /* DBGID */
};

static uint64_t step_field(const struct model_step *step, enum field_name name)
{
    return form_value(step->form, step->commit.instruction.word, name);
}

static uint64_t open_register_bits(const struct latitude *latitude, const struct model_step *step)
{
    if (!mnemonic_has(step->form, "SSR"))
        return 0;
    /* A form has one of the two fields, and the other reads as zero. */
    uint64_t address = step_field(step, FIELD_SSR_ID) | step_field(step, FIELD_SSRID);
    if (address == CORE_STATE)
        return context_bit | (latitude->flags_open ? float_flags : 0);
    for (size_t i = 0; i < COUNT_OF(open_registers); i++)
        if (address % RING_STRIDE >= open_registers[i].first &&
            address % RING_STRIDE <= open_registers[i].last)
            return UINT64_MAX;
    return 0;
}

static bool is_negated_fusion(const struct form *form)
{
    return form->id == FORM_FNMADD || form->id == FORM_FNMSUB;
}

/* FEXP need not round correctly. FNMADD and FNMSUB may negate before or after they round. */
static bool is_allowed_neighbour(const struct simulator *simulator, const struct model_step *step,
                                 uint64_t value)
{
    if (step->form->id != FORM_FEXP && !is_negated_fusion(step->form))
        return false;
    enum data_type type = step_field(step, FIELD_SrcType) ? TYPE_FP32 : TYPE_FP64;
    uint64_t rounding = simulator_get(simulator, STATE_SYSREG, CORE_STATE) >> ROUNDING_SHIFT & 7;
    bool inexact =
        step->form->id == FORM_FEXP || rounding == ROUNDING_DOWN || rounding == ROUNDING_UP;
    uint64_t steps;
    return (type == TYPE_FP64 || value <= UINT32_MAX) &&
           float_steps_apart(type, step->writes[0].value, value, &steps) && steps <= inexact;
}

bool adopt_open_result(struct latitude *latitude, struct simulator *simulator,
                       struct model_step *step, const struct trace_record *record)
{
    if (step->write_count != 1 || step->trapped)
        return false;
    struct step_write *write = &step->writes[0];
    uint64_t open = open_register_bits(latitude, step), value = record->value[TRACE_WRITE_VALUE];
    if (!record->has[TRACE_WRITE_VALUE] ||
        (record->from_decoder && !form_field(step->form, FIELD_RegDst))) {
        if (open == UINT64_MAX || step->form->id == FORM_FEXP)
            latitude->drift = "the trace did not give an earlier result that the ISA leaves open";
        return false;
    }
    uint64_t changed = value ^ write->value;
    if (changed ? changed & ~open && !is_allowed_neighbour(simulator, step, value)
                : open != UINT64_MAX)
        return false;
    write->value = value;
    if (write->selector < GPR_COUNT)
        return simulator_set(simulator, STATE_GPR, write->selector, value);
    return simulator_set(simulator, write->selector == PUSH_TO_T ? STATE_QUEUE_T : STATE_QUEUE_U, 0,
                         value);
}

static const char *doubt_about_ending(const struct latitude *latitude,
                                      const struct simulator *simulator, const struct form *form)
{
    if (latitude->block_was_trapped)
        return "what a handler does with the block that trapped is disputed (erratum 11)";
    if (!form)
        return NULL;
    if (latitude->in_tile_block && ends_block(form))
        return "which tile blocks may commit is in part disputed, and in part a matter of capacity";
    if (form->id == FORM_B_DATR && (simulator_get(simulator, STATE_IOR_PRESENT, 0) ||
                                    simulator_get(simulator, STATE_IOT_COUNT, 0) ||
                                    simulator_get(simulator, STATE_IOS_COUNT, 0)))
        return "B.DATR after B.IOR, B.IOT or B.IOS is disputed (erratum 3)";
    if ((form->id == FORM_C_CMP_EQI || form->id == FORM_C_CMP_NEI) &&
        !simulator_get(simulator, STATE_QUEUE_T_VALID, 0))
        return "whether C.CMP traps on an empty queue is disputed";
    return NULL;
}

void latitude_before(struct latitude *latitude, const struct simulator *simulator,
                     const struct form *form)
{
    latitude->previous_doubt = latitude->step_doubt;
    latitude->step_doubt = doubt_about_ending(latitude, simulator, form);
}

/* These come from the platform: its memory map, its timer and its debug unit. */
static bool is_platform_trap(uint64_t number)
{
    static const enum fault faults[] = {FAULT_INSTRUCTION_PAGE, FAULT_DATA_PAGE, FAULT_INTERRUPT,
                                        FAULT_HARDWARE_BREAKPOINT, FAULT_HARDWARE_WATCHPOINT};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (number == fault_trap_number(faults[i]))
            return true;
    return false;
}

static bool loads_open_bytes(const struct latitude *latitude, const struct model_step *step)
{
    for (unsigned i = 0; latitude->has_open_bytes && i < step->access_count; i++) {
        const struct step_access *access = &step->accesses[i];
        if (!access->store && access->address <= latitude->open_last &&
            access->address + access->size - 1 >= latitude->open_first)
            return true;
    }
    return false;
}

static const char open_tile_data[] =
    "the data came from a tile whose values may be open or disputed";
static const char frame_pointer[] = "whether frame commands use R1 or R2 as sp is disputed";

const char *excuse_difference(const struct latitude *latitude, const struct comparison *comparison,
                              const struct trace_record *record)
{
    const struct model_step *step = comparison->step;
    enum trace_field field = comparison->difference.field;
    if (latitude->drift)
        return latitude->drift;
    if (!step->trapped && trace_flag(record, TRACE_TRAP_VALID) &&
        is_platform_trap(record->value[TRACE_TRAP_NUMBER]))
        return "the model has no interrupts, memory map or debug unit to give that trap";
    if (field == TRACE_PC)
        return latitude->previous_doubt;
    if (field == TRACE_LENGTH || field == TRACE_WORD)
        return step->form && step->form->id == FORM_BSTART_CALL && record->value[TRACE_LENGTH] == 2
                   ? "BSTART.CALL is also two 16-bit instructions (erratum 12)"
                   : NULL;
    if (is_frame_command(step->form))
        return frame_pointer;
    if (field == TRACE_WRITE_VALUE && has_unknown_format(step->form, step->commit.instruction.word))
        return "the specification gives this DstType no format";
    if (field == TRACE_LOADED || field == TRACE_STORED || field == TRACE_WRITE_VALUE)
        return loads_open_bytes(latitude, step) ? open_tile_data : NULL;
    return field <= TRACE_TRAP_ARGUMENT || field == TRACE_NEXT_PC ? latitude->step_doubt : NULL;
}

/* No erratum or tolerance touches these, on whole bytes and with no attributes or Shared tiles. */
static bool keeps_tiles_exact(const struct model_step *step)
{
    static const char *const exact[] = {"TLOAD", "TSTORE", "TADD", "TSUB",
                                        "TMUL",  "TAND",   "TOR",  "TXOR"};
    if (!form_starts_tile_block(step->form))
        return step->form->id != FORM_B_DATR && !mnemonic_has(step->form, "B.IOS");
    const struct tile_operation *operation =
        tile_operation_started(step->form, step->commit.instruction.word);
    uint64_t type = step_field(step, FIELD_DataType);
    for (size_t i = 0; type < TYPE_CODES && i < COUNT_OF(exact); i++)
        if (strcmp(operation->name, exact[i]) == 0)
            return data_type_bits(type) >= 8;
    return false;
}

/* The two readings of a source then differ (erratum 6). */
static bool reuses_a_hand(const struct simulator *simulator)
{
    for (unsigned first = 0; first < TILE_COUNT; first += TILES_IN_A_HAND)
        if (simulator_get(simulator, STATE_TILE_ALLOCATED, first + 1))
            return true;
    return false;
}

static void note_tile_commit(struct latitude *latitude, const struct simulator *simulator)
{
    latitude->tiles_open |= reuses_a_hand(simulator);
    if (!latitude->tiles_open || !simulator_get(simulator, STATE_STEP_WRITTEN_BYTES, 0))
        return;
    uint64_t first = simulator_get(simulator, STATE_STEP_WRITTEN_FIRST, 0);
    uint64_t last = simulator_get(simulator, STATE_STEP_WRITTEN_LAST, 0);
    if (!latitude->has_open_bytes || first < latitude->open_first)
        latitude->open_first = first;
    if (last > latitude->open_last)
        latitude->open_last = last;
    latitude->has_open_bytes = true;
}

void latitude_after(struct latitude *latitude, const struct simulator *simulator,
                    const struct comparison *comparison)
{
    const struct model_step *step = comparison->step;
    bool block_active = simulator_get(simulator, STATE_BLOCK_ACTIVE, 0);
    bool at_boundary = step->form && ends_block(step->form);
    if (latitude->in_tile_block && at_boundary)
        note_tile_commit(latitude, simulator);
    latitude->in_tile_block &= block_active;
    latitude->block_was_trapped = block_active && (latitude->block_was_trapped || step->trapped);
    if (step->trapped || !step->form)
        return;
    if (mnemonic_has(step->form, "BSTART") || step->form->id == FORM_ACRE) {
        latitude->in_tile_block = form_starts_tile_block(step->form);
        latitude->block_was_trapped = false;
    }
    latitude->tiles_open |= latitude->in_tile_block && !keeps_tiles_exact(step);
    latitude->flags_open |= step->form->id == FORM_FEXP || form_field(step->form, FIELD_SrcA) ||
                            has_unknown_format(step->form, step->commit.instruction.word) ||
                            (latitude->in_tile_block && step->form->family == FAMILY_CMD);

    /* A value in doubt that the trace does not show may come to light anywhere later. */
    bool saw_value = comparison->compared[TRACE_WRITE_VALUE];
    if (is_frame_command(step->form) && !(comparison->shown_writes & 1 && saw_value))
        latitude->drift = frame_pointer;
    if (!saw_value && !comparison->compared[TRACE_LOADED] && loads_open_bytes(latitude, step))
        latitude->drift = open_tile_data;
}
