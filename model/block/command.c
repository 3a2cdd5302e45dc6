#include "model/block/block.h"

/* The context and cross-block commands have encodings, but no profile of 0.58.3 runs them. */
static bool reject(struct machine *m, const struct decoded *d)
{
    (void)d;
    return fail(m, FAULT_ILLEGAL_INSTRUCTION);
}

/* A command that is not here starts a block. */
static executor *const executors[FORM_COUNT] = {
    [FORM_BSTOP] = stop_block,
    [FORM_C_BSTOP] = stop_block,
    [FORM_L_BSTOP] = stop_block,
    [FORM_B_HINT_TRACE] = start_trace_block,

    [FORM_B_CATR] = latch_control,
    [FORM_B_DATR] = latch_data,
    [FORM_B_FPATR] = latch_fixed_point,
    [FORM_B_DIM_LB0] = latch_dimension,
    [FORM_B_DIM_LB1] = latch_dimension,
    [FORM_B_DIM_LB2] = latch_dimension,
    [FORM_C_B_DIMI] = latch_dimension,
    [FORM_B_HINT] = latch_hint,
    [FORM_B_IOR] = bind_scalars,
    [FORM_B_IOS] = bind_shared,
    [FORM_B_IOT_DST] = bind_tiles,
    [FORM_B_IOT_SRC] = bind_tiles,
    [FORM_B_IOT_SRC_DST] = bind_tiles,
    [FORM_B_IOT_SRC_SRC] = bind_tiles,
    [FORM_B_IOT_SRC_SRC_DST] = bind_tiles,

    [FORM_FENTRY] = move_frame,
    [FORM_FEXIT] = move_frame,
    [FORM_FRET_RA] = move_frame,
    [FORM_FRET_STK] = move_frame,
    [FORM_MCOPY] = copy_memory,
    [FORM_MSET] = fill_memory,
    [FORM_HL_QMT] = manage_queue,
    [FORM_HL_QPUSH] = push_queue,
    [FORM_HL_QPOP] = pop_queue,

    [FORM_ESAVE] = reject,
    [FORM_ERCOV] = reject,
    [FORM_XB] = reject,
};

bool execute_command(struct machine *m, const struct decoded *d)
{
    executor *run = executors[d->form->id] ? executors[d->form->id] : start_block;
    if (m->block.closing && run != start_block && run != stop_block)
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (!form_fields_assigned(d->form, d->word))
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    return run(m, d);
}
