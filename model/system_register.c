#include "model/system_register.h"

#include <string.h>

#include "model/block/undo.h"

/* The asynchronous and has-argument flags, the cause and the number. */
static const uint64_t trapno_bits = 0xc000ffffff00003f;

bool system_register_allows(const struct machine *m, uint64_t address, unsigned ring,
                            unsigned access)
{
    const struct system_register *found = m->release->system_register_at(address);
    return found && !(access & ~found->traits) && (ring == 0 || !is_ring_register(address));
}

static uint64_t time_now(const struct machine *m)
{
    return m->steps + m->time_offset;
}

/* The timer shows as pending while it is due. Only the caller delivers an interrupt. */
static uint64_t pending_interrupts(struct machine *m, unsigned ring)
{
    uint64_t due = *ring_register(m, ring, SSR_TIMER_TIMECMP), timer = ring == 0 ? 1 << 1 : 1 << 3;
    return (*ring_register(m, ring, SSR_IPENDING) & ~timer) |
           (due && time_now(m) >= due ? timer : 0);
}

uint64_t read_system_register(struct machine *m, unsigned address)
{
    unsigned ring = address / SSR_RING_STRIDE;
    switch (address % SSR_RING_STRIDE) {
    case SSR_TIME:
    case SSR_TIMER_TIME:
        return time_now(m);
    case SSR_CYCLE:
        return m->steps + m->cycle_offset;
    case SSR_IPENDING:
        return pending_interrupts(m, ring);
    case SSR_TOPEI:
        return pending_interrupts(m, ring) ? __builtin_ctzll(pending_interrupts(m, ring)) : 0;
    default:
        return *system_register_storage(m, address);
    }
}

uint64_t open_register_bits(const struct machine *m, unsigned address)
{
    if (address == SSR_CORE_STATE)
        return m->open_core_state;
    return m->release->system_register_at(address)->traits & SSR_OPEN ? UINT64_MAX : 0;
}

static void assign(struct machine *m, unsigned address, uint64_t value)
{
    if (m->undo.active)
        log_system_register(m, address);
    *system_register_storage(m, address) = value;
}

static void end_interrupt(struct machine *m, unsigned ring, uint64_t id)
{
    unsigned base = ring * SSR_RING_STRIDE;
    if (id < 64)
        assign(m, base + SSR_IPENDING,
               *ring_register(m, ring, SSR_IPENDING) & ~(UINT64_C(1) << id));
    assign(m, base + SSR_TRAPNO,
           zero_extended(*ring_register(m, ring, SSR_TRAPNO), TRAPNO_HAS_ARGUMENT));
}

void write_system_register(struct machine *m, unsigned address, uint64_t value)
{
    if (address == SSR_CORE_STATE)
        m->open_core_state = 0;
    if (address % SSR_RING_STRIDE == SSR_EOIEI)
        end_interrupt(m, address / SSR_RING_STRIDE, value);
    else
        assign(m, address, address % SSR_RING_STRIDE == SSR_TRAPNO ? value & trapno_bits : value);
}

void reset_system_registers(struct machine *m)
{
    m->base_registers[SSR_VERSION] = 1;
    m->base_registers[SSR_TILE_CAPACITY] = TILE_FILE_BYTES;
    for (unsigned ring = 0; ring < RING_COUNT; ring++) {
        if (m->untouched_rings >> ring & 1)
            continue;
        memset(m->ring_registers[ring], 0, sizeof m->ring_registers[ring]);
        *ring_register(m, ring, SSR_ECONFIG) = 3; /* both kinds of interrupt are enabled */
        m->untouched_rings |= 1U << ring;
    }
}
