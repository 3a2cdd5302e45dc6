/* What a core's loads get from its devices, of which the model has none. */
#ifndef MODEL_COMPARE_DEVICES_H
#define MODEL_COMPARE_DEVICES_H

#include "model/compare/open_values.h"

struct device_value {
    uint64_t address, value;
    unsigned size;
};

struct devices {
    unsigned waiting_count, range_count;
    struct device_value waiting[PTO_MAX_DEVICE_VALUES]; /* the oldest first */
    struct span ranges[PTO_MAX_DEVICES];
    uint64_t given, taken_on_trust; /* loads */
};

/* Takes the next value that must be in memory before the record's instruction runs. Call it until
 * it is false, with `first` set the first time. */
bool take_device_value(struct devices *devices, const struct pto_retired *record, bool first,
                       struct device_value *value);

#endif
