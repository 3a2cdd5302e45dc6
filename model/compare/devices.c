#include "model/compare/devices.h"

#include <string.h>

static bool take_waiting(struct devices *devices, unsigned index, struct device_value *value)
{
    *value = devices->waiting[index];
    devices->waiting_count--;
    memmove(&devices->waiting[index], &devices->waiting[index + 1],
            (devices->waiting_count - index) * sizeof *value);
    devices->given++;
    return true;
}

static bool is_in_a_range(const struct devices *devices, uint64_t address)
{
    for (unsigned i = 0; i < devices->range_count; i++)
        if (address >= devices->ranges[i].first && address <= devices->ranges[i].last)
            return true;
    return false;
}

static bool take_from_record(struct devices *devices, const struct pto_retired *record,
                             struct device_value *value)
{
    uint64_t address = record->value[PTO_FIELD_ACCESS_ADDRESS];
    uint64_t size = gives(record, PTO_FIELD_ACCESS_SIZE) ? record->value[PTO_FIELD_ACCESS_SIZE] : 8;
    if (!is_in_a_range(devices, address) || !gives(record, PTO_FIELD_LOADED) || !size || size > 8)
        return false;
    *value = (struct device_value){address, record->value[PTO_FIELD_LOADED], size};
    devices->taken_on_trust++;
    return true;
}

/* A record with no address cannot say which value is its own, so it gets all that wait. */
bool take_device_value(struct devices *devices, const struct pto_retired *record, bool first,
                       struct device_value *value)
{
    if (!gives(record, PTO_FIELD_ACCESS_ADDRESS))
        return devices->waiting_count && take_waiting(devices, 0, value);
    if (!first || raises(record, PTO_FIELD_ACCESS_STORE) ||
        (gives(record, PTO_FIELD_ACCESS_VALID) && !record->value[PTO_FIELD_ACCESS_VALID]))
        return false;
    for (unsigned i = 0; i < devices->waiting_count; i++)
        if (record->value[PTO_FIELD_ACCESS_ADDRESS] - devices->waiting[i].address <
            devices->waiting[i].size)
            return take_waiting(devices, i, value);
    return take_from_record(devices, record, value);
}
