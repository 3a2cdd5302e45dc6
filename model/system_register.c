#include "model/system_register.h"

#include <stddef.h>

#include "model/bits.h"

enum { TIME = 0x10, CORE_STATE = 0x20, VERSION = 0x23, TILE_CAPACITY = 0x27, CYCLE = 0xc00 };
enum { FIRST_RING_REGISTER = 0xf00, RING_STRIDE = 0x1000, READ_WRITE = MAY_READ | MAY_WRITE };

/* The asynchronous and has-argument flags, the cause and the number. */
static const uint64_t trapno_bits = 0xc000ffffff00003f;

static const struct range {
    uint16_t first, last;
    uint8_t access;
    bool in_every_ring;
} ranges[] = {
    {0x0000, 0x0001, READ_WRITE, false}, /* THREAD_PTR, GLOBAL_PTR */
    {0x0010, 0x0010, MAY_READ, false},   /* TIME */
    {0x0020, 0x0020, READ_WRITE, false}, /* CORE_STATE */
    {0x0021, 0x0024, MAY_READ, false},   /* CORE_ID to CORE_FEATURE */
    {0x0025, 0x0025, READ_WRITE, false}, /* CORE_FEATURE_ENABLE */
    {0x0026, 0x0027, MAY_READ, false},   /* THREAD_ID, TILE_CAPACITY */
    {0x0050, 0x0051, MAY_READ, false},   /* BLOCKNUM, BLOCKID */
    {0x0c00, 0x0c00, MAY_READ, false},   /* CYCLE */
    {0x0f00, 0x0f03, READ_WRITE, true},  /* ECSTATE to TRAPARG0 */
    {0x0f05, 0x0f07, READ_WRITE, true},  /* ETEMP to ECONFIG */
    {0x0f08, 0x0f09, MAY_READ, true},    /* IPENDING, TOPEI */
    {0x0f0a, 0x0f0a, MAY_WRITE, true},   /* EOIEI */
    {0x1f10, 0x1f16, READ_WRITE, false}, /* translation, for ring 1 only */
    {0x0f20, 0x0f20, MAY_READ, true},    /* TIMER_TIME */
    {0x0f21, 0x0f21, READ_WRITE, true},  /* TIMER_TIMECMP */
    {0x0f30, 0x0f31, READ_WRITE, true},  /* XBINFO, ACR_PARAM */
    {0x0f40, 0x0f51, READ_WRITE, true},  /* the trapped context */
    {0x0f80, 0x0f80, MAY_READ, true},    /* DBGID */
    {0x0f90, 0x0f97, READ_WRITE, true},  /* breakpoints */
    {0x0fa0, 0x0fa1, READ_WRITE, true},  /* DCCR0, DCVR0 */
    {0x0fb0, 0x0fb7, READ_WRITE, true},  /* watchpoints */
};

static bool belongs_to_a_ring(unsigned address)
{
    return address % RING_STRIDE >= FIRST_RING_REGISTER;
}

unsigned system_register_access(unsigned address, unsigned ring)
{
    if (address >= RING_COUNT * RING_STRIDE || (ring != 0 && belongs_to_a_ring(address)))
        return 0;
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        unsigned key = ranges[i].in_every_ring ? address % RING_STRIDE : address;
        if (key >= ranges[i].first && key <= ranges[i].last)
            return ranges[i].access;
    }
    return 0;
}

/* The timer is the only source of interrupts. It shows as pending, and nothing delivers it. */
static uint64_t read_ring_register(const struct machine *m, unsigned ring, unsigned index)
{
    const uint64_t *registers = m->ring_registers[ring];
    bool timer_due = registers[TIMER_TIMECMP] && m->cycle >= registers[TIMER_TIMECMP];
    unsigned timer_id = ring == 0 ? 1 : 3;
    switch (index) {
    case IPENDING:
        return timer_due << timer_id;
    case TOPEI:
        return timer_due ? timer_id : 0;
    case TIMER_TIME:
        return m->cycle;
    default:
        return registers[index];
    }
}

uint64_t read_system_register(const struct machine *m, unsigned address)
{
    if (belongs_to_a_ring(address))
        return read_ring_register(m, address / RING_STRIDE,
                                  address % RING_STRIDE - FIRST_RING_REGISTER);
    if (address == TIME || address == CYCLE)
        return m->cycle;
    return address == CORE_STATE ? m->core_state : m->base_registers[address];
}

static void write_ring_register(uint64_t *registers, unsigned index, uint64_t value)
{
    if (index == EOIEI)
        registers[TRAPNO] = low_bits(registers[TRAPNO], TRAPNO_HAS_ARGUMENT_SHIFT);
    else
        registers[index] = index == TRAPNO ? value & trapno_bits : value;
}

void write_system_register(struct machine *m, unsigned address, uint64_t value)
{
    if (belongs_to_a_ring(address))
        write_ring_register(m->ring_registers[address / RING_STRIDE],
                            address % RING_STRIDE - FIRST_RING_REGISTER, value);
    else if (address == CORE_STATE)
        m->core_state = value;
    else
        m->base_registers[address] = value;
}

void reset_system_registers(struct machine *m)
{
    m->base_registers[VERSION] = 1;
    m->base_registers[TILE_CAPACITY] = TILE_FILE_BYTES;
    for (unsigned ring = 0; ring < RING_COUNT; ring++)
        m->ring_registers[ring][ECONFIG] = 3; /* both kinds of interrupt are enabled */
}
