/* FENTRY, FEXIT, FRET.RA and FRET.STK. A fault keeps what they have done, and the same command at
 * the same address then does the rest. */
#include "model/block/block.h"
#include "model/port.h"
#include "model/readings.h"

/* A range wraps from R23 to R2. */
enum { FIRST_REGISTER = 2, SLOT_BYTES = 8 };

static unsigned register_at(const struct frame *frame, unsigned slot)
{
    return FIRST_REGISTER + (frame->first - FIRST_REGISTER + slot) % FRAME_REGISTERS;
}

static unsigned first_register(const struct decoded *d)
{
    return field(d, d->id == FORM_FENTRY ? FIELD_SrcBegin : FIELD_DstBegin);
}

static unsigned register_count(const struct decoded *d)
{
    unsigned last = field(d, d->id == FORM_FENTRY ? FIELD_SrcEnd : FIELD_DstEnd);
    return (last + FRAME_REGISTERS - first_register(d)) % FRAME_REGISTERS + 1;
}

static bool begin_frame(struct machine *m, const struct decoded *d, unsigned count)
{
    struct frame *frame = &m->frame;
    uint64_t next_tpc = d->id == FORM_FRET_RA ? return_target(m) : m->record.next_tpc;
    if (d->id == FORM_FRET_RA && !check_target(m, next_tpc))
        return false;
    bool entering = d->id == FORM_FENTRY;
    unsigned stack_pointer = reading(m, READING_FRAMES_USE_R1) ? 1 : 2;
    uint64_t size = immediate(d), sp = read_register(m, stack_pointer);
    frame->active = true;
    frame->form = d->id;
    frame->first = first_register(d);
    frame->count = count;
    frame->done = 0;
    frame->tpc = m->tpc;
    frame->caller_sp = entering ? sp : sp + size;
    frame->next_tpc = next_tpc;
    for (unsigned slot = 0; entering && slot < count; slot++)
        frame->values[slot] = read_register(m, register_at(frame, slot));
    write_register(m, stack_pointer, entering ? sp - size : sp + size);
    return true;
}

static bool move_register(struct machine *m, struct frame *frame, unsigned slot)
{
    uint64_t address = frame->caller_sp - (slot + 1) * SLOT_BYTES;
    if (!check_aligned(m, address, SLOT_BYTES))
        return false;
    if (frame->form == FORM_FENTRY) {
        store(m, address, SLOT_BYTES, frame->values[slot]);
        return true;
    }
    uint64_t value = load(m, address, SLOT_BYTES);
    if (frame->form == FORM_FRET_STK && slot == 0) {
        if (!check_target(m, value))
            return false;
        frame->next_tpc = value;
    }
    if (register_at(frame, slot) == REGISTER_RA)
        set_return_address(m, value);
    else
        write_register(m, register_at(frame, slot), value);
    return true;
}

static bool move_registers(struct machine *m, const struct decoded *d)
{
    struct frame *frame = &m->frame;
    if (frame->tpc != m->tpc || frame->form != d->form->id)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    for (; frame->done < frame->count; frame->done++)
        if (!move_register(m, frame, frame->done))
            return false;
    frame->active = false;
    m->record.next_tpc = frame->next_tpc;
    return true;
}

/* Where it commits a block, it is checked first and has no effect if the block goes elsewhere. */
static bool move_frame(struct machine *m, const struct decoded *d)
{
    if (m->frame.active)
        return move_registers(m, d);
    unsigned count = register_count(d);
    if (immediate(d) < count * SLOT_BYTES)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if (m->block.active && reading(m, READING_FRAMES_COMMIT_BLOCK) && !commit_block(m, m->tpc))
        return false;
    if (m->tpc == m->record.tpc)
        return begin_frame(m, d, count) && move_registers(m, d);
    m->record.next_tpc = m->tpc;
    return true;
}

ROUTINE(FENTRY, move_frame(m, d))
ROUTINE(FEXIT, move_frame(m, d))
ROUTINE(FRET_RA, move_frame(m, d))
ROUTINE(FRET_STK, move_frame(m, d))
