/* Starting and committing blocks. */
#include "isa/tile_operation.h"
#include "model/block/block.h"

/* The starts of scalar blocks. C.BSTART.STD and C.BSTART.FP take their transfer from BrType. */
static const struct {
    enum block_kind kind;
    enum transfer transfer;
} starts[FORM_COUNT] = {
    [FORM_BSTART_DIRECT] = {BLOCK_STANDARD, TRANSFER_DIRECT},
    [FORM_BSTART_COND] = {BLOCK_STANDARD, TRANSFER_CONDITIONAL},
    [FORM_BSTART_CALL] = {BLOCK_STANDARD, TRANSFER_CALL},
    [FORM_BSTART_ICALL] = {BLOCK_STANDARD, TRANSFER_INDIRECT_CALL},
    [FORM_BSTART_STD_FALL] = {BLOCK_STANDARD, TRANSFER_FALL},
    [FORM_BSTART_STD_DIRECT] = {BLOCK_STANDARD, TRANSFER_DIRECT},
    [FORM_BSTART_STD_COND] = {BLOCK_STANDARD, TRANSFER_CONDITIONAL},
    [FORM_BSTART_STD_IND] = {BLOCK_STANDARD, TRANSFER_INDIRECT},
    [FORM_BSTART_STD_RET] = {BLOCK_STANDARD, TRANSFER_RETURN},
    [FORM_C_BSTART_DIRECT] = {BLOCK_STANDARD, TRANSFER_DIRECT},
    [FORM_C_BSTART_COND] = {BLOCK_STANDARD, TRANSFER_CONDITIONAL},
    [FORM_C_BSTART_STD] = {.kind = BLOCK_STANDARD},
    [FORM_BSTART_FP_FALL] = {BLOCK_FLOATING, TRANSFER_FALL},
    [FORM_BSTART_FP_DIRECT] = {BLOCK_FLOATING, TRANSFER_DIRECT},
    [FORM_BSTART_FP_COND] = {BLOCK_FLOATING, TRANSFER_CONDITIONAL},
    [FORM_BSTART_FP_IND] = {BLOCK_FLOATING, TRANSFER_INDIRECT},
    [FORM_BSTART_FP_RET] = {BLOCK_FLOATING, TRANSFER_RETURN},
    [FORM_C_BSTART_FP] = {.kind = BLOCK_FLOATING},
    [FORM_BSTART_SYS] = {BLOCK_SYSTEM, TRANSFER_FALL},
    [FORM_C_BSTART_SYS] = {BLOCK_SYSTEM, TRANSFER_FALL},
};

bool commit_block(struct machine *m, uint64_t continuation)
{
    const struct block *block = &m->block;
    struct control_attributes control = block->header.control;
    bool branches =
        block->transfer == TRANSFER_CONDITIONAL ? block->taken : block->transfer != TRANSFER_FALL;
    uint64_t next = branches ? block->target : continuation;

    if ((continuation | next) % 2)
        return fail_at(m, FAULT_INSTRUCTION_PC, next);
    if (control.dimension_reduction && block->kind != BLOCK_TILE_ELEMENT &&
        block->kind != BLOCK_TILE_MEMORY)
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (block->header.kind >= BLOCK_TILE_ELEMENT && !tile_commit(m))
        return false;
    m->block = (struct block){0};
    m->tpc = next;
    return control.trap ? fail(m, FAULT_BUNDLE_POST_COMMIT) : true;
}

bool stop_block(struct machine *m, const struct decoded *d)
{
    (void)d;
    if (!m->block.active)
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (!commit_block(m, m->step.next_tpc))
        return false;
    m->step.next_tpc = m->tpc;
    return true;
}

/* A start commits the block before it, and then runs on wherever that block went (erratum 5). */
static bool commit_previous(struct machine *m)
{
    return !m->block.active || commit_block(m, m->tpc);
}

static struct block fall_through_block(const struct machine *m)
{
    return (struct block){.active = true,
                          .taken = true,
                          .start = m->tpc,
                          .target = m->step.next_tpc,
                          .after_start = m->step.next_tpc};
}

bool start_trace_block(struct machine *m, const struct decoded *d)
{
    (void)d;
    if (!commit_previous(m) || !check_target(m, m->step.next_tpc))
        return false;
    m->block = fall_through_block(m);
    m->block.header.has_hint = true;
    return true;
}

static bool describe_tile_block(struct machine *m, const struct decoded *d, struct block *block)
{
    static const enum block_kind kinds[] = {[TILE_FAMILY_TEPL] = BLOCK_TILE_ELEMENT,
                                            [TILE_FAMILY_TLSU] = BLOCK_TILE_MEMORY,
                                            [TILE_FAMILY_CUBE] = BLOCK_TILE_MATRIX};
    const struct tile_operation *operation = tile_operation_started(d->form, d->word);
    if (!operation)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    block->kind = block->header.kind = kinds[operation->family];
    block->header.selector = tile_selector(d->word);
    block->header.type = field(d, FIELD_DataType);

    /* The ASL gives these two TLSU operations blocks of other kinds. */
    if (d->form->id == FORM_BSTART_TMOV)
        block->kind = BLOCK_TILE_ELEMENT;
    if (d->form->id == FORM_BSTART_GMOV)
        block->kind = BLOCK_STANDARD;
    return true;
}

static bool describe_scalar_block(struct machine *m, const struct decoded *d, struct block *block)
{
    static const enum transfer by_branch_type[] = {
        [1] = TRANSFER_FALL, [5] = TRANSFER_INDIRECT, [7] = TRANSFER_RETURN};
    block->kind = block->header.kind = starts[d->form->id].kind;
    block->transfer = has_field(d, FIELD_BrType) ? by_branch_type[field(d, FIELD_BrType)]
                                                 : starts[d->form->id].transfer;
    block->taken = block->transfer != TRANSFER_CONDITIONAL;
    switch (block->transfer) {
    case TRANSFER_FALL:
        break;
    case TRANSFER_RETURN:
        block->target = m->return_address;
        break;
    case TRANSFER_INDIRECT:
    case TRANSFER_INDIRECT_CALL:
        /* The block that this start commits supplies the target. */
        if (!block_has_target(&m->block))
            return fail(m, FAULT_BUNDLE_CONTROL);
        block->target = m->block.target;
        break;
    default:
        block->target = m->tpc + 2 * immediate(d);
    }
    return true;
}

bool start_block(struct machine *m, const struct decoded *d)
{
    struct block block = fall_through_block(m);
    block.header.has_start = true;
    bool described = form_starts_tile_block(d->form) ? describe_tile_block(m, d, &block)
                                                     : describe_scalar_block(m, d, &block);
    if (!described || !check_target(m, block.target) || !commit_previous(m))
        return false;
    if (block.kind == BLOCK_SYSTEM) {
        block.taken = false;
        block.target = 0;
    }
    /* A call's second halfword is a C.SETRET, whose offset counts from there. */
    if (block.transfer == TRANSFER_CALL || block.transfer == TRANSFER_INDIRECT_CALL)
        set_return_address(m, block.start + 2 + 2 * field(d, FIELD_uimm5));
    m->block = block;
    return true;
}
