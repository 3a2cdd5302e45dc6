/* The course of a commit: gather the operands, check, allocate, run the kernel, publish. */
#include <stdlib.h>

#include "model/tile/run.h"

static void gather_operands(struct run *run)
{
    const struct header *header = run->header;
    for (unsigned i = 0; i < header->tile_count; i++) {
        const struct tile_binding *binding = &header->tiles[i];
        for (unsigned side = 0; side < 2; side++)
            if (binding->has_source[side])
                run->source[run->source_count++] =
                    resolve_source(run->machine, binding->source[side]);
        if (binding->size_code)
            run->result[run->result_count++] = (struct result){
                .hand = binding->hand, .capacity = size_code_bytes(binding->size_code)};
    }
}

/* A flag that is already sticky cannot tell the readings apart. */
bool records_flags(struct run *run, unsigned flags)
{
    return flags & ~float_flags(run->machine) && reading(run->machine, READING_TILE_FLAGS_RECORDED);
}

static bool follow_rule(struct run *run)
{
    const struct rule *rule = run->rule;
    if (rule->kernel == multiply_matrices)
        return multiply_matrices(run);
    if (!header_legal(run))
        return false;
    run->result[0].shape = run->block;
    return sources_legal(run, rule->before) && (!rule->plan || rule->plan(run)) &&
           allocate_results(run) && operands_legal(run) && rule->kernel(run);
}

static void finish(struct run *run)
{
    find_open_values(run);
    publish_results(run);
    raise_float_flags(run->machine, run->numeric.flags, run->open_flags);
}

bool tile_commit(struct machine *machine)
{
    const struct header *header = &machine->block.header;
    if (header->saw_empty_mask && !header->tile_count && !header->shared_count)
        return true;
    const struct rule *rule = rule_of(header);
    if (!rule)
        return fail(machine, reading(machine, READING_CUBE_LAYOUT_TILE_FAULT)
                                 ? FAULT_TILE_LEGALITY
                                 : FAULT_ILLEGAL_INSTRUCTION);

    const struct data_attributes *data = &header->data;
    struct run run = {
        .machine = machine,
        .header = header,
        .rule = rule,
        .type = header->type,
        .block.layout = layout_converted_to(header),
        .pad = rule->attributes & ATTRIBUTE_PAD ? header_pad(header) : PAD_NULL,
        .numeric = {.rounding = data->rounding_mode ? data->rounding_mode : ROUND_NEAREST_EVEN,
                    .saturate = data->saturate},
    };
    gather_operands(&run);
    inherit_open_values(&run);
    bool committed = follow_rule(&run);
    if (committed)
        finish(&run);
    for (unsigned i = 0; !committed && i < run.result_count; i++)
        free(run.result[i].tile);
    note_open(machine, run.open);
    return committed;
}
