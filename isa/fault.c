#include "isa/fault.h"

#include <stddef.h>
#include <string.h>

static const struct {
    const char *name;
    unsigned trap;
} faults[FAULT_COUNT] = {
    [FAULT_NONE] = {"none", 0},
    [FAULT_EXECUTION_STATE] = {"execution-state", 0},
    [FAULT_ILLEGAL_INSTRUCTION] = {"illegal-instruction", 4},
    [FAULT_INSTRUCTION_PC] = {"instruction-pc", 32},
    [FAULT_INSTRUCTION_PAGE] = {"instruction-page", 33},
    [FAULT_DATA_ALIGNMENT] = {"data-alignment", 34},
    [FAULT_DATA_PAGE] = {"data-page", 35},
    [FAULT_SOFTWARE_BREAKPOINT] = {"software-breakpoint", 50},
    [FAULT_HARDWARE_BREAKPOINT] = {"hardware-breakpoint", 49},
    [FAULT_HARDWARE_WATCHPOINT] = {"hardware-watchpoint", 51},
    [FAULT_ASSERT] = {"assert", 52},
    [FAULT_TILE_LEGALITY] = {"tile-legality", 5},
    [FAULT_TILE_ALLOCATION] = {"tile-allocation", 5},
    [FAULT_BUNDLE_CONTROL] = {"bundle-control", 5},
    [FAULT_BUNDLE_POST_COMMIT] = {"bundle-post-commit", 5},
    [FAULT_SERVICE_REQUEST] = {"service-request", 6},
    [FAULT_INTERRUPT] = {"interrupt", 44},
};

const char *fault_name(unsigned fault)
{
    return fault < FAULT_COUNT ? faults[fault].name : NULL;
}

int fault_by_name(const char *name)
{
    for (int fault = 0; fault < FAULT_COUNT; fault++)
        if (!strcmp(faults[fault].name, name))
            return fault;
    return -1;
}

unsigned fault_trap_number(enum fault fault)
{
    return faults[fault].trap;
}
