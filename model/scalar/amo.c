/* Atomics and DMA. With one thread, the far, acquire and release bits change nothing. */
#include "model/bits.h"
#include "model/scalar/scalar.h"

enum { DMA_BYTES = 64 };

struct row {
    bool (*run)(struct machine *m, const struct decoded *d, const struct row *row);
    unsigned size;
    enum operation operation;
};

/* Checks the address in SrcL, and loads from it. */
static bool fetch(struct machine *m, const struct decoded *d, const struct row *row, uint64_t *old)
{
    uint64_t address = source(m, d, FIELD_SrcL);
    if (!check_access(m, address, row->size, row->size))
        return false;
    *old = load(m, address, row->size);
    return true;
}

/* Only a word is sign-extended. SW.* and SD.* have no RegDst, and so write register zero. */
static bool return_old(struct machine *m, const struct decoded *d, const struct row *row,
                       uint64_t old)
{
    write_register(m, field(d, FIELD_RegDst), row->size == 4 ? sign_extended(old, 32) : old);
    return true;
}

static bool load_reserved(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t old;
    if (!fetch(m, d, row, &old))
        return false;
    m->reserved = true;
    m->reserved_granule = source(m, d, FIELD_SrcL) / RESERVATION_BYTES;
    return return_old(m, d, row, old);
}

/* One that misses the reservation does not look at its address, so it cannot fault. */
static bool store_conditional(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t address = source(m, d, FIELD_SrcR);
    bool holds = m->reserved && address / RESERVATION_BYTES == m->reserved_granule;
    m->reserved = false;
    if (holds) {
        if (!check_access(m, address, row->size, row->size))
            return false;
        store(m, address, row->size, source(m, d, FIELD_SrcL));
    }
    write_result(m, d, !holds);
    return true;
}

static bool compare_and_swap(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t old;
    if (!fetch(m, d, row, &old))
        return false;
    if (old == low_bits(source(m, d, FIELD_SrcR), 8 * row->size))
        store(m, source(m, d, FIELD_SrcL), row->size, source(m, d, FIELD_SrcD));
    return return_old(m, d, row, old);
}

static bool update(struct machine *m, const struct decoded *d, const struct row *row)
{
    uint64_t old;
    if (!fetch(m, d, row, &old))
        return false;
    store(m, source(m, d, FIELD_SrcL), row->size,
          operate(row->operation, 8 * row->size, old, source(m, d, FIELD_SrcR)));
    return return_old(m, d, row, old);
}

/* The ranges may overlap, so all is read before any is written. */
static bool copy_line(struct machine *m, const struct decoded *d)
{
    uint64_t from = source(m, d, FIELD_SrcL), to = source(m, d, FIELD_SrcR);
    uint8_t line[DMA_BYTES];
    if (!check_access(m, from, DMA_BYTES, 1) || !check_access(m, to, DMA_BYTES, 1))
        return false;
    for (unsigned i = 0; i < DMA_BYTES; i++)
        line[i] = memory_read(&m->memory, from + i, 1);
    for (unsigned i = 0; i < DMA_BYTES; i++)
        write_data(m, to + i, 1, line[i]);
    return true;
}

static const struct row rows[FORM_COUNT] = {
    [FORM_LR_B] = {.run = load_reserved, .size = 1},
    [FORM_SC_B] = {.run = store_conditional, .size = 1},
    [FORM_SWAPB] = {update, 1, REPLACE},
    [FORM_CASB] = {.run = compare_and_swap, .size = 1},
    [FORM_HL_CASB] = {.run = compare_and_swap, .size = 1},
    [FORM_LR_H] = {.run = load_reserved, .size = 2},
    [FORM_SC_H] = {.run = store_conditional, .size = 2},
    [FORM_SWAPH] = {update, 2, REPLACE},
    [FORM_CASH] = {.run = compare_and_swap, .size = 2},
    [FORM_HL_CASH] = {.run = compare_and_swap, .size = 2},
    [FORM_LR_W] = {.run = load_reserved, .size = 4},
    [FORM_SC_W] = {.run = store_conditional, .size = 4},
    [FORM_SWAPW] = {update, 4, REPLACE},
    [FORM_CASW] = {.run = compare_and_swap, .size = 4},
    [FORM_HL_CASW] = {.run = compare_and_swap, .size = 4},
    [FORM_LR_D] = {.run = load_reserved, .size = 8},
    [FORM_SC_D] = {.run = store_conditional, .size = 8},
    [FORM_SWAPD] = {update, 8, REPLACE},
    [FORM_CASD] = {.run = compare_and_swap, .size = 8},
    [FORM_HL_CASD] = {.run = compare_and_swap, .size = 8},

    [FORM_LW_ADD] = {update, 4, ADD},
    [FORM_LW_AND] = {update, 4, AND},
    [FORM_LW_OR] = {update, 4, OR},
    [FORM_LW_XOR] = {update, 4, XOR},
    [FORM_LW_SMIN] = {update, 4, MIN},
    [FORM_LW_SMAX] = {update, 4, MAX},
    [FORM_LW_UMIN] = {update, 4, MINU},
    [FORM_LW_UMAX] = {update, 4, MAXU},

    [FORM_LD_ADD] = {update, 8, ADD},
    [FORM_LD_AND] = {update, 8, AND},
    [FORM_LD_OR] = {update, 8, OR},
    [FORM_LD_XOR] = {update, 8, XOR},
    [FORM_LD_SMIN] = {update, 8, MIN},
    [FORM_LD_SMAX] = {update, 8, MAX},
    [FORM_LD_UMIN] = {update, 8, MINU},
    [FORM_LD_UMAX] = {update, 8, MAXU},

    [FORM_SW_ADD] = {update, 4, ADD},
    [FORM_SW_AND] = {update, 4, AND},
    [FORM_SW_OR] = {update, 4, OR},
    [FORM_SW_XOR] = {update, 4, XOR},
    [FORM_SW_SMIN] = {update, 4, MIN},
    [FORM_SW_SMAX] = {update, 4, MAX},
    [FORM_SW_UMIN] = {update, 4, MINU},
    [FORM_SW_UMAX] = {update, 4, MAXU},

    [FORM_SD_ADD] = {update, 8, ADD},
    [FORM_SD_AND] = {update, 8, AND},
    [FORM_SD_OR] = {update, 8, OR},
    [FORM_SD_XOR] = {update, 8, XOR},
    [FORM_SD_SMIN] = {update, 8, MIN},
    [FORM_SD_SMAX] = {update, 8, MAX},
    [FORM_SD_UMIN] = {update, 8, MINU},
    [FORM_SD_UMAX] = {update, 8, MAXU},
};

bool execute_amo(struct machine *m, const struct decoded *d)
{
    const struct row *row = &rows[d->form->id];
    return d->form->id == FORM_DMA ? copy_line(m, d) : row->run(m, d, row);
}
