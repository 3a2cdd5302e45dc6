/* The course of a commit: gather the operands, check, allocate, run the kernel, publish. */
#include <stdlib.h>

#include "model/tile/run.h"

enum { HAND_TILES = 16 };

static void gather_operands(struct run *run)
{
    const struct header *header = run->header;
    for (unsigned i = 0; i < header->tile_count; i++) {
        const struct tile_binding *binding = &header->tiles[i];
        for (unsigned side = 0; side < 2; side++)
            if (binding->has_source[side])
                run->source[run->source_count++] =
                    tile_at(&run->machine->tiles, binding->source[side]);
        if (binding->size_code)
            run->result[run->result_count++] = (struct result){
                .hand = binding->hand, .capacity = size_code_bytes(binding->size_code)};
    }
}

bool allocate_results(struct run *run)
{
    const struct tile_file *file = &run->machine->tiles;
    uint32_t bytes = file->bytes_in_use;
    uint64_t claimed = 0;
    for (unsigned i = 0; i < run->result_count; i++) {
        struct result *result = &run->result[i];
        unsigned slot = result->hand * HAND_TILES, end = slot + HAND_TILES;
        while (slot < end && (tile_at(file, slot)->allocated || claimed >> slot & 1))
            slot++;
        result->slot = slot;
        result->shape.capacity = result->capacity;
        result->shape.pe_mask = run->header->tile_mask;
        bytes += shape_charge(&result->shape);
        if (slot == end || bytes > TILE_FILE_BYTES || !shape_fit(&result->shape))
            return fail(run->machine, FAULT_TILE_ALLOCATION);
        claimed |= UINT64_C(1) << slot;
        result->tile = tile_create(&result->shape);
        if (!result->tile)
            return give_up(run->machine, OUT_OF_TILE_MEMORY);
    }
    return true;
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

bool tile_commit(struct machine *machine)
{
    const struct header *header = &machine->block.header;
    if (header->saw_empty_mask && !header->tile_count && !header->shared_count)
        return true;
    const struct rule *rule = rule_of(header);
    if (!rule)
        return fail(machine, FAULT_ILLEGAL_INSTRUCTION);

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
    bool committed = follow_rule(&run);
    for (unsigned i = 0; i < run.result_count; i++) {
        struct result *result = &run.result[i];
        if (!committed) {
            free(result->tile);
            continue;
        }
        if (!run.incomplete)
            tile_complete(result->tile, run.pad);
        tile_install(&machine->tiles, result->slot, result->tile);
    }
    if (committed)
        record_float_flags(machine, run.numeric.flags);
    return committed;
}
