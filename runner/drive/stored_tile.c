#include "runner/drive/stored_tile.h"

#include "isa/tile_operation.h"

static uint64_t gpr_set_before(const struct test_case *test, const struct action *exec,
                               uint64_t number)
{
    uint64_t value = 0;
    for (const struct action *at = test->actions; at < exec; at++)
        if (at->kind == ACTION_SET && at->state == STATE_GPR && at->index == number)
            value = at->value;
    return value;
}

uint64_t stored_tile_stride(const struct test_case *test, const struct action *check,
                            uint64_t address)
{
    const struct tile_operation *open = NULL;
    uint64_t stride = 0;
    for (const struct action *at = test->actions; at < check; at++) {
        const struct form *form =
            at->kind == ACTION_EXEC ? decode((struct instruction){at->value, at->index}) : NULL;
        if (!form)
            continue;
        if (form_starts_tile_block(form))
            open = tile_operation_started(form, at->value);
        if (form->id == FORM_B_IOR && open && open->id == TILE_OP_TSTORE &&
            gpr_set_before(test, at, form_value(form, at->value, FIELD_RegSrc0)) == address)
            stride = gpr_set_before(test, at, form_value(form, at->value, FIELD_RegSrc1));
    }
    return stride;
}
