#include "model/compare/open_values.h"

#include "isa/fault.h"
#include "isa/float_format.h"
#include "isa/system_register.h"
#include "model/compare/shown_state.h"

enum { ROUNDING_DOWN = 1, ROUNDING_UP = 2 };

static bool reads_clock(const struct pto_record *step)
{
    const struct form *form = form_of(step);
    uint64_t address = form_is(form, FORM_READS_SSR) ? form_system_register(form, step->word) : 0;
    return address == SSR_TIME || address == SSR_CYCLE ||
           address % SSR_RING_STRIDE == SSR_TIMER_TIME;
}

/* Negating before or after the rounding differs only in the sign of zero, unless it is directed. */
static bool is_allowed_neighbour(struct pto_machine *machine, const struct pto_record *step,
                                 uint64_t value)
{
    if (!(step->open & (PTO_OPEN_ACCURACY | PTO_OPEN_NEGATION)))
        return false;
    enum data_type type =
        form_value(form_of(step), step->word, FIELD_SrcType) ? TYPE_FP32 : TYPE_FP64;
    uint64_t rounding = state_of(machine, STATE_SYSREG, SSR_CORE_STATE) >> CORE_STATE_ROUNDING & 7;
    bool inexact =
        step->open & PTO_OPEN_ACCURACY || rounding == ROUNDING_DOWN || rounding == ROUNDING_UP;
    uint64_t steps;
    return (type == TYPE_FP64 || value <= UINT32_MAX) &&
           float_steps_apart(type, step->writes[0].value, value, &steps) && steps <= inexact;
}

static bool shows_result(const struct pto_record *step, const struct pto_retired *record)
{
    return gives(record, PTO_FIELD_WRITE_VALUE) &&
           (!record->from_decoder || form_field(form_of(step), FIELD_RegDst));
}

bool adopt_open_result(struct open_values *open, struct history *history,
                       const struct pto_retired *record, bool knows_clocks)
{
    const struct pto_record *step = pto_last_record(history->now);
    if (step->write_count != 1 || step->trap.fault || (knows_clocks && reads_clock(step)))
        return false;
    bool is_near = step->open & (PTO_OPEN_ACCURACY | PTO_OPEN_NEGATION);
    uint64_t bits = is_near ? 0 : step->writes[0].open_bits;
    if (!shows_result(step, record)) {
        open->in_registers |= bits || is_near;
        return false;
    }
    uint64_t value = record->value[PTO_FIELD_WRITE_VALUE], changed = value ^ step->writes[0].value;
    if (!changed)
        return bits == UINT64_MAX;
    if (changed & ~bits && !is_allowed_neighbour(history->now, step, value))
        return false;
    pto_amend_write(history_twin(history), 0, value);
    pto_amend_write(history->now, 0, value);
    return true;
}

static bool has_open_bytes(const struct open_values *open, uint64_t address, uint64_t size)
{
    for (unsigned i = 0; i < open->span_count; i++)
        if (address <= open->spans[i].last && address + size - 1 >= open->spans[i].first)
            return true;
    return false;
}

static uint64_t gap_between(struct span one, struct span other)
{
    return one.last < other.first   ? other.first - one.last - 1
           : other.last < one.first ? one.first - other.last - 1
                                    : 0;
}

static void add_open_bytes(struct open_values *open, struct span added)
{
    struct span *nearest = open->spans;
    for (unsigned i = 1; i < open->span_count; i++)
        if (gap_between(open->spans[i], added) < gap_between(*nearest, added))
            nearest = &open->spans[i];
    if (!open->span_count || (open->span_count < OPEN_SPANS && gap_between(*nearest, added))) {
        open->spans[open->span_count++] = added;
        return;
    }
    nearest->first = added.first < nearest->first ? added.first : nearest->first;
    nearest->last = added.last > nearest->last ? added.last : nearest->last;
}

static bool copies_open_bytes(const struct open_values *open, const struct pto_record *step)
{
    for (uint32_t i = 0; open->span_count && i < step->range_count; i++)
        if (!step->ranges[i].store &&
            has_open_bytes(open, step->ranges[i].address, step->ranges[i].size))
            return true;
    return false;
}

static void leave_tiles(struct open_values *open)
{
    for (const struct tile_result *tile = open->tiles; tile < open->tiles + open->tile_count;
         tile++) {
        bool is_known = tile->shown == tile->size && !(tile->made.open & PTO_OPEN_PADDING);
        open->in_tiles |= tile->made.open && !is_known;
        open->in_any_tile |= tile->from_open_bytes && !is_known;
    }
}

/* A source that the core showed, and the model took, is open no longer. */
static void note_tiles(struct open_values *open, struct pto_machine *machine, bool from_open_bytes)
{
    const struct pto_record *step = pto_last_record(machine);
    leave_tiles(open);
    open->tile_count = step->tile_count;
    open->tile_block_end = step->tpc;
    for (unsigned i = 0; i < step->tile_count; i++) {
        struct tile_result *tile = &open->tiles[i];
        *tile = (struct tile_result){.made = step->tiles[i],
                                     .from_open_bytes = from_open_bytes,
                                     .size = tile_shape_of(machine, step->tiles[i].tile).size};
        if (!open->in_tiles)
            tile->made.open &= ~PTO_OPEN_SOURCE;
        if (from_open_bytes || open->in_any_tile)
            tile->made.open |= PTO_OPEN_SOURCE;
    }
}

void follow_bulk_data(struct open_values *open, struct pto_machine *machine)
{
    const struct pto_record *step = pto_last_record(machine);
    bool is_tile_work = step->block_events & PTO_BLOCK_TILE_WORK;
    bool from_open_bytes = copies_open_bytes(open, step);
    if (is_tile_work)
        note_tiles(open, machine, from_open_bytes);
    bool trusts_marks = open->in_tiles || step->open & ~PTO_OPEN_SOURCE;
    bool all_open = from_open_bytes || (is_tile_work && open->in_any_tile);
    for (size_t i = 0; i < step->range_count; i++) {
        const struct pto_range *range = &step->ranges[i];
        if (range->store && (all_open || (range->open && trusts_marks)))
            add_open_bytes(open, (struct span){range->address, range->address + range->size - 1});
    }
}

/* A set of the step's accesses. */
static uint32_t open_loads(const struct open_values *open, const struct pto_record *step)
{
    uint32_t loads = 0;
    for (unsigned i = 0; i < step->access_count; i++) {
        const struct pto_access *access = &step->accesses[i];
        loads |= (uint32_t)(!access->store && has_open_bytes(open, access->address, access->size))
                 << i;
    }
    return loads;
}

void follow_loads(struct open_values *open, const struct pto_record *step,
                  const struct comparison *comparison)
{
    uint32_t loads = open_loads(open, step);
    bool saw_value = comparison->compared & (FIELD_BIT(WRITE_VALUE) | FIELD_BIT(LOADED));
    open->in_registers |=
        loads && (!saw_value || (step->write_count > 1 && loads & ~comparison->shown_accesses));
}

bool is_platform_trap(uint64_t number)
{
    static const enum fault faults[] = {FAULT_INSTRUCTION_PAGE, FAULT_DATA_PAGE, FAULT_INTERRUPT,
                                        FAULT_HARDWARE_BREAKPOINT, FAULT_HARDWARE_WATCHPOINT};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (number == fault_trap_number(faults[i]))
            return true;
    return false;
}

const char *doubt_about_difference(const struct open_values *open, const struct pto_record *step,
                                   const struct pto_retired *record, enum pto_field field)
{
    const uint32_t of_fetch = FIELD_BIT(PC) | FIELD_BIT(LENGTH) | FIELD_BIT(WORD);
    const uint32_t of_data = FIELD_BIT(LOADED) | FIELD_BIT(STORED) | FIELD_BIT(WRITE_VALUE);
    if (open->in_registers)
        return "the core did not give an earlier result that the ISA leaves open";
    if (!step->trap.fault && raises(record, PTO_FIELD_TRAP_VALID) &&
        gives(record, PTO_FIELD_TRAP_NUMBER) &&
        is_platform_trap(record->value[PTO_FIELD_TRAP_NUMBER]))
        return "that trap comes from the platform; hand it over as an interrupt or a platform trap";
    if (of_fetch >> field & 1)
        return NULL;
    if (of_data >> field & 1)
        return open_loads(open, step) ? "the data came from a tile whose values are open; hand "
                                        "over each tile as it is made"
                                      : NULL;
    return step->open & PTO_OPEN_CAPACITY
               ? "the step rests on a capacity, which the ISA leaves open"
               : NULL;
}
