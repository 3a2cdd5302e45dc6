#include "model/compare/tiles.h"

#include <inttypes.h>

#include "isa/bits.h"
#include "isa/float_format.h"
#include "model/compare/shown_state.h"
#include "model/machine.h"

struct element {
    enum data_type type;
    uint64_t row, column;
    uint64_t expected, observed;
};

static bool is_within_tolerance(const struct pto_machine *machine, const struct pto_tile_made *made,
                                const struct element *element)
{
    uint64_t steps;
    return made->open & PTO_OPEN_ACCURACY && data_type_is_float(element->type) &&
           !tile_element_is_exact(&machine->state.tiles, made->tile, element->row,
                                  element->column) &&
           float_steps_apart(element->type, element->expected, element->observed, &steps) &&
           steps <= made->steps;
}

static const char *doubt_about_element(const struct candidate *candidate, unsigned open)
{
    if (open & PTO_OPEN_SOURCE)
        return "an earlier tile with open values was not handed over";
    if (open & ~PTO_OPEN_ACCURACY)
        return "the ISA leaves some of this tile's elements open";
    return candidate->open.in_registers ? "the core did not give an earlier open result" : NULL;
}

static void note_element(struct candidate *candidate, const struct tile_elements *given,
                         const struct element *element)
{
    const struct pto_tile_made *made = &candidate->open.tiles[given->result].made;
    candidate_stops(candidate, FATE_DIFFERED, given->stamp,
                    "tile result %u of the block that ended at 0x%" PRIx64 ", row %" PRIu64
                    ", column %" PRIu64 " (%s): the model has 0x%" PRIx64 ", the %s has 0x%" PRIx64,
                    given->result, candidate->open.tile_block_end, element->row, element->column,
                    element_type_name(element->type), element->expected,
                    source_name(candidate->rules), element->observed);
    candidate->doubt = doubt_about_element(candidate, made->open);
}

/* An element that the model holds to be undefined may be anything. */
static void compare_elements(struct candidate *candidate, const struct tile_elements *given,
                             const struct pto_tile_made *made)
{
    struct pto_machine *machine = candidate->history.now;
    struct tile_shape shape = tile_shape_of(machine, made->tile);
    enum state state = shape.elements;
    struct element element = {.type = shape.type};
    for (size_t i = 0; i < given->count; i++) {
        element.row = (given->first + i) / shape.columns;
        element.column = (given->first + i) % shape.columns;
        element.observed = given->values[i] & low_bits(element_bits_of(element.type));
        uint64_t index = nth_element(&shape, given->first + i);
        if (pto_get(machine, state, index, &element.expected) != PTO_SUCCESS)
            continue;
        candidate->tally.elements++;
        if (element.expected == element.observed)
            continue;
        if (!is_within_tolerance(machine, made, &element)) {
            note_element(candidate, given, &element);
            return;
        }
        pto_set(history_twin(&candidate->history), state, index, element.observed);
        pto_set(machine, state, index, element.observed);
    }
}

void compare_tile(struct candidate *candidate, const struct tile_elements *given)
{
    struct open_values *open = &candidate->open;
    if (given->result >= open->tile_count) {
        candidate_stops(candidate, FATE_DIFFERED, given->stamp,
                        "tile result %u: the model's latest tile block made %u", given->result,
                        open->tile_count);
        return;
    }
    struct tile_result *tile = &open->tiles[given->result];
    if (given->first > tile->size || given->count > tile->size - given->first) {
        candidate_stops(candidate, FATE_DIFFERED, given->stamp,
                        "tile result %u: the model's has only %" PRIu64 " valid elements",
                        given->result, tile->size);
        return;
    }
    compare_elements(candidate, given, &tile->made);
    uint64_t end = given->first + given->count;
    if (given->first <= tile->shown && end > tile->shown) {
        tile->shown = end;
        candidate->tally.whole_tiles += end == tile->size;
    }
}
