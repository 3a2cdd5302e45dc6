#include "runner/fuzz/step_context.h"

void context_after(struct step_context *now)
{
    const struct pto_record *step = now->step;
    if (step->block_events & (PTO_BLOCK_COMMITTED | PTO_BLOCK_STARTED)) {
        now->operation = step->block_events & PTO_BLOCK_STARTED
                             ? tile_operation_started(now->form, step->word)
                             : NULL;
        now->pointer = 0;
    }
    if (form_is(now->form, FORM_BINDS_SCALARS))
        now->pointer =
            model_state(now, STATE_GPR, form_value(now->form, step->word, FIELD_RegSrc0));
    memset(&now->stepped[(step->tpc - now->ram - CODE_START) / 2], true, step->length / 2);
    now->previous = (struct instruction){step->word, step->length};
    now->has_made_queue |= step->form == FORM_HL_QMT && form_value(now->form, step->word, FIELD_i);
}
