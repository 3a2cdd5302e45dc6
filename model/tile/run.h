/* One commit of a tile operation, as its checks and its kernel see it. */
#ifndef MODEL_TILE_RUN_H
#define MODEL_TILE_RUN_H

#include "model/numeric/numeric.h"
#include "model/port.h"
#include "model/readings.h"
#include "model/tile/rule.h"
#include "model/tile/storage.h"

/* A result joins the tile file only once the whole operation has succeeded. */
struct result {
    struct shape shape;
    unsigned hand, capacity; /* as bound */
    unsigned slot;
    struct tile *tile;
};

struct run {
    struct machine *machine;
    const struct header *header;
    const struct rule *rule;

    const struct tile *source[2 * MAX_TILE_BINDINGS];
    struct result result[MAX_TILE_BINDINGS];
    unsigned source_count, result_count;
    uint64_t released; /* the registers that the results push out of their hands */

    enum data_type type; /* of BSTART */
    struct shape block;  /* what the dimensions and B.DATR ask for */
    enum pad_value pad;
    bool incomplete; /* the result stays unreadable */
    struct numeric_context numeric;

    unsigned open;       /* enum pto_open: why a correct core's results may differ */
    unsigned open_flags; /* the flags that it may raise or not */
};

/* Adjacent bytes of memory, and the elements of one row that they hold. */
struct span {
    uint64_t address;
    uint32_t size;
    uint32_t row, column, count;
};

static inline bool require(struct run *run, bool legal)
{
    if (!legal)
        fail(run->machine, FAULT_TILE_LEGALITY);
    return legal;
}

/* Without B.IOR every scalar is 0. */
static inline uint64_t pe_scalar(const struct run *run, unsigned pe, unsigned position)
{
    return run->machine->gpr[pe][run->header->scalars.source[position]];
}

static inline uint64_t scalar(const struct run *run, unsigned position)
{
    return pe_scalar(run, 0, position);
}

static inline const struct tile *last_source(const struct run *run)
{
    return run->source[run->source_count - 1];
}

static inline const struct tile *shared_tile(const struct run *run, unsigned position)
{
    return tile_at(&run->machine->tiles, LOCAL_TILES + run->header->shared[position].id);
}

/* Whether all four PEs may read it together. */
static inline bool shared_tile_ready(const struct tile *tile)
{
    return tile->published && tile->shape.pe_mask == ALL_PES;
}

static inline bool has_region(const struct tile *tile, unsigned rows, unsigned columns)
{
    return tile->shape.valid_rows == rows && tile->shape.valid_columns == columns;
}

/* legality.c */
bool header_legal(struct run *run);
bool sources_legal(struct run *run, const uint16_t rules[RULE_SOURCES]);
bool encodings_valid(const struct tile *tile);
bool operands_legal(struct run *run); /* the checks that follow allocation */
bool tiles_bound(const struct run *run, unsigned sources, unsigned results);
bool scalars_bound(const struct header *header, unsigned count);
enum tile_layout layout_converted_from(const struct header *header);
enum tile_layout layout_converted_to(const struct header *header);

/* contract.c */
struct rule rule_by_contract(const struct rule *by_asl);

/* hands.c */
const struct tile *resolve_source(struct machine *machine, unsigned code);
bool allocate_results(struct run *run);
void publish_results(struct run *run);

/* Whether the file can hold that much in all. */
bool has_room(struct machine *machine, uint32_t local_bytes, uint32_t shared_bytes);

/* Gives a tile that is set from outside the name that its number spells: 1 is T#2. */
void name_by_number(struct tile_file *file, unsigned slot);

/* open_values.c. The first runs before the kernel, and the second after it. */
void inherit_open_values(struct run *run);
void find_open_values(struct run *run);
void note_unwritten_words(struct run *run, const struct tile *tile, unsigned top, unsigned left,
                          unsigned rows, unsigned columns);
void note_shared_addresses(struct run *run, struct span *spans, size_t count); /* may sort them */
void report_tile(struct run *run, unsigned slot);

/* commit.c: whether arithmetic on two tiles records these flags (erratum 27). */
bool records_flags(struct run *run, unsigned flags);

/* elementwise.c. `map_region` gives the map the first result's valid region, and defines that. */
void map_region(struct run *run, struct array_map map);
tile_step combine_elements, combine_tiles, select_elements;
tile_step plan_scalar_selection, plan_comparison, compare_elements, plan_exp_difference;
tile_step plan_partial, combine_partial;

/* convert.c */
tile_step plan_conversion, convert_elements, quantize_elements;

/* reduce.c */
tile_step plan_reduction, reduce_lines, plan_histogram, count_bins;

/* sort.c */
tile_step plan_sort, sort_groups, plan_merge, merge_rows;

/* rearrange.c */
tile_step refuse_always, move_tile, move_local, plan_peer_move, concatenate_tiles, extract_region,
    insert_region, transpose_tile, fill_pad;
tile_step gather_rows, scatter_rows, plan_sequence, fill_sequence, fill_triangle;

/* strided.c */
tile_step load_tile, store_tile, store_local, plan_cube_load, plan_cube_store, prefetch_region;

/* Moves the elements that the PEs of the mask own, or with a mask of 0 all of them through PE0. */
bool load_region(struct run *run, struct tile *tile, unsigned pe_mask);
bool store_region(struct run *run, const struct tile *tile, const struct shape *region,
                  unsigned pe_mask);

/* indexed.c */
tile_step plan_gather, plan_scatter, gather_lanes, scatter_lanes;

/* shared.c */
tile_step load_shared, store_shared, move_to_shared, plan_move_from_shared, move_from_shared;

/* matrix.c: the operands depend on the types and on B.FPATR, so this makes its own checks. */
tile_step multiply_matrices;

#endif
