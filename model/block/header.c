/* The header commands. They latch their fields; the commit decides whether those fit together. */
#include "model/block/block.h"
#include "model/block/undo.h"
#include "model/readings.h"

/* The selectors of TMOV.L2S.INSERT and TMOV.L2S.PUBLISH. */
enum { INSERT_SHARED = 9, PUBLISH_SHARED = 10 };

enum { TILE_BINDINGS_BY_CONTRACT = 4 };

static bool in_header(const struct machine *m)
{
    return m->block.active && !m->block.in_body;
}

/* A command must be in a header, and nothing that the header holds may bar it. */
static bool check_place(struct machine *m, bool barred)
{
    if (!in_header(m) || barred)
        return fail(m, FAULT_BUNDLE_CONTROL);
    m->block.has_header = true;
    return true;
}

static bool has_bindings(const struct header *header)
{
    return header->scalars.present || header->tile_count || header->shared_count;
}

static bool latch_control(struct machine *m, const struct decoded *d)
{
    if (!check_place(m, m->block.header.control.present))
        return false;
    m->block.header.control = (struct control_attributes){
        .present = true,
        .trap = field(d, FIELD_trap),
        .atomic = field(d, FIELD_atom),
        .acquire = field(d, FIELD_aq),
        .release = field(d, FIELD_rl),
        .far = field(d, FIELD_far),
        .dimension_reduction = field(d, FIELD_DR),
    };
    if (m->block.header.control.atomic)
        begin_undo_log(m);
    return true;
}

static bool latch_data(struct machine *m, const struct decoded *d)
{
    if (!check_place(m, m->block.header.data.present))
        return false;
    if (has_bindings(&m->block.header) && reading(m, READING_LATE_DATR_REFUSED))
        return fail(m, FAULT_BUNDLE_CONTROL);
    m->block.header.data = (struct data_attributes){
        .present = true,
        .type = field(d, FIELD_DataType),
        .layout = field(d, FIELD_Layout),
        .pad = field(d, FIELD_PadValueOrByteId),
        .compare_mode = field(d, FIELD_CMode),
        .rounding_mode = field(d, FIELD_RMode),
        .saturate = field(d, FIELD_Sat),
        .canonicalize = field(d, FIELD_Canonicalize),
    };
    return true;
}

static bool latch_fixed_point(struct machine *m, const struct decoded *d)
{
    struct header *header = &m->block.header;
    bool wrong_block = header->has_start && header->kind != BLOCK_TILE_MATRIX;
    if (!check_place(m, header->fixed_point.present || has_bindings(header) || wrong_block))
        return false;
    struct fixed_point_attributes fields = {
        .present = true,
        .pre_quant_mode = field(d, FIELD_PreQuantMode),
        .relu_mode = field(d, FIELD_ReluMode),
        .group_n_code = field(d, FIELD_GroupNCode),
        .row_max = field(d, FIELD_RowMaxEn),
        .group_max = field(d, FIELD_GroupMaxEn),
        .row_max_init = field(d, FIELD_RowMaxInit),
        .max_abs = field(d, FIELD_MaxAbsEn),
        .transpose_a = field(d, FIELD_TransA),
        .transpose_b = field(d, FIELD_TransB),
    };
    if ((fields.row_max_init && !fields.row_max) ||
        fields.group_max != (fields.group_n_code != 0) ||
        (fields.max_abs && !fields.row_max && !fields.group_max))
        return fail(m, FAULT_TILE_LEGALITY);
    header->fixed_point = fields;
    return true;
}

/* C.B.DIMI has no RegSrc, and so adds register zero. The sum is cut to 16 bits. */
static bool latch_dimension(struct machine *m, const struct decoded *d, unsigned index)
{
    struct header *header = &m->block.header;
    if (!check_place(m, header->has_dimension[index]))
        return false;
    header->has_dimension[index] = true;
    header->dimension[index] = source(m, d, FIELD_RegSrc) + immediate(d);
    return true;
}

static bool latch_hint(struct machine *m)
{
    if (!check_place(m, m->block.header.has_hint))
        return false;
    m->block.header.has_hint = true;
    return true;
}

static bool bind_scalars(struct machine *m, const struct decoded *d)
{
    if (!check_place(m, m->block.header.scalars.present))
        return false;
    m->block.header.scalars = (struct scalar_binding){
        .present = true,
        .destination = field(d, FIELD_RegDst),
        .source = {field(d, FIELD_RegSrc0), field(d, FIELD_RegSrc1), field(d, FIELD_RegSrc2)},
    };
    return true;
}

static unsigned pe_mask(const struct decoded *d)
{
    static const uint8_t by_mode[] = {0x0, 0x8, 0x4, 0x2, 0x1, 0xc, 0xe, 0xf};
    return by_mode[field(d, FIELD_PEMode)];
}

/* A binding that selects no PE is legal anywhere, even outside a block. */
static bool bind_nothing(struct machine *m)
{
    if (in_header(m))
        m->block.has_header = m->block.header.saw_empty_mask = true;
    return true;
}

static bool conflicts(unsigned earlier_mask, unsigned mask)
{
    return earlier_mask && earlier_mask != mask;
}

static bool bind_tiles(struct machine *m, const struct decoded *d)
{
    struct header *header = &m->block.header;
    unsigned mask = pe_mask(d);
    if (!mask)
        return bind_nothing(m);
    if (!check_place(m, header->tile_count && header->tiles[header->tile_count - 1].last))
        return false;
    bool into_shared = header->kind == BLOCK_TILE_MEMORY &&
                       (header->selector == INSERT_SHARED || header->selector == PUBLISH_SHARED);
    if (conflicts(header->tile_mask, mask) || (into_shared && has_field(d, FIELD_DstTile)) ||
        header->tile_count == MAX_TILE_BINDINGS ||
        (header->tile_count >= TILE_BINDINGS_BY_CONTRACT && reading(m, READING_FOUR_BINDINGS)))
        return fail(m, FAULT_TILE_LEGALITY);
    header->tile_mask = mask;
    header->tiles[header->tile_count++] = (struct tile_binding){
        .has_source = {has_field(d, FIELD_SrcTile0), has_field(d, FIELD_SrcTile1)},
        .source = {field(d, FIELD_SrcTile0), field(d, FIELD_SrcTile1)},
        .hand = field(d, FIELD_DstTile),
        .size_code = field(d, FIELD_SizeCode),
        .last = field(d, FIELD_L),
    };
    return true;
}

static bool bind_shared(struct machine *m, const struct decoded *d)
{
    struct header *header = &m->block.header;
    struct shared_binding binding = {field(d, FIELD_SharedTID), field(d, FIELD_SizeCode)};
    unsigned mask = pe_mask(d);
    if (!mask)
        return bind_nothing(m);
    if (!check_place(m, false))
        return false;
    if (conflicts(header->tile_mask, mask) || conflicts(header->shared_mask, mask))
        return fail(m, FAULT_TILE_LEGALITY);
    for (unsigned i = 0; i < header->shared_count; i++)
        if (header->shared[i].id == binding.id)
            return fail(m, FAULT_BUNDLE_CONTROL);
    if (header->shared_count == MAX_SHARED_BINDINGS)
        return fail(m, FAULT_BUNDLE_CONTROL);
    header->shared_mask = mask;
    header->shared[header->shared_count++] = binding;
    return true;
}

ROUTINE(B_CATR, latch_control(m, d))
ROUTINE(B_DATR, latch_data(m, d))
ROUTINE(B_FPATR, latch_fixed_point(m, d))
ROUTINE(B_DIM_LB0, latch_dimension(m, d, 0))
ROUTINE(B_DIM_LB1, latch_dimension(m, d, 1))
ROUTINE(B_DIM_LB2, latch_dimension(m, d, 2))
ROUTINE(C_B_DIMI, latch_dimension(m, d, field(d, FIELD_LoopNest)))
ROUTINE(B_HINT, latch_hint(m))
ROUTINE(B_IOR, bind_scalars(m, d))
ROUTINE(B_IOS, bind_shared(m, d))
ROUTINE(B_IOT_DST, bind_tiles(m, d))
ROUTINE(B_IOT_SRC, bind_tiles(m, d))
ROUTINE(B_IOT_SRC_DST, bind_tiles(m, d))
ROUTINE(B_IOT_SRC_SRC, bind_tiles(m, d))
ROUTINE(B_IOT_SRC_SRC_DST, bind_tiles(m, d))
