/* All the state of the model, and the few ways in which an instruction changes it. */
#ifndef REFERENCE_MACHINE_H
#define REFERENCE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

#include "adapters/pto_adapter.h"
#include "isa/fault.h"
#include "isa/state.h"
#include "model/block/header.h"
#include "model/memory.h"
#include "model/tile/tile.h"

enum {
    PE_COUNT = 4,
    QUEUE_DEPTH = 4,
    RING_COUNT = 16,
    TRAP_RINGS = 2, /* only rings 0 and 1 take traps */
    RING_REGISTERS = 0xb8,
    BASE_REGISTERS = 0x52,
    FRAME_REGISTERS = 22,
    GENERAL_QUEUES = 64,
    GENERAL_QUEUE_ENTRIES = 1024,
    RESERVATION_BYTES = 64
};

/* Register selectors. Sources from 24 name the entries of T and then of U. */
enum { REGISTER_RA = 10, SOURCE_T1 = 24, PUSH_U = 30, PUSH_T = 31 };

enum { QUEUE_T, QUEUE_U };

/* T or U. Entry 0 is the newest. */
struct queue {
    uint64_t value[QUEUE_DEPTH];
    uint8_t valid; /* a bit to an entry */
};

/* The values are the codes that LSRGET and the EBARG0 register show. */
enum transfer {
    TRANSFER_FALL,
    TRANSFER_DIRECT,
    TRANSFER_CONDITIONAL,
    TRANSFER_CALL,
    TRANSFER_RETURN,
    TRANSFER_INDIRECT,
    TRANSFER_INDIRECT_CALL
};

/* All zero is no block. */
struct block {
    bool active;
    bool in_body; /* a scalar instruction has ended the header */
    bool closing; /* after ACRC, only a start or a stop may follow */
    bool condition_set, target_set;
    enum block_kind kind;
    enum transfer transfer;
    bool taken;
    uint64_t start;       /* BPC */
    uint64_t target;      /* BPCN */
    uint64_t after_start; /* the address that follows the start */
    struct header header;
};

/* An MCOPY that a fault has interrupted goes on from here. */
struct copy {
    bool active;
    uint64_t tpc, destination, source, remaining;
};

/* Likewise a frame command. */
struct frame {
    bool active;
    unsigned form;
    unsigned first, count, done; /* registers */
    uint64_t tpc, caller_sp, next_tpc;
    uint64_t values[FRAME_REGISTERS]; /* what FENTRY stores */
};

/* The part of a trapped context that the EBARG registers do not hold. */
struct saved_context {
    bool valid;
    uint8_t queue_valid[2];
    struct block block;
    struct copy copy;
    struct frame frame;
};

/* A queue of HL.QMT, HL.QPUSH and HL.QPOP. Its entries are not in memory. */
struct general_queue {
    uint64_t address;
    unsigned capacity, count;
    unsigned head; /* wraps freely; any value will do for an empty queue */
    bool suspended;
    uint64_t entries[GENERAL_QUEUE_ENTRIES];
};

/* How the current step ends and what it has done. Between steps it describes the last one. */
struct step {
    uint64_t next_tpc;

    enum fault fault;
    uint64_t fault_argument;
    unsigned cause;
    bool keeps_context; /* a failed ACRE leaves the context that it would have returned to */

    enum pto_status refusal; /* not PTO_OK if the model gave up */
    const char *reason;

    unsigned write_count, access_count;
    uint64_t written_bytes, written_first, written_last;
};

struct register_write {
    uint8_t selector;
    uint64_t value;
};

struct access {
    uint64_t address, data;
    uint8_t size;
    bool store;
};

struct machine {
    uint64_t gpr[PE_COUNT][GPR_COUNT]; /* scalar instructions run on PE0 */
    uint64_t tpc;
    uint64_t return_address; /* where a RET block goes; a plain write to ra does not change it */
    struct queue queues[2];
    struct block block;
    struct copy copy;
    struct frame frame;

    uint64_t core_state; /* bits 3:0 are the ring, and 36:32 the floating-point flags */
    uint64_t cycle;
    uint64_t base_registers[BASE_REGISTERS];
    uint64_t ring_registers[RING_COUNT][RING_REGISTERS];
    struct saved_context saved[TRAP_RINGS];
    enum fault trap_class; /* of the latest trap, as is the argument */
    uint64_t trap_argument;

    bool reserved;
    uint64_t reserved_granule; /* the address over RESERVATION_BYTES */
    uint64_t memory_limit;     /* accesses from here on fault; 0 for none */
    unsigned general_queue_count;
    struct step step;

    /* A reset zeroes all of the above. What follows is large, and counts its own use. */
    struct memory memory;
    struct tile_file tiles;
    struct general_queue general_queues[GENERAL_QUEUES];
    struct register_write writes[FRAME_REGISTERS + 1];
    struct access accesses[FRAME_REGISTERS];
};

/* An instruction returns false once it has failed, and the step then takes the trap. These three
 * return false for that use. The argument of `fail` is TPC. */
bool fail(struct machine *m, enum fault fault);
bool fail_at(struct machine *m, enum fault fault, uint64_t argument);
bool give_up(struct machine *m, enum pto_status status, const char *reason);

/* Fails the step if control cannot go to the address. */
bool check_target(struct machine *m, uint64_t address);

/* False for a queue entry that holds nothing. */
bool register_readable(const struct machine *m, unsigned selector);
uint64_t read_register(const struct machine *m, unsigned selector);

/* Selectors 0 and 24..29 discard the value. */
void write_register(struct machine *m, unsigned selector, uint64_t value);

/* Writes ra too. */
void set_return_address(struct machine *m, uint64_t address);

/* The fault that an access of one byte or more would give, or FAULT_NONE. */
enum fault access_fault(const struct machine *m, uint64_t address, uint64_t size,
                        unsigned alignment);

/* Fails the step with that fault. */
bool check_access(struct machine *m, uint64_t address, uint64_t size, unsigned alignment);

/* Stores 1 to 8 bytes that have been checked, and breaks a reservation that they touch. */
void write_data(struct machine *m, uint64_t address, unsigned size, uint64_t value);

/* A checked scalar access, which the step.access names will show. A load zero-extends. */
uint64_t load(struct machine *m, uint64_t address, unsigned size);
void store(struct machine *m, uint64_t address, unsigned size, uint64_t value);

static inline void record_float_flags(struct machine *m, unsigned flags)
{
    m->core_state |= (uint64_t)flags << 32;
}

static inline unsigned current_ring(const struct machine *m)
{
    return m->core_state % RING_COUNT;
}

static inline void set_ring(struct machine *m, unsigned ring)
{
    m->core_state = m->core_state - current_ring(m) + ring;
}

#endif
