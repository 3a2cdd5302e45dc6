/* The header commands. They latch their fields; the commit decides whether those fit together. */
#include "model/block/block.h"

/* The selectors of TMOV.L2S.INSERT and TMOV.L2S.PUBLISH. */
enum { INSERT_SHARED = 9, PUBLISH_SHARED = 10 };

static bool in_header(const struct machine *m)
{
    return m->block.active && !m->block.in_body;
}

/* A command must be in a header, and nothing that the header holds may bar it. */
static bool check_place(struct machine *m, bool barred)
{
    return in_header(m) && !barred ? true : fail(m, FAULT_BUNDLE_CONTROL);
}

bool latch_control(struct machine *m, const struct decoded *d)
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
    return true;
}

/* It may follow the bindings (erratum 3). */
bool latch_data(struct machine *m, const struct decoded *d)
{
    if (!check_place(m, m->block.header.data.present))
        return false;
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

bool latch_fixed_point(struct machine *m, const struct decoded *d)
{
    struct header *header = &m->block.header;
    bool bound = header->scalars.present || header->tile_count || header->shared_count;
    bool wrong_block = header->has_start && header->kind != BLOCK_TILE_MATRIX;
    if (!check_place(m, header->fixed_point.present || bound || wrong_block))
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
bool latch_dimension(struct machine *m, const struct decoded *d)
{
    struct header *header = &m->block.header;
    unsigned index = d->form->id == FORM_B_DIM_LB2   ? 2
                     : d->form->id == FORM_B_DIM_LB1 ? 1
                                                     : field(d, FIELD_LoopNest);
    if (!check_place(m, header->has_dimension[index]))
        return false;
    header->has_dimension[index] = true;
    header->dimension[index] = source(m, d, FIELD_RegSrc) + immediate(d);
    return true;
}

bool latch_hint(struct machine *m, const struct decoded *d)
{
    (void)d;
    if (!check_place(m, m->block.header.has_hint))
        return false;
    m->block.header.has_hint = true;
    return true;
}

bool bind_scalars(struct machine *m, const struct decoded *d)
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
    m->block.header.saw_empty_mask |= in_header(m);
    return true;
}

static bool conflicts(unsigned earlier_mask, unsigned mask)
{
    return earlier_mask && earlier_mask != mask;
}

bool bind_tiles(struct machine *m, const struct decoded *d)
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
        header->tile_count == MAX_TILE_BINDINGS)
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

bool bind_shared(struct machine *m, const struct decoded *d)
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
