/* Starting and committing blocks. */
#include <string.h>

#include "isa/tile_operation.h"
#include "model/block/block.h"
#include "model/readings.h"

/* What a header adds to a commit. It leaves the header empty unless it fails. */
static bool run_header(struct machine *m)
{
    struct block *block = &m->block;
    if (block->header.control.dimension_reduction && block->kind != BLOCK_TILE_ELEMENT &&
        block->kind != BLOCK_TILE_MEMORY)
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (block->header.kind >= BLOCK_TILE_ELEMENT) {
        m->record.block_events |= PTO_BLOCK_TILE_WORK;
        m->record.tile_operation = block->header.operation;
        m->record.tile_type = block->header.type;
        if (!tile_commit(m))
            return false;
    }
    block->header = (struct header){0};
    m->undo.active = false;
    return true;
}

ALWAYS_INLINE bool commit(struct machine *m, uint64_t continuation)
{
    struct block *block = &m->block;
    bool traps_after = block->header.control.trap;
    bool branches =
        block->transfer == TRANSFER_CONDITIONAL ? block->taken : block->transfer != TRANSFER_FALL;
    uint64_t next = branches ? block->target : continuation;

    if (RARELY((continuation | next) % 2))
        return fail_at(m, FAULT_INSTRUCTION_PC, next);
    if (RARELY(block->has_header) && !run_header(m))
        return false;
    memset(block, 0, offsetof(struct block, header));
    block->header.has_start = false;
    block->header.kind = BLOCK_STANDARD;
    m->tpc = next;
    m->record.block_events |= PTO_BLOCK_COMMITTED | (branches ? PTO_BLOCK_BRANCHED : 0);
    return RARELY(traps_after) ? fail(m, FAULT_BUNDLE_POST_COMMIT) : true;
}

bool commit_block(struct machine *m, uint64_t continuation)
{
    return commit(m, continuation);
}

static bool stop_block(struct machine *m)
{
    if (!m->block.active)
        return fail(m, FAULT_BUNDLE_CONTROL);
    if (!commit(m, m->record.next_tpc))
        return false;
    m->record.next_tpc = m->tpc;
    return true;
}

/* A start commits the block before it. If that block goes elsewhere, the start has no effect. */
enum way { FAULTED, WENT_ELSEWHERE, CAME_HERE };

ALWAYS_INLINE enum way commit_previous(struct machine *m)
{
    uint64_t here = m->tpc;
    if (RARELY(!m->block.active && m->block.has_header)) /* a handler has ended it */
        m->block.header = (struct header){0};
    if (m->block.active && !commit(m, here))
        return FAULTED;
    if (m->tpc == here || !reading(m, READING_START_TAKES_BRANCH))
        return CAME_HERE;
    m->record.next_tpc = m->tpc;
    return WENT_ELSEWHERE;
}

ALWAYS_INLINE void open_block(struct machine *m, enum block_kind kind, enum transfer transfer,
                              uint64_t target)
{
    struct block *block = &m->block;
    memset(block, 0, offsetof(struct block, header));
    block->active = block->header.has_start = true;
    block->kind = block->header.kind = kind;
    block->transfer = transfer;
    block->taken = transfer != TRANSFER_CONDITIONAL && kind != BLOCK_SYSTEM;
    block->start = m->record.tpc;
    block->target = kind == BLOCK_SYSTEM ? 0 : target;
    block->after_start = m->record.next_tpc;
    m->record.block_events |= PTO_BLOCK_STARTED;
}

static bool start_trace_block(struct machine *m)
{
    enum way way = commit_previous(m);
    if (way != CAME_HERE)
        return way != FAULTED;
    if (!check_target(m, m->record.next_tpc))
        return false;
    open_block(m, BLOCK_STANDARD, TRANSFER_FALL, m->record.next_tpc);
    m->block.start = m->tpc; /* where a dropped branch would have gone */
    m->block.header.has_start = false;
    m->block.has_header = m->block.header.has_hint = true;
    return true;
}

/* `kind_in_asl` differs from the operation's for two moves (erratum 14). */
static bool start_tile_block(struct machine *m, const struct decoded *d, enum block_kind kind,
                             enum block_kind kind_in_asl)
{
    const struct tile_operation *operation = tile_operation_started(d->form, d->word);
    if (!operation)
        return fail(m, FAULT_ILLEGAL_INSTRUCTION);
    enum way way = check_target(m, m->record.next_tpc) ? commit_previous(m) : FAULTED;
    if (way != CAME_HERE)
        return way != FAULTED;
    open_block(m, kind, TRANSFER_FALL, m->record.next_tpc);
    if (kind_in_asl != kind && reading(m, READING_MOVES_ARE_STD_AND_VEC))
        m->block.kind = kind_in_asl;
    m->block.has_header = true;
    m->block.header.operation = operation->id;
    m->block.header.selector = tile_selector(d->word);
    m->block.header.type = field(d, FIELD_DataType);
    return true;
}

static bool start_transfer(struct machine *m, const struct decoded *d)
{
    return start_tile_block(m, d, BLOCK_TILE_MEMORY, BLOCK_TILE_MEMORY);
}

static bool start_product(struct machine *m, const struct decoded *d)
{
    return start_tile_block(m, d, BLOCK_TILE_MATRIX, BLOCK_TILE_MATRIX);
}

/* An indirect block inherits the target of the block that its start commits. With none, it goes
 * on after its start until it sets one. */
ALWAYS_INLINE bool find_target(struct machine *m, const struct decoded *d, enum transfer transfer,
                               uint64_t *target)
{
    *target = m->record.next_tpc;
    if (transfer == TRANSFER_RETURN) {
        *target = return_target(m);
    } else if (transfer == TRANSFER_INDIRECT || transfer == TRANSFER_INDIRECT_CALL) {
        if (block_has_target(&m->block))
            *target = m->block.target;
        else if (!reading(m, READING_INDIRECT_STARTS_ALONE))
            return fail(m, FAULT_BUNDLE_CONTROL);
    } else if (transfer != TRANSFER_FALL) {
        *target = m->tpc + 2 * immediate(d);
    }
    return check_target(m, *target);
}

ALWAYS_INLINE bool start_block(struct machine *m, const struct decoded *d, enum block_kind kind,
                               enum transfer transfer)
{
    uint64_t target;
    enum way way = find_target(m, d, transfer, &target) ? commit_previous(m) : FAULTED;
    if (way != CAME_HERE)
        return way != FAULTED;
    open_block(m, kind, transfer, target);
    /* A call's second halfword is a C.SETRET, whose offset counts from there. */
    if (transfer == TRANSFER_CALL || transfer == TRANSFER_INDIRECT_CALL)
        set_return_address(m, m->block.start + 2 + 2 * field(d, FIELD_uimm5));
    return true;
}

static enum transfer branch_type(const struct decoded *d)
{
    static const enum transfer transfers[] = {
        [1] = TRANSFER_FALL, [5] = TRANSFER_INDIRECT, [7] = TRANSFER_RETURN};
    return transfers[field(d, FIELD_BrType)];
}

ROUTINE(BSTOP, stop_block(m))
ROUTINE(C_BSTOP, stop_block(m))
ROUTINE(L_BSTOP, stop_block(m))
ROUTINE(B_HINT_TRACE, start_trace_block(m))

ROUTINE(BSTART_DIRECT, start_block(m, d, BLOCK_STANDARD, TRANSFER_DIRECT))
ROUTINE(BSTART_COND, start_block(m, d, BLOCK_STANDARD, TRANSFER_CONDITIONAL))
ROUTINE(BSTART_CALL, start_block(m, d, BLOCK_STANDARD, TRANSFER_CALL))
ROUTINE(BSTART_ICALL, start_block(m, d, BLOCK_STANDARD, TRANSFER_INDIRECT_CALL))
ROUTINE(BSTART_STD_FALL, start_block(m, d, BLOCK_STANDARD, TRANSFER_FALL))
ROUTINE(BSTART_STD_DIRECT, start_block(m, d, BLOCK_STANDARD, TRANSFER_DIRECT))
ROUTINE(BSTART_STD_COND, start_block(m, d, BLOCK_STANDARD, TRANSFER_CONDITIONAL))
ROUTINE(BSTART_STD_IND, start_block(m, d, BLOCK_STANDARD, TRANSFER_INDIRECT))
ROUTINE(BSTART_STD_RET, start_block(m, d, BLOCK_STANDARD, TRANSFER_RETURN))
ROUTINE(C_BSTART_DIRECT, start_block(m, d, BLOCK_STANDARD, TRANSFER_DIRECT))
ROUTINE(C_BSTART_COND, start_block(m, d, BLOCK_STANDARD, TRANSFER_CONDITIONAL))
ROUTINE(C_BSTART_STD, start_block(m, d, BLOCK_STANDARD, branch_type(d)))
ROUTINE(BSTART_FP_FALL, start_block(m, d, BLOCK_FLOATING, TRANSFER_FALL))
ROUTINE(BSTART_FP_DIRECT, start_block(m, d, BLOCK_FLOATING, TRANSFER_DIRECT))
ROUTINE(BSTART_FP_COND, start_block(m, d, BLOCK_FLOATING, TRANSFER_CONDITIONAL))
ROUTINE(BSTART_FP_IND, start_block(m, d, BLOCK_FLOATING, TRANSFER_INDIRECT))
ROUTINE(BSTART_FP_RET, start_block(m, d, BLOCK_FLOATING, TRANSFER_RETURN))
ROUTINE(C_BSTART_FP, start_block(m, d, BLOCK_FLOATING, branch_type(d)))
ROUTINE(BSTART_SYS, start_block(m, d, BLOCK_SYSTEM, TRANSFER_FALL))
ROUTINE(C_BSTART_SYS, start_block(m, d, BLOCK_SYSTEM, TRANSFER_FALL))

ROUTINE(BSTART_TEPL, start_tile_block(m, d, BLOCK_TILE_ELEMENT, BLOCK_TILE_ELEMENT))
ROUTINE(BSTART_TMOV, start_tile_block(m, d, BLOCK_TILE_MEMORY, BLOCK_TILE_ELEMENT))
ROUTINE(BSTART_GMOV, start_tile_block(m, d, BLOCK_TILE_MEMORY, BLOCK_STANDARD))
ROUTINE(BSTART_MGATHER, start_transfer(m, d))
ROUTINE(BSTART_MGATHER_CAS, start_transfer(m, d))
ROUTINE(BSTART_MGATHER_MASK, start_transfer(m, d))
ROUTINE(BSTART_MSCATTER, start_transfer(m, d))
ROUTINE(BSTART_MSCATTER_MASK, start_transfer(m, d))
ROUTINE(BSTART_TLOAD, start_transfer(m, d))
ROUTINE(BSTART_TPREFETCH, start_transfer(m, d))
ROUTINE(BSTART_TSTORE, start_transfer(m, d))
ROUTINE(BSTART_TGEMV, start_product(m, d))
ROUTINE(BSTART_TGEMV_ACC, start_product(m, d))
ROUTINE(BSTART_TGEMV_BIAS, start_product(m, d))
ROUTINE(BSTART_TGEMVMX, start_product(m, d))
ROUTINE(BSTART_TGEMVMX_ACC, start_product(m, d))
ROUTINE(BSTART_TGEMVMX_BIAS, start_product(m, d))
ROUTINE(BSTART_TMATMUL, start_product(m, d))
ROUTINE(BSTART_TMATMUL_ACC, start_product(m, d))
ROUTINE(BSTART_TMATMUL_BIAS, start_product(m, d))
ROUTINE(BSTART_TMATMULMX, start_product(m, d))
ROUTINE(BSTART_TMATMULMX_ACC, start_product(m, d))
ROUTINE(BSTART_TMATMULMX_BIAS, start_product(m, d))

/* The context and cross-block commands have encodings, but no profile of 0.58.3 runs them. */
ROUTINE(ESAVE, fail(m, FAULT_ILLEGAL_INSTRUCTION))
ROUTINE(ERCOV, fail(m, FAULT_ILLEGAL_INSTRUCTION))
ROUTINE(XB, fail(m, FAULT_ILLEGAL_INSTRUCTION))
