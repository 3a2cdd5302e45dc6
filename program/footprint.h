/* The memory that one run of a case uses, and what it must hold at the start. */
#ifndef PROGRAM_FOOTPRINT_H
#define PROGRAM_FOOTPRINT_H

#include "isa/form.h"
#include "support/memory.h"

struct cell {
    uint64_t address; /* a multiple of 8 */
    uint64_t value;
    uint8_t data, code; /* a bit for each byte that is used so */
    bool watched;
    uint32_t slot; /* of the result, if it is watched */
};

/* In the order of their addresses. A zeroed one is empty. */
typedef LIST(struct cell) footprint;

/* The cell that holds the address, or NULL. */
struct cell *find_cell(const footprint *cells, uint64_t address);

/* The same, added if need be. */
struct cell *claim_cell(footprint *cells, uint64_t address);

footprint copy_footprint(const footprint *cells);

/* Whether none of these bytes is in use. */
bool is_vacant(const footprint *cells, uint64_t address, uint64_t size);

void reserve_data(footprint *cells, uint64_t address, uint64_t size);
void place_data(footprint *cells, uint64_t address, unsigned size, uint64_t value);

/* Bytes that are in use keep their value. */
void place_code(footprint *cells, uint64_t address, struct instruction code);

#endif
