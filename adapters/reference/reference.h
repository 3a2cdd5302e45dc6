/* The reference model as a target. An instance is a struct pto_machine of libpto. */
#ifndef ADAPTERS_REFERENCE_REFERENCE_H
#define ADAPTERS_REFERENCE_REFERENCE_H

#include "adapters/pto_adapter.h"
#include "isa/errata.h"

/* Its `open` takes the default readings. */
extern const struct pto_adapter reference_adapter;

/* An instance with a whole set of readings, or NULL. */
void *reference_open(struct readings whole);

#endif
