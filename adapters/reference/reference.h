/* The reference model, which is reached through the adapter ABI alone. */
#ifndef REFERENCE_REFERENCE_H
#define REFERENCE_REFERENCE_H

#include "adapters/pto_adapter.h"

extern const struct pto_adapter reference_adapter;

#endif
