/* Atomics and DMA. With one thread, the far, acquire and release bits change nothing. */
#include "model/decoded.h"
#include "model/port.h"
#include "model/scalar/integer.h"

enum { DMA_BYTES = 64 };

/* Checks the address in SrcL, and loads from it. */
static bool load_old(struct machine *m, const struct decoded *d, unsigned size, uint64_t *old)
{
    uint64_t address = source(m, d, FIELD_SrcL);
    if (!check_aligned(m, address, size))
        return false;
    *old = load(m, address, size);
    return true;
}

/* Only a word is sign-extended. SW.* and SD.* have no RegDst, and so write register zero. */
static bool return_old(struct machine *m, const struct decoded *d, unsigned size, uint64_t old)
{
    write_register(m, field(d, FIELD_RegDst), size == 4 ? sign_extended(old, 32) : old);
    return true;
}

static bool load_reserved(struct machine *m, const struct decoded *d, unsigned size)
{
    uint64_t old;
    if (!load_old(m, d, size, &old))
        return false;
    m->reservation = (struct reservation){true, size, source(m, d, FIELD_SrcL), m->steps};
    return return_old(m, d, size, old);
}

/* One that misses the reservation does not look at its address, so it cannot fault. */
static bool store_conditional(struct machine *m, const struct decoded *d, unsigned size)
{
    uint64_t address = source(m, d, FIELD_SrcR);
    struct reservation held = m->reservation;
    bool holds = held.valid && address / RESERVATION_BYTES == held.address / RESERVATION_BYTES;
    if (held.valid && (held.step + 1 != m->steps || held.address != address || held.size != size))
        note_open(m, PTO_OPEN_RESERVATION);
    m->reservation.valid = false;
    if (holds) {
        if (!check_aligned(m, address, size))
            return false;
        store(m, address, size, source(m, d, FIELD_SrcL));
    }
    write_result(m, d, !holds);
    return true;
}

static bool compare_and_swap(struct machine *m, const struct decoded *d, unsigned size)
{
    uint64_t old;
    if (!load_old(m, d, size, &old))
        return false;
    if (old == zero_extended(source(m, d, FIELD_SrcR), 8 * size))
        store(m, source(m, d, FIELD_SrcL), size, source(m, d, FIELD_SrcD));
    return return_old(m, d, size, old);
}

static bool update(struct machine *m, const struct decoded *d, unsigned size,
                   enum integer_operation operation)
{
    uint64_t old;
    if (!load_old(m, d, size, &old))
        return false;
    store(m, source(m, d, FIELD_SrcL), size,
          operate(operation, 8 * size, old, source(m, d, FIELD_SrcR)));
    return return_old(m, d, size, old);
}

/* The ranges may overlap, so all is read before any is written. */
static bool copy_line(struct machine *m, const struct decoded *d)
{
    uint64_t from = source(m, d, FIELD_SrcL), to = source(m, d, FIELD_SrcR);
    uint8_t line[DMA_BYTES];
    if (!check_access(m, from, DMA_BYTES, 1) || !check_access(m, to, DMA_BYTES, 1))
        return false;
    read_bytes(m, from, line, DMA_BYTES);
    write_bytes(m, to, line, DMA_BYTES);
    return true;
}

ROUTINE(DMA, copy_line(m, d))

ROUTINE(LR_B, load_reserved(m, d, 1))
ROUTINE(SC_B, store_conditional(m, d, 1))
ROUTINE(SWAPB, update(m, d, 1, REPLACE))
ROUTINE(CASB, compare_and_swap(m, d, 1))
ROUTINE(HL_CASB, compare_and_swap(m, d, 1))
ROUTINE(LR_H, load_reserved(m, d, 2))
ROUTINE(SC_H, store_conditional(m, d, 2))
ROUTINE(SWAPH, update(m, d, 2, REPLACE))
ROUTINE(CASH, compare_and_swap(m, d, 2))
ROUTINE(HL_CASH, compare_and_swap(m, d, 2))
ROUTINE(LR_W, load_reserved(m, d, 4))
ROUTINE(SC_W, store_conditional(m, d, 4))
ROUTINE(SWAPW, update(m, d, 4, REPLACE))
ROUTINE(CASW, compare_and_swap(m, d, 4))
ROUTINE(HL_CASW, compare_and_swap(m, d, 4))
ROUTINE(LR_D, load_reserved(m, d, 8))
ROUTINE(SC_D, store_conditional(m, d, 8))
ROUTINE(SWAPD, update(m, d, 8, REPLACE))
ROUTINE(CASD, compare_and_swap(m, d, 8))
ROUTINE(HL_CASD, compare_and_swap(m, d, 8))

ROUTINE(LW_ADD, update(m, d, 4, ADD))
ROUTINE(LW_AND, update(m, d, 4, AND))
ROUTINE(LW_OR, update(m, d, 4, OR))
ROUTINE(LW_XOR, update(m, d, 4, XOR))
ROUTINE(LW_SMIN, update(m, d, 4, MIN))
ROUTINE(LW_SMAX, update(m, d, 4, MAX))
ROUTINE(LW_UMIN, update(m, d, 4, MINU))
ROUTINE(LW_UMAX, update(m, d, 4, MAXU))

ROUTINE(LD_ADD, update(m, d, 8, ADD))
ROUTINE(LD_AND, update(m, d, 8, AND))
ROUTINE(LD_OR, update(m, d, 8, OR))
ROUTINE(LD_XOR, update(m, d, 8, XOR))
ROUTINE(LD_SMIN, update(m, d, 8, MIN))
ROUTINE(LD_SMAX, update(m, d, 8, MAX))
ROUTINE(LD_UMIN, update(m, d, 8, MINU))
ROUTINE(LD_UMAX, update(m, d, 8, MAXU))

ROUTINE(SW_ADD, update(m, d, 4, ADD))
ROUTINE(SW_AND, update(m, d, 4, AND))
ROUTINE(SW_OR, update(m, d, 4, OR))
ROUTINE(SW_XOR, update(m, d, 4, XOR))
ROUTINE(SW_SMIN, update(m, d, 4, MIN))
ROUTINE(SW_SMAX, update(m, d, 4, MAX))
ROUTINE(SW_UMIN, update(m, d, 4, MINU))
ROUTINE(SW_UMAX, update(m, d, 4, MAXU))

ROUTINE(SD_ADD, update(m, d, 8, ADD))
ROUTINE(SD_AND, update(m, d, 8, AND))
ROUTINE(SD_OR, update(m, d, 8, OR))
ROUTINE(SD_XOR, update(m, d, 8, XOR))
ROUTINE(SD_SMIN, update(m, d, 8, MIN))
ROUTINE(SD_SMAX, update(m, d, 8, MAX))
ROUTINE(SD_UMIN, update(m, d, 8, MINU))
ROUTINE(SD_UMAX, update(m, d, 8, MAXU))
