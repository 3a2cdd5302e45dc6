/* The tile file, and all that the rest of the model may ask of it. */
#ifndef MODEL_TILE_H
#define MODEL_TILE_H

#include "isa/state.h"
#include "model/state_reply.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    HAND_TILES = 16,
    LOCAL_TILES = 64,
    SHARED_TILES = 256,
    TILE_SLOTS = LOCAL_TILES + SHARED_TILES,
    TILE_FILE_BYTES = 262144 /* the TILE_CAPACITY register, which software cannot write */
};

struct machine;
struct tile;

/* All zero is the state after reset. */
struct tile_file {
    struct tile *slot[TILE_SLOTS];  /* the Local tiles, then the Shared; NULL until written */
    uint64_t used[TILE_SLOTS / 64]; /* a bit to each slot that has been written */
    uint32_t local_bytes, shared_bytes;

    /* Of each allocated Local tile in its hand: 0 is the newest, and HAND_TILES has no name. */
    uint8_t position[LOCAL_TILES];
};

/* Frees every tile, at a cost that follows their number. It also serves to close a machine. */
void tile_file_reset(struct tile_file *file);

/* Fills a zeroed file. False if the host has no memory; tile_file_reset frees it either way. */
bool tile_file_copy(struct tile_file *to, const struct tile_file *from);

/* The names of isa/tile_state_names.def, which come last in the state table. */
static inline bool state_is_tile(enum state name)
{
    return name >= STATE_TILE_TYPE;
}

/* The caller has held the index and the value to the limits of the state table. */
struct state_reply tile_state_set(struct machine *machine, enum state name, uint64_t index,
                                  uint64_t value);
struct state_reply tile_state_get(const struct tile_file *file, enum state name, uint64_t index);

/* For a valid element of a tile that is marked PTO_OPEN_ACCURACY: whether it has no tolerance. */
bool tile_element_is_exact(const struct tile_file *file, unsigned slot, unsigned row,
                           unsigned column);

/* Runs the VEC, SFU, TLSU or CUBE operation of the machine's header. It changes tiles, memory and
 * the numeric flags, never the header or TPC. False after `fail` or `give_up`. */
bool tile_commit(struct machine *machine);

#endif
