/* What a core and its testbench say, handed to each candidate. */
#include <inttypes.h>

#include "isa/fault.h"
#include "model/compare/lockstep.h"
#include "model/compare/tiles.h"

enum { INTERRUPT_IDS = 64 };

static void write_everywhere(struct pto_lockstep *self, struct device_value written)
{
    uint8_t bytes[sizeof written.value];
    for (unsigned i = 0; i < written.size; i++)
        bytes[i] = written.value >> 8 * i;
    for (unsigned i = 0; i < self->candidates.count; i++) {
        struct history *history = &self->candidates.items[i]->history;
        pto_write_memory(history_twin(history), written.address, bytes, written.size);
        if (pto_write_memory(history->now, written.address, bytes, written.size) != PTO_SUCCESS)
            decide_because(self, PTO_VERDICT_NONE, "the model gave up: %s", pto_why(history->now));
    }
}

static void feed_devices(struct pto_lockstep *self, const struct pto_retired *record)
{
    struct device_value value;
    uint64_t trusted_before = self->progress.devices.taken_on_trust;
    for (bool first = true; take_device_value(&self->progress.devices, record, first, &value);
         first = false)
        write_everywhere(self, value);
    self->rules.trusts_load = self->progress.devices.taken_on_trust != trusted_before;
}

/* A difference at a break in the core's own count is the testbench's, and not the core's. */
static void follow_order(struct pto_lockstep *self, const struct pto_retired *record)
{
    struct progress *progress = &self->progress;
    bool is_first = !progress->records++;
    if (!progress->has_order)
        return;
    bool is_next = is_first || record->order - progress->order <= 1;
    if (record->has_order && !is_next && !is_open(self))
        decide_because(self, PTO_VERDICT_BAD_INPUT,
                       "the records are out of order, or some are lost: number %" PRIu64
                       ", at %s %" PRIu64 ", follows number %" PRIu64,
                       record->order, stamp_name(self), record->stamp, progress->order);
    progress->has_order = record->has_order && is_next;
    progress->order = record->order;
}

static void follow_record(struct pto_lockstep *self, const struct pto_retired *record)
{
    struct candidates *all = &self->candidates;
    const struct devices *devices = &self->progress.devices;
    if (devices->waiting_count | devices->range_count)
        feed_devices(self, record);
    for (unsigned i = 0; i < all->count; i++)
        take_record(all, all->items[i], record);
    self->rules.clocks.are_known = self->rules.trusts_load = false;
    if (self->verdict == PTO_VERDICT_RUNNING && (all->count > 1 || all->items[0]->fate))
        settle(self);
    follow_order(self, record);
}

/* What follows a stop address is not the program's to answer for. */
static void follow_drain(struct pto_lockstep *self, const struct pto_retired *record)
{
    if (!self->finished)
        self->drain.records++;
    else if (!drains(&self->drain, &self->candidates, record))
        decide_because(self, PTO_VERDICT_NONE,
                       "the %s goes on with other work at %s %" PRIu64
                       ", after the program's end; give it one run, and end it there",
                       source_name(&self->rules), stamp_name(self), record->stamp);
}

enum pto_verdict pto_lockstep_retire(struct pto_lockstep *lockstep,
                                     const struct pto_retired *retired)
{
    if (!is_open(lockstep))
        return verdict_of(lockstep);
    if (!retired)
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT, "a record is NULL");
    lockstep->progress.present |= is_running(lockstep) ? retired->has : 0;
    struct pto_retired masked;
    if (retired->has & lockstep->rules.options.ignored) {
        masked = *retired;
        masked.has &= ~lockstep->rules.options.ignored;
        retired = &masked;
    }
    if (is_running(lockstep) &&
        (!lockstep->candidates.await_parts || end_all_parts(lockstep, retired)))
        follow_record(lockstep, retired);
    else if (is_open(lockstep))
        follow_drain(lockstep, retired);
    return lockstep->verdict;
}

static enum pto_verdict follow_trap(struct pto_lockstep *self, const struct platform_trap *trap)
{
    struct candidates *all = &self->candidates;
    if (!end_all_parts(self, NULL))
        return self->verdict;
    for (unsigned i = 0; i < all->count; i++)
        take_platform_trap(all, all->items[i], trap);
    ++*(trap->is_interrupt ? &self->progress.interrupts : &self->progress.platform_traps);
    return settle(self);
}

enum pto_verdict pto_lockstep_interrupt(struct pto_lockstep *lockstep, uint64_t stamp, uint64_t pc,
                                        unsigned id)
{
    if (!is_running(lockstep))
        return verdict_of(lockstep);
    if (id >= INTERRUPT_IDS)
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT, "an interrupt's ID is 0 to 63");
    return follow_trap(lockstep, &(struct platform_trap){stamp, pc, true, id, 0});
}

enum pto_verdict pto_lockstep_raise(struct pto_lockstep *lockstep, uint64_t stamp, uint64_t pc,
                                    unsigned number, uint64_t argument)
{
    if (!is_running(lockstep))
        return verdict_of(lockstep);
    if (!is_platform_trap(number) || number == fault_trap_number(FAULT_INTERRUPT))
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT,
                              "trap %u is not a page fault, or a hardware breakpoint or watchpoint",
                              number);
    return follow_trap(lockstep, &(struct platform_trap){stamp, pc, false, number, argument});
}

static bool takes_size(struct pto_lockstep *self, unsigned size)
{
    if (is_running(self) && (size < 1 || size > sizeof(uint64_t)))
        decide_because(self, PTO_VERDICT_BAD_INPUT, "a value has 1 to 8 bytes, not %u", size);
    return is_running(self);
}

enum pto_verdict pto_lockstep_device_value(struct pto_lockstep *lockstep, uint64_t address,
                                           unsigned size, uint64_t value)
{
    if (!takes_size(lockstep, size))
        return verdict_of(lockstep);
    struct devices *devices = &lockstep->progress.devices;
    if (devices->waiting_count == PTO_MAX_DEVICE_VALUES)
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT,
                              "64 values of devices wait, the oldest from 0x%" PRIx64
                              ", and no load has retired with them",
                              devices->waiting[0].address);
    devices->waiting[devices->waiting_count++] = (struct device_value){address, value, size};
    return lockstep->verdict;
}

enum pto_verdict pto_lockstep_device_range(struct pto_lockstep *lockstep, uint64_t first,
                                           uint64_t last)
{
    if (!is_running(lockstep))
        return verdict_of(lockstep);
    struct devices *devices = &lockstep->progress.devices;
    if (first > last || devices->range_count == PTO_MAX_DEVICES)
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT,
                              "there may be 16 ranges of devices, none of them empty");
    devices->ranges[devices->range_count++] = (struct span){first, last};
    return lockstep->verdict;
}

enum pto_verdict pto_lockstep_write_memory(struct pto_lockstep *lockstep, uint64_t address,
                                           unsigned size, uint64_t value)
{
    if (takes_size(lockstep, size))
        write_everywhere(lockstep, (struct device_value){address, value, size});
    return verdict_of(lockstep);
}

enum pto_verdict pto_lockstep_clocks(struct pto_lockstep *lockstep, uint64_t time, uint64_t cycles)
{
    if (is_running(lockstep))
        lockstep->rules.clocks = (struct clocks){true, time, cycles};
    return verdict_of(lockstep);
}

/* A tile unit may finish after the store to the finisher has retired. */
enum pto_verdict pto_lockstep_tile(struct pto_lockstep *lockstep, uint64_t stamp, unsigned result,
                                   uint64_t first, const uint64_t *elements, size_t count)
{
    if (!is_open(lockstep) || (!is_running(lockstep) && !lockstep->finished))
        return verdict_of(lockstep);
    if (count && !elements)
        return decide_because(lockstep, PTO_VERDICT_BAD_INPUT, "a tile's elements are NULL");
    struct candidates *all = &lockstep->candidates;
    if (!is_running(lockstep))
        all->items[0]->fate = FATE_AGREES;
    for (unsigned i = 0; i < all->count; i++)
        compare_tile(all->items[i], &(struct tile_elements){stamp, result, first, elements, count});
    lockstep->tally.whole_tiles = all->items[0]->tally.whole_tiles;
    lockstep->tally.elements = all->items[0]->tally.elements;
    return settle(lockstep);
}
