/* A plug-in that is the reference model with one fault, which -DFAULT='"name"' chooses. Faults
 * change what goes through the adapter ABI, so they hold whatever the model's source looks like.
 * tools/plant reads the names and summaries of the table at the end. */
#include <string.h>

#include "adapters/reference/reference.h"
#include "isa/data_type.h"
#include "isa/form.h"
#include "isa/release.h"
#include "isa/tile_operation.h"

#ifndef FAULT
#define FAULT ""
#endif

struct step {
    void *core;
    struct instruction instruction;
    const struct form *form; /* NULL if the word is no instruction */
};

static uint64_t get(const struct step *step, const char *name, uint64_t index)
{
    return reference_adapter.get(step->core, name, index).value;
}

static void set(const struct step *step, const char *name, uint64_t index, uint64_t value)
{
    reference_adapter.set(step->core, name, index, value);
}

static struct pto_reply run(const struct step *step, struct instruction instruction)
{
    return reference_adapter.step(step->core, instruction.length, instruction.word);
}

static bool is(const struct step *step, enum form_id id)
{
    return step->form && step->form->id == id;
}

static uint64_t field(const struct step *step, enum field_name name)
{
    return step->form ? form_value(step->form, step->instruction.word, name) : 0;
}

/* Each of these three runs the step as it is, unless `when` holds. */
static struct pto_reply run_with_field(const struct step *step, bool when, enum field_name name,
                                       uint64_t value)
{
    return run(step, when ? with_field(step->instruction, step->form->id, name, value)
                          : step->instruction);
}

static struct pto_reply run_as(const struct step *step, enum form_id when, enum form_id other)
{
    struct instruction instruction = step->instruction;
    if (is(step, when))
        instruction.word ^= forms[when].match ^ forms[other].match;
    return run(step, instruction);
}

static struct pto_reply refuse(const struct step *step, bool when)
{
    return run(step, when ? (struct instruction){UINT32_MAX, 4} : step->instruction);
}

static bool is_open(const struct step *step, const char *operation_name)
{
    struct instruction start = tile_operation_start(tile_operation_by_name(operation_name), 0);
    return get(step, "header.selector", 0) == tile_selector(start.word);
}

static struct pto_reply addtpc_scale(const struct step *step)
{
    uint64_t tpc = get(step, "tpc", 0), destination = field(step, FIELD_RegDst);
    struct pto_reply reply = run(step, step->instruction);
    if (is(step, FORM_ADDTPC) && reply.status == PTO_OK && destination < 24)
        set(step, "gpr", destination, tpc + (int64_t)(get(step, "gpr", destination) - tpc) / 2048);
    return reply;
}

static struct pto_reply rem_swapped(const struct step *step)
{
    return run_as(step, FORM_HL_REM, FORM_HL_DIV);
}

static struct pto_reply lui_low(const struct step *step)
{
    return run_as(step, FORM_HL_LUI, FORM_HL_LIU);
}

static struct pto_reply csel_negate(const struct step *step)
{
    uint64_t selector = field(step, FIELD_SrcRType);
    return run_with_field(step, is(step, FORM_CSEL) && selector >= 2, FIELD_SrcRType, selector ^ 1);
}

static struct pto_reply stride_elements(const struct step *step)
{
    enum { TLSU_BLOCK = 6 };
    if (get(step, "block.kind", 0) != TLSU_BLOCK ||
        !(is_open(step, "TLOAD") || is_open(step, "TSTORE")))
        return run(step, step->instruction);
    uint64_t source = get(step, "ior.source", 1), stride = get(step, "gpr", source);
    uint64_t scaled = stride * ((data_type_bits(get(step, "header.type", 0)) + 7) / 8);
    set(step, "gpr", source, scaled);
    struct pto_reply reply = run(step, step->instruction);
    if (get(step, "gpr", source) == scaled)
        set(step, "gpr", source, stride);
    return reply;
}

static struct pto_reply type_31(const struct step *step)
{
    return refuse(step, is(step, FORM_B_DATR) && field(step, FIELD_DataType) == TYPE_NONE);
}

static struct pto_reply trap_unraised(const struct step *step)
{
    return run_with_field(step, is(step, FORM_B_CATR), FIELD_trap, 0);
}

static struct pto_reply pe_mask_reversed(const struct step *step)
{
    uint64_t mode = field(step, FIELD_PEMode); /* 1 to 4 select one PE each */
    return run_with_field(step, mode >= 1 && mode <= 4, FIELD_PEMode, 5 - mode);
}

static struct pto_reply transpose_refused(const struct step *step)
{
    return refuse(step, field(step, FIELD_TransA) || field(step, FIELD_TransB));
}

static struct pto_reply e4m3_truncated(const struct step *step)
{
    enum { RTZ = 2 };
    bool converts =
        is(step, FORM_B_DATR) && field(step, FIELD_DataType) == TYPE_E4M3 && is_open(step, "TCVT");
    return run_with_field(step, converts, FIELD_RMode, RTZ);
}

static struct pto_reply unknown_retired(const struct step *step)
{
    if (step->form)
        return run(step, step->instruction);
    set(step, "tpc", 0, get(step, "tpc", 0) + step->instruction.length);
    return (struct pto_reply){.status = PTO_OK};
}

static const struct {
    const char *name, *summary;
    struct pto_reply (*run)(const struct step *step);
} faults[] = {
    {"addtpc-scale", "ADDTPC scales its immediate by 2", addtpc_scale},
    {"rem-swapped", "HL.REM's results are swapped", rem_swapped},
    {"lui-low", "HL.LUI fills the low half", lui_low},
    {"csel-negate", "CSEL negates on selector 2", csel_negate},
    {"stride-elements", "A row stride is taken in elements", stride_elements},
    {"type-31", "DataType 31 is refused", type_31},
    {"trap-unraised", "B.CATR's trap is never raised", trap_unraised},
    {"pe-mask-reversed", "A mask of one PE is reversed", pe_mask_reversed},
    {"transpose-refused", "B.FPATR's transpose bits are refused", transpose_refused},
    {"e4m3-truncated", "TCVT to E4M3 truncates", e4m3_truncated},
    {"unknown-retired", "Unknown instructions retire as no-ops", unknown_retired},
};

static struct pto_reply step_with_fault(void *self, unsigned length, uint64_t word)
{
    struct step step = {self, {word, length}, decode((struct instruction){word, length})};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        if (strcmp(faults[i].name, FAULT) == 0)
            return faults[i].run(&step);
    return run(&step, step.instruction);
}

/* A constant cannot be made from the members of another, so each of these forwards. */
static void *open_core(void)
{
    return reference_adapter.open();
}

static void close_core(void *self)
{
    reference_adapter.close(self);
}

static struct pto_reply reset_core(void *self)
{
    return reference_adapter.reset(self);
}

static struct pto_reply set_state(void *self, const char *name, uint64_t index, uint64_t value)
{
    return reference_adapter.set(self, name, index, value);
}

static struct pto_reply get_state(void *self, const char *name, uint64_t index)
{
    return reference_adapter.get(self, name, index);
}

const struct pto_adapter pto_adapter_entry = {.abi = PTO_ADAPTER_ABI,
                                              .name = FAULT,
                                              .isa = bundled_release.name,
                                              .open = open_core,
                                              .close = close_core,
                                              .reset = reset_core,
                                              .set = set_state,
                                              .step = step_with_fault,
                                              .get = get_state};
