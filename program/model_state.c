#include "program/model_state.h"

#include "isa/release.h"
#include "model/readings.h"
#include "support/memory.h"

struct pto_machine *open_model(void)
{
    struct pto_machine *model = NULL;
    pto_create(bundled_release.name, NULL, &model, NULL);
    return allocated(model);
}

void give_readings(struct pto_machine *model, struct readings whole)
{
    machine_set_readings(model, whole);
}

uint64_t model_state(struct pto_machine *model, enum state state, uint64_t index)
{
    uint64_t value;
    return pto_get(model, state, index, &value) == PTO_SUCCESS ? value : 0;
}
