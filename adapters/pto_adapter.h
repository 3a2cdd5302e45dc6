/* The pto-avs adapter ABI. A target resets, sets, steps and gets; the runner judges. */
#ifndef PTO_ADAPTER_H
#define PTO_ADAPTER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The runner refuses a version that it does not know. */
#define PTO_ADAPTER_ABI 1

enum pto_status {
    PTO_OK = 0,
    PTO_TRAP = 1,        /* from step only; the value is the trap number */
    PTO_UNSUPPORTED = 2, /* not implemented, or a name that the target does not know */
    PTO_ERROR = 3        /* the target itself went wrong; the text says why */
};

struct pto_reply {
    enum pto_status status;
    uint64_t value;
    uint64_t unknown; /* bits of the value that are x or z */
    const char *text; /* one line or NULL; must last until the next call */
};

struct pto_adapter {
    uint32_t abi;     /* PTO_ADAPTER_ABI */
    const char *name; /* one word, for reports */
    const char *isa;  /* the PTO release, such as "0.58.3" */

    /* Returns a new instance, or NULL on failure. One thread at a time uses an instance. */
    void *(*open)(void);
    void (*close)(void *self);

    /* Gives ring 0, zero in every GPR, TPC and RAM byte, empty queues, no block and no tile. */
    struct pto_reply (*reset)(void *self);

    /* Writes state. The core names are gpr, tpc, mem8, mem64 and trap.argument. */
    struct pto_reply (*set)(void *self, const char *name, uint64_t index, uint64_t value);

    /* Executes a word of 2, 4, 6 or 8 bytes as though it had been fetched at TPC. */
    struct pto_reply (*step)(void *self, unsigned length, uint64_t word);

    /* Reads state, and changes none. */
    struct pto_reply (*get)(void *self, const char *name, uint64_t index);
};

/* The one symbol that a plug-in defines. */
extern const struct pto_adapter pto_adapter_entry;

#ifdef __cplusplus
}
#endif

#endif
