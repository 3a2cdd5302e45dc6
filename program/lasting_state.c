#include "program/lasting_state.h"

#include "program/harness.h"
#include "runner/trace/step.h"

enum { SYSREG_ECSTATE = 0xf00, SYSREG_FIRST_EBARG = 0xf40, SYSREG_LAST_EBARG = 0xf4e };
enum { SYSREG_SAVED_RETURN_ADDRESS = 0xf44 };

/* `entered` has a bit for each ring to which the leg has trapped, which fills that ring's context.
 */
static void note_system_register(struct leg *leg, unsigned address, bool reads, bool writes,
                                 unsigned entered)
{
    unsigned ring = address >> 12, index = address & 0xfff;
    bool takes_traps = ring < TRAP_RING_COUNT;
    bool is_restored = address == SYSREG_CORE_STATE ||
                       (takes_traps && index >= SYSREG_EVBASE && index <= SYSREG_TRAPARG0);
    bool is_context = takes_traps && (index == SYSREG_ECSTATE ||
                                      (index >= SYSREG_FIRST_EBARG && index <= SYSREG_LAST_EBARG));
    leg->needs_reset |=
        reads && is_context && (!(entered >> ring & 1) || index == SYSREG_SAVED_RETURN_ADDRESS);
    leg->ends_image |= writes && !is_context && !is_restored;
}

static void note_step(struct leg *leg, const struct rehearsed_step *step, const struct form *form,
                      unsigned entered)
{
    if (form_field(form, FIELD_SSR_ID) && !step->traps)
        note_system_register(leg, form_value(form, step->instruction.word, FIELD_SSR_ID),
                             form_field(form, FIELD_RegDst), form_field(form, FIELD_SrcL), entered);
    leg->needs_reset |= reads_return_address(form, step->instruction.word);
    switch (form->id) {
    case FORM_ACRE:
        leg->needs_reset |= !(entered >> step->ring & 1);
        break;
    case FORM_HL_QMT:
    case FORM_HL_QPUSH:
    case FORM_HL_QPOP:
        leg->ends_image = true;
        break;
    case FORM_FENTRY:
    case FORM_FEXIT:
    case FORM_FRET_RA:
    case FORM_FRET_STK:
    case FORM_MCOPY:
        leg->ends_image |= step->traps; /* it may be half done */
        break;
    default:
        leg->ends_image |= !step->traps && form_starts_tile_block(form);
    }
}

void note_lasting_state(struct leg *leg, const struct rehearsal *rehearsal)
{
    unsigned entered = 0;
    for (size_t i = 0; i < leg->step_count; i++) {
        const struct rehearsed_step *step = &rehearsal->steps.items[i];
        const struct form *form = decode(step->instruction);
        if (i && step[-1].traps)
            entered |= 1U << step->ring;
        if (form)
            note_step(leg, step, form, entered);
    }
}
