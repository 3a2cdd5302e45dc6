/* The system registers of system_registers.def. */
#ifndef ISA_SYSTEM_REGISTER_H
#define ISA_SYSTEM_REGISTER_H

#include <stdbool.h>
#include <stdint.h>

/* SSR_CORE_STATE, SSR_EVBASE and so on: the addresses, with ring 0 for a ring's register. */
enum system_register_address {
#define REGISTER(name, address, ...) SSR_##name = (address),
#include "isa/system_registers.def"
};

enum { RING_COUNT = 16, SSR_RING_STRIDE = 0x1000, SSR_FIRST_OF_RING = 0xf00 };

/* The lowest bits of fields. The ring is bits 3:0 of CORE_STATE. */
enum { CORE_STATE_IN_BODY = 4, CORE_STATE_FLAGS = 32, CORE_STATE_ROUNDING = 37 };
enum { TRAPNO_CAUSE = 24, TRAPNO_HAS_ARGUMENT = 62, TRAPNO_ASYNCHRONOUS = 63 };

enum system_register_trait {
    SSR_READABLE = 1,
    SSR_WRITABLE = 2,
    SSR_OPEN = 4,       /* the specification does not fix what it reads as */
    SSR_RING_1_ONLY = 8 /* of a ring's register; otherwise each ring has one */
};

struct system_register {
    const char *name;
    uint16_t address;
    uint8_t traits;
};

enum {
    SYSTEM_REGISTER_COUNT = 0
#define REGISTER(...) +1 /* NOLINT(bugprone-macro-parentheses) */
#include "isa/system_registers.def"
};

extern const struct system_register system_registers[SYSTEM_REGISTER_COUNT];

/* NULL if the address is that of no register. */
const struct system_register *system_register_at(uint64_t address);

/* Only ring 0 may use these. Bits 15:12 of the address name the ring. */
static inline bool is_ring_register(uint64_t address)
{
    return address % SSR_RING_STRIDE >= SSR_FIRST_OF_RING;
}

#endif
