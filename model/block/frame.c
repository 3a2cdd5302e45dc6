/* FENTRY, FEXIT, FRET.RA and FRET.STK. A fault keeps what they have done, and the same command at
 * the same address then does the rest. */
#include "model/block/block.h"

/* A range wraps from R23 to R2. The ASL's stack pointer is R2 too, though R1 is named sp. */
enum { FIRST_REGISTER = 2, STACK_POINTER = 2, SLOT_BYTES = 8 };

static unsigned register_at(const struct frame *frame, unsigned slot)
{
    return FIRST_REGISTER + (frame->first - FIRST_REGISTER + slot) % FRAME_REGISTERS;
}

static bool begin_frame(struct machine *m, const struct decoded *d)
{
    bool entering = d->form->id == FORM_FENTRY;
    unsigned first = field(d, entering ? FIELD_SrcBegin : FIELD_DstBegin);
    unsigned last = field(d, entering ? FIELD_SrcEnd : FIELD_DstEnd);
    uint64_t size = immediate(d), sp = read_register(m, STACK_POINTER);
    struct frame frame = {
        .active = true,
        .form = d->form->id,
        .first = first,
        .count = (last + FRAME_REGISTERS - first) % FRAME_REGISTERS + 1,
        .tpc = m->tpc,
        .caller_sp = entering ? sp : sp + size,
        .next_tpc = m->step.next_tpc,
    };
    if (size < frame.count * SLOT_BYTES)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    if (frame.form == FORM_FRET_RA) {
        if (!check_target(m, m->return_address))
            return false;
        frame.next_tpc = m->return_address;
    }
    for (unsigned slot = 0; slot < frame.count; slot++)
        frame.values[slot] = read_register(m, register_at(&frame, slot));
    write_register(m, STACK_POINTER, entering ? sp - size : sp + size);
    m->frame = frame;
    return true;
}

static bool move_register(struct machine *m, struct frame *frame, unsigned slot)
{
    uint64_t address = frame->caller_sp - (slot + 1) * SLOT_BYTES;
    if (!check_access(m, address, SLOT_BYTES, SLOT_BYTES))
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

bool move_frame(struct machine *m, const struct decoded *d)
{
    struct frame *frame = &m->frame;
    if (!frame->active && !begin_frame(m, d))
        return false;
    if (frame->tpc != m->tpc || frame->form != d->form->id)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    for (; frame->done < frame->count; frame->done++)
        if (!move_register(m, frame, frame->done))
            return false;
    frame->active = false;
    m->step.next_tpc = frame->next_tpc;
    return true;
}
