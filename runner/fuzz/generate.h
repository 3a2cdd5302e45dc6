/* Seeded programs. They restate no rule of legality: each proposes steps until the model takes one.
 */
#ifndef RUNNER_FUZZ_GENERATE_H
#define RUNNER_FUZZ_GENERATE_H

#include "program/random/rng.h"
#include "runner/fuzz/oracle.h"

/* Each leaves a program in the oracle, or is false if it found none in the profile's scope. One
 * that is `to_trap` tries to end in a trap, and any other has none. */
bool generate_scalar_program(struct oracle *oracle, struct rng *rng, bool to_trap);
bool generate_tile_program(struct oracle *oracle, struct rng *rng, bool to_trap);

#endif
