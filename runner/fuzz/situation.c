#include "runner/fuzz/situation.h"

#include "isa/float_format.h"
#include "runner/trace/step.h"

enum { REGISTER_RA = 10 };

static uint64_t source_value(const struct situation *now, enum field_name name)
{
    uint64_t selector = step_field(now, name);
    if (selector < NEWEST_OF_T)
        return model_state(now, STATE_GPR, selector);
    return model_state(now, selector < NEWEST_OF_U ? STATE_QUEUE_T : STATE_QUEUE_U, selector % 4);
}

void situation_before(struct situation *now, struct instruction instruction)
{
    now->instruction = instruction;
    now->form = decode(instruction);
    now->tpc = model_state(now, STATE_TPC, 0) - now->ram;
    now->left = source_value(now, step_is(now, FORM_MCOPY) ? FIELD_RegSrc1 : FIELD_SrcL);
    now->right = source_value(now, FIELD_SrcR);
    now->addend = source_value(now, FIELD_SrcA);
    now->block_would_branch = block_would_branch(now->model);
    now->queue_t_was_empty = !model_state(now, STATE_QUEUE_T_VALID, 0);
    now->stack_pointers_agreed = model_state(now, STATE_GPR, 1) == model_state(now, STATE_GPR, 2);
    now->return_addresses_agreed =
        model_state(now, STATE_GPR, REGISTER_RA) == model_state(now, STATE_RETURN_ADDRESS, 0);
}

static void note_tiles(struct situation *now)
{
    struct seen_header *header = &now->header;
    for (enum field_name name = FIELD_SrcTile0; name <= FIELD_SrcTile1; name++)
        if (form_field(now->form, name) && header->source_count < HAND_COUNT)
            header->sources[header->source_count++] = step_field(now, name);
    header->tile_bindings++;
    if (form_field(now->form, FIELD_DstTile) && !header->has_result)
        header->result = TILES_IN_A_HAND * step_field(now, FIELD_DstTile);
    header->has_result |= form_field(now->form, FIELD_DstTile) != NULL;
}

static void note_shared(struct situation *now)
{
    struct seen_header *header = &now->header;
    uint64_t tile = step_field(now, FIELD_SharedTID);
    bool exists = model_state(now, STATE_SHARED_ALLOCATED, tile);
    header->has_shared = true;
    header->shared = tile;
    header->reads_unwritten_shared |= !step_field(now, FIELD_SizeCode) && !exists;
    header->has_four_bit_shared |= data_type_bits(model_state(now, STATE_SHARED_TYPE, tile)) == 4;
}

static void note_header(struct situation *now)
{
    struct seen_header *header = &now->header;
    if (is_block_boundary(now->form))
        *header = (struct seen_header){.operation =
                                           tile_operation_started(now->form, now->instruction.word),
                                       .type = step_field(now, FIELD_DataType)};
    header->has_binding |= mnemonic_starts(now->form, "B.IO");
    if (step_is(now, FORM_B_DATR)) {
        header->attributes = now->instruction.word;
    } else if (step_is(now, FORM_B_FPATR)) {
        header->post_process = now->instruction.word;
    } else if (step_is(now, FORM_B_IOR)) {
        header->pointer = source_value(now, FIELD_RegSrc0);
        header->stride = source_value(now, FIELD_RegSrc1);
    } else if (step_is(now, FORM_B_IOS)) {
        note_shared(now);
    } else if (mnemonic_starts(now->form, "B.IOT")) {
        note_tiles(now);
    }
}

/* Zero times infinity, plus a quiet NaN, may or may not be invalid. */
static bool fuses_with_nan(const struct situation *now)
{
    return now->form->family == FAMILY_FSU && form_field(now->form, FIELD_SrcA) &&
           float_decode(source_float_type(now), now->addend).kind == FLOAT_QUIET_NAN;
}

void situation_after(struct situation *now)
{
    note_header(now);
    memset(&now->stepped[(now->tpc - CODE_START) / 2], true, now->instruction.length / 2);
    now->previous = now->instruction;
    now->previous_left = now->left;
    now->queues_made += step_is(now, FORM_HL_QMT) && step_field(now, FIELD_i);
    now->has_reserved |= mnemonic_starts(now->form, "LR.");
    now->has_open_flags |= fuses_with_nan(now);
    now->has_moved_frame |= is_frame_command(now->form);
}
