/* Where a correct core may part from the model, because the specification leaves a value open. The
 * model says so of each step; this follows such values through registers, tiles and memory. */
#ifndef MODEL_COMPARE_OPEN_VALUES_H
#define MODEL_COMPARE_OPEN_VALUES_H

#include "model/compare/fields.h"
#include "model/compare/history.h"

enum { OPEN_SPANS = 32 };

/* A zeroed one is for a new program. */
struct open_values {
    bool in_registers; /* the core did not show one, so its registers may not be the model's */
    bool in_tiles;     /* it did not show a tile that the model marked */
    bool in_any_tile;  /* nor one that was loaded from open bytes, which the model cannot mark */

    unsigned span_count;
    struct span {
        uint64_t first, last;
    } spans[OPEN_SPANS]; /* of memory; they grow together when there are too many */

    /* The results of the latest tile block. */
    unsigned tile_count;
    struct tile_result {
        struct pto_tile_made made; /* `open` is 0 if the core must match exactly */
        bool from_open_bytes;
        uint64_t size, shown; /* the valid elements, and how many of the first were given */
    } tiles[PTO_MAX_TILES_MADE];
    uint64_t tile_block_end; /* its TPC */
};

/* If the step's one result is open and the record's is allowed, gives it to the model and returns
 * true. */
bool adopt_open_result(struct open_values *open, struct history *history,
                       const struct pto_retired *record, bool knows_clocks);

/* Call after each step that has tiles or ranges. */
void follow_bulk_data(struct open_values *open, struct pto_machine *machine);

/* Call after each step that agreed. */
void follow_loads(struct open_values *open, const struct pto_record *step,
                  const struct comparison *comparison);

/* Whether a trap of this number comes from a memory map, an interrupt or a debug unit. */
bool is_platform_trap(uint64_t number);

/* Why the difference need not be the core's fault, or NULL if it is. */
const char *doubt_about_difference(const struct open_values *open, const struct pto_record *step,
                                   const struct pto_retired *record, enum pto_field field);

#endif
