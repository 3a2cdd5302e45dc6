#include "runner/trace/step.h"

#include <string.h>

#include "isa/data_type.h"

void read_step_effects(const struct simulator *simulator, struct model_step *step)
{
    step->form = decode(step->commit.instruction);
    step->trapped = step->commit.reply.status == PTO_TRAP;
    step->trap_argument = step->trapped ? simulator_get(simulator, STATE_TRAP_ARGUMENT, 0) : 0;
    step->write_count = simulator_get(simulator, STATE_STEP_WRITES, 0);
    for (unsigned i = 0; i < step->write_count; i++)
        step->writes[i] = (struct step_write){
            .selector = simulator_get(simulator, STATE_STEP_WRITE_REGISTER, i),
            .value = simulator_get(simulator, STATE_STEP_WRITE_VALUE, i),
        };
    step->access_count = simulator_get(simulator, STATE_STEP_ACCESSES, 0);
    for (unsigned i = 0; i < step->access_count; i++)
        step->accesses[i] = (struct step_access){
            .address = simulator_get(simulator, STATE_STEP_ACCESS_ADDRESS, i),
            .size = simulator_get(simulator, STATE_STEP_ACCESS_SIZE, i),
            .data = simulator_get(simulator, STATE_STEP_ACCESS_DATA, i),
            .store = simulator_get(simulator, STATE_STEP_ACCESS_STORE, i),
        };
}

bool mnemonic_has(const struct form *form, const char *text)
{
    return form && strstr(form->mnemonic, text);
}

bool is_frame_command(const struct form *form)
{
    return form && (form->id == FORM_FENTRY || form->id == FORM_FEXIT || form->id == FORM_FRET_RA ||
                    form->id == FORM_FRET_STK);
}

bool reads_return_address(const struct form *form, uint64_t word)
{
    enum { BRANCH_TYPE_RET = 7 };
    return form && (form->id == FORM_FRET_RA || form->id == FORM_BSTART_STD_RET ||
                    form->id == FORM_BSTART_FP_RET ||
                    form_value(form, word, FIELD_BrType) == BRANCH_TYPE_RET);
}

bool has_unknown_format(const struct form *form, uint64_t word)
{
    if (!mnemonic_has(form, "CVT"))
        return false;
    uint64_t type = form_value(form, word, FIELD_DstType);
    bool to_float = form->id == FORM_FCVT || mnemonic_has(form, "CVTF");
    return to_float ? type > TYPE_FP32 : type == 7;
}
